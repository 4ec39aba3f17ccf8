// The heading: what the source holds, its settings, and the totals of outcomes and tags.

import { toggleValue } from "#atlas/address.js";
import {
  createBarPieces,
  createElement,
  createLabel,
  formatColour,
  getElement,
  showFacts,
} from "#atlas/dom.js";
import { formatNumber, formatPercent } from "#atlas/format.js";
import { sumTotals } from "#atlas/query.js";

/** @import { Catalog, Query, Source } from "#atlas/types.d.ts" */

/** @param {Source} source */
export function setUpHeader({ catalog, productName, holdings }) {
  getElement("eyebrow").textContent = productName;
  getElement("title").textContent = catalog.title;
  getElement("holdings").textContent = holdings;
  getElement("notes").append(...catalog.notes.map((note) => createElement("li", {}, note)));
  for (const id of ["other-dynamics", "rule-other-dynamics"]) {
    getElement(id).hidden = !catalog.hasOtherDynamics;
  }
  getElement("settings-panel").hidden = !catalog.settings.length;
  showFacts(getElement("settings"), catalog.settings);
  for (const { name, rgb } of catalog.outcomes) {
    getElement("totals").append(createToggle("outcome", name, formatColour(rgb)));
  }
  getElement("tags").append(...catalog.tags.map((tag) => createToggle("tag", tag)));
}

/**
 * @param {string} key
 * @param {string} value
 * @param {string} [colour]
 */
function createToggle(key, value, colour) {
  const attributes = { type: "button", [`data-${key}`]: value, "--colour": colour };
  const button = createElement("button", attributes);
  button.onclick = () => toggleValue(key, value);
  return button;
}

/**
 * Shows the totals at the varied settings of `query`, and which of them it selects.
 * @param {Catalog} catalog
 * @param {Query} query
 */
export function showTotals(catalog, query) {
  const totals = sumTotals(catalog, query);
  const sum = totals.outcomes.reduce((total, count) => total + count, 0);
  const parts = catalog.outcomes.map(({ rgb }, index) => ({ share: totals.outcomes[index], rgb }));
  getElement("totals-bar").replaceChildren(...createBarPieces(parts));
  const values = Object.entries(query.varied).map(([name, value]) => `${name} ${value}`);
  getElement("totals-scope").hidden = !catalog.varied.length;
  getElement("totals-scope").textContent = values.length
    ? `Totals at ${values.join(", ")}`
    : `Totals over every ${catalog.varied.join(" and ")}`;

  catalog.outcomes.forEach((outcome, index) => {
    const [button, count] = [getElement("totals").children[index], totals.outcomes[index]];
    const share = count / (sum || 1);
    const shareText = share > 0 && share < 0.001 ? "<0.1%" : formatPercent(share, 1);
    button.setAttribute("aria-pressed", String(query.outcomes.includes(outcome.name)));
    button.replaceChildren(
      createLabel(outcome),
      createElement("strong", {}, formatNumber(count)),
      createElement("span", { class: "quiet" }, ` ${shareText}`),
    );
  });
  catalog.tags.forEach((tag, index) => {
    const [button, count] = [getElement("tags").children[index], totals.tags[index]];
    button.setAttribute("aria-pressed", String(query.tags.includes(tag)));
    button.toggleAttribute("hidden", !count && !query.tags.includes(tag));
    button.replaceChildren(
      `${tag} `,
      createElement("span", { class: "quiet" }, formatNumber(count)),
    );
  });
}
