import { newPage } from './chromium.js';
import { eventually } from './processes.js';

/** Runs in the page: notes each text that the map draws, and where. */
function recordLabels() {
  const { fillText, setTransform } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.setTransform = function (...args) {
    window.labels = []; // A new frame.
    setTransform.apply(this, args);
  };
  CanvasRenderingContext2D.prototype.fillText = function (text, left, top) {
    window.labels.push({ text, left, top, opacity: this.globalAlpha });
    fillText.call(this, text, left, top);
  };
}

/** The playable page in its lobby, with ways to see what a player would. With `fakeClock`, `page.clock` sets its time. */
export async function openPlayPage(browser, url, { fakeClock, ...options } = {}) {
  const page = await newPage(browser, options);
  if (fakeClock) await page.clock.install();
  await page.addInitScript(recordLabels);
  await page.goto(url);
  return Object.assign(page, {
    async enter(name, code, button = 'Join') {
      await page.fill('#name', name);
      await page.fill('#code', code);
      await page.locator('#by-code').getByRole('button', { name: button, exact: true }).click();
      await page.locator('#map').waitFor();
    },
    async say(text) {
      await page.keyboard.press('t');
      await page.keyboard.insertText(text);
      await page.keyboard.press('Enter');
    },
    /** Those of the latest frame. */
    labels: () => page.evaluate(() => window.labels ?? []),
    label: (name) =>
      eventually(`the label ${name}`, async () => (await page.labels()).find(({ text }) => text === name)),
    /** Waits until `count` labels have each moved by `pixels`. */
    labelsMove(count, pixels) {
      const firstSeen = new Map();
      const moved = new Set();
      return eventually(`${count} labels to move`, async () => {
        for (const { text, left, top } of await page.labels()) {
          if (!firstSeen.has(text)) firstSeen.set(text, { left, top });
          if (Math.hypot(left - firstSeen.get(text).left, top - firstSeen.get(text).top) > pixels) moved.add(text);
        }
        return moved.size >= count;
      });
    },
    chatLine: (text) => page.locator('#chat-lines li').filter({ hasText: text }),
    /** The mean colour of the map around a point. */
    colourAt: (left, top) =>
      page.locator('#map').evaluate(
        (map, point) => {
          const { data } = map.getContext('2d').getImageData(point.left - 1, point.top - 1, 2, 2);
          return [0, 1, 2].map(
            (channel) => (data[channel] + data[channel + 4] + data[channel + 8] + data[channel + 12]) / 4,
          );
        },
        { left, top },
      ),
  });
}
