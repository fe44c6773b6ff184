import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { launch, newPage, noChromium } from '../../support/chromium.js';
import { ROOT, noJar, skipUnless, temporaryFolder, tickwire } from '../../support/processes.js';
import { serveFolder } from '../../support/static-server.js';

const noPython = skipUnless(
  spawnSync('python3', ['-c', 'from asyncio import timeout']).status === 0,
  'Python 3.11 or later is missing',
);

/** Runs the client suite with every SHOULD as a MUST. Beside the slow cases, only `excused` may be skipped. */
async function conform(t, args, { excused, whileRunning } = {}) {
  const out = temporaryFolder();
  const suite = tickwire(['conform', 'client', '--strict', '--out', out, ...args]);
  t.after(suite.stop);
  await whileRunning?.(suite);
  assert.equal(await suite.exitStatus(), 0, suite.output);
  const { cases } = JSON.parse(readFileSync(join(out, 'result.json')));
  const unexcused = cases.filter(
    ({ verdict, reason }) => verdict !== 'pass' && !/--slow/.test(reason) && !excused?.test(reason),
  );
  assert.deepEqual(unexcused, []);
  t.diagnostic(await suite.printed(/^(PASS.*)/m));
}

// Side by side, since the cases mostly wait.
describe('tickwire conform client passes', { skip: noJar, concurrency: true, timeout: 300_000 }, () => {
  test('the JavaScript client in Node.js', (t) => conform(t, ['--', process.execPath, 'web/adapter/node.js']));

  test('the JavaScript client in Chromium', { skip: noChromium }, async (t) => {
    const browser = await launch();
    t.after(() => browser.close());
    const page = await newPage(browser);
    const origin = await serveFolder(join(ROOT, 'web'));
    await conform(t, ['--listen', '0', '--wire', 'ws-binary,ws-json'], {
      whileRunning: async (suite) =>
        page.goto(`${origin}/adapter/?port=${await suite.printed(/ws:\/\/127\.0\.0\.1:(\d+)\D/)}`),
    });
    assert.deepEqual(page.problems, []);
  });

  test('the Python example', { skip: noPython }, (t) =>
    conform(t, ['--wire', 'tcp', '--require', 'chat', '--', 'python3', 'examples/python-client/adapter.py'], {
      excused: /^needs .* not offered/,
    }),
  );
});
