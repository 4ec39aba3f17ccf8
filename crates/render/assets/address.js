// The view is in the address's fragment, so that it can be shared and the Back button works.

/** @import { Summary } from "#atlas/types.d.ts" */
/** @typedef {Record<string, string | string[]>} Changes An empty string removes a parameter. */

export const CLOSE_ENTRY = { rule: "", at: "" };

export const readAddress = () => new URLSearchParams(location.hash.slice(1));

/**
 * Returns the fragment of `address` with `changes`.
 * @param {Changes} changes
 */
export function formatHash(changes, address = readAddress()) {
  const parameters = new URLSearchParams(address);
  for (const [name, values] of Object.entries(changes)) {
    parameters.delete(name);
    for (const value of values === "" ? [] : [values].flat()) parameters.append(name, value);
  }
  return `#${parameters}`;
}

/**
 * Goes to `hash`. With `replace`, the Back button skips the view that is left.
 * @param {string} hash
 */
export function navigateTo(hash, { replace = false } = {}) {
  if (hash === (location.hash || "#")) return;
  history[replace ? "replaceState" : "pushState"](null, "", hash);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {Changes} changes */
export function changeAddress(changes, { replace = false } = {}) {
  navigateTo(formatHash(changes), { replace });
}

/**
 * Adds `value` to the parameter `name`, or removes it if it is there.
 * @param {string} name
 * @param {string} value
 */
export function toggleValue(name, value) {
  const values = new Set(readAddress().getAll(name));
  if (!values.delete(value)) values.add(value);
  changeAddress({ [name]: [...values] });
}

/**
 * Returns the changes that open an entry. They name it, so a link outlives a rebuild.
 * @param {Pick<Summary, "rule" | "varied">} entry
 */
export const createOpenChanges = (entry) => ({ rule: entry.rule, at: entry.varied });
