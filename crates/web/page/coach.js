// The coach's card beside the board: the lesson in progress, and why a move is good or bad.

/** @import { Explanation, Lesson, View } from "./types.js" */
import * as api from "./api.js";
import { button, byId, find, html, on, redraw } from "./dom.js";
import { announce, gameAt, goTo, keep, state, umpire, watch } from "./explorer.js";
import { markExplanation } from "./marks.js";
import { MARKS } from "./scores.js";
import { extend } from "./tree.js";

/** @typedef {{ heading: string, text: string, tone?: string, actions: Record<string, () => unknown> }} Card */

/**
 * One kind of lesson.
 * @template {Lesson} T
 * @typedef {object} Teacher
 * @property {(lesson: T, view: View) => Card} card
 * @property {(lesson: T, move: string) => Promise<void>} judge takes the pupil's move, and plays it or not
 */

/** @type {Map<string, Teacher<any>>} */
const teachers = new Map();
/** The explanation, and the position in which it shows. @type {{ why: Explanation, at: string } | null} */
let told = null;

/** @type {<K extends Lesson["kind"]>(kind: K, teacher: Teacher<Extract<Lesson, { kind: K }>>) => void} */
export const teach = (kind, teacher) => void teachers.set(kind, teacher);

/** Shows an explanation for as long as the board stays as it is. @type {(why: Explanation | null) => void} */
export function tell(why) {
  told = why && state.view && { why, at: state.view.position };
  announce("panel");
}

/** Puts an explanation's line on the board, to step through. @type {(why: Explanation, line: string[]) => Promise<void>} */
async function enter({ position }, line) {
  const from = state.view?.position === position ? state.node : state.node.parent;
  if (!from) return;
  extend(from, line);
  await goTo(extend(from, line.slice(0, 1)));
}

/** @type {(why: Explanation) => HTMLElement[]} */
function paragraphs(why) {
  const lines = why.reasons.length ? why.reasons : [{ text: "", line: why.line }];
  return [
    html("p", {}, why.text),
    ...lines.map(({ text, line }, index) => {
      const follow = { class: "link", "data-key": `line ${index}` };
      const moves =
        state.engine || state.lesson
          ? html("span", { class: "muted" }, line.join(" "))
          : button(follow, () => enter(why, line), line.join(" "));
      return html("p", { class: text ? "reason" : "" }, text, " ", line.length > 1 ? moves : "");
    }),
  ];
}

async function endLesson() {
  Object.assign(state, { lesson: null, engine: null, showValues: true });
  await goTo(state.node);
}

/** @type {(view: View) => void} */
function draw(view) {
  const { lesson } = state;
  const why = told?.at === view.position ? told.why : null;
  const card = lesson && teachers.get(lesson.kind)?.card(lesson, view);
  const pane = byId("coach");
  find("why", HTMLButtonElement).disabled = !state.node.parent;
  markExplanation(why, view);
  pane.hidden = !card && !why;
  pane.classList.toggle("lesson", !!card);
  const heading = card?.heading ?? (why ? why.move + MARKS[why.verdict] : "");
  const actions = Object.entries(card?.actions ?? {}).map(([label, action], index) =>
    button({ class: index ? "" : "primary", "data-key": index }, action, label),
  );
  const close = { class: "link", "data-key": "close" };
  redraw(pane, [
    html(
      "header",
      {},
      html("h2", {}, heading),
      card ? button(close, endLesson, "Leave") : button(close, () => tell(null), "Hide"),
    ),
    card?.text ? html("p", { class: `task ${card.tone ?? ""}` }, card.text) : "",
    actions.length ? html("div", { class: "actions" }, ...actions) : "",
    ...(why ? paragraphs(why) : []),
  ]);
}

export function startCoach() {
  keep(
    "told",
    () => told,
    (saved) => (told = saved),
  );
  umpire(async (lesson, move) => teachers.get(lesson.kind)?.judge(lesson, move));
  on("why", "click", async () => {
    const { node } = state;
    const why = await api.why(gameAt());
    if (state.node === node) tell(why);
  });
  watch(["position", "panel"], draw);
}
