import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import { cellOf } from '../../node/index.js';
import { launch, noChromium } from '../support/chromium.js';
import { openPlayPage } from '../support/play-page.js';
import { HOSTILE, next, playerIn } from '../support/players.js';
import { eventually, noJar, startJavaClient, startServer, temporaryFolder, tickwire } from '../support/processes.js';
import { assertFitsBothWidths } from '../support/widths.js';

const PIXELS_PER_METRE = 16;
const [SNOW, AIR] = [8, 0];

describe('the playable page', { skip: noJar || noChromium, timeout: 600_000 }, () => {
  let server;
  let browser;
  let page;
  let companions = [];

  before(async () => {
    // No address is trusted, as when `serve` is started plainly.
    [server, browser] = await Promise.all([
      startServer(['--set', 'maxConnectionsPerAddress=0', 'chatMessages=0']),
      launch(),
    ]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));
  afterEach(async () => {
    for (const companion of companions) companion.close();
    companions = [];
    await page.close();
    assert.deepEqual(page.problems, []);
  });

  /** The point of the screen two metres to the east. */
  const besideThePlayer = () => [page.viewportSize().width / 2 + 2 * PIXELS_PER_METRE, page.viewportSize().height / 2];

  async function companion(name, settings) {
    companions.push(await playerIn(server.url, name, settings));
    return companions.at(-1);
  }

  /** Puts the page into a room that another player has opened. */
  async function joinBeside(name, settings = {}) {
    const other = await companion(name, settings);
    page = await openPlayPage(browser, server.playUrl);
    await page.enter('ana', other.room.code);
    const ana = await eventually('ana', () => [...other.room.players.values()].find((player) => player.name === 'ana'));
    await eventually("ana's first pose", () => ana.track.newest);
    return { other, anaPose: () => ana.track.newest };
  }

  test('creates a room by code, and puts the code into its address', async () => {
    page = await openPlayPage(browser, server.playUrl);
    await page.selectOption('#wire', 'ws-json');
    await page.enter('ana', 'quarry', 'Create');
    assert.match(page.url(), /\?room=%23QUARRY$/);
    const other = await companion('bo', { code: '#QUARRY' });
    assert.equal(other.room.name, "ana's world");
    await page.chatLine('bo joined').waitFor();
  });

  test('draws the terrain, its own edits, and those of others', async () => {
    const { other, anaPose } = await joinBeside('bo', { world: { seed: 7 } });
    const [x, , z] = anaPose().pos;
    const point = besideThePlayer();
    const isSnow = async () => Math.min(...(await page.colourAt(...point))) > 180;
    await eventually('land', async () => (await page.colourAt(...point))[1] > 80);
    assert.equal(await isSnow(), false);

    await page.keyboard.press('6');
    const placing = next(other, 'block_update');
    await page.mouse.click(...point, { button: 'right' });
    const placed = await placing;
    assert.deepEqual([placed.x, placed.z, placed.block], [Math.floor(x + 2), Math.floor(z), SNOW]);
    await eventually('snow on the map', isSnow);

    other.room.world.terrain.edit(placed.x, placed.y, placed.z, AIR);
    await eventually('the snow to go', async () => !(await isSnow()));

    const breaking = next(other, 'block_update');
    await page.mouse.click(...point);
    assert.deepEqual(await breaking, { ...placed, y: placed.y - 1, block: AIR });
  });

  test('is safe at the spawn while mobs bite a player beside it, and then attacks one', async () => {
    const { other, anaPose } = await joinBeside('bo', { world: { seed: 7, mobs: true } });
    const [start, y, z] = anaPose().pos;
    const bitten = new Set();
    other.on('combat_event', ({ kind, playerId }) => kind === 'player_hit' && bitten.add(playerId));
    other.room.move({ pos: [start + 4.5, y, z] });
    await eventually('a mob to bite the other player', () => bitten.size > 0);
    // Once the other has flown off, that mob has nobody nearer than the page's player, and time to reach it.
    other.room.move({ pos: [start + 4.5, y + 30, z] });
    const { tick } = await next(other, 'entity_batch');
    await new Promise((resolve) => other.on('entity_batch', (batch) => batch.tick > tick + 60 && resolve()));
    assert.deepEqual([...bitten], [other.room.playerId]);
    assert.ok(await page.locator('#health').evaluate(({ value, max }) => value === max));

    await page.keyboard.press('f');
    await page.keyboard.down('d');
    await eventually('a way out of the spawn', () => anaPose().pos[0] > start + 5);
    await page.keyboard.up('d');
    await page.keyboard.press('f');
    let hit;
    other.on('combat_event', (event) => event.kind === 'mob_hit' && (hit = event));
    await eventually('a mob to come and be hit', () => page.keyboard.press('Space').then(() => hit));
    assert.equal(other.room.players.get(hit.playerId).name, 'ana');
  });

  test('among 30 bots, sees them move, chats, and edits a block that a Java client then sees', async (t) => {
    const java = await startJavaClient(server.url, 'bo');
    t.after(java.stop);
    await java.instruct('send', { message: { t: 'create_room', code: '#CROWD', maxPlayers: 40, world: { seed: 7 } } });
    await eventually('the room', () => java.messages('welcome')[0]);
    const bots = tickwire(['bots', '--url', server.url, '--players', '30', '--room', '#CROWD', '--duration', '170s']);
    t.after(bots.stop);
    page = await openPlayPage(browser, server.playUrl);
    await page.enter('ana', '#crowd');
    await page.getByText('32 / 40').waitFor();

    const kindsOfInterpolation = await page.getByRole('radio').all();
    assert.equal(kindsOfInterpolation.length, 5);
    for (const kind of kindsOfInterpolation) {
      await kind.check();
      await page.labelsMove(10, PIXELS_PER_METRE);
    }

    await page.say('hello bots');
    await page.chatLine('ana: hello bots').waitFor();
    await eventually('the chat', () =>
      java.messages('chat').some(({ name, text }) => name === 'ana' && text === 'hello bots'),
    );

    await page.keyboard.press('6');
    await page.mouse.click(...besideThePlayer(), { button: 'right' });
    const placed = await eventually('the edit', () =>
      java.messages('block_update').find(({ block }) => block === SNOW),
    );
    await java.instruct('want_chunks', { chunks: [cellOf(placed.x, placed.z)] });
    await eventually('the block in a chunk', async () => (await java.instruct('block', placed)).block === SNOW);
  });

  test('moves, and reports that it has stopped', async () => {
    const { anaPose } = await joinBeside('bo');
    await page.keyboard.down('w');
    await eventually('a walk north', () => anaPose().pos[2] < -1 && anaPose().vel[2] < 0);
    assert.equal(Math.abs(anaPose().yaw), 0);
    await page.keyboard.up('w');
    await eventually('a stop', () => anaPose().vel.every((part) => part === 0));
  });

  test('fades name labels with distance', async () => {
    const { other } = await joinBeside('bo');
    const opacityAt = async (metres) => {
      other.room.move({ pos: [metres, 0, 0] });
      const left = page.viewportSize().width / 2 + metres * PIXELS_PER_METRE;
      return (
        await eventually('the label there', async () => (await page.labels()).find((label) => label.left === left))
      ).opacity;
    };
    assert.equal(await opacityAt(3), 1);
    assert.equal(await opacityAt(24), 0.5);
    other.room.move({ pos: [40, 0, 0] });
    await eventually('no label', async () => (await page.labels()).length === 0);
  });

  test('opens chat on T or /, closes it on Escape or blur, and keeps its keys from the game', async () => {
    const { other, anaPose } = await joinBeside('bo');
    const input = page.locator('#chat-input');
    await page.keyboard.press('t');
    assert.equal(await input.inputValue(), '');
    await page.keyboard.press('Escape');
    await input.waitFor({ state: 'hidden' });
    await page.keyboard.press('/');
    assert.equal(await input.inputValue(), '/');
    await page.mouse.click(500, 200);
    await input.waitFor({ state: 'hidden' });

    const heard = next(other, 'chat');
    await page.keyboard.press('t');
    await page.keyboard.type('was it yd', { delay: 60 });
    await page.keyboard.press('Enter');
    assert.equal((await heard).text, 'was it yd');
    assert.deepEqual(anaPose().pos, [0, 0, 0]);
    assert.equal(await page.getAttribute('#chat', 'class'), '');
    assert.ok(await page.getByRole('radio').first().isChecked());
  });

  test('keeps 50 lines of chat, colours names by id, sets /me in italics and fades unless pinned', async () => {
    const { other } = await joinBeside('bo');
    const style = (locator, property) => locator.evaluate((node, name) => getComputedStyle(node)[name], property);
    for (let line = 1; line <= 55; line++) other.room.chat(`line ${line}.`);
    await page.chatLine('line 55.').waitFor();
    await page.say('/me waves');
    const [me, said] = [page.chatLine('* ana waves'), page.chatLine('bo: line 55.')];
    assert.deepEqual([await style(me, 'fontStyle'), await style(said, 'fontStyle')], ['italic', 'normal']);
    assert.equal(await page.locator('#chat-lines li').count(), 50);
    assert.equal(await page.locator('#chat-lines li').first().textContent(), 'bo: line 7.');

    const colourIn = (line) => style(line.locator('.name'), 'color');
    assert.equal(await colourIn(said), await colourIn(page.chatLine('line 54.')));
    assert.notEqual(await colourIn(said), await colourIn(me));

    const opacityAtAge = (ms) =>
      me.evaluate((line, age) => {
        line.getAnimations()[0].currentTime = age;
        return getComputedStyle(line).opacity;
      }, ms);
    assert.deepEqual([await opacityAtAge(7990), await opacityAtAge(9000)], ['1', '0']);
    await page.keyboard.press('y');
    assert.equal(await style(me, 'opacity'), '1');
    await page.keyboard.press('y');
    assert.equal(await style(me, 'opacity'), '0');
  });

  test('shows markup in names and chat as text', async () => {
    const { other } = await joinBeside(HOSTILE, { name: HOSTILE, listed: true });
    other.room.move({ pos: [2, 0, 0] });
    other.room.chat(HOSTILE);
    await page.label(HOSTILE);
    await page.chatLine(`${HOSTILE}: ${HOSTILE}`).waitFor();
    await page.say('/who');
    await page.chatLine(`Players (2): ${HOSTILE}, ana`).waitFor();
    assert.equal(await page.textContent('#room-name'), HOSTILE);

    other.room.kick(2, HOSTILE);
    await page.locator('#lobby-status').getByText(HOSTILE).waitFor();
    assert.equal(await page.locator('img[onerror]').count(), 0);
    await page.locator('#rooms').getByText(HOSTILE).waitFor();
    assert.equal(await page.locator('img[onerror]').count(), 0);
  });

  test('works from the admin port too, and says why a room cannot be joined', async () => {
    page = await openPlayPage(browser, `${server.dashboardUrl}play/?room=%23NOWHERE`);
    await page.press('#code', 'Enter');
    await page.locator('#lobby-status.problem').getByText('room_not_found').waitFor();
  });

  test('asks for the password of a server that has one, and is back in its persistent world after a restart', async (t) => {
    const options = ['--data', temporaryFolder()];
    const secret = { TICKWIRE_SECRET: 'open sesame' };
    let guarded = await startServer(options, secret);
    t.after(() => guarded.stop());

    page = await openPlayPage(browser, guarded.playUrl, { fakeClock: true });
    await page.locator('#auth').waitFor();
    assert.equal(await page.textContent('#lobby-status'), '');
    await assertFitsBothWidths(page, 'lobby-password', { whole: '.card, button, label' });
    await page.fill('#auth', 'open sesame');
    await page.check('#persistent');
    await page.enter('ana', '#KEPT', 'Create');
    await guarded.stop();
    let last = NaN;
    await eventually('the countdown to go down', async () => {
      const before = last;
      last = Number(/Trying again in (\d+) s/.exec(await page.getByText('Disconnected').textContent())?.[1]);
      return last < before;
    });
    guarded = await startServer(options, secret, new URL(guarded.url).port);
    await page.clock.fastForward(10_000);
    await page.locator('#room-code').getByText('#KEPT').waitFor();
  });
});
