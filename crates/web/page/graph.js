// A game's course: bars up for White and down for Black, pale where they are estimates.

/** @import { MoveReview } from "./types.js" */
import { svg } from "./dom.js";
import { MARKS, describe } from "./scores.js";

const [WIDTH, HEIGHT, REACH, EDGE] = [440, 120, 42, 10];
/** The rows in which slips are marked, as distances from the axis, in the order of their use. */
const ROWS = [0, -18, 18, -36, 36];
const RADII = { blunder: 8, inaccuracy: 3.5 };

/**
 * Finds each mark a row in which it touches no other, as long as there is one.
 * @type {() => (x: number, radius: number) => number | undefined}
 */
function placer() {
  /** @type {{ row: number, x: number, radius: number }[]} */
  const placed = [];
  return (x, radius) => {
    const near = placed.filter((other) => Math.abs(other.x - x) < other.radius + radius + 1);
    const row = ROWS.find((row) => near.every((other) => other.row !== row));
    if (row !== undefined) placed.push({ row, x, radius });
    return row;
  };
}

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
  const place = placer();
  // Blunders choose their places first. One that finds none is a tick at the edge.
  const slips = /** @type {const} */ (["blunder", "inaccuracy"]).flatMap((kind) =>
    moves
      .filter(({ verdict }) => verdict === kind)
      .map((move) => {
        const [x, r] = [after(move.ply - 1), RADII[kind]];
        const row = place(x, r);
        const label = kind === "blunder" ? svg("text", { y: 3.5 }, MARKS.blunder) : "";
        const mark =
          row === undefined
            ? [svg("rect", { y: -middle, width: Math.min(step, 2), height: 4 })]
            : [svg("circle", { r }), label];
        const transform = `translate(${x} ${middle + (row ?? 0)})`;
        return clickable(move, svg("g", { class: `slip ${kind}`, transform }, ...mark));
      }),
  );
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
