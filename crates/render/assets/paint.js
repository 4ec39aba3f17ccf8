// Draws one frame of a world on a canvas, in the style of src/rasterize.rs.

import { getJumpLength } from "#atlas/clip.js";
import { formatColour } from "#atlas/dom.js";
import { packPixel, splatDisc } from "#atlas/splat.js";

/** @import { CellFrame, DiscFrame, Frame, Palette, Rgb, Transform } from "#atlas/types.d.ts" */
/** @typedef {(x: number, y: number, radius: number, rgb: Rgb) => void} DrawDisc */

/** In pixels. Without it a large world would look empty. */
const MIN_RADIUS = 0.6;
/** Paths draw fewer discs than this, and discs of a larger radius in pixels. */
const SPLAT_LIMITS = { minCount: 1000, maxRadius: 10 };
/** In three dimensions, the factors on a disc's radius and contrast at z = 0 and at the far side. */
const DEPTH_SIZES = [1.25, 0.6];
const DEPTH_CONTRASTS = [1, 0.4];
const DEPTH_LEVEL_COUNT = 32;
const OUTLINE_WIDTH = 0.15;

/** @type {ImageData | undefined} Is kept from frame to frame. */
let image;
/** @type {OffscreenCanvas | undefined} */
let cellCanvas;

/**
 * @param {number} width
 * @param {number} height
 */
function getImage(width, height) {
  if (image?.width !== width || image.height !== height) image = new ImageData(width, height);
  return image;
}

/** @type {(ends: number[], share: number) => number} */
const interpolate = (ends, share) => ends[0] + (ends[1] - ends[0]) * share;

/**
 * Returns a disc's distance from the viewer, from 0 to 1.
 * @param {DiscFrame} frame
 * @param {number} index
 */
function getDistance({ size, periodic, positions }, index) {
  if (size.length < 3) return 0;
  const share = positions[3 * index + 2] / size[2];
  return periodic ? share - Math.floor(share) : Math.min(1, Math.max(0, share));
}

/**
 * Calls `draw` with the shift of each periodic image of the box from (x, y) to (toX, toY).
 * @type {(frame: DiscFrame, x: number, y: number, toX: number, toY: number,
 *   draw: (dx: number, dy: number) => void) => void}
 */
function forEachImage({ size, periodic }, x, y, toX, toY, draw) {
  if (!periodic) return draw(0, 0);
  const [lastColumn, lastRow] = [Math.max(x, toX) / size[0], Math.max(y, toY) / size[1]];
  for (let column = Math.floor(Math.min(x, toX) / size[0]); column <= lastColumn; column++) {
    for (let row = Math.floor(Math.min(y, toY) / size[1]); row <= lastRow; row++) {
      draw(-column * size[0], -row * size[1]);
    }
  }
}

/**
 * Calls `draw` for each disc, in pixels, from far to near. Far ones are smaller and dimmer.
 * @type {(frame: DiscFrame, palette: Palette, transform: Transform, draw: DrawDisc) => void}
 */
export function forEachDisc(frame, { background, colours }, { scale, left, top }, draw) {
  const { size, positions } = frame;
  const hasDepth = size.length === 3;
  /** @type {number[][]} */
  const levels = Array.from({ length: hasDepth ? DEPTH_LEVEL_COUNT : 1 }, () => []);
  for (let index = 0; index < frame.colours.length; index++) {
    levels[Math.round(getDistance(frame, index) * (levels.length - 1))].push(index);
  }
  for (let level = levels.length - 1; level >= 0; level--) {
    const [factor, contrast] = [DEPTH_SIZES, DEPTH_CONTRASTS].map((ends) =>
      hasDepth ? interpolate(ends, level / (levels.length - 1)) : 1,
    );
    const radius = Math.max(MIN_RADIUS, frame.radius * scale * factor);
    const rgbs = colours.map(
      ({ rgb }) =>
        /** @type {Rgb} */ (rgb.map((it, i) => interpolate([background[i], it], contrast))),
    );
    const reach = radius / scale;
    let [x, y, rgb] = [0, 0, background];
    /** @type {(dx: number, dy: number) => void} */
    const drawImage = (dx, dy) => {
      const [pixelX, pixelY] = [left + scale * (x + dx), top + scale * (y + dy)];
      if (hasDepth) draw(pixelX, pixelY, radius * (1 + OUTLINE_WIDTH), background);
      draw(pixelX, pixelY, radius, rgb);
    };
    for (const index of levels[level]) {
      x = positions[size.length * index];
      y = positions[size.length * index + 1];
      rgb = rgbs[frame.colours[index]];
      forEachImage(frame, x - reach, y - reach, x + reach, y + reach, drawImage);
    }
  }
}

/**
 * Adds to the path the shortest line from the position at `from[i]` to that at `to[j]`,
 * unless it is longer than `maxLength`.
 * @type {(context: CanvasRenderingContext2D, frame: DiscFrame, transform: Transform,
 *   from: Float32Array, i: number, to: Float32Array, j: number, maxLength?: number) => void}
 */
function addLine(context, frame, { scale, left, top }, from, i, to, j, maxLength = Infinity) {
  const { size, periodic } = frame;
  const [x, y] = [from[size.length * i], from[size.length * i + 1]];
  const [toX, toY] = [x, y].map((start, axis) => {
    const end = to[size.length * j + axis];
    return periodic ? end - Math.round((end - start) / size[axis]) * size[axis] : end;
  });
  if (Math.hypot(toX - x, toY - y) > maxLength) return;
  forEachImage(frame, x, y, toX, toY, (dx, dy) => {
    context.moveTo(left + scale * (x + dx), top + scale * (y + dy));
    context.lineTo(left + scale * (toX + dx), top + scale * (toY + dy));
  });
}

/** @type {(context: CanvasRenderingContext2D, frame: DiscFrame, palette: Palette, transform: Transform) => void} */
function paintLines(context, frame, palette, transform) {
  const { positions, colours, bonds, trail } = frame;
  const radius = Math.max(MIN_RADIUS, frame.radius * transform.scale);
  const contrast = frame.size.length === 3 ? interpolate(DEPTH_CONTRASTS, 0.5) : 1;
  const jumpLength = getJumpLength(frame);
  for (const [age, older] of trail.entries()) {
    const [newer, fade] = [trail[age - 1] ?? positions, 1 - (age + 0.5) / trail.length];
    context.globalAlpha = 0.45 * fade * contrast;
    context.lineWidth = radius * (0.4 + 0.8 * fade) * contrast;
    for (const [index, colour] of colours.entries()) {
      context.strokeStyle = formatColour(palette.colours[colour].rgb);
      context.beginPath();
      addLine(context, frame, transform, newer, index, older, index, jumpLength);
      context.stroke();
    }
  }
  context.globalAlpha = 0.7;
  context.lineWidth = 0.5 * radius;
  context.strokeStyle = formatColour(palette.bond);
  context.beginPath();
  for (let index = 0; index < bonds.length; index += 2) {
    addLine(context, frame, transform, positions, bonds[index], positions, bonds[index + 1]);
  }
  context.stroke();
  context.globalAlpha = 1;
}

/** @type {(context: CanvasRenderingContext2D, frame: DiscFrame, palette: Palette, transform: Transform) => void} */
function paintDiscs(context, frame, palette, transform) {
  const { width, height } = context.canvas;
  const { scale, left, top } = transform;
  if (
    frame.colours.length > SPLAT_LIMITS.minCount &&
    frame.radius * scale <= SPLAT_LIMITS.maxRadius
  ) {
    const pixels = getImage(width, height);
    const clip = {
      left: Math.max(0, Math.round(left)),
      top: Math.max(0, Math.round(top)),
      right: Math.min(width, Math.round(left + scale * frame.size[0])),
      bottom: Math.min(height, Math.round(top + scale * frame.size[1])),
    };
    const target = { data: pixels.data, width };
    new Uint32Array(pixels.data.buffer).fill(packPixel(palette.background));
    forEachDisc(frame, palette, transform, (x, y, radius, rgb) =>
      splatDisc(target, clip, x, y, radius, rgb),
    );
    const [clipWidth, clipHeight] = [clip.right - clip.left, clip.bottom - clip.top];
    context.putImageData(pixels, 0, 0, clip.left, clip.top, clipWidth, clipHeight);
    return paintLines(context, { ...frame, trail: [] }, palette, transform);
  }
  context.fillStyle = formatColour(palette.background);
  context.fillRect(0, 0, width, height);
  paintLines(context, frame, palette, transform);
  forEachDisc(frame, palette, transform, (x, y, radius, rgb) => {
    if (x < -radius || y < -radius || x > width + radius || y > height + radius) return;
    context.fillStyle = formatColour(rgb);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  });
}

/** @type {(context: CanvasRenderingContext2D, frame: CellFrame, palette: Palette, transform: Transform) => void} */
function paintCells(context, { columns, states, size }, palette, { scale, left, top }) {
  const cells = getImage(columns, states.length / columns);
  const pixels = new Uint32Array(cells.data.buffer);
  const table = [palette.background, ...palette.colours.map(({ rgb }) => rgb)].map(packPixel);
  for (let index = 0; index < states.length; index++) pixels[index] = table[states[index]];
  if (cellCanvas?.width !== cells.width || cellCanvas.height !== cells.height) {
    cellCanvas = new OffscreenCanvas(cells.width, cells.height);
  }
  cellCanvas.getContext("2d")?.putImageData(cells, 0, 0);
  context.imageSmoothingEnabled = columns > scale * size[0];
  context.drawImage(cellCanvas, left, top, scale * size[0], scale * size[1]);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 * @param {Palette} palette
 * @param {Transform} transform
 */
export function paintFrame(canvas, frame, palette, transform) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { scale, left, top } = transform;
  context.reset();
  context.rect(left, top, scale * frame.size[0], scale * frame.size[1]);
  context.clip();
  if (frame.kind === "cells") paintCells(context, frame, palette, transform);
  else paintDiscs(context, frame, palette, transform);
}
