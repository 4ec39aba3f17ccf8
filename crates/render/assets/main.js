// Starts the page of an atlas.

import { Browser } from "#atlas/browser.js";
import { showMessage } from "#atlas/dom.js";
import { loadData } from "#atlas/load-data.js";
import { createStaticSource } from "#atlas/static-source.js";

/** @import { AtlasIndex } from "#atlas/types.d.ts" */

try {
  const index = /** @type {AtlasIndex} */ (await loadData("index"));
  const browser = new Browser(createStaticSource(index, loadData));
  addEventListener("hashchange", () => browser.render());
  browser.render();
} catch (error) {
  showMessage("browse-error", /** @type {Error} */ (error).message);
}
