// The tabs beside the board.

import { byId, on } from "./dom.js";
import { announce, keep } from "./explorer.js";

const NAMES = ["moves", "review", "play", "train", "openings", "tables"];
let open = "moves";

/** Shows a panel, which hears of it by a `show` event. @type {(name: string) => void} */
export function showTab(name) {
  for (const other of NAMES) {
    byId(other).hidden = other !== name;
    byId(`${other}-tab`).setAttribute("aria-selected", `${other === name}`);
  }
  open = name;
  byId(name).dispatchEvent(new Event("show"));
  announce("panel");
}

export function startTabs() {
  for (const name of NAMES) on(`${name}-tab`, "click", () => showTab(name));
  keep("tab", () => open, showTab);
  showTab(open);
}
