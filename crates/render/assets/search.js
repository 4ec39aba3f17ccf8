// Finds typed text among the entries of an atlas. It parses no rule: the build lists the spellings.

/** @import { AtlasIndex, Entry, Spelling } from "#atlas/types.d.ts" */

/**
 * Does what `normalize_spelling` does in Rust.
 * @param {string} text
 */
export const normalizeSpelling = (text) => text.toLowerCase().replace(/[\s'’&]/g, "");

/**
 * Returns the full texts that the normalised `text` abbreviates, or else itself.
 * @param {string} text
 * @param {AtlasIndex["abbreviations"]} abbreviations
 */
export function expandText(text, abbreviations) {
  const texts = abbreviations.flatMap(({ before, after, prefix }) => {
    const number = text.slice(before.length, text.length - after.length);
    return /^\d+$/.test(number) && text === before + number + after ? [prefix + number] : [];
  });
  return texts.length ? texts : [text];
}

/** @param {Entry} entry */
const listNames = (entry) => [entry.rule, entry.name].filter(Boolean).map(normalizeSpelling);

/**
 * Finds the entries that `typedText` names in full, with the exact matches first.
 * @param {string} typedText
 * @param {Entry[]} entries
 * @param {Pick<AtlasIndex, "abbreviations" | "firstSpellings">} index
 * @param {(fileIndex: number) => Promise<Spelling[]>} loadSpellings
 */
export async function findNamedEntries(typedText, entries, index, loadSpellings) {
  const texts = expandText(normalizeSpelling(typedText), index.abbreviations);
  const exact = new Set(entries.filter((it) => listNames(it).some((name) => texts.includes(name))));
  /** @type {Set<Entry>} */
  const equivalent = new Set();
  for (const text of texts) {
    const fileIndex = index.firstSpellings.findLastIndex((first) => first <= text);
    const spellings = fileIndex < 0 ? [] : await loadSpellings(fileIndex);
    for (const [, id, isEquivalent] of spellings.filter((spelling) => spelling[0] === text)) {
      for (const entry of entries.filter(({ rule }) => rule === entries[id].rule)) {
        (isEquivalent ? equivalent : exact).add(entry);
      }
    }
  }
  return { exact: [...exact], equivalent: [...equivalent.difference(exact)] };
}

/**
 * Finds the entries whose text or name contains `typedText`. Among rules, text that ends in a digit
 * is taken for a whole rule, so `n3r1` does not find `n3r105`.
 * @param {string} typedText
 * @param {Entry[]} entries
 * @param {boolean} isFieldGuide
 */
export function findPartialMatches(typedText, entries, isFieldGuide) {
  const text = normalizeSpelling(typedText);
  if (!isFieldGuide && /\d$/.test(text)) return [];
  return entries.filter((entry) => listNames(entry).some((name) => name.includes(text)));
}
