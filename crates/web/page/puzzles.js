// Puzzles, made to order or from the blunders of a record.

/** @import { Config, Puzzle, PuzzleLesson } from "./types.js" */
/** @import { Card } from "./coach.js" */
import * as api from "./api.js";
import { revealBoard } from "./board.js";
import { teach, tell } from "./coach.js";
import { byId, capitalised, find, html, on, stored, whileBusy } from "./dom.js";
import { advance, announce, goTo, load, state } from "./explorer.js";
import { practise } from "./practice.js";

const theme = find("puzzle-theme", HTMLSelectElement);
const phase = find("puzzle-phase", HTMLSelectElement);
const level = find("puzzle-level", HTMLSelectElement);
const score = stored("puzzles", { solved: 0, tried: 0 });

/** @type {(puzzle: Puzzle, queue: Puzzle[] | null) => Promise<void>} */
async function pose(puzzle, queue) {
  const game = { rules: puzzle.rules, start: puzzle.position, moves: [] };
  await load(game, 0, { kind: "puzzle", puzzle, queue, stage: "open", wrong: "", hinted: false });
  tell(null);
  revealBoard();
}

/** Poses these one after another. @type {(puzzles: Puzzle[]) => Promise<void>} */
export async function poseAll([first, ...rest]) {
  if (!first) throw new Error("There is no blunder here whose every alternative can be proved.");
  await pose(first, rest);
}

/** @type {() => Promise<void>} */
const poseNew = () =>
  whileBusy(async () => {
    const order = {
      rules: state.rules,
      seed: Math.floor(Math.random() * 2 ** 32),
      theme: theme.value || null,
      phase: phase.value || null,
      difficulty: Number(level.value) || null,
    };
    await pose(await api.puzzle(order), null);
  });

function drawScore() {
  const { solved, tried } = score.get();
  byId("puzzle-score").textContent = tried ? `${solved} of ${tried} solved at the first try` : "";
}

/** @type {(lesson: PuzzleLesson, move: string, stage: "solved" | "shown") => Promise<void>} */
async function finish(lesson, move, stage) {
  if (state.node !== state.root) await goTo(state.root);
  await advance(move);
  const { solved, tried } = score.get();
  score.set({ solved: solved + Number(stage === "solved" && !lesson.wrong), tried: tried + 1 });
  drawScore();
  lesson.stage = stage;
  const { position, answer, reasons, line } = lesson.puzzle;
  const best = lesson.puzzle.solutions[0] ?? move;
  tell({ position, move: best, best, verdict: "best", text: answer, reasons, line });
}

/** @type {(lesson: PuzzleLesson) => Card} */
function card(lesson) {
  const { puzzle, queue, stage, wrong, hinted } = lesson;
  const left = queue ? `, ${queue.length} more` : "";
  const heading = `Puzzle, difficulty ${puzzle.difficulty}${left}`;
  if (stage === "open") {
    const failure = `${wrong} does not ${puzzle.value === "win" ? "win" : "hold"}. Try again.`;
    const hint = () => {
      lesson.hinted = true;
      announce("panel");
    };
    return {
      heading,
      text: `${wrong ? failure : puzzle.task} ${hinted ? puzzle.hint : ""}`,
      tone: wrong ? "blunder" : "",
      actions: {
        Hint: hint,
        "Show the answer": () => finish(lesson, puzzle.solutions[0] ?? "", "shown"),
      },
    };
  }
  const next = queue ? () => poseAll(queue) : poseNew;
  return {
    heading,
    text: stage === "solved" ? "Solved!" : "",
    tone: "solved",
    actions: {
      ...(queue?.length === 0 ? {} : { "Next puzzle": next }),
      "Play it out": () => practise({ rules: puzzle.rules, start: puzzle.position, moves: [] }),
    },
  };
}

/** @type {(config: Config) => void} */
export function startPuzzles({ themes, phases, levels }) {
  /** @type {(name: string) => HTMLElement} */
  const option = (name) => html("option", { value: name }, capitalised(name.replace("-", " ")));
  theme.append(...themes.map(option));
  phase.append(...phases.map(option));
  level.append(...levels.map(({ number }) => option(`${number}`)));
  drawScore();
  on("puzzle-form", "submit", poseNew);
  teach("puzzle", {
    card,
    async judge(lesson, move) {
      if (lesson.stage !== "open") return advance(move);
      if (lesson.puzzle.solutions.includes(move)) return finish(lesson, move, "solved");
      lesson.wrong = move;
      announce("position");
    },
  });
}
