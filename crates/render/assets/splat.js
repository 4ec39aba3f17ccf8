// Draws discs straight into pixels, which for thousands of small ones is far faster than paths.

/** @import { Rgb } from "#atlas/types.d.ts" */

/**
 * Blends an antialiased disc into `image`, within `clip`.
 * @param {{ data: Uint8ClampedArray, width: number }} image
 * @param {{ left: number, top: number, right: number, bottom: number }} clip In whole pixels.
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {Rgb} rgb
 */
export function splatDisc({ data, width }, clip, x, y, radius, rgb) {
  const reach = radius + 0.5;
  const left = Math.max(clip.left, Math.floor(x - radius));
  const right = Math.min(clip.right, Math.ceil(x + radius));
  const bottom = Math.min(clip.bottom, Math.ceil(y + radius));
  for (let row = Math.max(clip.top, Math.floor(y - radius)); row < bottom; row++) {
    const dy = row + 0.5 - y;
    for (let column = left; column < right; column++) {
      const dx = column + 0.5 - x;
      const coverage = Math.min(1, reach - Math.sqrt(dx * dx + dy * dy));
      if (coverage <= 0) continue;
      const offset = 4 * (row * width + column);
      data[offset] += (rgb[0] - data[offset]) * coverage;
      data[offset + 1] += (rgb[1] - data[offset + 1]) * coverage;
      data[offset + 2] += (rgb[2] - data[offset + 2]) * coverage;
    }
  }
}

/**
 * Returns an opaque pixel as an element of a `Uint32Array` over the bytes of an image.
 * @param {Rgb} rgb
 */
export const packPixel = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];
