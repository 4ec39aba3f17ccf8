// The outcome, tags and measurements of a live world, as they change.

import { readAddress } from "#atlas/address.js";
import {
  createBarPieces,
  createElement,
  createLabel,
  createLink,
  createOption,
  createTagList,
  getElement,
  resetCanvas,
  showFacts,
} from "#atlas/dom.js";
import { formatNumber } from "#atlas/format.js";
import { createScale, drawTicks } from "#atlas/scale.js";
import { appendBounded } from "#explorer/series.js";
import { formatWorldHash } from "#explorer/world-address.js";

/** @import { Rgb } from "#atlas/types.d.ts" */
/** @import { Label, Sample } from "#explorer/types.d.ts" */

const CHART_COUNT = 3;
/** The charts open on the first of these that a world has, and then on its first columns. */
const PREFERRED_COLUMNS = [
  "kinetic_energy",
  "cluster_count",
  "alignment",
  "living",
  "genomes",
  "diversity",
];
const MAX_SAMPLES = 600;
const MAX_LABELS = 40;
const REDRAW_MILLISECONDS = 200;
/** @type {Rgb} */
const OTHER_OUTCOME_RGB = [157, 180, 192];

/** @param {[string, number]} genome Its rule and its particle count. */
function createGenomeItem([rule, count]) {
  const link = createLink({ text: rule, hash: formatWorldHash({ rule }, readAddress()) });
  return createElement("li", {}, link, createElement("span", {}, formatNumber(count)));
}

export class Charts {
  /** @type {{ menu: HTMLSelectElement, value: HTMLElement, canvas: HTMLCanvasElement }[]} */
  #charts = [];
  /** @type {string[]} */
  #columns = [];
  /** @type {Sample[]} */
  #samples = [];
  /** @type {Label[]} */
  #labels = [];
  /** @type {number[]} */
  #editSteps = [];
  #timeoutId = 0;

  constructor() {
    new ResizeObserver(() => this.#scheduleDraw()).observe(getElement("charts"));
  }

  /**
   * Forgets the past, for a world that has restarted.
   * @param {string[]} columns
   */
  reset(columns) {
    [this.#samples, this.#labels, this.#editSteps] = [[], [], []];
    this.#showLabel(undefined);
    this.#scheduleDraw();
    if (`${columns}` === `${this.#columns}`) return;
    this.#columns = columns;
    const preferred = PREFERRED_COLUMNS.filter((name) => columns.includes(name));
    this.#charts = [...new Set([...preferred, ...columns])].slice(0, CHART_COUNT).map((name) => {
      const options = columns.map((column) => createOption(column));
      const menu = createElement("select", { "aria-label": "Measurement to plot" }, ...options);
      Object.assign(menu, { value: name, onchange: () => this.#draw() });
      const value = createElement("span", { class: "value" });
      return { menu, value, canvas: createElement("canvas", { role: "img" }) };
    });
    const figures = this.#charts.map(({ menu, value, canvas }) =>
      createElement("figure", {}, createElement("figcaption", {}, menu, value), canvas),
    );
    getElement("charts").replaceChildren(...figures);
  }

  /**
   * Marks the step of an edit, from which the last label no longer holds.
   * @param {number} step
   */
  addEdit(step) {
    appendBounded(this.#editSteps, [step], MAX_SAMPLES);
    this.#showLabel(undefined);
  }

  /** @param {Sample[]} samples */
  addSamples(samples) {
    appendBounded(this.#samples, samples, MAX_SAMPLES);
    if (samples.length) this.#scheduleDraw();
  }

  /** @param {Label} label */
  addLabel(label) {
    appendBounded(this.#labels, [label], MAX_LABELS);
    this.#showLabel(label);
  }

  /** @param {Label | undefined} label */
  #showLabel(label) {
    /** @param {Label} label */
    const formatSteps = ({ firstStep, lastStep }) =>
      firstStep === lastStep
        ? `step ${formatNumber(firstStep)}`
        : `steps ${formatNumber(firstStep)} to ${formatNumber(lastStep)}`;
    const parts = this.#labels.map((it) => ({
      share: 1,
      rgb: it.rgb ?? OTHER_OUTCOME_RGB,
      title: `${[it.outcome, ...it.tags].join(", ")}: ${formatSteps(it)}`,
    }));
    getElement("outcome-history").replaceChildren(...createBarPieces(parts));
    const outcome =
      label && createLabel({ name: label.outcome, rgb: label.rgb ?? OTHER_OUTCOME_RGB });
    getElement("live-outcome").replaceChildren(
      outcome ?? "measuring…",
      createTagList(label?.tags ?? []),
    );
    getElement("live-outcome").classList.toggle("quiet", !label);
    getElement("label-steps").textContent = label
      ? `Measurements of ${formatSteps(label)}`
      : "Measurements";
    showFacts(
      getElement("live-values"),
      (label?.measurements ?? []).map(([name, value]) => [name, formatNumber(value)]),
    );
    // Replacing the links would take one from under the pointer or the keyboard.
    if (!label || !getElement("genomes").querySelector("a:hover, a:focus")) {
      getElement("genomes").replaceChildren(...(label?.genomes ?? []).map(createGenomeItem));
    }
  }

  #scheduleDraw() {
    this.#timeoutId ||= setTimeout(() => {
      this.#timeoutId = 0;
      this.#draw();
    }, REDRAW_MILLISECONDS);
  }

  #draw() {
    const style = getComputedStyle(document.body);
    for (const { menu, value, canvas } of this.#charts) {
      const samples = this.#samples.filter(({ values }) => values[menu.selectedIndex] !== null);
      const steps = samples.map(({ step }) => step);
      const values = samples.map((sample) => sample.values[menu.selectedIndex] ?? 0);
      value.textContent = formatNumber(values.at(-1) ?? null);
      canvas.ariaLabel = `${menu.value} against the step`;
      const context = resetCanvas(canvas);
      if (samples.length < 2) continue;

      const box = {
        left: 50,
        right: canvas.clientWidth - 16,
        top: 8,
        bottom: canvas.clientHeight - 22,
      };
      const xScale = createScale(steps, box.left, box.right, 100);
      const yScale = createScale(values, box.bottom, box.top, 40);
      drawTicks(context, box, xScale, yScale);
      context.fillStyle = style.getPropertyValue("--quiet");
      for (const step of this.#editSteps.filter((it) => it >= steps[0])) {
        context.fillRect(
          Math.min(box.right, xScale.toPixel(step)),
          box.top,
          1,
          box.bottom - box.top,
        );
      }
      Object.assign(context, { strokeStyle: style.getPropertyValue("--accent"), lineWidth: 1.5 });
      for (const [index, step] of steps.entries()) {
        context.lineTo(xScale.toPixel(step), yScale.toPixel(values[index]));
      }
      context.stroke();
    }
  }
}
