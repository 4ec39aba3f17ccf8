// Decodes an animation, whose format is described in src/atlas/clip.rs, and interpolates it.

/** @import { Clip, DiscFrame, Frame, PackedClip } from "#atlas/types.d.ts" */

export const TRAIL_LENGTH = 8;
/** With more discs than this, trails would be too small to see and too slow to draw. */
export const MAX_TRAILED_DISCS = 1500;

/**
 * A disc that moves further between two frames was placed there, as an ecosystem's food is.
 * @param {Frame} frame
 */
export const getJumpLength = ({ size }) => Math.max(...size) / 10;

/**
 * Returns a function that returns the data's next integer.
 * @param {string} base64
 */
async function createIntegerReader(base64) {
  const packed = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let index = 0;
  return () => {
    let [value, unit] = [0, 1];
    for (; bytes[index] >= 128; unit *= 128) value += (bytes[index++] - 128) * unit;
    value += bytes[index++] * unit;
    return value % 2 ? -(value + 1) / 2 : value / 2;
  };
}

/**
 * For each frame, `count` bytes, each computed from its value in the previous frame.
 * @param {number} frameCount
 * @param {number} count
 * @param {(previous: number) => number} decodeByte
 */
function decodeBytes(frameCount, count, decodeByte) {
  let bytes = new Uint8Array(count);
  return Array.from({ length: frameCount }, () => {
    bytes = bytes.map(decodeByte);
    return bytes;
  });
}

/**
 * @param {number} frameCount
 * @param {() => number} readInteger
 */
function decodeBonds(frameCount, readInteger) {
  /** @type {Map<string, number[]>} */
  const bonds = new Map();
  return Array.from({ length: frameCount }, () => {
    for (let changeCount = readInteger(); changeCount > 0; changeCount--) {
      const bond = [readInteger(), readInteger()];
      if (!bonds.delete(String(bond))) bonds.set(String(bond), bond);
    }
    return Uint32Array.from([...bonds.values()].flat());
  });
}

/**
 * @param {PackedClip} clip
 * @returns {Promise<Clip>}
 */
export async function decodeClip(clip) {
  const { size, periodic, steps } = clip;
  const readInteger = await createIntegerReader(clip.data);
  if (clip.kind === "cells") {
    const { kind, columns, rows } = clip;
    const grids = decodeBytes(steps.length, columns * rows, (state) => state ^ readInteger());
    return { steps, frames: grids.map((states) => ({ kind, size, periodic, columns, states })) };
  }
  const { kind, count, radius, ticks } = clip;
  const colours = decodeBytes(steps.length, count, (colour) => colour + readInteger());
  const frames = decodeBonds(steps.length, readInteger).map((bonds, index) => {
    const positions = new Float32Array(size.length * count);
    return { kind, size, periodic, radius, positions, colours: colours[index], bonds, trail: [] };
  });
  for (let track = 0; track < size.length * count; track++) {
    const tickLength = size[track % size.length] / ticks[track % size.length];
    const isSecondDifference = readInteger() === 2;
    let [coordinate, difference] = [0, 0];
    for (const { positions } of frames) {
      difference = readInteger() + (isSecondDifference ? difference : 0);
      coordinate += difference;
      positions[track] = coordinate * tickLength;
    }
  }
  return { steps, frames };
}

/**
 * Follows a Catmull-Rom curve through the stored positions, except across a jump.
 * @param {DiscFrame[]} frames
 * @param {number} time
 */
function interpolatePositions(frames, time) {
  const [index, t] = [Math.floor(time), time % 1];
  const [before, from, to, after] = [-1, 0, 1, 2].map(
    (offset) => frames[Math.max(0, Math.min(index + offset, frames.length - 1))].positions,
  );
  const jumpLength = getJumpLength(frames[0]);
  return from.map((b, track) => {
    const [a, c, d] = [before[track], to[track], after[track]];
    if (Math.abs(c - b) > jumpLength) return t < 0.5 ? b : c;
    if (Math.max(Math.abs(b - a), Math.abs(d - c)) > jumpLength) return b + t * (c - b);
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  });
}

/**
 * Returns the frame at `time`, which is counted in stored frames and need not be whole.
 * @param {Clip} clip
 * @param {number} time
 * @returns {Frame}
 */
export function interpolateFrame({ frames }, time) {
  if (frames[0].kind === "cells") return frames[Math.floor(time)];
  const discFrames = /** @type {DiscFrame[]} */ (frames);
  const nearest = discFrames[Math.round(time)];
  const length = nearest.colours.length <= MAX_TRAILED_DISCS ? TRAIL_LENGTH : 0;
  const trail = Array.from({ length }, (_, age) =>
    interpolatePositions(discFrames, Math.max(0, time - age - 1)),
  );
  return { ...nearest, positions: interpolatePositions(discFrames, time), trail };
}
