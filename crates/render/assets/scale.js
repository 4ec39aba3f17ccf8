// Linear axes.

/**
 * Maps the range of `values`, with a margin, to the pixels from `start` to `end`. The ticks are
 * round numbers about `spacing` pixels apart.
 * @param {ArrayLike<number>} values
 * @param {number} start
 * @param {number} end
 * @param {number} spacing
 */
export function createScale(values, start, end, spacing) {
  let [min, max] = [Infinity, -Infinity];
  for (let index = 0; index < values.length; index++) {
    if (values[index] < min) min = values[index];
    if (values[index] > max) max = values[index];
  }
  if (min > max) [min, max] = [0, 1];
  const margin = 0.04 * (max - min || Math.abs(max) || 1);
  const [low, high] = [min - margin, max + margin];
  const roughStride = (high - low) / Math.max(3, Math.abs(end - start) / spacing);
  const power = 10 ** Math.floor(Math.log10(roughStride));
  const stride = power * ([1, 2, 5].find((factor) => factor * power >= 0.8 * roughStride) ?? 10);
  const first = Math.ceil(low / stride);
  const tickCount = Math.floor(high / stride) - first + 1;
  return {
    ticks: Array.from({ length: tickCount }, (_, index) => (first + index) * stride),
    /** @param {number} value */
    toPixel: (value) => start + ((value - low) / (high - low)) * (end - start),
  };
}

/** @typedef {ReturnType<typeof createScale>} Scale */

/** @param {number} value */
export function formatTick(value) {
  const [size, rounded] = [Math.abs(value), Number(value.toPrecision(7))];
  return size >= 1e6 || (size > 0 && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

/**
 * Draws the grid lines and the tick labels of a plot whose data is in `box`.
 * @param {CanvasRenderingContext2D} context
 * @param {{ left: number, right: number, top: number, bottom: number }} box
 * @param {Scale} xScale
 * @param {Scale} yScale
 */
export function drawTicks(context, box, xScale, yScale) {
  const style = getComputedStyle(document.body);
  const [xs, ys] = [xScale, yScale].map(({ ticks, toPixel }) => ticks.map(toPixel).map(Math.round));
  context.fillStyle = style.getPropertyValue("--raised");
  for (const x of xs) context.fillRect(x, box.top, 1, box.bottom - box.top);
  for (const y of ys) context.fillRect(box.left, y, box.right - box.left, 1);
  context.fillStyle = style.getPropertyValue("--quiet");
  context.font = `11px ${style.fontFamily}`;
  context.textBaseline = "middle";
  context.textAlign = "center";
  for (const [index, x] of xs.entries()) {
    context.fillText(formatTick(xScale.ticks[index]), x, box.bottom + 11);
  }
  context.textAlign = "right";
  for (const [index, y] of ys.entries()) {
    context.fillText(formatTick(yScale.ticks[index]), box.left - 6, y);
  }
}
