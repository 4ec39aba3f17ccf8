// Groups the points of a plot by the cells of a square grid, so that no marker hides another.

/** @import { Points } from "#atlas/types.d.ts" */
/**
 * @typedef {object} Marker
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {number} count
 * @property {number} id The entry of the first point.
 * @property {number[]} outcomeCounts
 * @property {[number, number]} xRange The least and the greatest value.
 * @property {[number, number]} yRange
 */

const CELL_PIXELS = 17;
const POINT_RADIUS = 3.5;
/** Of a marker of two points, and of the marker with the most. */
const GROUP_RADII = [6, 8];

/**
 * Returns the markers from left to right. Each is at the mean of its points, or as near to it as
 * keeps the marker inside its cell.
 * @param {Points} points
 * @param {number} outcomeCount
 * @param {(value: number) => number} toX
 * @param {(value: number) => number} toY
 */
export function groupPoints({ ids, outcomes, xs, ys }, outcomeCount, toX, toY) {
  /** @type {Map<number, Marker>} */
  const cells = new Map();
  for (let index = 0; index < ids.length; index++) {
    const x = toX(xs[index]);
    const y = toY(ys[index]);
    const key = (Math.floor(x / CELL_PIXELS) << 12) | Math.floor(y / CELL_PIXELS);
    let marker = cells.get(key);
    if (!marker) {
      marker = {
        x: 0,
        y: 0,
        radius: POINT_RADIUS,
        count: 0,
        id: ids[index],
        outcomeCounts: Array(outcomeCount).fill(0),
        xRange: [Infinity, -Infinity],
        yRange: [Infinity, -Infinity],
      };
      cells.set(key, marker);
    }
    marker.count++;
    marker.x += x;
    marker.y += y;
    marker.outcomeCounts[outcomes[index]]++;
    extendRange(marker.xRange, xs[index]);
    extendRange(marker.yRange, ys[index]);
  }

  const markers = [...cells.values()];
  const maxCount = markers.reduce((max, { count }) => Math.max(max, count), 3);
  for (const marker of markers) {
    const share = Math.log(marker.count / 2) / Math.log(maxCount / 2);
    if (marker.count > 1)
      marker.radius = GROUP_RADII[0] + share * (GROUP_RADII[1] - GROUP_RADII[0]);
    marker.x = clampToCell(marker.x / marker.count, marker.radius);
    marker.y = clampToCell(marker.y / marker.count, marker.radius);
  }
  return markers.sort((a, b) => a.x - b.x);
}

/**
 * @param {[number, number]} range
 * @param {number} value
 */
function extendRange(range, value) {
  if (value < range[0]) range[0] = value;
  if (value > range[1]) range[1] = value;
}

/**
 * @param {number} coordinate
 * @param {number} radius
 */
function clampToCell(coordinate, radius) {
  const start = Math.floor(coordinate / CELL_PIXELS) * CELL_PIXELS;
  return Math.min(Math.max(coordinate, start + radius), start + CELL_PIXELS - radius);
}
