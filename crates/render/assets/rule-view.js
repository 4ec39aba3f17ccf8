// The dialog of one entry: loading it, and moving to others.

import { CLOSE_ENTRY, changeAddress, createOpenChanges } from "#atlas/address.js";
import { decodeClip } from "#atlas/clip.js";
import { copyText, getElement, isInside, isReservedKey, showMessage } from "#atlas/dom.js";
import { Player } from "#atlas/player.js";
import { showDetails, showSummary } from "#atlas/rule-details.js";

/** @import { Listing } from "#atlas/listing.js" */
/** @import { Entry, Source } from "#atlas/types.d.ts" */

const NO_ANIMATION = "There is nothing to play: the run failed, or its specimen is missing.";
const LEFT_OUT = "This rule is not among those pictured. Add --gif FILE to the command to see it.";

export class RuleView {
  #source;
  #player;
  #dialog = getElement("rule", HTMLDialogElement);
  /** @type {Entry | undefined} */
  #entry;
  /** @type {Listing | undefined} */
  #listing;
  /** Cancels the loads of the open entry. */
  #controller = new AbortController();

  /** @param {Source} source */
  constructor(source) {
    const [dialog, closeEntry] = [this.#dialog, () => changeAddress(CLOSE_ENTRY)];
    this.#source = source;
    this.#player = new Player(source.catalog.palette);
    getElement("previous").onclick = () => this.#openAdjacent(-1);
    getElement("next").onclick = () => this.#openAdjacent(1);
    getElement("copy").onclick = () => copyText(getElement("command"), getElement("copy"));
    getElement("close").onclick = dialog.oncancel = closeEntry;
    dialog.onclose = () => !dialog.open && this.#entry && closeEntry();
    dialog.onclick = ({ target, clientX: x, clientY: y }) => {
      const { left, right, top, bottom } = dialog.getBoundingClientRect();
      if (target === dialog && (x < left || x > right || y < top || y > bottom)) closeEntry();
    };
    dialog.onkeydown = (event) => {
      if (isReservedKey(event)) return;
      if (event.key === "ArrowLeft") this.#openAdjacent(-1);
      else if (event.key === "ArrowRight") this.#openAdjacent(1);
      else if (event.key === " " && !isInside(event.target, "button")) this.#player.toggle();
      else return;
      event.preventDefault();
    };
  }

  close() {
    this.#entry = undefined;
    this.#controller.abort();
    this.#player.clear();
    this.#dialog.close();
  }

  /**
   * @param {Entry} entry
   * @param {Listing} listing The entries before and after it.
   * @param {string} note How the typed text led to it, or empty.
   */
  open(entry, listing, note) {
    const isNew = entry.id !== this.#entry?.id;
    [this.#entry, this.#listing] = [entry, listing];
    showMessage("rule-found", note);
    if (!this.#dialog.open) this.#dialog.showModal();
    if (isNew) this.#showEntry(entry);
    const index = this.#findIndex();
    const isEnabled = { previous: index > 0, next: index >= 0 && index + 1 < listing.total };
    for (const [id, value] of Object.entries(isEnabled)) {
      getElement(id, HTMLButtonElement).disabled = !value;
    }
    // An element that is disabled or removed while it has the focus would take the keys with it.
    if (!this.#dialog.querySelector(":focus:not(:disabled)")) getElement("rule-name").focus();
  }

  #findIndex() {
    return this.#listing?.entries.findIndex(({ id }) => id === this.#entry?.id) ?? -1;
  }

  /** @param {number} offset */
  async #openAdjacent(offset) {
    const [listing, index] = [this.#listing, this.#findIndex()];
    if (!listing || index < 0) return;
    try {
      if (index + offset >= listing.entries.length) await listing.loadEntries(index + offset + 1);
      const entry = listing.entries[index + offset];
      if (entry && this.#entry) changeAddress(createOpenChanges(entry));
    } catch (error) {
      this.#showStage(/** @type {Error} */ (error).message);
    }
  }

  /**
   * Shows the player, or in its place the reason why there is nothing to play.
   * @param {string} reason
   */
  #showStage(reason) {
    getElement("player").hidden = Boolean(reason);
    showMessage("no-animation", reason);
  }

  /**
   * Removes all of the previous entry at once, and adds each part of this one as it arrives.
   * @param {Entry} entry
   */
  async #showEntry(entry) {
    const [source, { catalog }] = [this.#source, this.#source];
    this.#controller.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.#player.clear();
    this.#showStage("");
    showSummary(catalog, entry);
    showDetails(catalog);
    this.#dialog.scrollTop = 0;
    this.#dialog.ariaBusy = "true";
    try {
      const [{ seed }, clip] = await Promise.all([
        source.getDetails(entry, signal).then((details) => {
          if (!signal.aborted) showDetails(catalog, details);
          return details;
        }),
        source.getClip(entry, signal).then((packed) => packed && decodeClip(packed)),
      ]);
      if (signal.aborted) return;
      if (clip) this.#player.start(clip, catalog.isFieldGuide ? "run alone" : `seed ${seed}`);
      else this.#showStage(entry.picture === "left-out" ? LEFT_OUT : NO_ANIMATION);
    } catch (error) {
      if (signal.aborted) return;
      this.#showStage(/** @type {Error} */ (error).message);
    }
    this.#dialog.ariaBusy = "false";
  }
}
