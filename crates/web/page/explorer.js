// The state that every panel shows, and the ways to change it.

/** @import { Analysis, Game, Lesson, Side, View } from "./types.js" */
/** @import { MoveNode } from "./tree.js" */
import * as api from "./api.js";
import { notify } from "./dom.js";
import {
  endOf,
  extend,
  flatten,
  movesTo,
  newRoot,
  pathTo,
  unflatten,
  variationsOf,
} from "./tree.js";

const SEARCH_SECONDS = 15;
/** An instant reply would be hard to see. */
const ENGINE_PAUSE_MS = 350;
const RETRY_MS = 1000;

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
  /** The puzzle, exercise or drill that this game is. @type {Lesson | null} */
  lesson: null,
};

const events = new EventTarget();
let visit = new AbortController();
/** @type {((lesson: Lesson, move: string) => Promise<void>) | null} */
let judge = null;
let judging = false;
/** The game that `view` shows, and whether the engine is to reply in it. */
let shown = { rules: "", start: "", root, node: root, replies: false };

/** @typedef {"position" | "analysis" | "review" | "panel"} Topic */

/** What outlasts a reload, by name. @type {Map<string, { save: () => unknown, restore: (saved: any) => void }>} */
export const parts = new Map();

/**
 * Has a part of the page's state saved with each announcement, and restored before its position.
 * @template T
 * @param {string} name
 * @param {() => T} save
 * @param {(saved: T) => void} restore
 */
export function keep(name, save, restore) {
  parts.set(name, { save, restore });
}

keep(
  "game",
  () => {
    const { rules, start, engine, lesson, showValues } = state;
    return { rules, start, engine, lesson, showValues, tree: flatten(state.node) };
  },
  ({ tree, ...rest }) => {
    const node = unflatten(tree);
    Object.assign(state, rest, { node, root: pathTo(node)[0] });
  },
);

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
 * Replaces the game and any lesson, unless the server refuses the new one.
 * @type {(game: Game, ply?: number, lesson?: Lesson | null) => Promise<void>}
 */
export async function load(game, ply = Infinity, lesson = null) {
  const view = await api.view(game);
  if (lesson || state.lesson) Object.assign(state, { lesson, engine: null, showValues: !lesson });
  state.rules = view.rules;
  state.start = view.from_empty_board ? "" : game.start;
  state.root = newRoot();
  const end = extend(state.root, view.moves);
  const path = pathTo(end);
  for (const line of game.variations ?? []) extend(path[line.ply - 1] ?? end, line.moves);
  await goTo(path[ply] ?? end);
}

/** Gives the pupil's moves in a lesson to someone who may refuse them. @type {(listener: NonNullable<typeof judge>) => void} */
export function umpire(listener) {
  judge = listener;
}

/** A person's move. @type {(move: string) => Promise<void>} */
export async function play(move) {
  if (!state.lesson || !judge) return advance(move);
  if (!state.settled || judging) return;
  judging = true;
  await judge(state.lesson, move).finally(() => (judging = false));
}

/** Makes a move that nobody need approve. @type {(move: string) => Promise<void>} */
export async function advance(move) {
  if (!state.settled) return;
  const { children } = state.node;
  const known = children.length;
  await goTo(extend(state.node, [move]), true).catch((error) => {
    if (!(error instanceof api.Unreachable)) throw error;
    // A move that was never shown leaves no side line behind.
    children.length = known;
    announce("position");
    throw error;
  });
}

/**
 * Shows a position, and cancels whatever was asked about the last one. If the server fails, the
 * last one stays.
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
  try {
    const view = await api.view(gameAt(), signal);
    signal.throwIfAborted();
    const replies =
      state.engine?.side === view.side && !node.held && (played || !node.children.length);
    shown = { rules: state.rules, start: state.start, root: state.root, node, replies };
    state.view = view;
    state.analysis = null;
  } finally {
    if (!signal.aborted) settle(signal);
  }
}

/** @type {(signal: AbortSignal) => void} */
function settle(signal) {
  if (!state.view) return;
  const { replies, ...game } = shown;
  Object.assign(state, game);
  state.settled = true;
  state.searching = !state.view.outcome && (replies || state.showValues);
  announce("position");
  if (state.searching) persist(replies ? reply : analyse, signal).finally(() => rest(signal));
}

/**
 * Tries a search until the server is there to answer it.
 * @type {(search: (signal: AbortSignal) => Promise<void>, signal: AbortSignal) => Promise<void>}
 */
async function persist(search, signal) {
  for (let told = false; !signal.aborted; told = true) {
    try {
      return await search(signal);
    } catch (error) {
      const passing = error instanceof api.Unreachable;
      if (!passing || !told) notify(error);
      if (!passing) return;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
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
    if (best && !signal.aborted) return advance(best);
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
