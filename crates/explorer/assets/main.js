// Starts the explorer, and switches between its two pages as the address changes.

import { navigateTo, readAddress } from "#atlas/address.js";
import { Browser } from "#atlas/browser.js";
import { createOption, getElement, showMessage } from "#atlas/dom.js";
import { createServerSource, requestApi } from "#explorer/server-source.js";
import { WatchPage } from "#explorer/watch.js";
import { formatWorldHash } from "#explorer/world-address.js";

/** @import { Collection } from "#explorer/server-source.js" */

const FIRST_RULE = "n3r105";

/** @param {Collection[]} collections */
function startExplorer(collections) {
  const findCollection = () =>
    collections.find(({ name }) => name === readAddress().get("in")) ?? collections[0];
  const collection = findCollection();
  const others = collections.filter((other) => other !== collection);
  const browser = new Browser(createServerSource(collection, others));
  const watchPage = new WatchPage(collection.catalog.palette);

  const menu = getElement("collection", HTMLSelectElement);
  menu.append(...collections.map(({ name, catalog }) => createOption(name, catalog.title)));
  menu.value = collection.name;
  menu.onchange = () => navigateTo(`#in=${menu.value}`);
  const links = {
    browse: getElement("browse-link", HTMLAnchorElement),
    watch: getElement("watch-link", HTMLAnchorElement),
  };
  links.browse.href = collection === collections[0] ? "#" : `#in=${collection.name}`;
  links.watch.href = formatWorldHash({ rule: FIRST_RULE }, readAddress());

  let [shownPage, browseScrollY] = ["", 0];
  const render = () => {
    // The browsing page is built for one catalog.
    if (findCollection() !== collection) return location.reload();
    const page = readAddress().has("watch") ? "watch" : "browse";
    if (shownPage === "browse") browseScrollY = scrollY;
    for (const part of document.querySelectorAll("[data-page]")) {
      part.toggleAttribute("hidden", part.getAttribute("data-page") !== page);
    }
    menu.hidden = page !== "browse" || !others.length;
    for (const [name, link] of Object.entries(links))
      link.ariaCurrent = name === page ? "page" : null;
    links[page].href = location.hash || "#";
    (page === "watch" ? browser : watchPage).suspend();
    (page === "watch" ? watchPage : browser).render();
    if (page !== shownPage) scrollTo(0, page === "browse" ? browseScrollY : 0);
    shownPage = page;
  };
  addEventListener("hashchange", render);
  render();
}

try {
  startExplorer(await (await requestApi("collections")).json());
} catch (error) {
  showMessage("browse-error", /** @type {Error} */ (error).message);
}
