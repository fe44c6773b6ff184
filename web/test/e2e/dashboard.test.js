import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { milliseconds } from '../../common/format.js';
import { launch, newPage, noChromium } from '../support/chromium.js';
import { HOSTILE, next, playerIn } from '../support/players.js';
import { eventually, noJar, startServer, temporaryFolder, tickwire } from '../support/processes.js';
import { assertFitsBothWidths } from '../support/widths.js';

const TOKEN = 'a-token-for-this-test';
const WHOLE = { whole: 'td, .scroller, .readings, button, #about, #login, dialog' };

// The tests follow one operator through one run of a server.
describe('the dashboard', { skip: noJar || noChromium, timeout: 300_000 }, () => {
  const options = ['--trust', '127.0.0.1/32', '--name', HOSTILE, '--data', temporaryFolder()];
  let server;
  let browser;
  let page;
  let bots;
  let hostile;
  let ana;

  before(async () => {
    [server, browser] = await Promise.all([startServer(options, { TICKWIRE_ADMIN_TOKEN: TOKEN }), launch()]);
    hostile = await playerIn(server.url, HOSTILE, { code: '#CROWD', name: HOSTILE, maxPlayers: 40, world: {} });
    ana = await playerIn(server.url, 'ana', { code: '#QUIET' });
    bots = tickwire(['bots', '--url', server.url, '--players', '30', '--room', '#CROWD', '--duration', '170s']);
    page = await newPage(browser, { viewport: { width: 1280, height: 800 } });
    await page.goto(server.dashboardUrl);
  });
  after(() => Promise.all([browser?.close(), bots?.stop(), server?.stop()]));

  const playerRows = () => page.locator('#players tr');
  const figure = (title) => page.locator('.chart', { hasText: title }).locator('b').first();
  const rowsBecome = (count) => eventually(`${count} players`, async () => (await playerRows().count()) === count);

  const button = (name) => page.getByRole('button', { name, exact: true });
  const confirm = () => page.click('#confirm-yes');

  test('asks for the token', async () => {
    await page.locator('#state').getByText('Locked').waitFor();
    assert.equal(await page.textContent('#about'), '');
    await page.fill('#token', 'wrong');
    await page.keyboard.press('Enter');
    await page.getByText('That is not the token.').waitFor();
    await assertFitsBothWidths(page, 'dashboard-locked', WHOLE);
    await page.fill('#token', TOKEN);
    await page.keyboard.press('Enter');
    await page.locator('#state.live').waitFor();
  });

  test('lists rooms and players, and charts their traffic', async () => {
    await rowsBecome(32);
    await page.locator('#rooms').getByText('31 / 40').waitFor();
    await figure('Players').getByText('32').waitFor();
    await eventually(
      'a rate of messages',
      async () => parseFloat((await figure('Messages').textContent()).replace(',', '')) > 0,
    );
    await eventually('a line', async () =>
      (await page.locator('.chart .line').first().getAttribute('d')).includes('L'),
    );
  });

  test('shows markup in names as text', async () => {
    for (const place of ['#about', '#rooms', '#players']) await page.locator(place).getByText(HOSTILE).waitFor();
    assert.equal(await page.locator('img[onerror]').count(), 0);
  });

  test('announces to one room, and to all', async () => {
    async function announce(text) {
      await page.fill('#announcement', text);
      await page.getByRole('button', { name: 'Announce' }).dblclick();
      await eventually('the form to empty', async () => (await page.inputValue('#announcement')) === '');
    }
    const [inQuiet, inCrowd] = [next(ana, 'chat_system'), next(hostile, 'chat_system')];
    const heard = [];
    ana.on('chat_system', ({ text }) => heard.push(text));
    await page.locator('#rooms').getByText('#QUIET').click();
    await rowsBecome(1);
    await announce('Only for ana');
    await page.getByRole('button', { name: 'Show all' }).click();
    await announce('For everyone');
    assert.deepEqual([(await inQuiet).text, (await inCrowd).text], ['Only for ana', 'For everyone']);
    ana.listRooms();
    await next(ana, 'room_list');
    assert.deepEqual(heard, ['Only for ana', 'For everyone']);

    await page.fill('#announcement', '🙂'.repeat(257));
    await page.getByText('That is 257 characters').waitFor();
    assert.ok(await page.isDisabled('#send'));
    await page.fill('#announcement', '');
  });

  test('fits 1280 and 390 px, with the longest address in full', async (t) => {
    t.after(async () => {
      await page.unrouteAll({ behavior: 'wait' });
      await page.getByText(address).first().waitFor({ state: 'detached' });
    });
    const address = '2001:db8:1111:2222:3333:4444:5555:6666';
    await page.route('**/api/players?*', async (route) => {
      const json = await (await route.fetch()).json();
      await route.fulfill({
        json: { ...json, players: json.players.map((each) => ({ ...each, id: each.id + 100, address })) },
      });
    });
    await page.mouse.move(0, 0);
    await page.getByText(address).first().waitFor();
    await assertFitsBothWidths(page, 'dashboard', WHOLE);
  });

  test('kicks a bot', async () => {
    const bot = [...hostile.room.players.values()].at(-1);
    const left = next(hostile, 'player_leave');
    await button(`Kick ${bot.name}`).dblclick();
    await page.locator('#confirm-yes').dblclick();
    await page.locator('#toast').getByText('Kicked').waitFor();
    await page.mouse.move(0, 0);
    assert.equal((await left).playerId, bot.id);
    await rowsBecome(31);
    await page.locator('#disconnects').getByText('kicked 1').waitFor();
  });

  test('finds a player by name, and says whom it kicked as text', async () => {
    await page.fill('#players-search', 'ONERROR');
    await rowsBecome(1);
    const closed = next(hostile, 'closed');
    await playerRows().getByText('Kick').click();
    await confirm();
    assert.equal((await closed).code, 'kicked');
    await page.locator('#toast').getByText(HOSTILE).waitFor();
    assert.equal(await page.locator('img[onerror]').count(), 0);
  });

  test('keeps rows still, and hits no newcomer in the place of a player or a room that has gone', async () => {
    const first = await playerIn(server.url, 'first', { code: '#SAME' });
    await page.fill('#players-search', '');
    await page.locator('#rooms').getByText('#SAME').click();
    await page.fill('#announcement', 'For the first room');
    await button('Ban first').click();
    await page.locator('#rooms').getByText('#SAME').waitFor();
    first.leaveRoom();
    await next(first, 'room_left');
    const second = await playerIn(server.url, 'second', { code: '#SAME' });
    const heard = [];
    for (const client of [ana, second]) client.on('chat_system', (message) => heard.push(message));

    await confirm();
    await page.locator('#toast.problem').getByText('Room #SAME has closed.').waitFor();
    await Promise.all([page.waitForResponse('**/api/say'), page.click('#send')]);
    second.listRooms();
    await next(second, 'room_list');
    assert.deepEqual([heard, await page.inputValue('#announcement')], [[], 'For the first room']);

    await button('Show all').click();
    await page.fill('#players-search', '#same');
    await button('Kick second').hover();
    second.close();
    await page.locator('#players tr[inert]').getByText('second').waitFor();
    for (let poll = 0; poll < 2; poll++) await page.waitForResponse('**/api/players?*');
    assert.equal(await playerRows().count(), 1);
    first.close();
  });

  test('searches on the server, and deletes a saved room', async () => {
    const builder = await playerIn(server.url, 'cy', { code: '#OLD', name: 'Ruins', world: { persistent: true } });
    await Promise.all([page.waitForResponse(/api\/rooms\?q=ruin/), page.fill('#rooms-search', 'ruin')]);
    await button('Delete #OLD').click();
    assert.match(await page.textContent('#confirm-text'), /0 edits for good. It sends 1 player/);
    assert.equal(await page.locator('#rooms tr').count(), 1);
    await Promise.all([next(builder, 'room_left'), confirm()]);
    await page.locator('#rooms-note').getByText('none found').waitFor();
    builder.close();
  });

  test('says whom a kick or a ban reaches before it acts', async () => {
    await page.fill('#players-search', 'quiet');
    await button('Kick ana').click();
    assert.match(await page.textContent('#confirm-text'), /is the host, so #QUIET closes/);
    await page.click('#confirm-no');
    await button('Ban ana').click();
    assert.match(await page.textContent('#confirm-text'), /disconnects 3\d players.*#QUIET closes/);
    await assertFitsBothWidths(page, 'dashboard-ban', WHOLE);
    await page.click('#confirm-no');
    ana.listRooms();
    await next(ana, 'room_list');

    const closed = next(ana, 'closed');
    await button('Ban ana').click();
    await page.fill('#minutes', '50');
    await confirm();
    assert.equal((await closed).retryAfterMs, 3_000_000);
    await button('Unban 127.0.0.1').waitFor();
  });

  test('says when the server is gone', async () => {
    await Promise.all([bots.stop(), server.stop()]);
    await page.locator('#state').getByText('No answer').waitFor();
    await page.locator('#bans-note').getByText('unknown').waitFor();
    await assertFitsBothWidths(page, 'dashboard-no-answer', WHOLE);
  });

  test('lists a ban after a restart, which a generator is told of, and lifts it', async () => {
    server = await startServer(options);
    bots = tickwire(['bots', '--url', server.url, '--players', '1', '--duration', '1s']);
    await page.goto(server.dashboardUrl);
    await page
      .locator('#bans')
      .getByText(/4\d min/)
      .waitFor();
    await assertFitsBothWidths(page, 'dashboard-bans', WHOLE);
    await bots.exitStatus();
    assert.match(bots.output, /operator has banned.*Lift the ban/);
    assert.doesNotMatch(bots.output, /--trust/);

    await button('Unban 127.0.0.1').click();
    await page.locator('#bans-note').getByText('none').waitFor();
  });

  test('shows no figure that it does not have, and a stall at its full length', async () => {
    const player = await playerIn(server.url, 'ana', { world: {} });
    await page.route('**/api/players?*', (route) => route.abort());
    await page.locator('#players-note.problem').getByText('unknown').waitFor();
    await figure('Ticks').getByText('ms').waitFor();

    server.freeze();
    await Promise.all([page.locator('#state').getByText('No answer').waitFor(), delay(2000)]);
    assert.equal(await figure('Players').textContent(), '–');
    server.thaw();
    // The server reports a stall for only 3 s, in which a starved browser may not ask. So the page gets this answer.
    const json = await eventually('a stall of over 1.5 s', async () => {
      const status = await (await fetch(`${server.dashboardUrl}api/status`)).json();
      return status.tickLateMs.max > 1500 && status;
    });
    await page.route('**/api/status', (route) => route.fulfill({ json }));
    player.close();
    const lateness = page.locator('.reading', { hasText: 'late (max)' });
    await lateness.getByText(milliseconds(json.tickLateMs.max)).waitFor();

    await page.unrouteAll({ behavior: 'wait' });
    await lateness.getByText('–').waitFor();
    await page.locator('#state.live').waitFor();
  });

  test('finds a room past the first 200, and a name among over 1,000 players', async (t) => {
    const guests = [];
    t.after(() => guests.forEach((guest) => guest.close()));
    // In turns, since only 64 connections may wait for their greeting.
    for (let turn = 0; turn < 21; turn++) {
      const numbers = Array.from({ length: 50 }, (_, i) => 50 * turn + i);
      const arrive = (number) => playerIn(server.url, `guest ${number}.`, { code: `#R${number % 210}-X` });
      guests.push(...(await Promise.all(numbers.map(arrive))));
    }
    const lists = [
      { list: 'rooms', total: '210', names: guests.map(({ room }) => room.code) },
      { list: 'players', total: '1,050', names: guests.map(({ room }) => room.players.get(room.playerId).name) },
    ];
    for (const { list, total, names } of lists) {
      await page.locator(`#${list}-note`).getByText(`the first 200 of ${total}; search to see others`).waitFor();
      const shown = await page.textContent(`#${list}`);
      const unseen = names.findLast((name) => !shown.includes(name));
      await page.fill(`#${list}-search`, unseen);
      await page.locator(`#${list}`).getByText(unseen).waitFor();
      assert.equal(await page.locator(`#${list} tr`).count(), 1);
    }
    assert.deepEqual(page.problems, []);
  });
});
