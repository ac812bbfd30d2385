// Requests to the server, which alone knows the rules and the values.

/** @import { Checked, Exercise, Explanation, Habits, Openings, Puzzle } from "./types.js" */
/** @import { Analysis, Config, Game, Listing, ReviewUpdate, Tables, View } from "./types.js" */

/** The server has stopped, or the network has. The same request may work later. */
export class Unreachable extends Error {
  message = "The server does not answer. Is merels serve running?";
}

/** @type {(signal: AbortSignal | null) => (error: unknown) => never} */
const cutOff = (signal) => (error) => {
  throw signal?.aborted ? error : new Unreachable();
};

/**
 * @param {string} path
 * @param {object | Blob} [body]
 * @param {AbortSignal | null} [signal]
 * @returns {Promise<Response>}
 */
async function send(path, body, signal = null) {
  const content =
    body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const request = body ? { method: "POST", signal, ...content } : {};
  const response = await fetch(`api/${path}`, request).catch(cutOff(signal));
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/**
 * The objects of an answer that comes a line at a time.
 * @template T
 * @param {string} path
 * @param {object | Blob} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<T>}
 */
async function* stream(path, body, signal) {
  const response = await send(path, body, signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { value, done } = await reader.read().catch(cutOff(signal));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      signal.throwIfAborted();
      const update = JSON.parse(line);
      if (update.error) throw new Error(update.error);
      yield update;
    }
  }
}

/** @type {() => Promise<Config>} */
export const config = async () => (await send("config")).json();

/** @type {(game: Game, signal?: AbortSignal) => Promise<View>} */
export const view = async (game, signal) => (await send("game", game, signal)).json();

/** @type {(game: Game) => Promise<string>} */
export const pgn = async (game) => (await (await send("pgn", game)).json()).pgn;

/** @type {(game: Game) => Promise<string>} */
export const diagram = async (game) => (await (await send("diagram", game)).json()).svg;

/** @type {(rules: string) => Promise<Tables>} */
export const tables = async (rules) => (await send("tables", { rules })).json();

/** @type {(game: Game, seconds: number, signal: AbortSignal) => AsyncGenerator<Analysis>} */
export const analyze = (game, seconds, signal) => stream("analyze", { ...game, seconds }, signal);

/** @type {(game: Game, level: number, seed: number, signal: AbortSignal) => AsyncGenerator<Analysis>} */
export const move = (game, level, seed, signal) => stream("move", { ...game, level, seed }, signal);

/** @type {(text: Blob, options: Record<string, string>) => Promise<Listing>} */
export const records = async (text, options) =>
  (await send(`records?${new URLSearchParams(options)}`, text)).json();

/** @type {(text: Blob, options: Record<string, string>, signal: AbortSignal) => AsyncGenerator<ReviewUpdate>} */
export const review = (text, options, signal) =>
  stream(`review?${new URLSearchParams(options)}`, text, signal);

/**
 * The answer of a stream that has only one line.
 * @template T
 * @param {string} path
 * @param {object | Blob} body
 * @returns {Promise<T>}
 */
async function single(path, body) {
  const answer = await (await send(path, body)).json().catch(cutOff(null));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** Explains the game's last move. @type {(game: Game) => Promise<Explanation>} */
export const why = (game) => single("why", game);

/** @type {(order: object) => Promise<Puzzle>} */
export const puzzle = (order) => single("puzzle", order);

/** From a game, or from the name of an ending. @type {(order: object) => Promise<Exercise | { missing: number }>} */
export const exercise = (order) => single("ending" in order ? "ending" : "exercise", order);

/** @type {(rules: string, men: number, signal: AbortSignal) => AsyncGenerator<{ done: number }>} */
export const build = (rules, men, signal) => stream("build", { rules, men }, signal);

/** @type {(game: Game, signal: AbortSignal) => AsyncGenerator<Openings>} */
export const openings = (game, signal) => stream("openings", game, signal);

/** @type {(text: Blob, options: Record<string, string>) => Promise<Checked>} */
export const repertoire = (text, options) =>
  single(`repertoire?${new URLSearchParams(options)}`, text);

/** @type {(what: "summary" | "blunders", text: Blob, options: Record<string, string>, signal: AbortSignal) => AsyncGenerator<{ done: number } | { players: Habits[] } | { puzzles: Puzzle[] }>} */
export const study = (what, text, options, signal) =>
  stream(`${what}?${new URLSearchParams(options)}`, text, signal);
