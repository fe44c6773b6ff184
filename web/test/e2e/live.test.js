import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { launch, newPage, noChromium } from '../support/chromium.js';
import { eventually, noJar, temporaryFolder, tickwire } from '../support/processes.js';
import { assertFitsBothWidths } from '../support/widths.js';

const SCENARIO = '<img src=x onerror=alert(1)>.yaml';
const TEAMS = [...'abcdefg'].map((letter) => `team-${letter}`);
const LAYOUT = { whole: '.card, .rows li, .readings, button, select, #about', apart: '#live .card' };
const PLAN = `
players: 16
ramp: 0s
warmup: 1s
duration: 2m
live: 0
gates: ['poseDelay.min>=10s', 'join.count>=16']
groups:
${TEAMS.map((name) => `  - name: ${name}`).join('\n')}
  - name: phones
    network: mobile
`;

// The tests follow one run, which the last of them ends.
describe('the live page', { skip: noJar || noChromium, timeout: 120_000 }, () => {
  const out = temporaryFolder();
  let load;
  let browser;
  let page;

  before(async () => {
    const plan = join(temporaryFolder(), SCENARIO);
    writeFileSync(plan, PLAN);
    load = tickwire(['load', plan, '--out', out]);
    browser = await launch();
    page = await newPage(browser, { viewport: { width: 1280, height: 800 } });
    await page.goto(await load.printed(/Watch it at (\S+)/));
  });
  after(() => Promise.all([browser?.close(), load?.stop()]));

  const readings = (title) => page.locator('.chart', { hasText: title }).locator('.reading').allTextContents();
  const readingsBecome = (title, pattern) => eventually(title, async () => pattern.test(await readings(title)));

  test('shows players, measures, gates and the generator', async () => {
    await readingsBecome('Players', /^16in rooms$/);
    await readingsBecome('poseDelay', /^[\d.,]+ msp50,[\d.,]+ msp99$/);
    await readingsBecome('Lateness', /^[\d.,]+ msp50/);
    await page.locator('#gates li', { hasText: 'join.count>=16' }).locator('.met').waitFor();
    await page.locator('#gates li', { hasText: 'poseDelay.min' }).locator('.failed, .unclear').waitFor();
    assert.ok((await page.textContent('#about')).includes(SCENARIO));
  });

  test('splits by group and by server, and fits a desktop and a phone', async () => {
    await page.selectOption('#split', 'servers');
    assert.match(String(await readings('Players')), /^16tcp:\/\/127\.0\.0\.1:\d+$/);
    await page.selectOption('#split', 'groups');
    assert.deepEqual(
      await readings('Players'),
      ['phones', ...TEAMS].map((name) => `2${name}`),
    );
    const colours = await page
      .locator('.chart', { hasText: 'Players' })
      .locator('.line')
      .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
    assert.equal(new Set(colours).size, 8);
    await assertFitsBothWidths(page, 'live', LAYOUT);
  });

  test('ends the hold early, and shows a verdict that says so', async () => {
    await page.click('#end');
    await page.click('#confirm-yes');
    await page.locator('#notices').getByText('of a hold of 2m, from the live page').waitFor();
    await assertFitsBothWidths(page, 'live-verdict', LAYOUT);
    assert.notEqual(await load.exitStatus(), 0);
    const { verdict, endedEarly } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'));
    assert.equal(await page.textContent('#state'), verdict.toUpperCase());
    assert.match(endedEarly, /from the live page/);
    assert.deepEqual(page.problems, []);
  });
});
