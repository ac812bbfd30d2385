// Stepping through the game, typing a move, and playing out the best line.

/** @import { MoveNode } from "./tree.js" */
import * as api from "./api.js";
import { byId, find, notify, on } from "./dom.js";
import { gameAt, goTo, load, mayMove, play, state, watch } from "./explorer.js";
import { endOf, extend } from "./tree.js";

const PLAY_OUT_MS = 700;

/** For each button, its key and the node that it goes to. @type {Record<string, [string, () => MoveNode | null | undefined]>} */
const STEPS = {
  first: ["Home", () => state.root],
  back: ["ArrowLeft", () => state.node.parent],
  forward: ["ArrowRight", () => state.node.children[0]],
  last: ["End", () => endOf(state.node)],
};

const playOut = find("play-out", HTMLButtonElement);
/** The moves still to come of the line that is being played out. @type {string[]} */
let coming = [];

/** @type {(node: MoveNode | null | undefined) => void} */
function step(node) {
  if (node && node !== state.node) goTo(node).catch(notify);
}

/** Plays the best line move by move, until it ends or the user does anything else. @type {() => Promise<void>} */
async function togglePlayOut() {
  const line = coming.length ? [] : [...(state.analysis?.lines[0]?.pv ?? [])];
  coming = line;
  for (let node = state.node; coming === line && state.node === node && line.length;) {
    node = extend(node, line.splice(0, 1));
    step(node);
    await new Promise((resolve) => setTimeout(resolve, PLAY_OUT_MS));
  }
  line.length = 0;
  draw();
}

/** @type {() => Promise<void>} */
async function playTyped() {
  const field = find("move-text", HTMLInputElement);
  const game = gameAt();
  if (!mayMove() || !field.value.trim()) return;
  const { moves } = await api.view({ ...game, moves: [...game.moves, field.value] });
  field.value = "";
  for (const move of moves.slice(game.moves.length)) await play(move);
}

function draw() {
  for (const [id, [, target]] of Object.entries(STEPS)) {
    find(id, HTMLButtonElement).disabled = (target() ?? state.node) === state.node;
  }
  playOut.textContent = coming.length ? "Stop the line" : "Play best line";
  playOut.disabled = !coming.length && (!state.analysis?.lines.length || !!state.engine);
}

export function startControls() {
  for (const [id, [, target]] of Object.entries(STEPS)) on(id, "click", () => step(target()));
  addEventListener("keydown", (event) => {
    const typing =
      event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
    const found = Object.values(STEPS).find(([key]) => key === event.key);
    if (
      !found ||
      typing ||
      event.defaultPrevented ||
      event.altKey ||
      event.metaKey ||
      byId("controls").inert
    )
      return;
    event.preventDefault();
    step(found[1]());
  });
  on(playOut, "click", togglePlayOut);
  on("move-form", "submit", playTyped);
  on("new-game", "click", () => load({ rules: state.rules, start: "", moves: [] }));
  watch(["position", "analysis"], draw);
}
