// Panning and zooming a viewport by pointer, wheel and keyboard.

import { WHOLE_WORLD } from "#atlas/camera.js";
import { getElement, isReservedKey } from "#atlas/dom.js";

/** @import { Viewport } from "#atlas/viewport.js" */

const ZOOM_FACTOR = 1.5;
const PAN_PIXELS = 60;

/**
 * Returns the centre of one or two pointers, and the distance between them, or 1.
 * @param {Map<number, number[]>} pointers
 */
function measurePointers(pointers) {
  const [first, second = first] = pointers.values();
  return {
    centre: [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2],
    spread: Math.hypot(first[0] - second[0], first[1] - second[1]) || 1,
  };
}

/** @param {Viewport} viewport */
export function setUpGestures(viewport) {
  const { canvas } = viewport;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  canvas.onpointerdown = ({ pointerId, offsetX, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, [offsetX, offsetY]);
  };
  canvas.onlostpointercapture = ({ pointerId }) => void pointers.delete(pointerId);
  canvas.onpointermove = ({ pointerId, offsetX, offsetY }) => {
    if (!pointers.has(pointerId)) return;
    const before = measurePointers(pointers);
    const after = measurePointers(pointers.set(pointerId, [offsetX, offsetY]));
    const factor = after.spread / before.spread;
    viewport.applyGesture({ from: before.centre, to: after.centre, factor });
  };
  canvas.onwheel = (event) => {
    const point = [event.offsetX, event.offsetY];
    // Where it cannot zoom out further, the wheel scrolls the page.
    if (event.deltaY > 0 && viewport.camera.zoom === 1) return;
    event.preventDefault();
    viewport.applyGesture({ from: point, to: point, factor: Math.exp(-event.deltaY / 400) });
  };

  /** @type {(factor: number, dx?: number, dy?: number) => void} */
  const moveCentre = (factor, dx = 0, dy = 0) => {
    const to = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    viewport.applyGesture({ from: [to[0] + dx * PAN_PIXELS, to[1] + dy * PAN_PIXELS], to, factor });
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    "+": () => moveCentre(ZOOM_FACTOR),
    "=": () => moveCentre(ZOOM_FACTOR),
    "-": () => moveCentre(1 / ZOOM_FACTOR),
    0: () => viewport.setCamera(WHOLE_WORLD),
    ArrowLeft: () => moveCentre(1, -1, 0),
    ArrowRight: () => moveCentre(1, 1, 0),
    ArrowUp: () => moveCentre(1, 0, -1),
    ArrowDown: () => moveCentre(1, 0, 1),
  };
  getElement("zoom-in").onclick = actions["+"];
  getElement("zoom-out").onclick = actions["-"];
  getElement("zoom-fit").onclick = actions[0];
  canvas.onkeydown = (event) => {
    if (!Object.hasOwn(actions, event.key) || isReservedKey(event)) return;
    event.preventDefault();
    actions[event.key]();
  };
}
