// Setting up a position. The server says whether the rules allow it.

/** @import { Side, View } from "./types.js" */
import * as api from "./api.js";
import { drawMen } from "./board.js";
import { byId, capitalised, find, messageOf, on } from "./dom.js";
import { load, state, watch } from "./explorer.js";
import { lendBoard, menOf } from "./picker.js";

const text = find("setup-text", HTMLInputElement);
const toMove = find("setup-side", HTMLSelectElement);
const hands = {
  white: find("setup-white", HTMLInputElement),
  black: find("setup-black", HTMLInputElement),
};
/** @type {Map<string, Side>} */
let men = new Map();

/** @type {import("./gestures.js").Handler} */
const editor = {
  choose(point) {
    if (men.get(point) === "black") men.delete(point);
    else men.set(point, men.has(point) ? "black" : "white");
    fitHands();
    edited();
  },
  slide(from, to) {
    const side = men.get(from);
    men.delete(from);
    if (side) men.set(to, side);
    edited();
  },
  mayDrag: (point) => men.has(point),
  lift() {},
  cancel: () => drawMen(men, () => true),
};

/** Men put on the board come out of a hand that would otherwise hold too many. */
function fitHands() {
  for (const [side, field] of Object.entries(hands)) {
    const room = (state.view?.men ?? 0) - [...men.values()].filter((it) => it === side).length;
    field.value = `${Math.max(0, Math.min(Number(field.value), room))}`;
  }
}

function edited() {
  /** @type {(side: Side) => string} */
  const list = (side) =>
    [...men.keys()]
      .filter((point) => men.get(point) === side)
      .sort()
      .join(",") || "-";
  text.value = `${list("white")}/${list("black")} ${toMove.value} ${hands.white.value} ${hands.black.value}`;
  byId("setup-error").textContent = "";
  editor.cancel();
}

/** @type {(view: View) => void} */
function copy(view) {
  men = menOf(view);
  toMove.value = view.side.charAt(0);
  hands.white.value = `${view.white.hand}`;
  hands.black.value = `${view.black.hand}`;
  editor.cancel();
}

/** @type {(open: boolean) => void} */
function show(open) {
  byId("setup").hidden = !open;
  byId("panels").hidden = open;
  byId("controls").inert = open;
  document.body.classList.toggle("setting-up", open);
  lendBoard(open ? editor : null);
  if (!open || !state.view) return;
  copy(state.view);
  text.value = state.view.position;
  byId("status").textContent = "Setting up";
}

/** Tries something on the position in the text field, and shows any refusal beside it. @type {(action: (game: import("./types.js").Game) => Promise<void>) => Promise<void>} */
async function attempt(action) {
  byId("setup-error").textContent = "";
  await action({ rules: state.rules, start: text.value.trim(), moves: [] }).catch((error) => {
    byId("setup-error").textContent = capitalised(messageOf(error));
  });
}

export function startSetup() {
  on("setup-button", "click", () => show(true));
  on("setup-cancel", "click", () => show(false));
  on("setup-clear", "click", () => {
    men.clear();
    hands.white.value = hands.black.value = "0";
    edited();
  });
  for (const field of [toMove, hands.white, hands.black]) on(field, "input", edited);
  on(text, "input", () =>
    attempt(async (game) => {
      const view = await api.view(game);
      if (game.start === text.value.trim()) copy(view);
    }),
  );
  on("setup-form", "submit", () => attempt(load));
  watch(["position"], () => byId("setup").hidden || show(false));
}
