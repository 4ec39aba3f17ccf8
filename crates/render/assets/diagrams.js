// A rule's matrix and its chase graph.

import { createDot, createElement, fillElement, formatColour } from "#atlas/dom.js";
import { formatNumber, LIST_FORMAT } from "#atlas/format.js";

/** @import { Attributes } from "#atlas/dom.js" */
/** @import { Matrix, NamedColour, Palette } from "#atlas/types.d.ts" */

const GRAPH_RADIUS = 76;

/**
 * @param {number[]} weights
 * @param {Palette} palette
 */
export const listColours = (weights, palette) =>
  palette.colours.slice(0, Math.round(Math.sqrt(weights.length)));

/**
 * Returns the attributes and the text of each entry, row by row.
 * @param {number[]} weights
 * @param {NamedColour[]} colours
 */
export function describeEntries(weights, colours) {
  const maxSize = Math.max(...weights.map(Math.abs)) || 1;
  return weights.map((weight, index) => {
    const [kind, verb, sign] = [
      ["attracted", "is attracted to", "−"],
      ["indifferent", "ignores", ""],
      ["repelled", "is repelled by", "+"],
    ][Math.sign(weight) + 1];
    const [mover, other] = [Math.floor(index / colours.length), index % colours.length];
    const size = Math.abs(weight);
    return {
      attributes: {
        class: kind,
        title: `${colours[mover].name} ${verb} ${colours[other].name}`,
        "--strength": 0.2 + (0.55 * size) / maxSize,
      },
      text: sign + (size === 1 ? "" : formatNumber(Number(size.toPrecision(3)))),
    };
  });
}

/**
 * Fills `table` with `cells`, row by row.
 * @param {HTMLElement} table
 * @param {HTMLElement[]} cells
 * @param {(Node | string)[]} rowHeadings
 * @param {(Node | string)[]} columnHeadings
 */
export function fillTable(table, cells, rowHeadings, columnHeadings) {
  const width = columnHeadings.length;
  const top = columnHeadings.map((heading) => createElement("th", { scope: "col" }, heading));
  const rows = rowHeadings.map((heading, row) => {
    const rowCells = cells.slice(row * width, (row + 1) * width);
    return createElement("tr", {}, createElement("th", { scope: "row" }, heading), ...rowCells);
  });
  table.replaceChildren(createElement("tr", {}, createElement("th"), ...top), ...rows);
}

/** @param {NamedColour[]} colours */
export function createColourHeadings(colours) {
  return colours.map(({ name, rgb }) =>
    createDot(rgb, { role: "img", title: name, "aria-label": name }),
  );
}

/**
 * @param {HTMLElement} table
 * @param {number[]} weights
 * @param {Palette} palette
 */
export function showMatrix(table, weights, palette) {
  const colours = listColours(weights, palette);
  const entries = describeEntries(weights, colours);
  const cells = entries.map(({ attributes, text }) => createElement("td", attributes, text));
  fillTable(table, cells, createColourHeadings(colours), createColourHeadings(colours));
}

/**
 * @param {SVGElement} svg
 * @param {Matrix} matrix
 * @param {Palette} palette
 */
export function showGraph(svg, { weights, arcs }, palette) {
  /** @type {(tag: string, attributes: Attributes, ...children: (Node | string)[]) => SVGElement} */
  const createShape = (tag, attributes, ...children) => {
    const shape = /** @type {SVGElement} */ (document.createElementNS(svg.namespaceURI, tag));
    return fillElement(shape, attributes, children);
  };
  const colours = listColours(weights, palette);
  const radius = Math.min(17, 120 / colours.length);
  const ringRadius = colours.length > 1 ? GRAPH_RADIUS : 0;
  const centres = colours.map((_, index) => {
    const angle = (2 * Math.PI * index) / colours.length;
    return [ringRadius * Math.sin(angle), -ringRadius * Math.cos(angle)];
  });
  const arrows = arcs.map(([hunter, prey]) => {
    const [[x, y], [toX, toY], gap] = [centres[hunter], centres[prey], 1.4 * radius];
    const [length, head] = [Math.hypot(toX - x, toY - y) - gap, 0.4 * gap];
    return createShape("path", {
      d: `M${gap} 0H${length}m${-head} ${-head / 2}l${head} ${head / 2}l${-head} ${head / 2}`,
      transform: `translate(${x} ${y}) rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`,
    });
  });
  const nodes = colours.map(({ name, rgb }, index) => {
    const [cx, cy] = centres[index];
    const attributes = { cx, cy, r: radius, fill: formatColour(rgb) };
    return createShape("circle", attributes, createShape("title", {}, name));
  });
  svg.replaceChildren(...arrows, ...nodes);
}

/**
 * @param {Matrix} matrix
 * @param {Palette} palette
 */
export function describeChases({ weights, arcs }, palette) {
  const colours = listColours(weights, palette);
  const clauses = colours.flatMap(({ name }, index) => {
    const prey = arcs.filter(([hunter]) => hunter === index).map((arc) => colours[arc[1]].name);
    return prey.length ? [`${name} chases ${LIST_FORMAT.format(prey)}`] : [];
  });
  return clauses.join("; ") || "no colour chases another";
}
