// The text, tables and diagrams of an entry's view.

import { describeChases, showGraph, showMatrix } from "#atlas/diagrams.js";
import {
  createBarPieces,
  createDot,
  createElement,
  createLabel,
  createLink,
  createTagList,
  getElement,
  showFacts,
} from "#atlas/dom.js";
import {
  describeGait,
  findOutcome,
  formatAgreement,
  formatNumber,
  formatPercent,
  formatVariedValues,
} from "#atlas/format.js";

/** @import { Catalog, Details, Entry, NeighbourLink, Run } from "#atlas/types.d.ts" */

/**
 * @param {Catalog} catalog
 * @param {Entry} entry
 */
export function showSummary(catalog, entry) {
  const agreement = formatAgreement(entry);
  const certainty = entry.values[catalog.measurements.indexOf("certainty")] ?? null;
  const population = catalog.isFieldGuide ? "specimens" : "seeds";
  const facts = [
    entry.name,
    agreement && `${agreement} of ${population}${entry.isTie ? " (a tie)" : ""}`,
    certainty !== null && `certainty ${formatNumber(certainty)}`,
    entry.isSymmetric && "symmetric",
    ...formatVariedValues(catalog, entry),
  ];
  const text = facts.flatMap((fact) => (fact ? [` · ${fact}`] : [])).join("");
  getElement("rule-name").textContent = entry.rule;
  getElement("rule-summary").replaceChildren(
    createLabel(findOutcome(catalog, entry.outcome)),
    createElement("span", { class: "quiet" }, text),
    createTagList(entry.tags),
  );
  /** @type {[string, string][]} */
  const values = catalog.measurements.map((name, i) => [name, formatNumber(entry.values[i])]);
  getElement("means-section").hidden = !catalog.meanCount;
  showFacts(getElement("means"), values.slice(0, catalog.meanCount));
  getElement("values-heading").textContent = catalog.meanCount ? "The rule" : "Measurements";
  showFacts(getElement("values"), values.slice(catalog.meanCount));
}

/**
 * @param {Catalog} catalog
 * @param {Run} run
 * @param {boolean} isAnimated
 */
function createRunRows(catalog, { seed, outcome, shares, tags }, isAnimated) {
  const parts = shares.map((share, index) => ({ share, rgb: catalog.shares[index].rgb }));
  const bar = createElement("div", { class: "bar" }, ...createBarPieces(parts));
  const shareCells = catalog.shares.map(({ name }, index) => {
    const text = index < shares.length ? formatPercent(shares[index]) : "–";
    return createElement(
      "td",
      { class: shares[index] ? "share" : "share quiet", title: name },
      text,
    );
  });
  const row = createElement(
    "tr",
    {},
    createElement("th", { scope: "row" }, seed),
    createElement("td", {}, createLabel(findOutcome(catalog, outcome))),
    createElement("td", { class: "shares" }, bar),
    ...shareCells,
  );
  const tagCell = createElement("td", { colspan: 2 + catalog.shares.length }, createTagList(tags));
  const tagRow = tags.length ? createElement("tr", {}, createElement("td"), tagCell) : "";
  const attributes = { "data-seed": seed, "aria-current": isAnimated || undefined };
  return createElement("tbody", attributes, row, tagRow);
}

/**
 * @param {Catalog} catalog
 * @param {Details} details
 */
function showRuns(catalog, { runs, runCount, seed }) {
  const portion = `: the first ${runs.length} of ${formatNumber(runCount)}`;
  getElement("seeds-heading").textContent = `Seeds${runs.length < runCount ? portion : ""}`;
  const headings = ["seed", "outcome", catalog.shares.length ? "shares" : ""];
  const top = createElement(
    "tr",
    {},
    ...headings.map((text) => createElement("th", { scope: "col" }, text)),
    ...catalog.shares.map(({ name, rgb }) =>
      createElement("th", { scope: "col", class: "share", "aria-label": name }, createDot(rgb)),
    ),
  );
  const bodies = runs.map((run) => createRunRows(catalog, run, run.seed === seed));
  getElement("seeds").replaceChildren(top, ...bodies);
  getElement("shares-key").replaceChildren(...catalog.shares.map(createLabel));
}

/**
 * @param {Catalog} catalog
 * @param {NeighbourLink} link
 */
function createNeighbour(catalog, { text, hash, description, outcome }) {
  const title = `${description}: ${outcome ?? "not in these results; watch it live"}`;
  const dot = outcome ? createDot(findOutcome(catalog, outcome).rgb) : "";
  return createElement("a", { href: hash, title, "aria-label": `${text}, ${title}` }, dot, text);
}

/**
 * Shows `details`, or without them hides whatever an earlier entry left.
 * @param {Catalog} catalog
 * @param {Details} [details]
 */
export function showDetails(catalog, details) {
  const { matrix, gaits = [], links = [], neighbourLinks = [], runCount = 0 } = details ?? {};
  getElement("command").textContent = details?.command ?? "";
  getElement("copy").textContent = "Copy";
  getElement("rule-links").replaceChildren(...links.map(createLink));
  const seeds = runCount ? `${formatNumber(runCount)} ${runCount > 1 ? "seeds" : "seed"}` : "seeds";
  getElement("means-heading").textContent = `Means over ${seeds}`;
  const isShown = {
    "command-box": details?.command,
    diagrams: matrix,
    "seeds-section": details?.runs.length,
    "gaits-section": details && catalog.isFieldGuide,
    "neighbours-section": neighbourLinks.length,
  };
  for (const [id, value] of Object.entries(isShown)) getElement(id).hidden = !value;
  if (!details) return;

  if (matrix) {
    getElement("diagrams").classList.toggle("large", matrix.weights.length > 36);
    showMatrix(getElement("matrix"), matrix.weights, catalog.palette);
    showGraph(getElement("graph", SVGSVGElement), matrix, catalog.palette);
    getElement("chases").textContent = describeChases(matrix, catalog.palette);
  }
  showRuns(catalog, details);
  const specimenCount = gaits.reduce((sum, { count }) => sum + count, 0);
  const gaitItems = gaits.map((gait) => {
    const dot = createDot(findOutcome(catalog, gait.kind).rgb);
    return createElement("li", {}, dot, describeGait(gait, specimenCount));
  });
  getElement("gaits").replaceChildren(...gaitItems);
  getElement("first-seed").textContent = `First seen in the world of seed ${details.seed}.`;
  const neighbours = neighbourLinks.map((link) => createNeighbour(catalog, link));
  getElement("neighbours").replaceChildren(...neighbours);
}
