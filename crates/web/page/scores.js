// Scores in words. Letters and outlines say all that colour says.

/** @import { Score } from "./types.js" */
import { html } from "./dom.js";

/** @type {(score: Score, digits: number) => string} */
function men({ score }, digits) {
  const size = Math.abs((score ?? 0) / 100).toFixed(digits);
  return Number(size) === 0 ? size : `${(score ?? 0) < 0 ? "−" : "+"}${size}`;
}

/** `win in 17`, `draw` or `≈ +0.35`. @type {(score: Score) => string} */
export function describe(score) {
  if (!score.value) return `≈ ${men(score, 2)}`;
  if (score.plies === null) return score.value;
  return `${score.value} ${score.plies_exact ? "in" : "within"} ${score.plies}`;
}

/** `W17`, `D` or `+0.4`. @type {(score: Score) => string} */
export function abbreviate(score) {
  if (!score.value) return men(score, 1);
  const bound = score.plies === null || score.plies_exact ? "" : "≤";
  return `${score.value.charAt(0).toUpperCase()}${bound}${score.plies ?? ""}`;
}

/** The class that styles a score. @type {(score: Score) => string} */
export const tone = (score) => score.value ?? "estimate";

/** @type {(score: Score) => HTMLElement} */
export const chip = (score) => html("span", { class: `value ${tone(score)}` }, describe(score));

/** The annotator's marks for verdicts. */
export const MARKS = { best: "", good: "", inaccuracy: "?!", blunder: "??" };
