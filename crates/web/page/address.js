// The page's address holds the rules, the start, the line and the place in it. Its entry in the
// browser's history holds all the rest, so that a reload and Back lose nothing.

import { notify } from "./dom.js";
import { goTo, load, parts, state, watch, wholeGame } from "./explorer.js";

/** Browsers refuse a flood of new addresses, as from an arrow key held down. */
const DELAY_MS = 100;
let timer = 0;
let shownRoot = state.root;
let following = 0;
/** What the present entry is still to be told. @type {{ kept: object, url: string, over: string } | null} */
let pending = null;

/** @returns {string} */
export function address() {
  const { rules, start, moves } = wholeGame();
  const fields = new URLSearchParams({ rules });
  if (start) fields.set("start", start);
  if (moves.length) fields.set("moves", moves.join(" "));
  if (state.node.ply < moves.length) fields.set("ply", `${state.node.ply}`);
  return `${location.origin}${location.pathname}#${fields}`;
}

/** @type {() => object} */
const snapshot = () => Object.fromEntries([...parts].map(([name, part]) => [name, part.save()]));

function flush() {
  clearTimeout(timer);
  timer = pending ? setTimeout(flush, DELAY_MS) : 0;
  // Back changes the address a moment before it tells us, and that address must stay.
  if (pending?.over === location.href) history.replaceState(pending.kept, "", pending.url);
  pending = null;
}

function remember() {
  if (following || !state.settled) return;
  // Another game gets an entry of its own, so that Back brings the old one.
  if (state.root !== shownRoot) {
    flush();
    history.pushState(snapshot(), "", address());
    shownRoot = state.root;
    return;
  }
  pending = { kept: snapshot(), url: address(), over: location.href };
  if (!timer) flush();
}

/** @type {(kept: Record<string, unknown>) => Promise<void>} */
function restore(kept) {
  for (const [name, part] of parts) if (name in kept) part.restore(kept[name]);
  return goTo(state.node);
}

/** @type {(defaultRules: string) => Promise<void>} */
function loadAddress(defaultRules) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const game = {
    rules: fields.get("rules") ?? defaultRules,
    start: fields.get("start") ?? "",
    moves: fields.get("moves")?.split(" ") ?? [],
  };
  return load(game, Number(fields.get("ply") ?? Infinity));
}

/** @type {(defaultRules: string) => Promise<void>} */
async function follow(defaultRules) {
  pending = null;
  following += 1;
  try {
    await (history.state ? restore(history.state) : loadAddress(defaultRules));
  } catch (error) {
    notify(error);
    if (!state.view) await load({ rules: defaultRules, start: "", moves: [] });
  } finally {
    following -= 1;
    shownRoot = state.root;
    remember();
  }
}

/** @type {(defaultRules: string) => Promise<void>} */
export function startAddress(defaultRules) {
  watch(["position", "review", "panel"], remember);
  addEventListener("popstate", () => follow(defaultRules).catch(notify));
  return follow(defaultRules);
}
