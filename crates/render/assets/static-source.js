// The results of an atlas, from the scripts in its data directory.

import { formatEntryCount, formatNumber } from "#atlas/format.js";
import { filterEntries, sortEntries } from "#atlas/query.js";
import { findNamedEntries, findPartialMatches } from "#atlas/search.js";

/** @import { AtlasIndex, Details, PackedClip, Query, Source, Spelling } from "#atlas/types.d.ts" */

/**
 * @param {AtlasIndex} index
 * @param {number} total The number of entries in the results.
 */
function describeHoldings({ catalog, entries, pictures }, total) {
  const countPictures = (/** @type {string} */ status) =>
    pictures.filter((picture) => picture === status).length;
  const [shownCount, failedCount] = [countPictures("shown"), countPictures("failed")];
  const isSelection = entries.length < total;
  const held = isSelection ? `${formatNumber(entries.length)} of the` : "all";
  const pictured = shownCount === entries.length ? "every one" : formatNumber(shownCount);
  const sentences = [`Holds ${held} ${formatEntryCount(catalog, total)} and pictures ${pictured}.`];
  if (catalog.isFieldGuide) {
    if (isSelection) sentences.push("They are the commonest that have a specimen.");
  } else if (isSelection || shownCount + failedCount < entries.length) {
    sentences.push(
      "The selection takes equally many of each outcome, or all of a rare one, spread evenly " +
        "through the results. The totals count everything.",
    );
  }
  if (failedCount) sentences.push(`The run failed for ${formatEntryCount(catalog, failedCount)}.`);
  return sentences.join(" ");
}

/**
 * @param {AtlasIndex} index
 * @param {(name: string) => Promise<unknown>} loadData
 * @returns {Source}
 */
export function createStaticSource(index, loadData) {
  const { catalog } = index;
  const entries = index.entries.map((entry, id) => ({ ...entry, id, picture: index.pictures[id] }));
  const total = catalog.totals.flatMap((it) => it.outcomes).reduce((sum, it) => sum + it, 0);
  /** @param {string} text */
  const findNamed = (text) =>
    findNamedEntries(
      text,
      entries,
      index,
      async (file) => /** @type {Spelling[]} */ (await loadData(`spellings-${file}`)),
    );

  /** @param {Query} query */
  async function listPage(query) {
    const { exact, equivalent } = query.text
      ? await findNamed(query.text)
      : { exact: [], equivalent: [] };
    const named = [...exact, ...equivalent];
    const matches = named.length
      ? named
      : findPartialMatches(query.text, entries, catalog.isFieldGuide);
    const selected = filterEntries(matches, catalog, query);
    const keepsOrder = named.length > 0 && !query.sort && !query.isDescending;
    return {
      entries: keepsOrder ? selected : sortEntries(selected, catalog, query),
      total: selected.length,
      hiddenCount: query.text ? matches.length - selected.length : 0,
      equivalentIds: equivalent.map(({ id }) => id),
    };
  }

  return {
    catalog,
    productName: catalog.isFieldGuide ? "rulespace field guide" : "rulespace atlas",
    holdings: describeHoldings(index, total),
    searchCaveat: [
      entries.length < total ? "This atlas holds only a selection of the results." : "",
      index.omitsEquivalentRules ? "Try the canonical rule that rulespace show gives." : "",
    ]
      .filter(Boolean)
      .join(" "),
    hasConditions: false,
    listPage,
    async listPoints(query, [x, y]) {
      const page = await listPage(query);
      const listed = page.entries.filter(({ values }) => values[x] !== null && values[y] !== null);
      const outcomes = catalog.outcomes.map(({ name }) => name);
      return {
        ids: Uint32Array.from(listed, ({ id }) => id),
        outcomes: Uint32Array.from(listed, ({ outcome }) => outcomes.indexOf(outcome)),
        xs: Float32Array.from(listed, ({ values }) => values[x] ?? 0),
        ys: Float32Array.from(listed, ({ values }) => values[y] ?? 0),
      };
    },
    getEntry: async (id) => entries[id],
    async findEntry(text, varied) {
      const { exact, equivalent } = await findNamed(text);
      const entry = [...exact, ...equivalent].find((candidate) =>
        varied.every((value, axis) => candidate.varied[axis] === value),
      );
      return entry ? { entry, isEquivalent: equivalent.includes(entry) } : null;
    },
    async getDetails({ id }) {
      const file = await loadData(`details-${Math.floor(id / index.detailsPerFile)}`);
      return /** @type {Details[]} */ (file)[id % index.detailsPerFile];
    },
    getThumbnailUrl: ({ id }) => `data/thumbnail-${id}.png`,
    getClip: async ({ id, picture }) =>
      picture === "shown" ? /** @type {PackedClip} */ (await loadData(`clip-${id}`)) : null,
  };
}
