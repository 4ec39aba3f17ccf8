// Numbers and phrases.

/** @import { Catalog, Gait, NamedColour, Summary } from "#atlas/types.d.ts" */

const INTEGER_FORMAT = new Intl.NumberFormat("en");
export const LIST_FORMAT = new Intl.ListFormat("en-GB");

/** @param {number | null} value */
export function formatNumber(value) {
  if (value === null) return "–";
  if (Number.isInteger(value) || Math.abs(value) >= 1000) {
    return INTEGER_FORMAT.format(Math.round(value));
  }
  return Math.abs(value) < 1e-4 ? value.toExponential(2) : String(Number(value.toPrecision(4)));
}

/**
 * Returns the shortest decimal that has the same 32-bit float as `value`.
 * @param {number} value
 */
export function formatFloat32(value) {
  let digitCount = 1;
  const round = () => Number(value.toPrecision(digitCount));
  while (digitCount < 17 && Math.fround(round()) !== Math.fround(value)) digitCount++;
  return String(round());
}

/** @param {number} share */
export const formatPercent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

/**
 * Rounds down, so that 100% means every seed.
 * @param {Summary} entry
 */
export function formatAgreement({ agreement }) {
  return agreement === null ? "" : `${Math.floor(100 * agreement + 1e-9)}%`;
}

/**
 * Returns "12 rules", or "12 entries" where one rule appears under several settings.
 * @param {Catalog} catalog
 * @param {number} count
 */
export function formatEntryCount(catalog, count) {
  const nouns = catalog.varied.length ? ["entry", "entries"] : ["rule", "rules"];
  return `${formatNumber(count)} ${catalog.isFieldGuide ? "species" : nouns[count === 1 ? 0 : 1]}`;
}

/**
 * Names a measurement, as a mean if it is one.
 * @param {Catalog} catalog
 * @param {number} column
 */
export function formatColumnName(catalog, column) {
  return (column < catalog.meanCount ? "mean " : "") + catalog.measurements[column];
}

/**
 * @param {Catalog} catalog
 * @param {Summary} entry
 */
export function formatVariedValues(catalog, entry) {
  return entry.varied.map((value, index) => `${catalog.varied[index]} ${value}`);
}

/**
 * Says that `text` is another rule of the class of `entry`.
 * @param {string} text
 * @param {Summary} entry
 */
export function describeEquivalence(text, entry) {
  const relation = entry.rule.startsWith("n") ? "with its colours renamed" : "inverted or mirrored";
  return `${text} is ${entry.rule} ${relation}.`;
}

/**
 * Returns a sentence such as "Spins in place in 12 of 20 specimens, at 0.0272 radians a step."
 * @param {Gait} gait
 * @param {number} specimenCount
 */
export function describeGait({ kind, rate, count }, specimenCount) {
  /** @type {Record<string, string>} */
  const verbs = {
    glider: "Glides",
    gear: "Spins in place",
    oscillator: "Oscillates",
    still: "Stays still",
    unstable: "Breaks up",
  };
  const unit = kind === "gear" ? "radians" : "units";
  const speed = rate === null ? "" : `, at ${formatNumber(rate)} ${unit} a step`;
  const noun = specimenCount === 1 ? "specimen" : "specimens";
  return `${verbs[kind] ?? kind} in ${count} of ${specimenCount} ${noun}${speed}.`;
}

/**
 * A run's outcome need not be one of the catalog's, and then has the colour of bonds.
 * @param {Catalog} catalog
 * @param {string} name
 * @returns {NamedColour}
 */
export function findOutcome(catalog, name) {
  return catalog.outcomes.find((it) => it.name === name) ?? { name, rgb: catalog.palette.bond };
}
