import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { newPage } from './chromium.js';
import { assertFits, atBothWidths } from './widths.js';

/** Runs in the page, and lists what a reader could not read. */
function layoutFaults() {
  const all = (selector) =>
    [...document.querySelectorAll(selector)]
      .map((element) => ({ element, box: element.getBoundingClientRect() }))
      .filter(({ box }) => box.width > 0);
  const found = (fault, items) => items.map(({ element }) => `${fault}: ${element.textContent.slice(0, 60)}`);
  const ticks = all('svg text.middle');
  return [
    ...found(
      'off the screen',
      all('h1, li, td, dd, pre, .badge, figcaption span, svg text').filter(
        ({ box }) => box.left < 0 || box.right > document.documentElement.clientWidth,
      ),
    ),
    ...found(
      'a few letters wide',
      all('td code, td p, td li, dd').filter(({ box }) => box.width < 100 && box.height > 50),
    ),
    ...found(
      'too small',
      all('svg text').filter(({ box }) => box.height < 10),
    ),
    ...found(
      'on top of the last label',
      ticks.filter(
        ({ box }, i) =>
          i > 0 &&
          box.top === ticks[i - 1].box.top &&
          box.left < ticks[i - 1].box.right &&
          box.right > ticks[i - 1].box.left,
      ),
    ),
    ...found(
      'empty',
      all('section').filter(({ element }) => !element.querySelector('td, figure, li, dd, details')),
    ),
  ];
}

export const reportUrl = (folder) => pathToFileURL(join(folder, 'index.html')).href;

/** Opens the report in a folder, unfolds all of it, and checks that it can be read at both widths. */
export async function openReport(browser, folder) {
  const page = await newPage(browser);
  await page.goto(reportUrl(folder));
  await page.evaluate(() => document.querySelectorAll('details').forEach((each) => (each.open = true)));
  await atBothWidths(page, async (width) => {
    await assertFits(page, `report-${basename(folder)}`, { whole: '.tiles div, .table' });
    assert.deepEqual(await page.evaluate(layoutFaults), [], `at ${width} px`);
  });
  assert.deepEqual(page.problems, []);
  return page;
}
