// Clicks, drags and keys on the board, turned into choices of points.

import { element, layers, manAt, spot, spots } from "./board.js";

/**
 * Whoever has the board: the choice of a move, or the set-up of a position.
 * @typedef {object} Handler
 * @property {(point: string) => void} choose
 * @property {(from: string, to: string, dragged: boolean) => void} slide
 * @property {(point: string) => boolean} mayDrag
 * @property {(point: string) => void} lift
 * @property {() => void} cancel
 */

/** Less than this, in the board's units, is a click with a shaky hand. */
const DRAG_DISTANCE = 14;
const DROP_DISTANCE = 60;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Handler | null} */
let handler = null;
/** @type {{ point: string, from: string | null, start: DOMPoint, dragging: boolean } | null} */
let press = null;

/** @type {(next: Handler) => void} */
export function handTo(next) {
  handler = next;
}

/** @type {() => boolean} */
export const isDragging = () => !!press?.dragging;

/** @type {(event: Event, name: string) => string | null} */
const dataOf = ({ target }, name) =>
  (target instanceof Element && target.closest("[data-point]")?.getAttribute(name)) || null;

/** @type {(event: PointerEvent) => DOMPoint} */
const onBoard = (event) =>
  new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM()?.inverse());

/** @type {(cost: (spot: { x: number, y: number }) => number) => string | undefined} */
function cheapest(cost) {
  const costs = [...spots].map(([point, at]) => ({ point, cost: cost(at) }));
  return costs.filter(({ cost }) => cost < Infinity).sort((a, b) => a.cost - b.cost)[0]?.point;
}

/** @type {(from: string, direction: [number, number]) => void} */
function moveFocus(from, [dx, dy]) {
  const next = cheapest(({ x, y }) => {
    const [across, down] = [x - spot(from).x, y - spot(from).y];
    const ahead = across * dx + down * dy;
    return ahead > 0 ? ahead + 4 * Math.abs(across * dy - down * dx) : Infinity;
  });
  const target = layers.points.querySelector(`[data-point="${next}"]`);
  if (!(target instanceof SVGElement)) return;
  for (const other of layers.points.children)
    other.setAttribute("tabindex", other === target ? "0" : "-1");
  target.focus();
}

element.addEventListener("pointerdown", (event) => {
  const point = dataOf(event, "data-point");
  if (event.button !== 0) return;
  if (!point) return handler?.cancel();
  press = { point, from: dataOf(event, "data-from"), start: onBoard(event), dragging: false };
  element.setPointerCapture(event.pointerId);
});

element.addEventListener("pointermove", (event) => {
  if (!press || !handler?.mayDrag(press.point)) return;
  const { x, y } = onBoard(event);
  if (!press.dragging && Math.hypot(x - press.start.x, y - press.start.y) > DRAG_DISTANCE) {
    handler.lift(press.point);
    press.dragging = true;
  }
  const shift = `translate(${x - spot(press.point).x} ${y - spot(press.point).y})`;
  if (press.dragging) manAt(press.point)?.setAttribute("transform", shift);
});

element.addEventListener("pointerup", (event) => {
  if (!press) return;
  const [{ point, from, dragging }, drop] = [press, onBoard(event)];
  press = null;
  if (from) return handler?.slide(from, point, false);
  if (!dragging) return handler?.choose(point);
  const to = cheapest(({ x, y }) =>
    Math.hypot(x - drop.x, y - drop.y) < DROP_DISTANCE
      ? Math.hypot(x - drop.x, y - drop.y)
      : Infinity,
  );
  if (to) handler?.slide(point, to, true);
  else handler?.cancel();
});

element.addEventListener("pointercancel", () => {
  press = null;
  handler?.cancel();
});

// A finger on a man drags it, and anywhere else scrolls the page.
element.addEventListener(
  "touchmove",
  (event) => press && handler?.mayDrag(press.point) && event.preventDefault(),
  { passive: false },
);

// A click leaves the arrow keys to step through the game, and takes them from any text field.
element.addEventListener("mousedown", (event) => {
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});

element.addEventListener("keydown", (event) => {
  const [point, direction] = [dataOf(event, "data-point"), DIRECTIONS[event.key]];
  if (point && direction) moveFocus(point, direction);
  else if (point && ["Enter", " "].includes(event.key)) handler?.choose(point);
  else return;
  event.preventDefault();
});

addEventListener("keydown", (event) => event.key === "Escape" && handler?.cancel());
