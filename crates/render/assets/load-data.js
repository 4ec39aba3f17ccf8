// Loads the scripts in the data directory of an atlas.

import { createElement } from "#atlas/dom.js";

/** @type {Map<string, PromiseWithResolvers<unknown>>} */
const pendingLoads = new Map();

// Each script in the data directory calls this.
Object.assign(globalThis, {
  /** @type {(name: string, data: unknown) => void} */
  receive: (name, data) => pendingLoads.get(name)?.resolve(data),
});

/**
 * Loads `data/NAME.js` as a script, because a page on disk may not fetch.
 * @param {string} name
 */
export function loadData(name) {
  const load = pendingLoads.get(name) ?? Promise.withResolvers();
  if (!pendingLoads.has(name)) {
    pendingLoads.set(name, load);
    const script = createElement("script", { src: `data/${name}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      pendingLoads.delete(name);
      // If the script has delivered its data, the promise is settled and this does nothing.
      load.reject(new Error(`data/${name}.js is missing or damaged: build the atlas again.`));
    };
    document.head.append(script);
  }
  return load.promise;
}
