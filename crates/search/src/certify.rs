//! Proofs that a selective search cannot give: that a draw is a draw, and that no win is shorter.
//!
//! Both come down to showing that one side can hold out: for ever, or for so many plies. That is
//! searched at full width within a budget, and whatever is left open counts against the claim.

use std::collections::HashMap;

use merels_core::{Position, Side, Value};

use crate::Score;
use crate::rating::DRAW;
use crate::root::RootMove;
use crate::worker::Worker;

/// The nodes that certificates may take after an iteration: a few, and a share of the search's.
const FREE_NODES: u64 = 500;
const SEARCH_NODES_PER_NODE: u64 = 32;

/// How far ahead a draw is looked for.
const MAX_DRAW_PLIES: i32 = 12;

/// That a side does not lose before a ply, counted from the root.
#[derive(Clone, Copy)]
struct Claim {
    holder: Side,
    until: usize,
    /// The ply at which to give up.
    horizon: usize,
}

pub(crate) struct Certifier<'w, 'a> {
    worker: &'w mut Worker<'a>,
    last_node: u64,
    /// For the present claim, by position, ply and quiet plies.
    known: HashMap<(Position, usize, u32), bool>,
}

impl<'w, 'a> Certifier<'w, 'a> {
    pub(crate) fn new(worker: &'w mut Worker<'a>) -> Self {
        let last_node = worker.nodes + FREE_NODES + worker.nodes / SEARCH_NODES_PER_NODE;
        worker.halted = worker.depth > 1 && worker.shared.must_end();
        Self { worker, last_node, known: HashMap::new() }
    }

    /// Makes the scores of the first `lines` moves as sure as it can, and scores the position.
    pub(crate) fn certify(mut self, moves: &mut [RootMove], lines: usize) -> Score {
        self.certify_line(&mut moves[0]);
        let score = self.score_position(moves);
        moves[1..lines].iter_mut().for_each(|candidate| self.certify_line(candidate));
        self.worker.poll();
        score
    }

    fn certify_line(&mut self, candidate: &mut RootMove) {
        let mover = self.worker.shared.game.position().side();
        let value = match candidate.line.score {
            Score::Proved { value, plies_exact: false } => value,
            Score::Estimate(_) if candidate.rating == DRAW => Value::Draw,
            _ => return,
        };
        let holders: &[Side] = match value {
            Value::Win(_) => &[!mover],
            Value::Draw => &[mover, !mover],
            Value::Loss(_) => &[mover],
        };
        if holders.iter().all(|&holder| self.holds_after(candidate, holder, value)) {
            candidate.line.score = Score::exactly(value);
        }
    }

    /// The best move's score is the position's only if no other move can do better.
    fn score_position(&mut self, moves: &[RootMove]) -> Score {
        let (best, others) = (moves[0].line.score, &moves[1..]);
        let Score::Proved { value, plies_exact: true } = best else { return best };
        let waiter = !self.worker.shared.game.position().side();
        // In a lost position the search has already bounded the length of every other defence.
        if matches!(value, Value::Loss(_))
            || others.iter().all(|other| self.holds_after(other, waiter, value))
        {
            return best;
        }
        match value {
            Value::Draw => Score::Estimate(0),
            _ => Score::Proved { value, plies_exact: false },
        }
    }

    /// Whether, after a first move, `holder` can make the game last as long as `value` says.
    fn holds_after(&mut self, candidate: &RootMove, holder: Side, value: Value) -> bool {
        let until = value.plies().map_or(usize::MAX, usize::from);
        let reach = match value {
            Value::Draw => self.worker.depth.min(MAX_DRAW_PLIES),
            _ => self.worker.depth,
        };
        let root = self.worker.shared.game.position();
        let child = self.worker.descend(root, candidate.line.first, 0);
        self.known.clear();
        self.holds(&child, 1, Claim { holder, until, horizon: reach as usize })
    }

    fn holds(&mut self, position: &Position, ply: usize, claim: Claim) -> bool {
        if let Some(verdict) = self.verdict(position, ply, claim) {
            return verdict;
        }
        let worker = &mut *self.worker;
        if ply >= claim.horizon || worker.nodes >= self.last_node || worker.halted {
            return false;
        }
        let state = (*position, ply, worker.path[ply].quiet);
        if let Some(&verdict) = self.known.get(&state) {
            return verdict;
        }
        let moves = position.moves(&worker.rules);
        let holds_after = |&played| {
            self.worker.count_node();
            let child = self.worker.descend(position, played, ply);
            self.holds(&child, ply + 1, claim)
        };
        let verdict = if position.side() == claim.holder {
            moves.iter().any(holds_after)
        } else {
            moves.iter().all(holds_after)
        };
        self.known.insert(state, verdict);
        verdict
    }

    /// Settles the claim without looking at moves, where the rules or a table can.
    fn verdict(&mut self, position: &Position, ply: usize, claim: Claim) -> Option<bool> {
        let worker = &mut *self.worker;
        let holder_moves = position.side() == claim.holder;
        let bears_out = |value| match (value, holder_moves) {
            (Value::Loss(plies), true) | (Value::Win(plies), false) => {
                ply + usize::from(plies) >= claim.until
            }
            _ => true,
        };
        if let Some(value) = position.final_value(&worker.rules) {
            return Some(bears_out(value));
        }
        let earliest_loss = ply + 1 + usize::from(holder_moves);
        if earliest_loss >= claim.until || worker.shared.draws.end(position, worker.path[ply].quiet)
        {
            return Some(true);
        }
        // Drawing rules can only help the holder beyond the table's value.
        let verdict = bears_out(worker.probe(position, Value::Loss(0), Value::Win(1))?);
        let left = worker.shared.draws.plies_left(worker.path[ply].quiet) as usize;
        (verdict || left > claim.horizon - ply).then_some(verdict)
    }
}
