import assert from 'node:assert/strict';
import { join } from 'node:path';

/** Runs in the page: the elements that stick out of the window or are cut off, and the panels that cover another. */
function layoutFaults({ whole, apart }) {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const name = (node) => node.id || node.textContent;
  const isCut = (node) => node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > innerWidth;
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const panels = apart ? shown(apart) : [];
  return [
    ...shown(`html, ${whole}`).filter(isCut).map(name),
    ...panels
      .filter((a) => panels.some((b) => a !== b && overlap(a.getBoundingClientRect(), b.getBoundingClientRect())))
      .map(name),
  ];
}

/** Checks the page at its present width. With TICKWIRE_SCREENSHOTS set to a folder, also saves a picture there. */
export async function assertFits(page, title, selectors) {
  const folder = process.env.TICKWIRE_SCREENSHOTS;
  const { width } = page.viewportSize();
  if (folder) await page.screenshot({ path: join(folder, `${title}-${width}.png`), fullPage: true });
  assert.deepEqual(await page.evaluate(layoutFaults, selectors), [], `${title} at ${width} px`);
}

/** Runs a check on a desktop's screen and on a phone's, and then puts the window back. */
export async function atBothWidths(page, check) {
  const before = page.viewportSize();
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 800 });
    // A page learns of its new size with its next frame. Unlike an animation frame, this comes on a paused clock too.
    await page.evaluate(
      () => new Promise((done) => new ResizeObserver(() => done()).observe(document.documentElement)),
    );
    await check(width);
  }
  await page.setViewportSize(before);
}

export const assertFitsBothWidths = (page, title, selectors) =>
  atBothWidths(page, () => assertFits(page, title, selectors));
