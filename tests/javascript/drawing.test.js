import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { computeTransform, moveCamera, WHOLE_WORLD } from "#atlas/camera.js";
import { decodeClip, interpolateFrame } from "#atlas/clip.js";
import { describeGait, formatAgreement, formatFloat32 } from "#atlas/format.js";
import { groupPoints } from "#atlas/markers.js";
import { forEachDisc } from "#atlas/paint.js";
import { createScale } from "#atlas/scale.js";
import { splatDisc } from "#atlas/splat.js";

const PALETTE = { background: [0, 0, 0], colours: [{ rgb: [200, 0, 0] }] };

function listDiscs(size, positions) {
  const colours = new Uint8Array(positions.length / size.length);
  const frame = { size, periodic: true, radius: 4, positions, colours };
  const discs = [];
  forEachDisc(frame, PALETTE, { scale: 1, left: 0, top: 0 }, (x, y, radius, [red]) => {
    if (red) discs.push({ x, y, radius, red });
  });
  return discs;
}

test("far discs are drawn first, smaller and dimmer", () => {
  const [far, near] = listDiscs([100, 100, 100], [20, 20, 5, 60, 60, 95]);
  assert.deepEqual([far.x, near.x], [60, 20]);
  assert.ok(far.radius < near.radius && far.red < near.red);
});

test("a disc on the corner of a torus is drawn four times", () => {
  const centres = listDiscs([100, 100], [1, 99]).map(({ x, y }) => `${x} ${y}`);
  assert.deepEqual(centres.sort(), ["1 -1", "1 99", "101 -1", "101 99"]);
});

test("a splatted disc covers its area", () => {
  const image = { data: new Uint8ClampedArray(4 * 20 * 20), width: 20 };
  splatDisc(image, { left: 0, top: 0, right: 20, bottom: 20 }, 10.3, 9.6, 6, [255, 0, 0]);
  const area = image.data.reduce((sum, value) => sum + value / 255, 0);
  assert.ok(Math.abs(area / (Math.PI * 36) - 1) < 0.01, `${area}`);
});

test("zooming keeps the point under the pointer", () => {
  const [size, canvas] = [[400, 400], { width: 800, height: 800 }];
  const gesture = { from: [200, 600], to: [200, 600], factor: 4 };
  const { scale, left, top } = computeTransform(
    moveCamera(WHOLE_WORLD, size, canvas, gesture),
    size,
    canvas,
  );
  assert.deepEqual([scale, left + 100 * scale, top + 300 * scale], [8, 200, 600]);
});

test("a clip decodes first and second differences, and interpolates steady motion", async () => {
  const [colours, bonds, x, y] = [
    [2, 0, 0, 0],
    [0, 0, 0, 0],
    [2, 10, -7, 0, 0],
    [1, 5, -1, 0, 0],
  ];
  const zigzag = [colours, bonds, x, y]
    .flat()
    .map((value) => (value < 0 ? -2 * value - 1 : 2 * value));
  const data = deflateSync(Uint8Array.from(zigzag)).toString("base64");
  const bounds = { size: [200, 200], ticks: [100, 100], steps: [0, 1, 2, 3] };
  const clip = await decodeClip({ kind: "discs", count: 1, data, ...bounds });
  const positions = clip.frames.flatMap((frame) => [...frame.positions]);
  assert.deepEqual(positions, [20, 10, 26, 8, 32, 8, 38, 8]);
  const frame = interpolateFrame(clip, 1.5);
  assert.deepEqual([frame.positions[0], frame.colours[0]], [29, 2]);
});

test("a disc that jumps is never drawn in between", () => {
  const createFrame = (x) => ({ size: [100, 100], positions: Float32Array.of(x, 0), colours: [0] });
  const clip = { frames: [10, 12, 70, 70].map(createFrame) };
  const xs = [0.5, 1.4, 1.6, 2.5].map((time) => interpolateFrame(clip, time).positions[0]);
  assert.deepEqual(xs, [11, 12, 70, 70]);
});

test("markers count every point and never overlap", () => {
  const ids = Array.from({ length: 2000 }, (_, id) => id);
  const [xs, ys] = [37, 91].map((factor) => ids.map((id) => ((id * id * factor) % 1009) / 3));
  const points = { ids, outcomes: ids.map((id) => id % 2), xs, ys };
  const markers = groupPoints(points, 2, Number, Number);
  const sumCounts = (outcome) => markers.reduce((sum, it) => sum + it.outcomeCounts[outcome], 0);
  assert.deepEqual([0, 1].map(sumCounts), [1000, 1000]);
  for (const [index, a] of markers.entries()) {
    for (const b of markers.slice(0, index)) {
      assert.ok(Math.hypot(a.x - b.x, a.y - b.y) >= a.radius + b.radius - 1e-9);
    }
  }
});

test("a scale has ticks for no value, one value and a range", () => {
  for (const values of [[], [0], [5, 5], [-1e-9, 3e-9]]) {
    const { ticks, toPixel } = createScale(values, 0, 500, 100);
    assert.ok(ticks.length >= 2, `${values}`);
    assert.ok([...ticks, ...values].map(toPixel).every((pixel) => pixel >= 0 && pixel <= 500));
  }
});

test("numbers and gaits are worded", () => {
  assert.equal(formatFloat32(Math.fround(0.1)), "0.1");
  assert.equal(formatAgreement({ agreement: 0.999 }), "99%");
  assert.equal(
    describeGait({ kind: "gear", rate: 0.0272, count: 12 }, 20),
    "Spins in place in 12 of 20 specimens, at 0.0272 radians a step.",
  );
});
