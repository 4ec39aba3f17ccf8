// A live world's rule as a table of buttons.

import {
  createColourHeadings,
  describeChases,
  describeEntries,
  fillTable,
  listColours,
} from "#atlas/diagrams.js";
import { createElement, getElement, isReservedKey } from "#atlas/dom.js";
import { connectSlider } from "#explorer/slider.js";

/** @import { Attributes } from "#atlas/dom.js" */
/** @import { Palette } from "#atlas/types.d.ts" */
/** @import { EditRequest, MatrixEditor as Matrix } from "#explorer/types.d.ts" */

export class MatrixEditor {
  #palette;
  #sendEdit;
  #table = getElement("live-matrix");
  #slider = getElement("weight", HTMLInputElement);
  /** @type {Matrix | null} */
  #matrix = null;
  #columnCount = 1;
  /** The entry that the slider changes, and that the Tab key reaches. */
  #selectedIndex = 0;

  /**
   * @param {Palette} palette
   * @param {(request: EditRequest) => void} sendEdit
   */
  constructor(palette, sendEdit) {
    this.#palette = palette;
    this.#sendEdit = sendEdit;
    connectSlider(this.#slider, (value) => this.#createEdit(value), sendEdit);
    this.#table.onkeydown = (event) => {
      const width = this.#columnCount;
      const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
      if (!offset || isReservedKey(event)) return;
      event.preventDefault();
      this.#listButtons()[this.#selectedIndex + offset]?.focus();
    };
  }

  /** @param {Matrix | null} matrix */
  show(matrix) {
    const hadFocus = this.#table.contains(document.activeElement);
    this.#matrix = matrix;
    getElement("matrix-section").hidden = !matrix;
    getElement("weight-control").hidden = !(matrix?.kind === "weights" && matrix.allowsReal);
    if (!matrix) return;
    if (matrix.kind === "weights") {
      const colours = listColours(matrix.weights, this.#palette);
      const cells = this.#createCells(describeEntries(matrix.weights, colours), colours.length);
      fillTable(this.#table, cells, createColourHeadings(colours), createColourHeadings(colours));
      getElement("matrix-help").textContent =
        "A row's colour is attracted (−) or repelled (+) by a column's: " +
        `${describeChases(matrix, this.#palette)}.`;
    } else {
      const { columns, caption, states } = matrix;
      const entries = states.map((isAlive, index) => {
        const cell = `${index < columns.length ? "dead" : "live"} cell`;
        const condition = `${caption} ${columns[index % columns.length]}`;
        const title = `${cell}, ${condition}: ${isAlive ? "alive" : "dead"} next`;
        const attributes = {
          class: isAlive ? "repelled" : "indifferent",
          title,
          "--strength": 0.75,
        };
        return { attributes, text: isAlive ? "●" : "" };
      });
      fillTable(this.#table, this.#createCells(entries, columns.length), ["dead", "live"], columns);
      getElement("matrix-help").textContent =
        `Whether a cell will be alive, by its state and its ${caption}.`;
    }
    const buttons = this.#listButtons();
    this.#selectEntry(this.#selectedIndex < buttons.length ? this.#selectedIndex : 0);
    if (hadFocus) buttons[this.#selectedIndex].focus();
  }

  #listButtons() {
    return [...this.#table.querySelectorAll("button")];
  }

  /**
   * @param {{ attributes: Attributes, text: string }[]} entries
   * @param {number} columnCount
   */
  #createCells(entries, columnCount) {
    this.#columnCount = columnCount;
    return entries.map(({ attributes, text }, index) => {
      const button = createElement(
        "button",
        { type: "button", "aria-label": attributes.title },
        text,
      );
      button.onfocus = () => this.#selectEntry(index);
      // A real weight is changed by the slider, so the first click only selects it.
      let wasSelected = true;
      button.onpointerdown = () => {
        wasSelected = index === this.#selectedIndex;
      };
      button.onclick = () => {
        this.#selectEntry(index);
        if (wasSelected || !this.#hasRealWeights()) this.#sendEdit({ edit: this.#createEdit() });
        wasSelected = true;
      };
      return createElement("td", attributes, button);
    });
  }

  #hasRealWeights() {
    const weights = this.#matrix?.kind === "weights" ? this.#matrix.weights : [];
    return weights.some((weight) => ![-1, 0, 1].includes(weight));
  }

  /** @param {number} index */
  #selectEntry(index) {
    const buttons = this.#listButtons();
    this.#selectedIndex = index;
    for (const [other, button] of buttons.entries()) button.tabIndex = other === index ? 0 : -1;
    if (this.#matrix?.kind !== "weights") return;
    const { weights } = this.#matrix;
    const limit = Math.ceil(Math.max(1, ...weights.map(Math.abs)));
    getElement("weight-name").textContent = buttons[index].ariaLabel;
    if (this.#slider.matches(":active")) return;
    Object.assign(this.#slider, { min: -limit, max: limit, value: weights[index] });
  }

  /**
   * @param {number} [value]
   * @returns {EditRequest["edit"]}
   */
  #createEdit(value) {
    const [index, width] = [this.#selectedIndex, this.#columnCount];
    return { kind: "entry", row: Math.floor(index / width), column: index % width, value };
  }
}
