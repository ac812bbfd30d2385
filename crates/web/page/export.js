// Taking the position and the game elsewhere.

import { address } from "./address.js";
import * as api from "./api.js";
import { button, byId, find, html, on } from "./dom.js";
import { gameAt, state, wholePgn } from "./explorer.js";

/** Offers text as a download. @type {(name: string, text: string) => void} */
export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A text to read, with a button that copies it. @type {(label: string, text: string) => HTMLElement} */
export function copyable(label, text) {
  const field = text.includes("\n") ? html("textarea", { rows: 6 }) : html("input");
  Object.assign(field, { value: text, readOnly: true, className: "code" });
  const copy = button(
    { "aria-label": `Copy: ${label}` },
    async () => {
      field.select();
      // Only pages on localhost or HTTPS have a clipboard. Elsewhere the text is at least selected.
      if (!navigator.clipboard) return;
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    },
    "Copy",
  );
  return html("div", { class: "copyable" }, html("label", { class: "field" }, label, field), copy);
}

/** @type {() => Promise<void>} */
async function open() {
  const texts = {
    "Address of this page": address(),
    Position: state.view?.position,
    "Sanmill FEN": state.view?.fen,
    PGN: await wholePgn(),
  };
  const fields = Object.entries(texts).map(([label, text]) => (text ? copyable(label, text) : ""));
  byId("export-fields").replaceChildren(...fields);
  find("export-dialog", HTMLDialogElement).showModal();
}

export function startExport() {
  on("export-button", "click", open);
  on("export-pgn", "click", async () => save("game.pgn", await wholePgn()));
  on("export-svg", "click", async () => save("position.svg", await api.diagram(gameAt())));
}
