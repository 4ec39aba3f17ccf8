// A live world's specification in the address: `#watch=n3r105&seed=3&set.friction=0.9`.

/** @import { WorldSpec } from "#explorer/types.d.ts" */

/**
 * @param {URLSearchParams} address
 * @returns {WorldSpec}
 */
export function parseWorldAddress(address) {
  /** @param {string} prefix */
  const readGroup = (prefix) =>
    Object.fromEntries(
      [...address]
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, value]) => [key.slice(prefix.length), value]),
    );
  return {
    rule: address.get("watch") ?? "",
    seed: address.get("seed") ?? "0",
    settings: readGroup("set."),
    thresholds: readGroup("threshold."),
    specimen: address.get("specimen") ?? "",
  };
}

/**
 * Returns the fragment of `spec`, with the collection, speed and colouring of `address`.
 * @param {Partial<WorldSpec>} spec
 * @param {URLSearchParams} [address]
 */
export function formatWorldHash(spec, address) {
  const { rule = "", seed = "0", settings = {}, thresholds = {}, specimen } = spec;
  const parameters = new URLSearchParams({ watch: rule });
  if (seed !== "0") parameters.set("seed", seed);
  if (specimen) parameters.set("specimen", specimen);
  for (const [prefix, group] of Object.entries({ set: settings, threshold: thresholds })) {
    for (const name of Object.keys(group).sort()) parameters.set(`${prefix}.${name}`, group[name]);
  }
  for (const key of ["speed", "colouring", "in"]) {
    const value = address?.get(key);
    if (value) parameters.set(key, value);
  }
  return `#${parameters}`;
}
