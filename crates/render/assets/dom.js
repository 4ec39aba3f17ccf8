// Finding and building elements. Strings become text nodes, so none is ever parsed as markup.

/** @import { Link, NamedColour, Rgb } from "#atlas/types.d.ts" */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function getElement(id, type) {
  /** @type {Element | null} */
  const element = document.getElementById(id);
  const hasType = Boolean(element instanceof (type ?? HTMLElement));
  if (!hasType) throw new Error(`the page has no #${id}`);
  return /** @type {T} */ (element);
}

/**
 * An attribute whose name starts with `--` sets that CSS property.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function fillElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  return fillElement(document.createElement(tag), attributes, children);
}

/** @param {Rgb} rgb */
export const formatColour = (rgb) => `rgb(${rgb.join(" ")})`;

/**
 * @param {Rgb} rgb
 * @param {Attributes} [attributes]
 */
export function createDot(rgb, attributes) {
  return createElement("span", { class: "dot", "--colour": formatColour(rgb), ...attributes });
}

/** @param {NamedColour} colour */
export function createLabel({ name, rgb }) {
  return createElement("span", { class: "label" }, createDot(rgb), name);
}

/** @param {string[]} tags */
export function createTagList(tags) {
  const items = tags.map((tag) => createElement("span", {}, tag));
  return createElement("span", { class: "tags" }, ...items);
}

/** @param {Link} link */
export const createLink = ({ text, hash }) => createElement("a", { href: hash }, text);

/** @param {string} value */
export const createOption = (value, text = value) => createElement("option", { value }, text);

/**
 * Creates the pieces of a `.bar`.
 * @param {{ share: number, rgb: Rgb, title?: string }[]} parts
 */
export function createBarPieces(parts) {
  return parts
    .filter(({ share }) => share > 0)
    .map(({ share, rgb, title }) =>
      createElement("span", { title, "--share": 1000 * share, "--colour": formatColour(rgb) }),
    );
}

/**
 * Fills a definition list.
 * @param {HTMLElement} list
 * @param {[string, string][]} facts
 */
export function showFacts(list, facts) {
  const rows = facts.map(([name, value]) =>
    createElement("div", {}, createElement("dt", {}, name), createElement("dd", {}, value)),
  );
  list.replaceChildren(...rows);
}

/**
 * Shows `text` in an element that is hidden while it has none.
 * @param {string} id
 * @param {string} text
 */
export function showMessage(id, text) {
  Object.assign(getElement(id), { textContent: text, hidden: !text });
}

/**
 * Sizes a canvas's bitmap to its box, and returns a context whose unit is the CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function resetCanvas(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Copies the text of `source`, and reports that on `button`.
 * @param {HTMLElement} source
 * @param {HTMLElement} button
 */
export async function copyText(source, button) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    getSelection()?.selectAllChildren(source);
    button.textContent = "Selected";
  }
}

/**
 * Whether a key belongs to the browser, as Alt and an arrow does, or to a text field or a menu.
 * @param {KeyboardEvent} event
 */
export function isReservedKey({ altKey, ctrlKey, metaKey, target }) {
  return altKey || ctrlKey || metaKey || isInside(target, "input, select, textarea");
}

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 */
export function isInside(target, selector) {
  return target instanceof Element && target.closest(selector) !== null;
}

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
