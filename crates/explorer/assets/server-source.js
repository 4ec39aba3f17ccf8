// The results of the explorer, from its server.

import { CLOSE_ENTRY, createOpenChanges, formatHash, readAddress } from "#atlas/address.js";
import { listColours } from "#atlas/diagrams.js";
import { formatVariedKey } from "#atlas/query.js";
import { decodePoints } from "#explorer/packet.js";
import { formatWorldHash } from "#explorer/world-address.js";

/** @import { Catalog, Details, Entry, Link, Page, Source } from "#atlas/types.d.ts" */
/** @import { RuleView } from "#explorer/types.d.ts" */
/** @typedef {{ name: string, catalog: Catalog, defaultOrder: string | null }} Collection */

const PAGE_LENGTH = 96;

/**
 * @param {string} path
 * @param {{ body?: object, signal?: AbortSignal }} [options] With a `body`, it is a POST.
 */
export async function requestApi(path, { body, signal } = {}) {
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, { signal, ...post }).catch((cause) => {
    throw new Error("The server does not answer. Start rulespace serve again.", { cause });
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path
 * @param {Parameters<typeof requestApi>[1]} [options]
 */
async function requestJson(path, options) {
  const response = await requestApi(path, options);
  return response.status === 204 ? null : response.json();
}

/**
 * Adds the links to the entry's live world, its similar rules and its neighbours.
 * @param {Catalog} catalog
 * @param {Entry} entry
 * @param {RuleView} view
 * @returns {Details}
 */
function addLinks(catalog, entry, view) {
  const { world, matrix, neighbours } = view;
  const address = readAddress();
  const links = world ? [{ text: "Watch live", hash: formatWorldHash(world, address) }] : [];
  if (!catalog.isFieldGuide) {
    const values = catalog.varied.map((name, index) => [
      formatVariedKey(name),
      entry.varied[index],
    ]);
    const changes = { ...CLOSE_ENTRY, ...Object.fromEntries(values), similar: entry.rule };
    const unfiltered = new URLSearchParams([...address].filter(([key]) => key === "in"));
    links.push({ text: "Similar rules", hash: formatHash(changes, unfiltered) });
  }
  const colours = matrix && listColours(matrix.weights, catalog.palette);
  const neighbourLinks = neighbours.map(({ rule, row, column, outcome }) => ({
    text: rule,
    outcome,
    description: colours
      ? `${colours[row].name} towards ${colours[column].name}`
      : `row ${row}, column ${column}`,
    hash: outcome
      ? formatHash(createOpenChanges({ rule, varied: entry.varied }))
      : formatWorldHash({ ...world, rule }, address),
  }));
  return { ...view, links, neighbourLinks };
}

/**
 * Lists the ways to reach a rule that the open collection lacks.
 * @param {string} rule
 * @param {Collection[]} others
 * @returns {Promise<Link[]>}
 */
async function suggestLinks(rule, others) {
  const links = [{ text: `Watch ${rule} live`, hash: formatWorldHash({ rule }, readAddress()) }];
  for (const { name, catalog } of others) {
    if (await requestJson(`${name}/find`, { body: { text: rule, varied: [] } })) {
      const hash = `#${new URLSearchParams({ in: name, rule })}`;
      links.unshift({ text: `Open it in “${catalog.title}”`, hash });
    }
  }
  return links;
}

/**
 * @param {Collection} collection
 * @param {Collection[]} others
 * @returns {Source}
 */
export function createServerSource({ name, catalog, defaultOrder }, others) {
  return {
    catalog,
    productName: "rulespace explorer",
    holdings: "",
    searchCaveat: "",
    defaultOrder,
    hasConditions: true,
    async listPage(query, offset) {
      const sort = query.sort || (query.isDescending && !defaultOrder ? "rule" : "");
      const body = { query: { ...query, sort }, offset, limit: PAGE_LENGTH };
      /** @type {Page & { searchedRule: string | null }} */
      const page = await requestJson(`${name}/page`, { body });
      const missingRule = page.total + page.hiddenCount === 0 && page.searchedRule;
      return missingRule ? { ...page, links: await suggestLinks(missingRule, others) } : page;
    },
    async listPoints(query, axes) {
      const response = await requestApi(`${name}/points`, { body: { query, axes } });
      return decodePoints(await response.arrayBuffer());
    },
    getEntry: (id) => requestJson(`${name}/entries/${id}`),
    findEntry: (text, varied) => requestJson(`${name}/find`, { body: { text, varied } }),
    async getDetails(entry, signal) {
      const view = await requestJson(`${name}/entries/${entry.id}/details`, { signal });
      return addLinks(catalog, entry, view);
    },
    getThumbnailUrl: ({ id }) => `api/${name}/entries/${id}/thumbnail`,
    getClip: ({ id }, signal) => requestJson(`${name}/entries/${id}/clip`, { signal }),
  };
}
