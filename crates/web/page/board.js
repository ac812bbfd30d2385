// Drawing the board: its lines, its men, and a place to click or focus for each point.

/** @import { Board, Move, Side } from "./types.js" */
import { find, svg } from "./dom.js";

/** @typedef {{ x: number, y: number }} Spot */

const SIZE = 760;
const MARGIN = 80;
const SLIDE_MS = 170;
export const MAN_RADIUS = 32;

export const element = find("board", SVGSVGElement);
/** From the bottom up. */
export const layers = {
  lines: svg("g"),
  halos: svg("g"),
  trail: svg("g"),
  men: svg("g"),
  marks: svg("g"),
  told: svg("g"),
  preview: svg("g"),
  points: svg("g"),
  badges: svg("g"),
};
/** @type {Map<string, Spot>} */
export const spots = new Map();
/** @type {Board | null} */
let drawn = null;

element.setAttribute("viewBox", `0 0 ${SIZE} ${SIZE}`);
element.append(...Object.values(layers));

/** @type {(point: string) => Spot} */
export const spot = (point) => spots.get(point) ?? { x: 0, y: 0 };

/** @type {(point: string, r: number, kind: string) => SVGElement} */
export const circle = (point, r, kind) =>
  svg("circle", { cx: spot(point).x, cy: spot(point).y, r, class: kind });

/** @type {(points: string[], kind: string) => SVGElement} */
export function path(points, kind) {
  const d = `M${points.map((point) => `${spot(point).x} ${spot(point).y}`).join("L")}`;
  return svg("path", { d, class: kind, fill: "none" });
}

/** @type {(point: string, side: Side) => SVGElement} */
export const man = (point, side) =>
  svg(
    "g",
    { class: `man ${side}`, "data-man": point },
    circle(point, MAN_RADIUS, ""),
    circle(point, MAN_RADIUS * 0.62, ""),
  );

/** @type {(point: string) => SVGElement | null} */
export const manAt = (point) => layers.men.querySelector(`[data-man="${point}"]`);

/** @type {(one: string, other: string) => boolean} */
export const areJoined = (one, other) =>
  !!drawn?.edges.some((ends) => ends.includes(one) && ends.includes(other));

/**
 * Draws the empty board, unless it is already there: the keyboard's focus must outlast a move.
 * @type {(board: Board) => void}
 */
export function drawBoard(board) {
  if (drawn?.name === board.name) return;
  drawn = board;
  /** @type {(index: number) => number} */
  const along = (index) => MARGIN + (index * (SIZE - 2 * MARGIN)) / (board.width - 1);
  spots.clear();
  for (const { name, file, rank } of board.points)
    spots.set(name, { x: along(file), y: SIZE - along(rank) });
  const coordinates = Array.from({ length: board.width }, (_, index) => [
    svg("text", { x: along(index), y: SIZE - 24, class: "coordinate" }, "abcdefg".charAt(index)),
    svg("text", { x: 24, y: SIZE - along(index), class: "coordinate" }, `${index + 1}`),
  ]);
  layers.lines.replaceChildren(
    ...board.edges.map((ends) => path(ends, "edge")),
    ...board.points.map(({ name }) => circle(name, 9, "dot")),
    ...coordinates.flat(),
  );
  const points = [...spots].map(([name, { x, y }], index) =>
    svg("circle", {
      cx: x,
      cy: y,
      r: 46,
      class: "point",
      role: "button",
      "data-point": name,
      tabindex: index ? -1 : 0,
    }),
  );
  layers.points.replaceChildren(...points);
  for (const layer of [layers.lines, layers.badges]) layer.setAttribute("aria-hidden", "true");
}

/**
 * Draws the men, and clears every mark.
 * @param {Map<string, Side>} men
 * @param {(point: string) => boolean} isActive whether a click on the point does anything
 */
export function drawMen(men, isActive) {
  for (const layer of [layers.trail, layers.marks, layers.preview, layers.badges])
    layer.replaceChildren();
  layers.men.replaceChildren(...[...men].map(([point, side]) => man(point, side)));
  for (const target of layers.points.children) {
    const point = target.getAttribute("data-point") ?? "";
    target.setAttribute("aria-label", `${point}, ${men.get(point) ?? "empty"}`);
    target.classList.toggle("active", isActive(point));
  }
}

/** On a phone the panels lie below the board, out of its sight. */
export function revealBoard() {
  element.scrollIntoView({ block: "nearest" });
}

/** @type {(move: Move) => void} */
export function animate({ from, to }) {
  if (!from || matchMedia("(prefers-reduced-motion)").matches) return;
  const translate = [`${spot(from).x - spot(to).x}px ${spot(from).y - spot(to).y}px`, "0 0"];
  manAt(to)?.animate({ translate }, { duration: SLIDE_MS, easing: "ease-out" });
}
