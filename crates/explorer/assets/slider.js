// Sliders that edit a live world as they move.

/** @import { Edit, EditRequest } from "#explorer/types.d.ts" */

/**
 * Sends an edit for each value of `slider`. One drag is one step of the browser's history.
 * @param {HTMLInputElement} slider
 * @param {(value: number) => Edit} createEdit
 * @param {(request: EditRequest) => void} sendEdit
 */
export function connectSlider(slider, createEdit, sendEdit) {
  let isDragging = false;
  slider.oninput = () => {
    sendEdit({ edit: createEdit(slider.valueAsNumber), replace: isDragging, slider: slider.id });
    isDragging = true;
  };
  slider.onchange = () => {
    isDragging = false;
  };
}

/**
 * Returns a range of about 200 round steps that covers `min` to `max`, or nearly.
 * @param {[number, number]} range
 */
export function roundRange([min, max]) {
  const step = 10 ** Math.floor(Math.log10((max - min) / 100));
  const round = (/** @type {number} */ value) => Number(value.toPrecision(12));
  return {
    min: round(Math.ceil(round(min / step)) * step),
    max: round(Math.floor(round(max / step)) * step),
    step: round(step),
  };
}
