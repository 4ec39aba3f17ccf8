// The scatter plot of two measurements, in which each marker leads to its entries.

import { changeAddress, createOpenChanges } from "#atlas/address.js";
import { createCard } from "#atlas/card.js";
import {
  createElement,
  createLabel,
  formatColour,
  getElement,
  isReservedKey,
  resetCanvas,
} from "#atlas/dom.js";
import { formatColumnName, formatEntryCount, formatFloat32, formatNumber } from "#atlas/format.js";
import { groupPoints } from "#atlas/markers.js";
import { createScale, drawTicks } from "#atlas/scale.js";
import { cancelStaleThumbnails } from "#atlas/thumbnails.js";

/** @import { Listing } from "#atlas/listing.js" */
/** @import { Marker } from "#atlas/markers.js" */
/** @import { Points, Source } from "#atlas/types.d.ts" */
/** @typedef {{ listing: Listing, axes: [number, number] }} PlotView */

const MARGINS = { left: 70, right: 20, top: 20, bottom: 52 };
/** How near, in pixels, the pointer must come to a marker. */
const PICK_DISTANCE = 24;
/** More numerals than this would hide the colours. */
const MAX_NUMBERED_MARKERS = 150;

export class Plot {
  #source;
  #onError;
  #canvas = getElement("plot", HTMLCanvasElement);
  /** @type {PlotView | undefined} */
  #view;
  /** @type {Points | undefined} */
  #points;
  /** @type {Marker[]} */
  #markers = [];
  /** @type {Marker | undefined} */
  #picked;

  /**
   * @param {Source} source
   * @param {(error: Error) => void} onError
   */
  constructor(source, onError) {
    const canvas = this.#canvas;
    this.#source = source;
    this.#onError = onError;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    canvas.onpointermove = (event) => this.#pickMarker(this.#findMarker(event)).catch(onError);
    canvas.onpointerleave = () => this.#pickMarker(undefined);
    canvas.onclick = (event) => this.#openMarker(this.#findMarker(event)).catch(onError);
    canvas.onkeydown = (event) => this.#handleKey(event)?.catch(onError);
  }

  /** @param {PlotView | undefined} view */
  show(view) {
    [this.#view, this.#points] = [view, undefined];
    this.#canvas.ariaBusy = "true";
    this.#draw();
    if (view) this.#loadPoints(view).catch(this.#onError);
  }

  /** @param {PlotView} view */
  async #loadPoints(view) {
    const [points, { total }] = await Promise.all([
      this.#source.listPoints(view.listing.query, view.axes),
      view.listing.firstPage,
    ]);
    if (view !== this.#view) return;
    this.#points = points;
    this.#canvas.ariaBusy = "false";
    this.#draw();
    const missingCount = total - points.ids.length;
    const missing = formatEntryCount(this.#source.catalog, missingCount);
    getElement("plot-missing").textContent = missingCount
      ? `Left out, with no value: ${missing}.`
      : "";
  }

  #draw() {
    const [view, points, { catalog }] = [this.#view, this.#points, this.#source];
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const context = resetCanvas(this.#canvas);
    this.#markers = [];
    this.#pickMarker(undefined);
    if (!view || !points || !width) return;

    const box = { ...MARGINS, right: width - MARGINS.right, bottom: height - MARGINS.bottom };
    const xScale = createScale(points.xs, box.left, box.right, 110);
    const yScale = createScale(points.ys, box.bottom, box.top, 70);
    drawTicks(context, box, xScale, yScale);
    const style = getComputedStyle(document.body);
    const [xName, yName] = view.axes.map((column) => formatColumnName(catalog, column));
    Object.assign(context, { font: `14px ${style.fontFamily}`, textAlign: "center" });
    context.fillStyle = style.getPropertyValue("--text");
    context.fillText(xName, (box.left + box.right) / 2, box.bottom + 35);
    context.save();
    context.rotate(-Math.PI / 2);
    context.fillText(yName, -(box.top + box.bottom) / 2, 16);
    context.restore();
    this.#canvas.ariaLabel = `Scatter plot of ${yName} against ${xName}`;

    this.#markers = groupPoints(points, catalog.outcomes.length, xScale.toPixel, yScale.toPixel);
    const groups = this.#markers.filter(({ count }) => count > 1);
    for (const marker of this.#markers) this.#drawMarker(context, marker);
    context.font = `600 9px ${style.fontFamily}`;
    context.fillStyle = style.getPropertyValue("--page");
    for (const { x, y, count } of groups.length <= MAX_NUMBERED_MARKERS ? groups : []) {
      if (count < 1000) context.fillText(String(count), x, y + 0.5, 14);
    }
  }

  /**
   * Draws a sector for each outcome.
   * @param {CanvasRenderingContext2D} context
   * @param {Marker} marker
   */
  #drawMarker(context, { x, y, radius, count, outcomeCounts }) {
    let angle = -Math.PI / 2;
    for (const [index, outcomeCount] of outcomeCounts.entries()) {
      if (!outcomeCount) continue;
      const endAngle = angle + (2 * Math.PI * outcomeCount) / count;
      context.fillStyle = formatColour(this.#source.catalog.outcomes[index].rgb);
      context.beginPath();
      context.moveTo(x, y);
      context.arc(x, y, radius, angle, endAngle);
      context.fill();
      angle = endAngle;
    }
  }

  /** @param {MouseEvent} event */
  #findMarker({ offsetX, offsetY }) {
    let [nearest, minDistance] = [/** @type {Marker | undefined} */ (undefined), PICK_DISTANCE];
    for (const marker of this.#markers) {
      const distance = Math.hypot(marker.x - offsetX, marker.y - offsetY);
      if (distance < minDistance) [nearest, minDistance] = [marker, distance];
    }
    return nearest;
  }

  /**
   * Rings a marker, and shows its card on the side that has more room.
   * @param {Marker | undefined} marker
   */
  async #pickMarker(marker) {
    if (marker && marker === this.#picked) return;
    const [canvas, ring, tip] = [this.#canvas, getElement("plot-ring"), getElement("plot-tip")];
    this.#picked = marker;
    ring.hidden = !marker;
    canvas.style.cursor = marker ? "pointer" : "";
    tip.replaceChildren();
    cancelStaleThumbnails();
    if (!marker) return;
    Object.assign(ring.style, { left: `${marker.x}px`, top: `${marker.y}px` });
    const entry = marker.count === 1 ? await this.#source.getEntry(marker.id) : undefined;
    if (marker !== this.#picked) return;
    tip.replaceChildren(
      entry
        ? createCard(this.#source, entry, this.#view?.axes ?? [])
        : this.#createGroupCard(marker),
    );
    const left =
      marker.x < canvas.clientWidth / 2 ? marker.x + 16 : marker.x - 16 - tip.offsetWidth;
    const top = Math.min(marker.y - tip.offsetHeight / 2, canvas.clientHeight - tip.offsetHeight);
    Object.assign(tip.style, { left: `${Math.max(0, left)}px`, top: `${Math.max(0, top)}px` });
  }

  /** @param {Marker} marker */
  #createGroupCard({ count, outcomeCounts }) {
    const { catalog } = this.#source;
    const lines = catalog.outcomes.flatMap((outcome, index) => {
      const parts = [createLabel(outcome), formatNumber(outcomeCounts[index])];
      return outcomeCounts[index] ? [createElement("span", { class: "line" }, ...parts)] : [];
    });
    const name = createElement("span", { class: "name" }, formatEntryCount(catalog, count));
    const caption = createElement("span", { class: "caption" }, name, ...lines);
    return createElement("div", { class: "card", "data-count": count }, caption);
  }

  /**
   * Opens a single entry, or lists a marker's entries in the grid.
   * @param {Marker | undefined} marker
   */
  async #openMarker(marker) {
    if (!marker || !this.#view) return;
    if (marker.count === 1) {
      return changeAddress(createOpenChanges(await this.#source.getEntry(marker.id)));
    }
    const names = this.#view.axes.map((column) => this.#source.catalog.measurements[column]);
    const ranges = this.#view.listing.query.ranges.filter(({ name }) => !names.includes(name));
    for (const [axis, [min, max]] of [marker.xRange, marker.yRange].entries()) {
      ranges.push({ name: names[axis], min, max });
    }
    const range = ranges.map(
      (it) => `${it.name},${formatFloat32(it.min)},${formatFloat32(it.max)}`,
    );
    changeAddress({ view: "", range });
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 }[event.key];
    if (isReservedKey(event) || !(offset || event.key === "Enter")) return undefined;
    event.preventDefault();
    if (!offset) return this.#openMarker(this.#picked);
    const isVertical = ["ArrowDown", "ArrowUp"].includes(event.key);
    const order = isVertical ? this.#markers.toSorted((a, b) => b.y - a.y) : this.#markers;
    const next = this.#picked && order[order.indexOf(this.#picked) + offset];
    return this.#pickMarker(next ?? this.#picked ?? order[0]);
  }
}
