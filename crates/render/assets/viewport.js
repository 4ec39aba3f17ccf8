// A canvas that shows frames of a world, whether recorded or live.

import { computeTransform, moveCamera, WHOLE_WORLD } from "#atlas/camera.js";
import { paintFrame } from "#atlas/paint.js";

/** @import { Camera, Frame, Palette } from "#atlas/types.d.ts" */

/** A finer bitmap would cost more time than it adds detail. */
const MAX_PIXEL_RATIO = 2;

export class Viewport {
  #palette;
  /** @type {Frame | undefined} */
  #frame;
  camera = WHOLE_WORLD;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Palette} palette
   */
  constructor(canvas, palette) {
    this.canvas = canvas;
    this.#palette = palette;
    new ResizeObserver(([{ contentRect }]) => {
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
      canvas.width = Math.max(1, Math.round(contentRect.width * ratio));
      canvas.height = Math.max(1, Math.round(contentRect.height * ratio));
      this.show(this.#frame);
    }).observe(canvas);
  }

  /** @param {Frame | undefined} frame */
  show(frame) {
    const { canvas } = this;
    this.#frame = frame;
    if (!frame) return canvas.getContext("2d")?.reset();
    paintFrame(canvas, frame, this.#palette, computeTransform(this.camera, frame.size, canvas));
  }

  /**
   * Gives the canvas the shape of the world, and shows all of it.
   * @param {number[]} size
   */
  fitWorld(size) {
    this.canvas.style.aspectRatio = String(Math.min(3, Math.max(0.75, size[0] / size[1])));
    this.setCamera(WHOLE_WORLD);
  }

  /** @param {Camera} camera */
  setCamera(camera) {
    this.camera = camera;
    this.canvas.classList.toggle("zoomed", camera.zoom > 1);
    this.show(this.#frame);
  }

  /**
   * Zooms by `factor`, and moves the point at `from` to `to`. Both are in CSS pixels.
   * @param {{ from: number[], to: number[], factor: number }} gesture
   */
  applyGesture(gesture) {
    const box = { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
    if (this.#frame) this.setCamera(moveCamera(this.camera, this.#frame.size, box, gesture));
  }
}
