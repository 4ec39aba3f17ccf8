// Decodes the server's binary messages, whose format is described in src/packet.rs.

/** @import { Frame, Points } from "#atlas/types.d.ts" */
/** @import { FrameHeader } from "#explorer/types.d.ts" */

/** @param {ArrayBuffer} buffer */
export function splitPacket(buffer) {
  const end = 4 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(4, end)));
  return { header, body: buffer.slice(end) };
}

/**
 * @param {FrameHeader} header
 * @param {ArrayBuffer} body
 * @returns {Frame}
 */
export function decodeFrame({ size, periodic, content }, body) {
  if (content.kind === "cells") return { ...content, size, periodic, states: new Uint8Array(body) };
  const { kind, radius, count, bondCount } = content;
  const positions = new Float32Array(body, 0, size.length * count);
  const bonds = new Uint32Array(body, positions.byteLength, 2 * bondCount);
  const colours = new Uint8Array(body, positions.byteLength + bonds.byteLength, count);
  return { kind, size, periodic, radius, positions, bonds, colours, trail: [] };
}

/**
 * @param {ArrayBuffer} buffer
 * @returns {Points}
 */
export function decodePoints(buffer) {
  const { header, body } = splitPacket(buffer);
  const { count } = header;
  return {
    ids: new Uint32Array(body, 0, count),
    outcomes: new Uint32Array(body, 4 * count, count),
    xs: new Float32Array(body, 8 * count, count),
    ys: new Float32Array(body, 12 * count, count),
  };
}
