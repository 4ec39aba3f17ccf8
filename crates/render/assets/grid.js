// The grid of cards, which grows as it is scrolled.

import { createOpenChanges, formatHash } from "#atlas/address.js";
import { createCard } from "#atlas/card.js";
import { createElement, getElement, isReservedKey } from "#atlas/dom.js";
import { cancelStaleThumbnails } from "#atlas/thumbnails.js";

/** @import { Listing } from "#atlas/listing.js" */
/** @import { Source } from "#atlas/types.d.ts" */

const CARDS_PER_PAGE = 96;

export class Grid {
  #source;
  #onError;
  #list = getElement("grid");
  #moreButton = getElement("more");
  /** @type {Listing | undefined} */
  #listing;

  /**
   * @param {Source} source
   * @param {(error: Error) => void} onError
   */
  constructor(source, onError) {
    this.#source = source;
    this.#onError = onError;
    const showMore = () => this.#showCards(this.#list.children.length).catch(onError);
    this.#moreButton.onclick = showMore;
    const observer = new IntersectionObserver(
      (records) => records.at(-1)?.isIntersecting && showMore(),
      { rootMargin: "600px" },
    );
    observer.observe(this.#moreButton);
    this.#list.onkeydown = (event) => this.#moveFocus(event);
  }

  /** @param {Listing | undefined} listing */
  show(listing) {
    this.#listing = listing;
    this.#moreButton.hidden = true;
    this.#list.ariaBusy = "true";
    cancelStaleThumbnails();
    this.#showCards(0).catch(this.#onError);
  }

  /**
   * Shows a page of cards from `offset`, replacing any that are there.
   * @param {number} offset
   */
  async #showCards(offset) {
    const [listing, { catalog }] = [this.#listing, this.#source];
    await listing?.loadEntries(offset + CARDS_PER_PAGE);
    if (listing !== this.#listing) return;
    const names = new Set([catalog.isFieldGuide ? "per_world" : "", listing?.query.sort ?? ""]);
    const columns = [...names].map((name) => catalog.measurements.indexOf(name));
    const items = (listing?.entries ?? []).slice(offset, offset + CARDS_PER_PAGE).map((entry) => {
      const href = formatHash(createOpenChanges(entry));
      const shownColumns = columns.filter((column) => column >= 0);
      return createElement("li", {}, createCard(this.#source, entry, shownColumns, href));
    });
    for (const item of [...this.#list.children].slice(offset)) item.remove();
    this.#list.append(...items);
    this.#list.ariaBusy = "false";
    this.#moreButton.hidden = this.#list.children.length >= (listing?.total ?? 0);
    cancelStaleThumbnails();
  }

  /** @param {KeyboardEvent} event */
  #moveFocus(event) {
    const cards = [...this.#list.querySelectorAll("a")];
    const width = getComputedStyle(this.#list).gridTemplateColumns.split(" ").length;
    const offset = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -width, ArrowDown: width }[event.key];
    if (!offset || isReservedKey(event)) return;
    const card = cards[cards.findIndex((other) => other.matches(":focus")) + offset];
    if (card) event.preventDefault();
    card?.focus();
  }
}
