// The page's address holds the rules, the start, the line and the place in it.

import { notify } from "./dom.js";
import { load, state, watch, wholeGame } from "./explorer.js";

/** Browsers refuse a flood of new addresses, as from an arrow key held down. */
const DELAY_MS = 100;
let timer = 0;
let shownRoot = state.root;
let following = false;

/** @returns {string} */
export function address() {
  const { rules, start, moves } = wholeGame();
  const fields = new URLSearchParams({ rules });
  if (start) fields.set("start", start);
  if (moves.length) fields.set("moves", moves.join(" "));
  if (state.node.ply < moves.length) fields.set("ply", `${state.node.ply}`);
  return `${location.origin}${location.pathname}#${fields}`;
}

/** @type {(defaultRules: string) => Promise<void>} */
async function follow(defaultRules) {
  clearTimeout(timer);
  const fields = new URLSearchParams(location.hash.slice(1));
  const game = {
    rules: fields.get("rules") ?? defaultRules,
    start: fields.get("start") ?? "",
    moves: fields.get("moves")?.split(" ") ?? [],
  };
  following = true;
  try {
    await load(game, Number(fields.get("ply") ?? Infinity));
  } catch (error) {
    notify(error);
    if (!state.view) await load({ rules: defaultRules, start: "", moves: [] });
  } finally {
    following = false;
  }
}

/** @type {(defaultRules: string) => Promise<void>} */
export function startAddress(defaultRules) {
  watch(["position"], () => {
    // Another game gets an entry of its own, so that Back brings the old one.
    if (state.root !== shownRoot && !following) history.pushState(null, "", address());
    shownRoot = state.root;
    clearTimeout(timer);
    // Back changes the address a moment before it tells us, and that address must stay.
    const { href } = location;
    timer = setTimeout(
      () => location.href === href && history.replaceState(null, "", address()),
      DELAY_MS,
    );
  });
  addEventListener("hashchange", () => follow(defaultRules).catch(notify));
  return follow(defaultRules);
}
