// The state that every panel shows, and the ways to change it.

/** @import { Analysis, Game, Side, View } from "./types.js" */
/** @import { MoveNode } from "./tree.js" */
import * as api from "./api.js";
import { notify } from "./dom.js";
import { endOf, extend, movesTo, newRoot, pathTo, variationsOf } from "./tree.js";

const SEARCH_SECONDS = 15;
/** An instant reply would be hard to see. */
const ENGINE_PAUSE_MS = 350;

const root = newRoot();

export const state = {
  rules: "",
  start: "",
  root,
  node: root,
  /** The position at `node`, or the one before until the server has answered. @type {View | null} */
  view: null,
  /** Whether `view` is that of `node`. */
  settled: false,
  /** @type {Analysis | null} */
  analysis: null,
  searching: false,
  showValues: true,
  /** @type {{ side: Side, level: number, seed: number } | null} */
  engine: null,
};

const events = new EventTarget();
let visit = new AbortController();

/** @typedef {"position" | "analysis" | "review"} Topic */

/** @type {(topics: Topic[], listener: (view: View) => void) => void} */
export function watch(topics, listener) {
  for (const topic of topics)
    events.addEventListener(topic, () => state.view && listener(state.view));
}

/** @type {(topic: Topic) => void} */
export function announce(topic) {
  events.dispatchEvent(new Event(topic));
}

/** @type {(node?: MoveNode) => Game} */
export const gameAt = (node = state.node) => ({
  rules: state.rules,
  start: state.start,
  moves: movesTo(node),
});

/** The whole line that the board is on, to its end. @type {() => Game} */
export const wholeGame = () => gameAt(endOf(state.node));

/** That line as PGN, with the others as variations. @type {() => Promise<string>} */
export const wholePgn = () =>
  api.pgn({ ...wholeGame(), variations: variationsOf(endOf(state.node)) });

/**
 * Replaces the game, unless the server refuses the new one.
 * @type {(game: Game, ply?: number) => Promise<void>}
 */
export async function load(game, ply = Infinity) {
  const view = await api.view(game);
  state.rules = view.rules;
  state.start = view.from_empty_board ? "" : game.start;
  state.root = newRoot();
  const end = extend(state.root, view.moves);
  const path = pathTo(end);
  for (const line of game.variations ?? []) extend(path[line.ply - 1] ?? end, line.moves);
  await goTo(path[ply] ?? end);
}

/** @type {(move: string) => Promise<void>} */
export async function play(move) {
  if (state.settled) await goTo(extend(state.node, [move]), true);
}

/**
 * Shows a position, and cancels whatever was asked about the last one.
 * @param {MoveNode} node
 * @param {boolean} played whether a move led here, and not a step through the game
 * @returns {Promise<void>}
 */
export async function goTo(node, played = false) {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  state.node = node;
  state.settled = false;
  const view = await api.view(gameAt(), signal);
  signal.throwIfAborted();
  const replies = state.engine?.side === view.side && (played || !node.children.length);
  state.view = view;
  state.settled = true;
  state.analysis = null;
  state.searching = !view.outcome && (replies || state.showValues);
  announce("position");
  if (state.searching)
    (replies ? reply : analyse)(signal)
      .catch(notify)
      .finally(() => rest(signal));
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function analyse(signal) {
  for await (const analysis of api.analyze(gameAt(), SEARCH_SECONDS, signal)) {
    state.analysis = analysis;
    announce("analysis");
  }
}

/** @type {(signal: AbortSignal) => Promise<void>} */
async function reply(signal) {
  if (!state.engine) return;
  const pause = new Promise((resolve) => setTimeout(resolve, ENGINE_PAUSE_MS));
  for await (const { best } of api.move(gameAt(), state.engine.level, state.engine.seed, signal)) {
    await pause;
    if (best && !signal.aborted) return play(best);
  }
}

/** @type {(signal: AbortSignal) => void} */
function rest(signal) {
  if (signal.aborted) return;
  state.searching = false;
  announce("analysis");
}

/** Whether a person may move now. @type {() => boolean} */
export const mayMove = () =>
  state.settled && state.engine?.side !== state.view?.side && !state.view?.outcome;
