// The entries of one query, loaded a page at a time.

/** @import { Entry, Query, Source } from "#atlas/types.d.ts" */

export class Listing {
  /** @type {Entry[]} */
  entries = [];
  total = 0;
  #source;
  /** @type {Promise<unknown> | undefined} */
  #pendingPage;

  /**
   * @param {Source} source
   * @param {Query} query
   */
  constructor(source, query) {
    this.#source = source;
    this.query = query;
    this.firstPage = this.#loadPage();
  }

  /**
   * Loads pages until it has `count` entries, or all.
   * @param {number} count
   */
  async loadEntries(count) {
    await this.firstPage;
    while (this.entries.length < Math.min(count, this.total)) {
      this.#pendingPage ??= this.#loadPage().finally(() => {
        this.#pendingPage = undefined;
      });
      await this.#pendingPage;
    }
  }

  async #loadPage() {
    const page = await this.#source.listPage(this.query, this.entries.length);
    this.entries.push(...page.entries);
    this.total = page.entries.length ? page.total : this.entries.length;
    return page;
  }
}
