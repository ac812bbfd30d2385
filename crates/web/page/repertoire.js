// A repertoire: the check for unsound moves, and the drill.

/** @import { Checked, DrillLesson, Unsound } from "./types.js" */
/** @import { Card } from "./coach.js" */
import * as api from "./api.js";
import { revealBoard } from "./board.js";
import { teach, tell } from "./coach.js";
import { button, byId, find, html, on, redraw, stored, whileBusy } from "./dom.js";
import { advance, announce, load, state } from "./explorer.js";
import { stopPlaying } from "./opponent.js";

const text = find("repertoire-text", HTMLTextAreaElement);
const side = find("repertoire-side", HTMLSelectElement);
/** The last one checked, with the lines that were played without a slip. */
const kept = stored(
  "repertoire",
  /** @type {{ text: string, checked: Checked, learnt: number[] } | null} */ (null),
);

/** @type {(record: Blob) => Promise<void>} */
async function check(record) {
  const checked = await whileBusy(() =>
    api.repertoire(record, { default: state.rules, side: side.value }),
  );
  kept.set({ text: text.value, checked, learnt: [] });
  draw();
}

/** @type {(rules: string, fault: Unsound) => Promise<void>} */
async function visit(rules, { start, moves, why }) {
  stopPlaying();
  await load({ rules, start, moves }, moves.length - 1);
  tell(why);
  revealBoard();
}

function draw() {
  const { checked, learnt = [] } = kept.get() ?? {};
  if (!checked) return;
  const { rules, moves, unproved, unsound, lines } = checked;
  const rows = unsound.map((fault, index) => {
    const words = [html("strong", {}, `${fault.line}??`), html("span", {}, fault.why.text)];
    return html(
      "li",
      {},
      button({ "data-key": index }, () => visit(rules, fault), ...words),
    );
  });
  const doubt = unproved ? `, and ${unproved} not proved either way` : "";
  const drillable = { class: "primary", "data-key": "drill" };
  redraw(byId("repertoire-body"), [
    html("p", {}, `${moves} moves: ${unsound.length} unsound${doubt}.`),
    html("ol", { class: "rows faults" }, ...rows),
    html(
      "div",
      { class: "actions" },
      lines.length ? button(drillable, drill, "Drill") : "",
      html("span", { class: "muted" }, `${learnt.length} of ${lines.length} lines learnt`),
    ),
  ]);
}

/** Starts a line that is not yet learnt, or begins again when all are. @type {() => Promise<void>} */
async function drill() {
  const repertoire = kept.get();
  if (!repertoire) return;
  const { rules, lines } = repertoire.checked;
  if (repertoire.learnt.length === lines.length) repertoire.learnt = [];
  kept.set(repertoire);
  const open = [...lines.entries()].filter(([number]) => !repertoire.learnt.includes(number));
  const [number, line] = open[Math.floor(Math.random() * open.length)] ?? [];
  if (number === undefined || !line) return;
  const moves = line.moves.slice(0, line.answers[0] ? 0 : 1);
  /** @type {DrillLesson} */
  const lesson = { kind: "drill", number, line, slips: 0, note: "" };
  await load({ rules, start: line.start, moves }, Infinity, lesson);
  tell(null);
  draw();
  revealBoard();
}

/** @type {(lesson: DrillLesson, move: string) => Promise<void>} */
async function judge(lesson, move) {
  const { moves, answers } = lesson.line;
  const { ply } = state.node;
  if (ply >= moves.length) return advance(move);
  if (move !== moves[ply]) {
    const isKnown = answers[ply]?.includes(move);
    lesson.slips += Number(!isKnown);
    lesson.note = `${move} is ${isKnown ? "also" : "not"} in your repertoire. Play ${moves[ply]}.`;
    return announce("position");
  }
  lesson.note = "";
  await advance(move);
  const [{ node }, reply] = [state, moves[ply + 1]];
  const repertoire = kept.get();
  if (reply) {
    if (state.node === node) await advance(reply);
  } else if (repertoire && !lesson.slips) {
    kept.set({ ...repertoire, learnt: [...new Set([...repertoire.learnt, lesson.number])] });
    draw();
    announce("panel");
  }
}

/** @type {(lesson: DrillLesson) => Card} */
function card({ line, slips, note }) {
  const { checked, learnt = [] } = kept.get() ?? {};
  const heading = `Drill, ${learnt.length} of ${checked?.lines.length ?? 0} lines learnt`;
  if (state.node.ply < line.moves.length)
    return { heading, text: note || "Play your move.", tone: note && "blunder", actions: {} };
  const text = slips ? "The line ends here. It will come again." : "The line is learnt.";
  return { heading, text, tone: slips ? "" : "solved", actions: { "Next line": drill } };
}

export function startRepertoire() {
  const file = find("repertoire-file", HTMLInputElement);
  text.value = kept.get()?.text ?? "";
  draw();
  on("repertoire-form", "submit", () => check(new Blob([text.value])));
  on("repertoire-open", "click", () => {
    file.value = "";
    file.click();
  });
  on(file, "change", () => file.files?.[0] && check(file.files[0]));
  teach("drill", { card, judge });
}
