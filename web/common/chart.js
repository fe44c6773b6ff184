import { element, setText } from './dom.js';
import { duration } from './duration.js';

const MIN_SPAN_MS = 30_000;
const MAX_SPAN_MS = 300_000;
/** A longer wait between two samples is drawn as a gap, not as a line. */
const MAX_GAP_MS = 5000;
const COLOURS = ['var(--accent)', 'var(--second)', 'var(--warning)', '#f291d0', '#b79cff', '#b5e06a'];

/** @typedef {{ time: number, values: (number | undefined)[] }} Sample Undefined where nothing was measured. */

/** @param {'svg' | 'path'} tag @param {Record<string, string>} attributes @returns {SVGElement} */
function svgElement(tag, attributes) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

/**
 * Gives a node the colour of a series. After the fixed ones, each hue is a golden angle from the last.
 * @template {HTMLElement | SVGElement} Shape
 * @param {Shape} node @param {number} series
 */
function coloured(node, series) {
  node.style.setProperty('--series', COLOURS[series] ?? `oklch(66% 0.15 ${305 - series * 137.5})`);
  return node;
}

/** The least of 1, 2, 4, 6, 10, 20… that holds the value; each has a round half. @param {number} value */
function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6].find((step) => step * magnitude >= value) ?? 10) * magnitude;
}

/** The last five minutes of some series. The figures above it are the newest, or those under the pointer. */
export class Chart {
  #format;
  #leastTop;
  #series;
  /** @type {Sample[]} */
  #samples = [];
  /** @type {number | null} From 0 at the left edge to 1 at the right. */
  #pointer = null;
  #cursor = svgElement('path', { class: 'cursor' });
  #scale = [element('span', ''), element('span', ''), element('span', '', '0')];
  #spanLabel = element('span', '');

  /** @param {{ title: string, labels: string[], format: (value: number) => string, leastTop: number }} definition */
  constructor({ title, labels, format, leastTop }) {
    this.#format = format;
    this.#leastTop = leastTop;
    this.#series = labels.map((label, i) => ({
      label,
      figure: element('b', '', '–'),
      area: coloured(svgElement('path', { class: 'area' }), i),
      line: coloured(svgElement('path', { class: 'line' }), i),
    }));

    const svg = svgElement('svg', { viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' });
    const rules = svgElement('path', { class: 'rules', d: 'M0 0H100M0 50H100M0 100H100' });
    // More than two areas on top of each other would be one grey.
    const shapes = this.#series.toReversed().flatMap(({ area, line }) => (labels.length > 2 ? [line] : [area, line]));
    svg.append(rules, ...shapes, this.#cursor);
    svg.addEventListener('pointermove', ({ clientX }) => {
      const { left, width } = svg.getBoundingClientRect();
      this.#pointer = (clientX - left) / width;
      this.#draw();
    });
    svg.addEventListener('pointerleave', () => {
      this.#pointer = null;
      this.#draw();
    });

    const readings = this.#series.map(({ label, figure }, i) => coloured(element('span', 'reading', figure, label), i));
    const span = element('div', 'span', this.#spanLabel, element('span', '', 'now'));
    this.node = element(
      'figure',
      'card chart',
      element('h2', '', title),
      element('div', 'readings', ...readings),
      element('div', 'plot', svg, element('div', 'scale', ...this.#scale), span),
    );
  }

  /** @param {Sample} sample */
  add(sample) {
    this.show([...this.#samples, sample]);
  }

  /** Replaces all samples. @param {Sample[]} samples The oldest first. */
  show(samples) {
    this.#samples = samples.filter(({ time }) => time >= samples[samples.length - 1].time - MAX_SPAN_MS);
    this.#draw();
  }

  #draw() {
    const newest = this.#samples.at(-1);
    if (!newest) return;
    const spanMs = Math.max(newest.time - this.#samples[0].time, MIN_SPAN_MS);
    const top = roundUp(
      this.#samples
        .flatMap(({ values }) => values)
        .reduce((/** @type {number} */ most, value) => Math.max(most, value ?? 0), this.#leastTop),
    );
    const xOf = (/** @type {Sample} */ { time }) => 100 * (1 - (newest.time - time) / spanMs);
    const away = (/** @type {Sample} */ sample) => Math.abs(xOf(sample) - 100 * (this.#pointer ?? 1));
    const shown = this.#samples.reduce((best, sample) => (away(sample) < away(best) ? sample : best));

    this.#series.forEach(({ figure, area, line }, i) => {
      const runs = this.#runsOf(i).map((run) => ({
        points: run.map((sample) => `${xOf(sample)} ${100 - (100 * (sample.values[i] ?? 0)) / top}`).join('L'),
        left: xOf(run[0]),
      }));
      line.setAttribute('d', runs.map(({ points }) => `M${points}h0`).join(''));
      area.setAttribute('d', runs.map(({ points, left }) => `M${points}V100H${left}Z`).join(''));
      const value = shown.values[i];
      setText(figure, value === undefined ? '–' : this.#format(value));
    });
    this.#cursor.setAttribute('d', this.#pointer === null ? '' : `M${xOf(shown)} 0V100`);
    setText(this.#scale[0], this.#format(top));
    setText(this.#scale[1], this.#format(top / 2));
    setText(this.#spanLabel, `${duration(spanMs)} ago`);
  }

  /** The unbroken stretches of one series. @param {number} series */
  #runsOf(series) {
    /** @type {Sample[][]} */
    const runs = [];
    this.#samples.forEach((sample, i) => {
      if (sample.values[series] === undefined) return;
      const before = this.#samples[i - 1];
      if (before?.values[series] === undefined || sample.time - before.time > MAX_GAP_MS) runs.push([]);
      runs[runs.length - 1].push(sample);
    });
    return runs;
  }
}
