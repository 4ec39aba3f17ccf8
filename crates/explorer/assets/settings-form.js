// The seed and the settings of a live world.

import { createElement, createOption, getElement } from "#atlas/dom.js";
import { connectSlider, roundRange } from "#explorer/slider.js";

/** @import { Description, Edit, EditRequest, SettingField } from "#explorer/types.d.ts" */
/**
 * @typedef {object} Row
 * @property {HTMLElement} element
 * @property {HTMLInputElement | HTMLSelectElement} input
 * @property {HTMLInputElement} [slider]
 * @property {HTMLButtonElement} resetButton
 */

/** @type {(name: string, value: string) => Edit} */
const createEdit = (name, value) => ({ kind: "setting", name, value });

/** @param {Description} description */
function listFields({ spec, settings }) {
  const help = "The seed of the random start";
  const seed = { name: "seed", value: spec.seed, help, choices: [], slider: null, isBasic: true };
  return spec.specimen ? settings : [seed, ...settings];
}

export class SettingsForm {
  #sendEdit;
  /** @type {Row[]} */
  #rows = [];
  /** The rows are kept while this stays the same, so that a slider can be dragged. */
  #layout = "";

  /** @param {(request: EditRequest) => void} sendEdit */
  constructor(sendEdit) {
    this.#sendEdit = sendEdit;
  }

  /** @param {Description} description */
  show(description) {
    const fields = listFields(description);
    const layout = JSON.stringify(fields.map(({ name, slider }) => [name, slider]));
    if (layout !== this.#layout) {
      const focusedId = document.activeElement?.id;
      this.#layout = layout;
      this.#rows = fields.map((field) => this.#createRow(field));
      for (const [id, isBasic] of Object.entries({
        "basic-settings": true,
        "other-settings": false,
      })) {
        const rows = this.#rows.filter((_, index) => fields[index].isBasic === isBasic);
        getElement(id).replaceChildren(...rows.map(({ element }) => element));
      }
      getElement("more-settings").hidden = fields.every(({ isBasic }) => isBasic);
      if (focusedId) document.getElementById(focusedId)?.focus();
    }
    for (const [index, { name, value }] of fields.entries()) {
      const { input, slider, resetButton } = this.#rows[index];
      input.value = value;
      if (slider && !slider.matches(":active")) slider.value = value;
      resetButton.disabled = name !== "seed" && !Object.hasOwn(description.spec.settings, name);
    }
  }

  /**
   * @param {SettingField} field
   * @returns {Row}
   */
  #createRow({ name, help, choices, slider: range }) {
    const id = `setting-${name}`;
    const input = choices.length
      ? createElement("select", { id }, ...choices.map((choice) => createOption(choice)))
      : createElement("input", { id, type: "text", autocomplete: "off", spellcheck: false });
    input.onchange = () => this.#sendEdit({ edit: createEdit(name, input.value) });

    const isSeed = name === "seed";
    const title = isSeed ? "Take a random seed" : `Restore the default ${name}`;
    const attributes = { type: "button", title, "aria-label": title };
    const resetButton = createElement("button", attributes, isSeed ? "⚄" : "↺");
    resetButton.onclick = () => {
      const value = isSeed ? String(Math.floor(1e6 * Math.random())) : "";
      this.#sendEdit({ edit: createEdit(name, value) });
    };
    const sliderAttributes = { id: `slider-${name}`, type: "range", "aria-label": name };
    const slider = range
      ? createElement("input", { ...sliderAttributes, ...roundRange(range) })
      : undefined;
    if (slider) connectSlider(slider, (value) => createEdit(name, String(value)), this.#sendEdit);

    const label = createElement("label", { for: id, title: help }, name);
    const element = createElement(
      "div",
      { class: "setting" },
      label,
      slider ?? "",
      input,
      resetButton,
    );
    return { element, input, slider, resetButton };
  }
}
