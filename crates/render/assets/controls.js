// The search box and the toolbar, which change the address and show what it holds.

import { changeAddress, readAddress, toggleValue } from "#atlas/address.js";
import { createElement, createOption, getElement, isReservedKey } from "#atlas/dom.js";
import { formatVariedKey, listFilterKeys, parseRange } from "#atlas/query.js";

/** @import { Catalog, Query, Source } from "#atlas/types.d.ts" */

/** @param {Catalog} catalog */
function createMeasurementOptions({ measurements, meanCount }) {
  const options = measurements.map((name) => createOption(name));
  if (!meanCount) return options;
  return [
    createElement("optgroup", { label: "Means over seeds" }, ...options.slice(0, meanCount)),
    createElement("optgroup", { label: "Properties of the rule" }, ...options.slice(meanCount)),
  ];
}

/**
 * Creates a button that removes a range from the address.
 * @param {string} text
 */
function createRangeButton(text) {
  const { name, min, max } = parseRange(text);
  const label = min === max ? `${name} = ${min}` : `${min} ≤ ${name} ≤ ${max}`;
  const attributes = { type: "button", "aria-label": `Remove the filter ${label}` };
  const button = createElement("button", attributes, `${label} ×`);
  button.onclick = () => toggleValue("range", text);
  return button;
}

export class Controls {
  #source;
  /** @type {Map<string, HTMLSelectElement>} Each menu, by its parameter in the address. */
  #menus = new Map();
  #searchBox = getElement("search", HTMLInputElement);
  #conditionBox = getElement("where", HTMLInputElement);

  /**
   * @param {Source} source
   * @param {() => void} onSubmit Is called when Enter is pressed in the search box.
   */
  constructor(source, onSubmit) {
    const { catalog } = source;
    this.#source = source;
    this.#setUpMenus();
    this.#setUpSearch(onSubmit);
    for (const part of document.querySelectorAll("[data-rules-only]")) {
      part.toggleAttribute("hidden", catalog.isFieldGuide);
    }
    getElement("where-form").hidden = !source.hasConditions;
    this.#conditionBox.placeholder = catalog.isFieldGuide
      ? "size > 8 and speed > 0.2"
      : `${catalog.measurements[0]} > 0.1`;
    const applyCondition = () => changeAddress({ where: this.#conditionBox.value.trim() });
    this.#conditionBox.onchange = applyCondition;
    getElement("where-form").onsubmit = (event) => {
      event.preventDefault();
      applyCondition();
    };
    getElement("view-grid").onclick = () => changeAddress({ view: "" });
    getElement("view-plot").onclick = () => changeAddress({ view: "plot" });
    getElement("view-plot", HTMLButtonElement).disabled = !catalog.measurements.length;
    getElement("clear").onclick = () =>
      changeAddress(Object.fromEntries(this.#listClearedKeys().map((key) => [key, ""])));
  }

  #setUpMenus() {
    const { catalog, defaultOrder } = this.#source;
    for (const id of ["symmetry", "agreement", "sort", "order", "x", "y"]) {
      this.#menus.set(id, getElement(id, HTMLSelectElement));
    }
    const tableOrder = catalog.isFieldGuide ? "rarity" : "rule";
    getElement("sort").append(createOption("", defaultOrder ?? tableOrder));
    if (defaultOrder) getElement("sort").append(createOption("rule"));
    for (const id of ["sort", "x", "y"])
      getElement(id).append(...createMeasurementOptions(catalog));
    catalog.varied.forEach((name, index) => {
      const values = new Set(catalog.totals.map(({ varied }) => varied[index]));
      const options = [createOption("", "any"), ...[...values].map((it) => createOption(it))];
      const menu = createElement("select", { id: `varied-${index}` }, ...options);
      this.#menus.set(formatVariedKey(name), menu);
      getElement("varied-filters").append(createElement("label", {}, name, menu));
    });
    for (const [key, menu] of this.#menus)
      menu.onchange = () => changeAddress({ [key]: menu.value });
  }

  /** @param {() => void} onSubmit */
  #setUpSearch(onSubmit) {
    const box = this.#searchBox;
    if (this.#source.catalog.isFieldGuide) box.placeholder = box.ariaLabel = "Find a species";
    // One search is one step of the history, however many keys it takes.
    box.oninput = () => changeAddress({ q: box.value }, { replace: readAddress().has("q") });
    getElement("search-form").onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
    document.addEventListener("keydown", (event) => {
      const isCovered = !box.checkVisibility() || getElement("rule", HTMLDialogElement).open;
      if (event.key !== "/" || isReservedKey(event) || isCovered) return;
      event.preventDefault();
      box.focus();
      box.select();
    });
  }

  #listClearedKeys() {
    return ["q", ...listFilterKeys(this.#source.catalog)];
  }

  /**
   * Sets every control. Returns the plot's axes as indices of measurements, if it is the view.
   * @param {URLSearchParams} address
   * @param {Query} query
   * @returns {[number, number] | undefined}
   */
  show(address, query) {
    const { catalog, defaultOrder } = this.#source;
    for (const [key, menu] of this.#menus) {
      menu.value = address.get(key) ?? "";
      if (menu.selectedIndex < 0) menu.selectedIndex = key === "y" && menu.length > 1 ? 1 : 0;
    }
    getElement("order", HTMLSelectElement).disabled = Boolean(defaultOrder) && !query.sort;
    const text = address.get("q") ?? "";
    if (this.#searchBox.value !== text) this.#searchBox.value = text;
    this.#conditionBox.value = query.condition;
    const ranges = address.getAll("range").filter((range) => {
      const { name, min, max } = parseRange(range);
      return query.ranges.some((it) => it.name === name && it.min === min && it.max === max);
    });
    getElement("ranges").replaceChildren(...ranges.map(createRangeButton));
    getElement("clear").hidden = !this.#listClearedKeys().some((key) => address.has(key));

    const view = address.get("view") === "plot" && catalog.measurements.length ? "plot" : "grid";
    for (const name of ["grid", "plot"]) {
      getElement(`view-${name}`).ariaPressed = String(name === view);
    }
    for (const part of document.querySelectorAll("[data-view]")) {
      part.toggleAttribute("hidden", part.getAttribute("data-view") !== view);
    }
    const [x, y] = ["x", "y"].map((id) => getElement(id, HTMLSelectElement).selectedIndex);
    return view === "plot" ? [x, y] : undefined;
  }
}
