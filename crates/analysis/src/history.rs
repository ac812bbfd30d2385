//! What a game's past means for values from the tables, which know nothing of it.
//!
//! The drawing rules only ever turn wins into draws. So a table draw is always a draw, and a table
//! win stands, with its distance, if the shortest way to it cannot meet one of those rules.

use std::collections::HashSet;

use merels_core::{Game, Move, Position, Side, Symmetry, Value};
use merels_tables::{SolveError, Solver};

/// Who wins, and how soon.
#[derive(Clone, Copy)]
struct Goal {
    winner: Side,
    plies: u16,
}

impl Goal {
    fn of(mover: Side, value: Value) -> Option<Self> {
        let winner = if value > Value::Draw { mover } else { !mover };
        value.plies().map(|plies| Self { winner, plies })
    }
}

pub(crate) struct History<'a> {
    game: &'a Game,
    /// The won positions that have stood twice, and so are drawn when they come again.
    twice: Vec<Goal>,
}

impl<'a> History<'a> {
    pub(crate) fn new(game: &'a Game, solver: &mut Solver) -> Result<Self, SolveError> {
        let mut seen = HashSet::new();
        let mut twice = Vec::new();
        for position in recurrable(game).filter(|&past| !seen.insert(past)) {
            twice.extend(Goal::of(position.side(), solver.solve(position)?));
        }
        Ok(Self { game, twice })
    }

    /// Whether the present position is sure to have the value that the tables give it.
    pub(crate) fn allows(&self, value: Value) -> bool {
        let goal = Goal::of(self.game.position().side(), value);
        goal.is_none_or(|goal| self.is_clear(goal, self.game.quiet_plies(), true))
    }

    /// The same for a move that does not end the game.
    pub(crate) fn allows_move(&self, played: Move, value: Value) -> bool {
        let quiet = if played.is_quiet() { self.game.quiet_plies().saturating_add(1) } else { 0 };
        Goal::of(self.game.position().side(), value).is_none_or(|goal| {
            self.is_clear(Goal { plies: goal.plies - 1, ..goal }, quiet, played.is_quiet())
        })
    }

    /// The distance falls with every ply of a shortest win, so it can only repeat positions that
    /// are nearer to the same end. A placing or a capture leaves them all behind.
    fn is_clear(&self, goal: Goal, quiet: u32, reversible: bool) -> bool {
        let in_the_way = |past: &Goal| past.winner == goal.winner && past.plies < goal.plies;
        let limit = self.game.rules().draw_after().map_or(u32::MAX, |plies| plies.get().into());
        quiet.saturating_add(goal.plies.into()) <= limit
            && !(reversible && self.twice.iter().any(in_the_way))
    }
}

/// The positions since the last placing or capture, the present one first.
fn recurrable(game: &Game) -> impl Iterator<Item = &Position> {
    game.positions().iter().rev().take(game.quiet_plies() as usize + 1)
}

/// The symmetries that leave the position and the part of its past that matters as they are.
/// Moves that they map to each other are equally good.
pub(crate) fn symmetries(game: &Game) -> Vec<&'static Symmetry> {
    let keeps = |symmetry: &&Symmetry| recurrable(game).all(|past| past.mapped(symmetry) == *past);
    game.rules().board().symmetries().iter().filter(keeps).collect()
}

/// The game after a move that is known to be legal.
pub(crate) fn after(game: &Game, played: Move) -> Game {
    let mut game = game.clone();
    game.play(played).expect("generated moves are legal");
    game
}

/// The value of a finished game for the side to move.
pub(crate) fn final_value(game: &Game) -> Option<Value> {
    game.outcome().map(|outcome| outcome.winner().map_or(Value::Draw, |_| Value::Loss(0)))
}
