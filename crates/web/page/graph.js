// A game's course: bars up for White and down for Black, pale where they are estimates.

/** @import { MoveReview } from "./types.js" */
import { svg } from "./dom.js";
import { MARKS, describe } from "./scores.js";

const [WIDTH, HEIGHT, REACH, EDGE] = [440, 120, 42, 10];

/**
 * @param {MoveReview[]} moves
 * @param {number | null} ply where the board stands, if it is in this game
 * @param {(move: MoveReview) => void} choose
 * @returns {SVGElement}
 */
export function graph(moves, ply, choose) {
  const [step, middle] = [(WIDTH - 2 * EDGE) / moves.length, HEIGHT / 2];
  /** @type {(ply: number) => number} */
  const after = (ply) => EDGE + ply * step;
  const bars = moves.map(({ ply, advantage, after: { exact } }) =>
    svg("rect", {
      class: `${advantage > 0 ? "for-white" : "for-black"} ${exact ? "" : "guessed"}`,
      x: after(ply - 1),
      y: middle - Math.max(advantage, 0) * REACH,
      width: step,
      height: Math.abs(advantage) * REACH,
      "shape-rendering": "crispEdges",
    }),
  );
  /** @type {(move: MoveReview, shape: SVGElement) => SVGElement} */
  const clickable = (move, shape) => {
    shape.append(
      svg("title", {}, `${move.number} ${move.move}: ${move.verdict}, ${describe(move.after)}`),
    );
    shape.addEventListener("click", () => choose(move));
    return shape;
  };
  const columns = moves.map((move) =>
    clickable(
      move,
      svg("rect", { x: after(move.ply - 1), width: step, height: HEIGHT, fill: "transparent" }),
    ),
  );
  // Blunders are drawn last, over their neighbours.
  const slips = ["inaccuracy", "blunder"]
    .flatMap((kind) => moves.filter(({ verdict }) => verdict === kind))
    .map((move) => {
      const transform = `translate(${after(move.ply - 1)} ${middle})`;
      const mark =
        move.verdict === "blunder"
          ? [svg("circle", { r: 8 }), svg("text", { y: 3.5 }, MARKS.blunder)]
          : [svg("circle", { r: 3.5 })];
      return clickable(move, svg("g", { class: `slip ${move.verdict}`, transform }, ...mark));
    });
  return svg(
    "svg",
    {
      class: "graph",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "Graph of the game",
    },
    ...bars,
    svg("path", { class: "axis", d: `M0 ${middle}H${WIDTH}` }),
    svg("text", { x: EDGE, y: 13 }, "White is winning"),
    svg("text", { x: EDGE, y: HEIGHT - 6 }, "Black is winning"),
    ply === null ? "" : svg("path", { class: "cursor", d: `M${after(ply)} 0V${HEIGHT}` }),
    ...columns,
    ...slips,
  );
}
