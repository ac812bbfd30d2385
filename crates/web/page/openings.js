// The moves of the opening with their mirror images merged, and the traps that lie ahead.

/** @import { Branch, Openings, Trap, View } from "./types.js" */
import * as api from "./api.js";
import { revealBoard } from "./board.js";
import { button, byId, html, messageOf, redraw } from "./dom.js";
import { gameAt, goTo, state, watch } from "./explorer.js";
import { chip } from "./scores.js";
import { extend } from "./tree.js";

const body = byId("openings-body");
let asking = new AbortController();

/** @type {(moves: string[]) => Promise<void>} */
async function follow(moves) {
  await goTo(extend(state.node, moves), true);
  revealBoard();
}

/** @type {(count: { losing: number, replies: number }) => HTMLElement} */
const share = ({ losing, replies }) =>
  html(
    "span",
    { class: "muted share" },
    html("meter", { value: losing, max: replies, "aria-hidden": true }),
    `${losing} of ${replies} replies lose`,
  );

/** @type {(branch: Branch, index: number) => HTMLElement} */
function branchRow(branch, index) {
  const twins = html("span", { class: "muted" }, branch.mirrors.map((it) => ` ${it}`).join(""));
  const choice = button(
    { "data-key": index },
    () => follow([branch.move]),
    html("span", { class: "names" }, html("strong", {}, branch.move), twins),
    chip({ ...branch, exact: true, plies_exact: true, score: null }),
    branch.replies ? share({ replies: branch.replies, losing: branch.losing ?? 0 }) : "",
  );
  return html("li", {}, choice);
}

/** @type {(trap: Trap, index: number) => HTMLElement} */
function trapRow(trap, index) {
  const line = html("strong", {}, trap.moves.join(" "));
  const choice = button(
    { "data-key": `trap ${index}` },
    () => follow(trap.moves),
    line,
    share(trap),
  );
  return html("li", {}, choice);
}

/** @type {(found: Openings) => (HTMLElement | string)[]} */
const report = ({ branches, traps }) => [
  traps.length ? html("h3", {}, "Sound traps from here") : "",
  traps.length ? html("ol", { class: "rows traps" }, ...traps.map(trapRow)) : "",
  html("h3", {}, "Moves, with their mirror images"),
  html("ol", { class: "rows branches" }, ...branches.map(branchRow)),
];

/** @type {(view: View | null) => Promise<void>} */
async function draw(view) {
  asking.abort();
  if (byId("openings").hidden || !view) return;
  asking = new AbortController();
  const { signal } = asking;
  // Rows of the last position would play their moves in this one.
  body.setAttribute("aria-busy", "true");
  try {
    for await (const found of api.openings(gameAt(), signal)) {
      body.removeAttribute("aria-busy");
      redraw(body, report(found));
    }
  } catch (error) {
    if (signal.aborted) return;
    body.removeAttribute("aria-busy");
    body.replaceChildren(html("p", { class: "muted" }, messageOf(error)));
  }
}

export function startOpenings() {
  byId("openings").addEventListener("show", () => draw(state.settled ? state.view : null));
  const ignoreStale = (/** @type {Event} */ event) =>
    body.hasAttribute("aria-busy") && event.stopPropagation();
  body.addEventListener("click", ignoreStale, { capture: true });
  watch(["position"], draw);
}
