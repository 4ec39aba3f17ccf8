// The browsing page, which shows whatever view of a source the address names.

import {
  CLOSE_ENTRY,
  changeAddress,
  createOpenChanges,
  formatHash,
  readAddress,
} from "#atlas/address.js";
import { Controls } from "#atlas/controls.js";
import { createLink, getElement, showMessage } from "#atlas/dom.js";
import { describeEquivalence, formatEntryCount } from "#atlas/format.js";
import { Grid } from "#atlas/grid.js";
import { setUpHeader, showTotals } from "#atlas/header.js";
import { Listing } from "#atlas/listing.js";
import { Plot } from "#atlas/plot.js";
import { parseQuery } from "#atlas/query.js";
import { RuleView } from "#atlas/rule-view.js";

/** @import { Found, Source } from "#atlas/types.d.ts" */

export class Browser {
  #source;
  #controls;
  #grid;
  #plot;
  #ruleView;
  /** @type {Listing | undefined} */
  #listing;
  /** The address of the listing, without any open entry. */
  #listingHash = "";
  /** Counts the calls of `render`, so that one can tell that a later one has begun. */
  #renderCount = 0;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
    setUpHeader(source);
    this.#controls = new Controls(source, () => this.#openFirstMatch().catch(reportError));
    this.#grid = new Grid(source, reportError);
    this.#plot = new Plot(source, reportError);
    this.#ruleView = new RuleView(source);
  }

  /** Shows the view in the address. */
  render() {
    showMessage("browse-error", "");
    this.#showAddress(++this.#renderCount).catch((error) => {
      this.#listingHash = "";
      this.#ruleView.close();
      reportError(error);
    });
  }

  /** Stops any animation, for when another page takes over. */
  suspend() {
    this.#renderCount++;
    this.#ruleView.close();
  }

  /** @param {number} renderIndex */
  async #showAddress(renderIndex) {
    const [address, { catalog, productName }] = [readAddress(), this.#source];
    // Opening and closing an entry leaves the grid, and the scroll position, as they are.
    if (formatHash(CLOSE_ENTRY) !== this.#listingHash || !this.#listing) {
      const query = parseQuery(address, catalog);
      this.#listingHash = formatHash(CLOSE_ENTRY);
      showTotals(catalog, query);
      const axes = this.#controls.show(address, query);
      // A plot has no order, and that of the table is the quickest.
      const sort = query.sort || (axes && !query.text ? "rule" : "");
      this.#listing = new Listing(this.#source, { ...query, sort });
      this.#grid.show(axes ? undefined : this.#listing);
      this.#plot.show(axes && { listing: this.#listing, axes });
    }
    const [listing, text] = [this.#listing, address.get("rule")];
    if (text === null) this.#ruleView.close();
    await listing.firstPage;
    const found = text === null ? null : await this.#findEntry(listing, text, address.getAll("at"));
    if (renderIndex !== this.#renderCount) return;

    await this.#showStatus(listing, found ? null : text);
    document.title = [found?.entry.rule, catalog.title, productName].filter(Boolean).join(" · ");
    if (!found) return this.#ruleView.close();
    const isSearchEquivalent = (await listing.firstPage).equivalentIds.includes(found.entry.id);
    const typedText = found.isEquivalent ? text : isSearchEquivalent && listing.query.text;
    const note = typedText ? describeEquivalence(typedText, found.entry) : "";
    this.#ruleView.open(found.entry, listing, note);
  }

  /**
   * @param {Listing} listing
   * @param {string} text
   * @param {string[]} varied
   * @returns {Promise<Found | null>}
   */
  async #findEntry(listing, text, varied) {
    const entry = listing.entries.find((it) => it.rule === text && `${it.varied}` === `${varied}`);
    return entry ? { entry, isEquivalent: false } : this.#source.findEntry(text, varied);
  }

  /**
   * @param {Listing} listing
   * @param {string | null} missingRule A rule that the address names and the source lacks.
   */
  async #showStatus({ firstPage, entries, query }, missingRule) {
    const { catalog, searchCaveat } = this.#source;
    const { total, hiddenCount, equivalentIds, error, links = [] } = await firstPage;
    const count = formatEntryCount(catalog, total);
    const missingText = missingRule ?? (total + hiddenCount ? "" : query.text);
    const sentences = [];
    if (missingText) {
      sentences.push(`Nothing matches “${missingText}”.`, searchCaveat);
    } else if (query.text) {
      if (total && equivalentIds.includes(entries[0].id)) {
        sentences.push(describeEquivalence(query.text, entries[0]));
      }
      if (total) sentences.push(`Found ${count}; Enter opens the first.`);
      if (hiddenCount) {
        sentences.push(`The filters hide ${formatEntryCount(catalog, hiddenCount)}.`);
      }
    } else {
      sentences.push(query.similar ? `The ${count} most like ${query.similar}` : count);
    }
    getElement("count").textContent = error ? "" : sentences.join(" ");
    getElement("suggestions").replaceChildren(...links.map(createLink));
    if (error) showMessage("browse-error", error);
  }

  /** A rule that the filters hide opens all the same. */
  async #openFirstMatch() {
    const listing = this.#listing;
    if (!listing?.query.text) return;
    const { entries, hiddenCount } = await listing.firstPage;
    const hidden = !entries.length && hiddenCount > 0;
    const entry = hidden
      ? (await this.#source.findEntry(listing.query.text, []))?.entry
      : entries[0];
    if (entry && listing === this.#listing) changeAddress(createOpenChanges(entry));
  }
}

/** @param {Error} error */
function reportError(error) {
  showMessage("browse-error", error.message);
}
