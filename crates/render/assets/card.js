// An entry's thumbnail and caption.

import { createElement, createLabel, createTagList, formatColour } from "#atlas/dom.js";
import {
  findOutcome,
  formatAgreement,
  formatColumnName,
  formatNumber,
  formatVariedValues,
} from "#atlas/format.js";
import { createThumbnail } from "#atlas/thumbnails.js";

/** @import { Entry, Source } from "#atlas/types.d.ts" */

/** @param {(Node | string)[]} parts */
const createLine = (...parts) => createElement("span", { class: "line" }, ...parts);

/**
 * @param {string} text
 * @param {string} [title]
 */
const createNote = (text, title) => createElement("span", { class: "quiet", title }, text);

/**
 * @param {Source} source
 * @param {Entry} entry
 * @param {number[]} columns The indices of the measurements to show.
 * @param {string} [href] Makes the card a link.
 */
export function createCard(source, entry, columns, href) {
  const { catalog } = source;
  const outcome = findOutcome(catalog, entry.outcome);
  const agreement = createNote(
    entry.isTie ? "tie" : formatAgreement(entry),
    `${catalog.isFieldGuide ? "specimens" : "seeds"} that are ${outcome.name}`,
  );
  const createValue = (/** @type {number} */ column) =>
    createLine(
      createNote(formatColumnName(catalog, column)),
      createElement("span", { class: "value" }, formatNumber(entry.values[column])),
    );
  const caption = createElement(
    "span",
    { class: "caption" },
    createElement("span", { class: "name", title: entry.rule }, entry.name || entry.rule),
    createLine(createLabel(outcome), agreement),
    createTagList(entry.tags),
    ...formatVariedValues(catalog, entry).map((text) => createLine(createNote(text))),
    ...columns.map(createValue),
  );
  return createElement(
    href ? "a" : "div",
    { class: "card", href, "data-rule": entry.rule, "--colour": formatColour(outcome.rgb) },
    createThumbnail(source, entry),
    caption,
  );
}
