// Loads the thumbnails that are near the viewport, a few at a time.

import { createElement } from "#atlas/dom.js";

/** @import { Entry, Source } from "#atlas/types.d.ts" */

/** A browser opens six connections to a server, and queries must not wait behind simulations. */
const MAX_ACTIVE_LOADS = 3;
const PLACEHOLDERS = { failed: "run failed", "left-out": "not pictured", missing: "no picture" };

/** @type {Map<Element, string>} Each placeholder whose load has not started, and its URL. */
const waitingUrls = new Map();
/** @type {Set<Element>} Those of them that are near the viewport. */
const nearPlaceholders = new Set();
/** @type {Map<Element, HTMLImageElement>} */
const activeLoads = new Map();

const observer = new IntersectionObserver(
  (records) => {
    for (const { target, isIntersecting } of records) {
      if (isIntersecting && waitingUrls.has(target)) nearPlaceholders.add(target);
      else nearPlaceholders.delete(target);
    }
    startLoads();
  },
  { rootMargin: "300px" },
);

/** @param {keyof typeof PLACEHOLDERS} [status] */
function createPlaceholder(status) {
  const attributes = { class: "blank quiet small", "data-picture": status ?? "loading" };
  return createElement("span", attributes, status ? PLACEHOLDERS[status] : "");
}

/** @param {Element} placeholder */
function stopWaiting(placeholder) {
  observer.unobserve(placeholder);
  waitingUrls.delete(placeholder);
  nearPlaceholders.delete(placeholder);
}

function startLoads() {
  for (const placeholder of nearPlaceholders) {
    if (activeLoads.size >= MAX_ACTIVE_LOADS) return;
    const image = createElement("img", { alt: "", src: waitingUrls.get(placeholder) });
    stopWaiting(placeholder);
    activeLoads.set(placeholder, image);
    image.onload = image.onerror = () => {
      activeLoads.delete(placeholder);
      placeholder.replaceWith(image.naturalWidth ? image : createPlaceholder("missing"));
      startLoads();
    };
  }
}

/** Cancels the thumbnails of cards that are gone, or in a list that waits for a new query. */
export function cancelStaleThumbnails() {
  const isStale = (/** @type {Element} */ placeholder) =>
    !placeholder.isConnected || placeholder.closest("ul[aria-busy=true]");
  for (const placeholder of waitingUrls.keys()) {
    if (isStale(placeholder)) stopWaiting(placeholder);
  }
  for (const [placeholder, image] of activeLoads) {
    if (!isStale(placeholder)) continue;
    image.onload = image.onerror = null;
    image.removeAttribute("src");
    activeLoads.delete(placeholder);
  }
  startLoads();
}

/**
 * Returns an element that the picture replaces once it has loaded.
 * @param {Source} source
 * @param {Entry} entry
 */
export function createThumbnail(source, entry) {
  if (entry.picture && entry.picture !== "shown") return createPlaceholder(entry.picture);
  const placeholder = createPlaceholder();
  waitingUrls.set(placeholder, source.getThumbnailUrl(entry));
  observer.observe(placeholder);
  return placeholder;
}
