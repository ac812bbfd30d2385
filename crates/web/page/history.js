// The game's moves and side lines, each a button that goes there.

/** @import { View } from "./types.js" */
/** @import { MoveNode } from "./tree.js" */
import { button, byId, html, redraw } from "./dom.js";
import { goTo, state, watch } from "./explorer.js";
import { MARKS } from "./scores.js";

/**
 * @param {MoveNode} node
 * @param {number} offset 1 if Black moved first
 * @param {boolean} interrupted whether Black's move needs its number too
 * @returns {HTMLElement}
 */
function entry(node, offset, interrupted) {
  const turn = node.ply - 1 + offset;
  const number = `${Math.floor(turn / 2) + 1}${turn % 2 ? "…" : "."} `;
  const verdict = node.review?.verdict ?? "good";
  return button(
    { class: verdict, "aria-current": node === state.node, "data-key": `${node.ply} ${node.move}` },
    () => goTo(node),
    turn % 2 && !interrupted ? "" : html("span", { class: "muted" }, number),
    node.move + MARKS[verdict],
  );
}

/** The line from this node on, with its side lines in brackets. @type {(first: MoveNode, offset: number) => HTMLElement[]} */
function line(first, offset) {
  const parts = [];
  let interrupted = true;
  for (let /** @type {MoveNode | undefined} */ node = first; node; node = node.children[0]) {
    const [main, ...others] = node.parent?.children ?? [];
    const sideLines = main === node ? others : [];
    parts.push(entry(node, offset, interrupted));
    for (const other of sideLines)
      parts.push(html("span", { class: "side-line" }, " (", ...line(other, offset), ") "));
    interrupted = sideLines.length > 0;
  }
  return parts;
}

/** @type {(view: View) => void} */
function draw(view) {
  const [pane, first] = [byId("history"), state.root.children[0]];
  const hint = html(
    "p",
    { class: "muted" },
    "No moves yet. Click a point, drag a man, or choose from the list.",
  );
  redraw(pane, first ? line(first, Number(view.first_side === "black")) : [hint]);
  const current = pane.querySelector("[aria-current=true]");
  pane.scrollTop = current instanceof HTMLElement ? current.offsetTop - pane.clientHeight / 2 : 0;
}

export function startHistory() {
  watch(["position", "review"], draw);
}
