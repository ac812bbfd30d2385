// What the API takes and gives, as docs/explorer.md describes it.

export type Side = "white" | "black";

/** Moves played in place of the game's move at `ply`, counted from 1. */
export interface Variation {
  ply: number;
  moves: string[];
}

/** A game: an empty `start` is the empty board. */
export interface Game {
  rules: string;
  start: string;
  moves: string[];
  variations?: Variation[];
}

export interface Config {
  rules: string;
  sets: { name: string; men: number; flying: boolean }[];
  levels: { number: number; name: string }[];
}

export interface Board {
  name: string;
  width: number;
  points: { name: string; file: number; rank: number }[];
  edges: [string, string][];
}

export interface Army {
  men: string[];
  hand: number;
  mills: string[][];
  barred: string | null;
}
export interface Move {
  move: string;
  from: string | null;
  to: string;
  capture: string | null;
}

export interface View {
  rules: string;
  switches: { set: string; flying: boolean; no_return: boolean; draw_after: number | null };
  men: number;
  board: Board;
  from_empty_board: boolean;
  first_side: Side;
  moves: string[];
  position: string;
  fen: string | null;
  side: Side;
  white: Army;
  black: Army;
  last: Move | null;
  outcome: string | null;
  legal: Move[];
}

export interface Score {
  exact: boolean;
  value: "win" | "draw" | "loss" | null;
  plies: number | null;
  plies_exact: boolean;
  score: number | null;
}

export interface Line extends Score {
  move: string;
  pv: string[];
  remark?: string | null;
}
export interface Analysis extends Score {
  best: string | null;
  depth: number;
  lines: Line[];
}

export interface Listed extends Game {
  white: string | null;
  black: string | null;
  event: string | null;
  result: string;
  warnings: string[];
}
export interface Listing {
  games: (Listed | { refused: string })[];
  more: boolean;
}

export type Verdict = "best" | "good" | "inaccuracy" | "blunder";

export interface MoveReview {
  ply: number;
  number: string;
  move: string;
  best: string;
  exact: boolean;
  verdict: Verdict;
  before: Score;
  after: Score;
  advantage: number;
  comment: string;
}

export type Tally = Record<Verdict, number> & { name: string | null };
export interface Review {
  exact: boolean;
  white: Tally;
  black: Tally;
  moves: MoveReview[];
}
export type ReviewUpdate = { done: number; plies: number } | { review: Review; pgn: string };

export interface Table {
  table: string;
  wins: number;
  draws: number;
  losses: number;
  longest_win: number | null;
  bytes: number;
}

export interface Tables {
  rules: string;
  folder: string;
  bytes: number;
  placing_tables: number;
  complete: boolean;
  command: string;
  tables: Table[];
}
