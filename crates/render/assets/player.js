// Plays, pauses and scrubs a recorded animation.

import { interpolateFrame } from "#atlas/clip.js";
import { getElement, prefersReducedMotion } from "#atlas/dom.js";
import { formatNumber } from "#atlas/format.js";
import { Viewport } from "#atlas/viewport.js";

/** @import { Clip, Palette } from "#atlas/types.d.ts" */

const FRAMES_PER_SECOND = 15;

export class Player {
  #viewport;
  #playButton = getElement("play", HTMLButtonElement);
  #slider = getElement("scrub", HTMLInputElement);
  #speedMenu = getElement("speed", HTMLSelectElement);
  /** @type {Clip | undefined} */
  #clip;
  #caption = "";
  #time = 0;
  /** The pending animation frame, or 0 while paused. */
  #requestId = 0;

  /** @param {Palette} palette */
  constructor(palette) {
    this.#viewport = new Viewport(getElement("world", HTMLCanvasElement), palette);
    this.#playButton.onclick = this.#viewport.canvas.onclick = () => this.toggle();
    this.#slider.oninput = () => {
      this.#pause();
      this.#showTime(this.#slider.valueAsNumber);
    };
  }

  clear() {
    this.#pause();
    this.#clip = undefined;
    this.#viewport.show(undefined);
    delete this.#viewport.canvas.dataset.step;
    this.#playButton.disabled = this.#slider.disabled = true;
    this.#slider.valueAsNumber = 0;
    getElement("step").textContent = "loading…";
  }

  /**
   * Plays `clip`, or shows its last frame to those who ask for less motion.
   * @param {Clip} clip
   * @param {string} caption Precedes the step.
   */
  start(clip, caption) {
    const lastIndex = clip.steps.length - 1;
    [this.#clip, this.#caption] = [clip, caption];
    this.#viewport.fitWorld(clip.frames[0].size);
    this.#slider.max = String(lastIndex);
    this.#playButton.disabled = this.#slider.disabled = lastIndex === 0;
    this.#showTime(prefersReducedMotion() ? lastIndex : 0);
    if (!prefersReducedMotion()) this.#play();
  }

  toggle() {
    if (this.#requestId) this.#pause();
    else this.#play();
  }

  #pause() {
    cancelAnimationFrame(this.#requestId);
    this.#requestId = 0;
    this.#playButton.textContent = "Play";
  }

  #play() {
    const duration = (this.#clip?.steps.length ?? 0) - 1;
    if (duration < 1) return;
    /** @type {number | undefined} */
    let previousTimestamp;
    /** @param {number} timestamp */
    const advance = (timestamp) => {
      // A tab that was hidden continues from where it was.
      const seconds = Math.min((timestamp - (previousTimestamp ?? timestamp)) / 1000, 0.25);
      const rate = FRAMES_PER_SECOND * Number(this.#speedMenu.value);
      previousTimestamp = timestamp;
      this.#showTime((this.#time + seconds * rate) % duration);
      this.#requestId = requestAnimationFrame(advance);
    };
    this.#requestId = requestAnimationFrame(advance);
    this.#playButton.textContent = "Pause";
  }

  /** @param {number} time In stored frames. */
  #showTime(time) {
    if (!this.#clip) return;
    this.#time = time;
    this.#viewport.show(interpolateFrame(this.#clip, time));
    const [from, to = from] = this.#clip.steps.slice(Math.floor(time), Math.floor(time) + 2);
    const step = Math.floor(from + (time % 1) * (to - from));
    this.#viewport.canvas.dataset.step = String(step);
    getElement("step").textContent = `${this.#caption}, step ${formatNumber(step)}`;
    this.#slider.valueAsNumber = time;
    this.#slider.ariaValueText = `step ${step}`;
  }
}
