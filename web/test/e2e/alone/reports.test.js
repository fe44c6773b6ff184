import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { launch, noChromium } from '../../support/chromium.js';
import { startHostileServer } from '../../support/hostile-server.js';
import { HOSTILE, playerIn } from '../../support/players.js';
import { ROOT, eventually, noJar, startServer, temporaryFolder, tickwire } from '../../support/processes.js';
import { openReport, reportUrl } from '../../support/report-page.js';
import { atBothWidths } from '../../support/widths.js';

const SAMPLES = join(ROOT, 'reports/src/test/resources/samples');
const PAUSE_MS = 1200;
const LIMIT_MS = 600;

describe(
  'reports say what failed, when and for whom',
  { skip: noJar || noChromium, concurrency: 3, timeout: 600_000 },
  () => {
    const folder = temporaryFolder();
    const at = (name) => join(folder, name);
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser?.close());

    /** Runs a command to its end, and opens its report. */
    async function report(name, command, ...args) {
      const run = tickwire([...command.split(' '), '--out', at(name), ...args]);
      await run.exitStatus();
      return openReport(browser, at(name)).catch((error) => {
        throw new Error(`${name}, after:\n${run.output}`, { cause: error });
      });
    }

    const texts = (page, selector) => page.locator(selector).allTextContents();

    /** A stored run, which has the same verdict on any machine. It passes its own gates. */
    function storedRun(name, ...moreGates) {
      const result = JSON.parse(readFileSync(join(SAMPLES, 'load-format-1.json'), 'utf8'));
      result.data.shard.count = 1;
      result.data.plan.players = result.players.planned;
      result.data.plan.gates.push(...moreGates);
      mkdirSync(at(name));
      writeFileSync(join(at(name), 'result.json'), JSON.stringify(result));
      return at(name);
    }

    test('a load run of eight groups blames each of two servers for its own pause', async (t) => {
      const servers = await Promise.all([0, 1].map(() => startServer(['--trust', '127.0.0.1/32'])));
      t.after(() => Promise.all(servers.map((server) => server.stop())));
      const gates = ['team-a:poseDelay.max', 'team-b:poseDelay.max', 'poseDelay.worstRoom.p99'].map(
        (statistic) => `${statistic}<=${LIMIT_MS}ms`,
      );
      const plan = {
        url: servers.map(({ url }) => url),
        metrics: servers.map(({ dashboardUrl }) => `${dashboardUrl}metrics`),
        players: 16,
        ramp: '0s',
        warmup: '1s',
        duration: '5m',
        gates,
        groups: [...[...'abcdefg'].map((name) => ({ name: `team-${name}` })), { name: 'phones', network: 'mobile' }],
      };
      writeFileSync(at('plan.yaml'), JSON.stringify(plan));
      const load = tickwire(['load', at('plan.yaml'), '--live', '0', '--out', at('paused')]);
      t.after(load.stop);
      const api = `${await load.printed(/Watch it at (\S+)/)}api`;
      const run = async () => (await fetch(`${api}/run?from=0`)).json();

      await eventually('all players, in the hold', async () => {
        const { phase, seconds } = await run();
        return phase === 'hold' && seconds.at(-1)?.all.players === plan.players;
      });
      for (const server of servers) {
        const secondsBefore = (await run()).seconds.length;
        server.freeze();
        await delay(PAUSE_MS);
        server.thaw();
        const isLate = (second) => second.servers[server.url]?.measures.poseDelay?.p99 > LIMIT_MS;
        await eventually('the pause to show', async () => (await run()).seconds.slice(secondsBefore).some(isLate));
      }
      await fetch(`${api}/end`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: '{}' });
      await load.printed(/(index\.html)/);

      const page = await openReport(browser, at('paused'));
      const periods = await Promise.all(
        gates.map((gate) => page.locator('#gates tr', { hasText: gate }).locator('td').last().textContent()),
      );
      for (const period of periods) assert.match(period, /^\d:\d\d–\d:\d\d/);
      assert.notEqual(periods[0], periods[1]);
      assert.match(await page.locator('#by-group tr', { hasText: 'phones' }).textContent(), /mobile: \+120 ms, stalls/);
      const coloursIn = async (title) =>
        new Set(
          await page
            .locator('figure', { hasText: title })
            .locator('path')
            .evaluateAll((paths) => paths.map((path) => getComputedStyle(path).stroke)),
        ).size;
      assert.deepEqual([await coloursIn('poseDelay p99 by group'), await coloursIn('poseDelay p99 by server')], [8, 2]);
      assert.deepEqual(await texts(page, '#server h3'), ['Server 1', 'Server 2']);
    });

    test('a trend draws each group, and numbers its runs', async () => {
      const renamed = join(storedRun('phones'), 'result.json');
      writeFileSync(renamed, readFileSync(renamed, 'utf8').replaceAll(':"players"', ':"phones"'));
      const trend = await report('trend', 'report trend', storedRun('players'), renamed);
      assert.match(await trend.textContent('#over-time figcaption'), /phones.*players/);
      await atBothWidths(trend, async () => {
        const labels = trend.locator('figure').first().locator('text.middle:visible');
        assert.deepEqual(await labels.allTextContents(), ['run 1', 'run 2']);
      });
    });

    test('a comparison names the gates, says that they differ, and links both runs', async () => {
      const gates = [1, 2, 3, 4, 5, 6, 7, 8].map((tenth) => `poseDelay.p${tenth}0<=1ms`);
      const base = await report('base #1', 'report merge', storedRun('stored-base'));
      assert.match(await base.title(), /^PASS/);
      await report('new', 'report merge', storedRun('stored-new', ...gates));

      const page = await report('comparison', 'report compare', at('base #1'), at('new'));
      assert.equal(await page.textContent('h1'), 'FAIL the new run failed where the base did not');
      for (const gate of gates) {
        assert.ok((await page.textContent('header')).includes(`The new run missed ${gate}`));
        assert.match(await page.locator('#figures tr', { hasText: `gate ${gate}` }).textContent(), /MISSED$/);
      }
      assert.equal(await page.textContent('header summary'), '2 more');
      assert.match((await texts(page, 'header > ul > li')).at(-1), /^The runs differ: the list of gates is/);
      for (const run of [at('base #1'), at('new')]) {
        await page.getByRole('link', { name: run }).click();
        await page.waitForURL(reportUrl(run));
        assert.match(await page.title(), /load test/);
        await page.goBack();
      }
    });

    test('a capacity search with its fleet, and a ranking that links to it', async () => {
      const search = join(SAMPLES, 'capacity-format-1.json');
      const prices = ['--price-per-hour', '0.17', '--price-per-gb', '0.09'];
      const fleet = await report('fleet', 'report fleet', search, '--target-players', '1000000', ...prices);
      assert.match(await fleet.textContent('.tiles'), /Cost a monthat most \d+,\d{3},\d{3}\.\d\d/);
      assert.equal(await fleet.locator('#the-curve circle.pass').count(), 2);

      const ranking = await report('ranking', 'report compare', at('fleet'), search, search);
      await ranking.locator('#ranking').getByRole('link').click();
      await ranking.waitForURL(reportUrl(at('fleet')));
    });

    test('a comparison of two capacity searches gives both figures', async () => {
      const search = join(SAMPLES, 'capacity-format-1.json');
      const page = await report('two-searches', 'report compare', search, search);
      assert.match(await page.textContent('h1'), /^PASS at least 32 players against at least 32/);
    });

    test('a run that was refused replaces an earlier result with a page that says why', async () => {
      writeFileSync(at('misspelt.yaml'), 'playrs: 4\n');
      storedRun('refused');
      const page = await report('refused', 'load', at('misspelt.yaml'));
      assert.match(await page.textContent('header'), /playrs.*did you mean 'players'/);
    });

    test('a faulty client is shown its bytes and the one rule that it broke, in counts that agree', async () => {
      writeFileSync(at('known.txt'), 'hello/carries-the-name-key-and-auth\n');
      const page = await report(
        'faulty-client',
        'conform client',
        ...['--only', 'hello/carries,hello/comes-before', '--wire', 'tcp', '--known-failing', at('known.txt')],
        ...['--jobs', '1', '--', process.execPath, 'web/test/support/faulty-adapter.js'],
      );
      assert.deepEqual(await texts(page, 'header li'), [
        'Broken: CLIENT-1.',
        'The known-failing list excuses 1 failure.',
      ]);
      const markedIn = (line) => page.locator('.case tr', { hasText: line }).locator('mark').first().textContent();
      assert.equal(await markedIn('received, around offset 202 of'), '[ff]');
      assert.equal(await markedIn('expected (as instructed), around offset 202 of'), '[61]');
      assert.match(await page.textContent('#what-went-wrong'), /00 00 00 26, which looks like 38 in big-endian order/);

      assert.match(await page.textContent('.tiles'), /^Passed1of 3 tests: 3 cases on 1 wireFailed1\D+Excused1\D/);
      const counts = page.locator('#rules-by-wire tr:has(summary > code:text-is("CLIENT-1")) .counts .badge');
      assert.deepEqual(await counts.allTextContents(), ['1 failed', '1 excused', '1 passed']);
    });

    test('the GAME rules, for a server with a protocol of its own', async () => {
      const game = [
        '--dialect',
        'examples/games/slow.yaml',
        '--',
        process.execPath,
        'examples/games/slow.js',
        '{port}',
      ];
      const page = await report('game', 'conform server', '--only', 'GAME-5,GAME-7', ...game);
      assert.match(await page.locator('#rules-by-wire tr', { hasText: 'GAME-5' }).textContent(), /finite number/);
      assert.match(await page.textContent('#not-tested'), /run it with --slow \(GAME-7\)/);
    });

    test('a session through the inspector', async (t) => {
      const inspector = tickwire(['inspect', '--port', '0', '--out', at('inspect')]);
      t.after(inspector.stop);
      (await playerIn(await inspector.printed(/(tcp:\/\/127\.0\.0\.1:\d+)\D/), 'ana', {})).close();
      await inspector.printed(/(connection has ended)/);
      await inspector.stop();
      const page = await openReport(browser, at('inspect'));
      assert.match(await page.title(), /^PASS · conformance · inspect/);
    });

    test('a run that never started has no section without figures', async () => {
      const page = await report('never-started', 'load', '--url', 'tcp://127.0.0.1:1');
      assert.match(await page.textContent('header'), /cannot connect to 127\.0\.0\.1:1/);
      assert.deepEqual(await texts(page, 'h2, .tiles div'), ['About this run']);
    });

    /** Runs a command against a peer that answers in markup, and expects each of `sources` in its report, as text. */
    async function assertStaysText(command, args, sources) {
      const page = await report(`${command} ${HOSTILE}`, command, ...args); // A report shows its folder.
      const text = await page.textContent('body');
      for (const source of sources) assert.ok(text.includes(`${source} ${HOSTILE}`), `no ${source} in:\n${text}`);
      assert.equal(await page.locator('[onerror]').count(), 0);
    }

    const hostileUrl = async () => ['--url', await startHostileServer()];
    const runFor = ['--room-size', '2', '--ramp', '0s', '--warmup', '0s', '--duration'];

    test('markup stays text in a report of the client suite', () =>
      assertStaysText(
        'conform client',
        ['--only', 'hello', '--', process.execPath, 'web/test/support/hostile-adapter.js'],
        ['name', 'log', 'refusal'],
      ));

    test('markup stays text in a report of the server suite', async () =>
      assertStaysText(
        'conform server',
        [...(await hostileUrl()), '--wire', 'tcp', '--only', 'ROOM-8'],
        ['code', 'reason'],
      ));

    // This run ends as soon as the server has thrown both bots out.
    test('markup stays text in a report of a load run', async () =>
      assertStaysText('load', [...(await hostileUrl()), '--players', '2', ...runFor, '30s'], ['code']));

    test('markup stays text in a report of a capacity search', async () =>
      assertStaysText('capacity', [...(await hostileUrl()), '--max-players', '2', ...runFor, '1s'], ['capacity']));
  },
);
