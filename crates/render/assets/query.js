// From the address to a query, and from a query to the entries of an atlas.

/** @import { Catalog, Entry, Query, Range, Totals } from "#atlas/types.d.ts" */

/** @type {Map<string, (entry: Entry) => boolean>} */
const AGREEMENT_TESTS = new Map([
  ["all", (entry) => entry.agreement === 1],
  ["most", (entry) => (entry.agreement ?? 0) >= 0.75],
  ["split", (entry) => (entry.agreement ?? 1) < 0.75],
  ["tie", (entry) => entry.isTie],
]);

/** @param {string} name */
export const formatVariedKey = (name) => `only.${name}`;

/**
 * Lists the parameters that hide entries, apart from the search text.
 * @param {Catalog} catalog
 */
export function listFilterKeys(catalog) {
  const keys = ["outcome", "tag", "symmetry", "agreement", "range", "where", "similar"];
  return [...keys, ...catalog.varied.map(formatVariedKey)];
}

/**
 * Parses `NAME,MIN,MAX`.
 * @param {string} text
 * @returns {Range}
 */
export function parseRange(text) {
  const [, name = "", min, max] = /^(.*),([^,]+),([^,]+)$/.exec(text) ?? [];
  return { name, min: Number(min), max: Number(max) };
}

/**
 * Leaves out the values that the catalog lacks, since the controls could not show them.
 * @param {URLSearchParams} address
 * @param {Catalog} catalog
 * @returns {Query}
 */
export function parseQuery(address, catalog) {
  /** @type {(key: string, known: string[]) => string[]} */
  const readKnown = (key, known) => address.getAll(key).filter((value) => known.includes(value));
  const varied = catalog.varied.flatMap((name, index) => {
    const known = catalog.totals.map((totals) => totals.varied[index]);
    return readKnown(formatVariedKey(name), known).map((value) => [name, value]);
  });
  const isRange = (/** @type {Range} */ { name, min, max }) =>
    catalog.measurements.includes(name) && Number.isFinite(min) && Number.isFinite(max);
  const outcomeNames = catalog.outcomes.map(({ name }) => name);
  return {
    text: (address.get("q") ?? "").trim(),
    outcomes: readKnown("outcome", outcomeNames),
    tags: readKnown("tag", catalog.tags),
    symmetry: readKnown("symmetry", ["symmetric", "asymmetric"])[0] ?? "",
    agreement: readKnown("agreement", [...AGREEMENT_TESTS.keys()])[0] ?? "",
    varied: Object.fromEntries(varied),
    ranges: address.getAll("range").map(parseRange).filter(isRange),
    condition: address.get("where") ?? "",
    similar: address.get("similar") ?? "",
    sort: readKnown("sort", ["rule", ...catalog.measurements])[0] ?? "",
    isDescending: address.get("order") === "descending",
  };
}

/**
 * @param {Catalog} catalog
 * @param {Query} query
 * @param {string[]} values A value for each varied setting.
 */
function hasSelectedValues(catalog, query, values) {
  return Object.entries(query.varied).every(
    ([name, value]) => values[catalog.varied.indexOf(name)] === value,
  );
}

/**
 * Sums the totals at the varied settings that `query` selects.
 * @param {Catalog} catalog
 * @param {Query} query
 * @returns {Omit<Totals, "varied">}
 */
export function sumTotals(catalog, query) {
  const points = catalog.totals.filter(({ varied }) => hasSelectedValues(catalog, query, varied));
  /** @param {"outcomes" | "tags"} key */
  const sumCounts = (key) =>
    catalog[key].map((_, index) => points.reduce((sum, it) => sum + (it[key][index] ?? 0), 0));
  return { outcomes: sumCounts("outcomes"), tags: sumCounts("tags") };
}

/**
 * @param {Entry[]} entries
 * @param {Catalog} catalog
 * @param {Query} query
 */
export function filterEntries(entries, catalog, query) {
  /** @type {(entry: Entry, range: Range) => boolean} */
  const isInRange = (entry, { name, min, max }) => {
    const value = Math.fround(entry.values[catalog.measurements.indexOf(name)] ?? Number.NaN);
    return value >= Math.fround(min) && value <= Math.fround(max);
  };
  return entries.filter(
    (entry) =>
      (!query.outcomes.length || query.outcomes.includes(entry.outcome)) &&
      query.tags.every((tag) => entry.tags.includes(tag)) &&
      (!query.symmetry || entry.isSymmetric === (query.symmetry === "symmetric")) &&
      (AGREEMENT_TESTS.get(query.agreement)?.(entry) ?? true) &&
      hasSelectedValues(catalog, query, entry.varied) &&
      query.ranges.every((range) => isInRange(entry, range)),
  );
}

/**
 * Entries that lack the measurement come last, as do those with no picture in the table's order.
 * @param {Entry[]} entries
 * @param {Catalog} catalog
 * @param {Query} query
 */
export function sortEntries(entries, catalog, query) {
  const column = catalog.measurements.indexOf(query.sort);
  const direction = query.isDescending ? -1 : 1;
  const getKey = (/** @type {Entry} */ entry) => (column < 0 ? entry.id : entry.values[column]);
  const getRank = (/** @type {Entry} */ entry) =>
    Number(column < 0 ? entry.picture === "left-out" : getKey(entry) === null);
  return entries.toSorted(
    (a, b) => getRank(a) - getRank(b) || direction * ((getKey(a) ?? 0) - (getKey(b) ?? 0)),
  );
}
