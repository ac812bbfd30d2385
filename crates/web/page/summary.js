// Where each player of a record goes wrong.

/** @import { Habits } from "./types.js" */
import { revealBoard } from "./board.js";
import { button, capitalised, html, table } from "./dom.js";
import { load } from "./explorer.js";
import { stopPlaying } from "./opponent.js";

/** @type {(again: Habits["repeated"][number]) => HTMLElement} */
function repeatedRow({ rules, position, times, played, best }) {
  async function visit() {
    stopPlaying();
    await load({ rules, start: position, moves: [] });
    revealBoard();
  }
  const heading = html("strong", {}, `Wrong ${times} times: ${played.join(", ")}`);
  const detail = html("span", {}, `${position}; best ${best}`);
  return html("li", {}, button({ "data-key": position }, visit, heading, detail));
}

/** @type {(habits: Habits) => (HTMLElement | string)[]} */
export function habitsOf({ name, games, phases, reasons, repeated }) {
  const rows = phases.map(({ phase, moves, blunders }) => [capitalised(phase), moves, blunders]);
  const common = reasons.map(({ kind, count }) => `${kind.replace("-", " ")} (${count})`);
  return [
    html("h3", {}, `${name}, ${games} ${games === 1 ? "game" : "games"}`),
    table(["Phase", "Moves", "Blunders"], rows),
    common.length ? html("p", {}, `Commonest reasons: ${common.join(", ")}.`) : "",
    repeated.length ? html("ol", { class: "rows faults" }, ...repeated.map(repeatedRow)) : "",
  ];
}
