import assert from "node:assert/strict";
import { test } from "node:test";
import { formatHash } from "#atlas/address.js";
import { filterEntries, parseQuery, sortEntries, sumTotals } from "#atlas/query.js";
import { expandText, findNamedEntries, findPartialMatches } from "#atlas/search.js";
import { formatWorldHash, parseWorldAddress } from "#explorer/world-address.js";

const CATALOG = {
  outcomes: [{ name: "frozen" }, { name: "gliders" }],
  tags: ["cell"],
  varied: ["friction"],
  measurements: ["speed"],
  totals: [
    { varied: ["0.9"], outcomes: [2], tags: [1] },
    { varied: ["0.98"], outcomes: [0, 1], tags: [1] },
  ],
};
const ENTRIES = [
  { id: 0, rule: "n3r1", outcome: "frozen", tags: ["cell"], varied: ["0.9"], values: [0.3] },
  { id: 1, rule: "n3r10", outcome: "frozen", tags: [], varied: ["0.9"], values: [null] },
  { id: 2, rule: "n3r105", outcome: "gliders", tags: ["cell"], varied: ["0.98"], values: [0.1] },
];

const createQuery = (text) => parseQuery(new URLSearchParams(text), CATALOG);
const listIds = (entries) => entries.map(({ id }) => id);

test("filters combine, and values that the catalog lacks are ignored", () => {
  for (const [text, expected] of [
    ["outcome=frozen&outcome=gliders", [0, 1, 2]],
    ["outcome=frozen&tag=cell", [0]],
    ["only.friction=0.98", [2]],
    ["range=speed,0.1,0.1", [2]],
    ["range=speed,0,1", [0, 2]],
    ["outcome=x&tag=x&only.friction=x&range=x,0,1&range=speed,a,b&agreement=toString", [0, 1, 2]],
  ]) {
    assert.deepEqual(listIds(filterEntries(ENTRIES, CATALOG, createQuery(text))), expected, text);
  }
});

test("a missing value sorts last in both directions", () => {
  const sortIds = (text) => listIds(sortEntries(ENTRIES, CATALOG, createQuery(text)));
  assert.deepEqual(sortIds("sort=speed"), [2, 0, 1]);
  assert.deepEqual(sortIds("sort=speed&order=descending"), [0, 2, 1]);
});

test("totals follow the selected value of a varied setting", () => {
  assert.deepEqual(sumTotals(CATALOG, createQuery("")), { outcomes: [2, 1], tags: [2] });
  assert.deepEqual(sumTotals(CATALOG, createQuery("only.friction=0.9")).outcomes, [2, 0]);
});

test("a spelling is looked up in the one file whose range holds it", async () => {
  const index = {
    abbreviations: [{ before: "rule", after: "", prefix: "n3r" }],
    firstSpellings: ["n3r0", "n3r2", "n3r3"],
  };
  const found = await findNamedEntries("Rule 201", ENTRIES, index, async (fileIndex) => {
    assert.equal(fileIndex, 1);
    return [["n3r201", 2, 1]];
  });
  assert.deepEqual(found, { exact: [], equivalent: [ENTRIES[2]] });
  assert.deepEqual(expandText("rule", index.abbreviations), ["rule"]);
});

test("a number is not a prefix of a rule, but is one of a species", () => {
  assert.deepEqual(findPartialMatches("n3r10", ENTRIES, false), []);
  assert.deepEqual(listIds(findPartialMatches("n3r10", ENTRIES, true)), [1, 2]);
});

test("a change of the address keeps its other parameters", () => {
  const address = new URLSearchParams("q=a&tag=x&view=plot");
  assert.equal(formatHash({ q: "", tag: ["y", "z"] }, address), "#view=plot&tag=y&tag=z");
});

test("a world survives its address, whatever its rule's characters", () => {
  const spec = {
    rule: "eco-n3r0+n3r36 #&=%",
    seed: "18446744073709551615",
    settings: { friction: "0.9", size: "400x300" },
    thresholds: { frozen_share: "1" },
    specimen: "m4-acca",
  };
  assert.deepEqual(parseWorldAddress(new URLSearchParams(formatWorldHash(spec).slice(1))), spec);
});
