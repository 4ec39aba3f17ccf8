// Panning and zooming. At a zoom of 1 the whole world fits the canvas.

/** @import { Camera, Transform } from "#atlas/types.d.ts" */

/** @type {Camera} */
export const WHOLE_WORLD = { x: 0.5, y: 0.5, zoom: 1 };
const MAX_ZOOM = 64;

/**
 * Returns where the world is drawn. No margin shows along an axis that the world can fill.
 * @param {Camera} camera
 * @param {number[]} size The world's sides.
 * @param {{ width: number, height: number }} canvas
 * @returns {Transform}
 */
export function computeTransform({ x, y, zoom }, size, { width, height }) {
  const scale = zoom * Math.min(width / size[0], height / size[1]);
  /** @type {(centre: number, length: number, pixelCount: number) => number} */
  const computeOffset = (centre, length, pixelCount) =>
    length <= pixelCount
      ? (pixelCount - length) / 2
      : Math.min(0, Math.max(pixelCount - length, pixelCount / 2 - centre * length));
  const left = computeOffset(x, scale * size[0], width);
  return { scale, left, top: computeOffset(y, scale * size[1], height) };
}

/**
 * Zooms by `factor`, and moves the point that was at the pixel `from` to the pixel `to`.
 * @param {Camera} camera
 * @param {number[]} size
 * @param {{ width: number, height: number }} canvas
 * @param {{ from: number[], to: number[], factor: number }} gesture
 * @returns {Camera}
 */
export function moveCamera(camera, size, canvas, { from, to, factor }) {
  const { scale, left, top } = computeTransform(camera, size, canvas);
  const zoom = Math.min(MAX_ZOOM, Math.max(1, camera.zoom * factor));
  const newScale = (scale * zoom) / camera.zoom;
  return {
    x: ((from[0] - left) / scale + (canvas.width / 2 - to[0]) / newScale) / size[0],
    y: ((from[1] - top) / scale + (canvas.height / 2 - to[1]) / newScale) / size[1],
    zoom,
  };
}
