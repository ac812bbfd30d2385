//! What a game's past means for values from the tables, which know nothing of it.
//!
//! The drawing rules only ever turn wins into draws. So a table draw is always a draw, and a table
//! win stands, with its distance, if the shortest way to it cannot meet one of those rules.

use std::collections::HashMap;

use merels_core::{Draws, Game, Move, Position, Side, Symmetry, Value};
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
    draws: Draws,
    /// For each won position that has stood twice.
    goals: HashMap<Position, Goal>,
}

impl<'a> History<'a> {
    pub(crate) fn new(game: &'a Game, solver: &mut Solver) -> Result<Self, SolveError> {
        let (draws, mut goals) = (Draws::of(game), HashMap::new());
        for past in draws.twice() {
            goals.extend(Goal::of(past.side(), solver.solve(past)?).map(|goal| (*past, goal)));
        }
        Ok(Self { game, draws, goals })
    }

    /// Whether the present position is sure to have the value that the tables give it.
    pub(crate) fn allows(&self, value: Value) -> bool {
        self.spares(value, 0, self.game.quiet_plies())
    }

    /// The same for a move that does not end the game.
    pub(crate) fn allows_move(&self, played: Move, value: Value) -> bool {
        let quiet = if played.is_quiet() { self.game.quiet_plies().saturating_add(1) } else { 0 };
        self.spares(value, 1, quiet)
    }

    /// The distance falls with every ply of a shortest win, so it can only pass positions that are
    /// nearer to the same end.
    fn spares(&self, value: Value, ply: u16, quiet: u32) -> bool {
        let Some(goal) = Goal::of(self.game.position().side(), value) else { return true };
        let is_nearer = |past: &Goal| past.winner == goal.winner && past.plies < goal.plies - ply;
        let may_pass = |past: &Position| self.goals.get(past).is_some_and(is_nearer);
        self.draws.spare((goal.plies - ply).into(), ply.into(), quiet, may_pass)
    }
}

/// The symmetries that leave the position and the part of its past that matters as they are.
/// Moves that they map to each other are equally good.
pub(crate) fn symmetries(game: &Game) -> Vec<&'static Symmetry> {
    let keeps = |symmetry: &&Symmetry| game.recurrable().all(|past| past.mapped(symmetry) == *past);
    game.rules().board().symmetries().iter().filter(keeps).collect()
}

/// The game after a move that is known to be legal.
pub(crate) fn after(game: &Game, played: Move) -> Game {
    let mut game = game.clone();
    game.play(played).expect("generated moves are legal");
    game
}
