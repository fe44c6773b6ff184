import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { after, afterEach, before, describe, test } from 'node:test';
import { createServer as createTlsServer } from 'node:tls';
import { cert, key, noOpenssl } from '../support/certificate.js';
import { launch, noChromium } from '../support/chromium.js';
import { openPlayPage } from '../support/play-page.js';
import { next, playerIn } from '../support/players.js';
import { eventually, noJar, startServer, temporaryFolder } from '../support/processes.js';
import { assertFits, assertFitsBothWidths, atBothWidths } from '../support/widths.js';

describe(
  'on the playable page, nobody loses work or lands in the wrong world',
  { skip: noJar || noChromium, timeout: 300_000 },
  () => {
    let server;
    let context;
    let browser;
    let page;
    let bo;

    before(async () => {
      [server, browser] = await Promise.all([startServer(['--data', temporaryFolder()]), launch()]);
      context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
    });
    after(() => Promise.all([browser?.close(), server?.stop()]));
    afterEach(async () => {
      server.thaw();
      bo?.close();
      await Promise.all(context.pages().map((each) => each.close()));
      assert.deepEqual(page.problems, []);
    });

    const open = (url = server.playUrl) => openPlayPage(context, url);
    const admin = (path, body) =>
      fetch(
        `${server.dashboardUrl}api/${path}`,
        body && { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) },
      ).then((response) => response.json());
    const LOBBY = { whole: '.card, button, label, code, #lobby-status' };
    const GAME = { whole: '.panel, dd', apart: '.panel, #chat' };
    const BESIDE_THE_PLAYER = [640 + 32, 360];
    const landAppears = () => eventually('land', async () => (await page.colourAt(...BESIDE_THE_PLAYER))[1] > 80);

    /** Passes each client of a listener on to the game's port, and counts the WebSockets among them. */
    async function forwardToServer(t, listener, event) {
      const forwarded = { port: 0, upgrades: 0 };
      listener.on(event, (client) => {
        const upstream = connect(Number(new URL(server.url).port), '127.0.0.1');
        client.on('data', (bytes) => (forwarded.upgrades += Number(/upgrade: websocket/i.test(bytes))));
        client.pipe(upstream).pipe(client);
        for (const end of [client, upstream])
          end.on('error', () => [client, upstream].forEach((each) => each.destroy()));
      });
      t.after(() => listener.close());
      await once(listener.listen(0, '127.0.0.1'), 'listening');
      return Object.assign(forwarded, { port: listener.address().port });
    }

    test('Create makes a private world or says that the name is taken, and the game shows what is saved', async () => {
      bo = await playerIn(server.url, 'bo', { code: '#TAKEN', world: {} });
      page = await open();
      await page.check('#persistent');
      await page.uncheck('#mobs');
      await page.fill('#code', 'taken');
      await page.click('#create');
      await page.getByText('#TAKEN exists already').waitFor();
      await page.enter('ana', 'taken');
      await page.locator('#saved').getByText('no, ends when empty').waitFor();
      await page.click('#leave');

      await page.enter('ana', 'castle', 'Create');
      await page.locator('#saved').getByText('yes').waitFor();
      const [{ persistent, listed }] = (await admin('rooms?q=castle')).rooms;
      assert.deepEqual({ persistent, listed }, { persistent: true, listed: false });
      await page.click('#leave');
      await page.click('#any-world');
      await page.locator('#room-code').getByText(/^[^#]/).waitFor();
      await page.click('#leave');
      await page.enter('ana', 'castle');
      assert.equal(await page.textContent('#room-code'), '#CASTLE');
    });

    test('Enter follows an invitation through a mapped port, and a second tab plays beside the first', async (t) => {
      const mapping = await forwardToServer(t, createServer(), 'connection');
      bo = await playerIn(server.url, 'bo', { world: { persistent: true } });

      for (const players of [2, 3]) {
        page = await open(`http://127.0.0.1:${mapping.port}/play/?room=${bo.room.code}`);
        await page.fill('#name', 'ana');
        if (players === 2) await assertFitsBothWidths(page, 'lobby-invitation', LOBBY);
        await page.press('#name', 'Enter');
        await page.locator('#player-count').getByText(`${players} / 16`).waitFor();
      }
      assert.ok(mapping.upgrades >= 2);
    });

    test('plays through a proxy that ends TLS', { skip: noOpenssl }, async (t) => {
      const tls = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) });
      const proxy = await forwardToServer(t, tls, 'secureConnection');

      page = await openPlayPage(browser, `https://127.0.0.1:${proxy.port}/`, { ignoreHTTPSErrors: true });
      t.after(() => page.close());
      await page.enter('ana', 'secure', 'Create');

      assert.equal(await page.textContent('#room-code'), '#SECURE');
      assert.ok(proxy.upgrades >= 1);
    });

    test('keeps chat that was not sent, and takes keys by their place', async () => {
      bo = await playerIn(server.url, 'bo', { code: '#TALK', world: { seed: 7 } });
      const edits = [];
      bo.on('block_update', (edit) => edits.push(edit));
      page = await open();
      await page.enter('ana', 'talk');
      await landAppears();
      const pressElsewhere = (code, key) => page.dispatchEvent('body', 'keydown', { code, key });
      await pressElsewhere('Digit2', 'é');
      assert.equal(await page.textContent('#hotbar [aria-pressed=true]'), '2');

      await pressElsewhere('KeyT', 'е');
      await page.keyboard.insertText('x'.repeat(300));
      await page.keyboard.press('Enter');
      await page.getByText('That is 300 characters').waitFor();
      await page.mouse.click(...BESIDE_THE_PLAYER);
      await page.keyboard.press('t');
      assert.equal((await page.inputValue('#chat-input')).length, 300);
      await page.keyboard.press('Escape');

      await page.say('/nothing to see');
      await page.chatLine('Not sent: /nothing to see').waitFor();
      await page.keyboard.press('t');
      assert.equal(await page.inputValue('#chat-input'), '/nothing to see');
      await page.fill('#chat-input', 'done');
      await Promise.all([next(bo, 'chat'), page.keyboard.press('Enter')]);
      assert.deepEqual(edits, []);
    });

    test('says when the server does not answer, and takes no edit or chat meanwhile', async () => {
      bo = await playerIn(server.url, 'bo', { code: '#ICE', world: { seed: 7 } });
      page = await open();
      await page.enter('ana', 'ice');
      await landAppears();

      server.freeze();
      await page.locator('#round-trip').getByText('no answer for').waitFor();
      await page.mouse.click(...BESIDE_THE_PLAYER);
      await page.chatLine('Not sent: the server does not answer').waitFor();
      await assertFitsBothWidths(page, 'game-no-answer', GAME);
      await page.say('anybody?');
      server.thaw();
      await page.locator('#no-answer').waitFor({ state: 'hidden' });
      const [{ text }] = await Promise.all([next(bo, 'chat'), page.keyboard.press('Enter')]);
      assert.equal(text, 'anybody?');
    });

    test('says that an edit may be lost if the server froze before it could answer', async (t) => {
      bo = await playerIn(server.url, 'bo', { code: '#FROST', world: { seed: 7 } });
      page = await openPlayPage(browser, server.playUrl, { fakeClock: true, viewport: { width: 1280, height: 720 } });
      t.after(() => page.close());
      const { clock } = page;
      await page.enter('ana', 'frost');
      await landAppears();

      // While its time stands still after a message, the page cannot notice the freeze before it takes the edit.
      await clock.pauseAt((await page.evaluate(() => Date.now())) + 15_000);
      bo.room.chat('still here');
      await page.chatLine('still here').waitFor();
      server.freeze();
      await page.mouse.click(...BESIDE_THE_PLAYER);
      const status = page.locator('#lobby-status');
      await eventually('the page to give up', () => clock.fastForward(30_000).then(() => status.isVisible()));
      const loss = 'The server did not confirm your last edit, which may be lost.';
      assert.match(await status.textContent(), new RegExp(`^Disconnected .timeout.\\. Trying again.*\n${loss}$`));
      await assertFitsBothWidths(page, 'lobby-reconnecting', LOBBY);

      server.thaw();
      await clock.resume();
      await page.chatLine(loss).waitFor();
    });

    test('asks before its last player leaves what was built in a world that is not saved', async () => {
      page = await open();
      await page.uncheck('#persistent');
      await page.uncheck('#mobs');
      await page.enter('ana', 'sand', 'Create');
      bo = await playerIn(server.url, 'bo', { code: '#SAND' });
      await landAppears();
      await Promise.all([next(bo, 'block_update'), page.mouse.click(...BESIDE_THE_PLAYER)]);
      assert.equal(bo.room.world.mobs.size, 0);
      bo.close();
      await page.chatLine('left').waitFor();

      const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss().then(() => dialog.message()));
      await page.click('#leave');
      assert.match(await asked, /not saved/);
      assert.ok(await page.isVisible('#map'));
    });

    test('lists rooms as they open, with their codes, and fits both widths with its key help', async () => {
      page = await open();
      await page.locator('#rooms-note').getByText('None yet').waitFor();
      bo = await playerIn(server.url, 'bo', {
        code: '#A-RATHER-LONG-NAME',
        name: "bo's world",
        listed: true,
        world: { seed: 7, mobs: true },
      });
      await page.locator('#rooms').getByText(bo.room.code).waitFor();
      await assertFitsBothWidths(page, 'lobby', LOBBY);

      await page.locator('#rooms button').click();
      await page.locator('#map').waitFor();
      await page.say('Hello, is anybody building here?');
      await page.chatLine('anybody').waitFor();
      await atBothWidths(page, async (width) => {
        await assertFits(page, 'game', GAME);
        if (width < 900) await page.click('#keys summary');
        await page.getByText('sprint, fly').waitFor();
        await assertFits(page, 'keys', { whole: GAME.whole });
      });
    });

    test('a banned player is told for how long, and is promised no retry', async () => {
      page = await open();
      await page.enter('ana', '', 'Create');
      await admin('ban', { address: '127.0.0.1', minutes: 85 });
      await page
        .locator('#lobby-status')
        .getByText('The operator has banned your address. The ban ends in 1 h 25 min.')
        .waitFor();
      await assertFitsBothWidths(page, 'lobby-banned', LOBBY);
    });
  },
);
