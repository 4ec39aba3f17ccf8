// What the page remembers of a live world's past.

import { MAX_TRAILED_DISCS, TRAIL_LENGTH } from "#atlas/clip.js";

/** @import { Frame } from "#atlas/types.d.ts" */

/**
 * Appends `items` to `list`, and removes its oldest beyond `maxLength`.
 * @template T
 * @param {T[]} list
 * @param {T[]} items
 * @param {number} maxLength
 */
export function appendBounded(list, items, maxLength) {
  list.push(...items);
  list.splice(0, list.length - maxLength);
}

/** The earlier positions that a live world's trails pass through. */
export class TrailHistory {
  /** @type {{ step: number, positions: Float32Array }[]} The latest first. */
  #snapshots = [];
  #interval;

  /** @param {number} interval The steps between stored positions. */
  constructor(interval) {
    this.#interval = interval;
  }

  /**
   * Stores the positions of `frame` if they are due, and returns it with its trail.
   * @param {Frame} frame
   * @param {number} step
   * @returns {Frame}
   */
  addFrame(frame, step) {
    if (frame.kind === "cells" || frame.colours.length > MAX_TRAILED_DISCS) return frame;
    // After a jump, a straight line from the old positions would not be the path.
    const isRecent = (/** @type {{ step: number }} */ snapshot) =>
      snapshot.step <= step && step - snapshot.step < TRAIL_LENGTH * this.#interval;
    const earlier = this.#snapshots.filter(isRecent);
    const isDue = !earlier.length || step - earlier[0].step >= this.#interval;
    this.#snapshots = isDue ? [{ step, positions: frame.positions }, ...earlier] : earlier;
    return { ...frame, trail: earlier.map(({ positions }) => positions) };
  }
}
