//! Lines from the tables: each move's value, their order, and best play to the end of the game.

use std::cmp::Reverse;

use merels_core::{Game, Move, Value};
use merels_search::Score;
use merels_tables::{SolveError, Solver, Tables};

use crate::Line;
use crate::analysis::exactly;
use crate::history::{self, History};

/// The estimate of a table win that a drawing rule may spoil, in hundredths of a man.
const UNPROVED_WIN: i32 = 1000;

/// A line for each of these moves.
pub(crate) fn value_moves(
    game: &Game,
    moves: &[Move],
    history: &History,
    solver: &mut Solver,
) -> Result<Vec<Line>, SolveError> {
    let line = |&played: &Move| {
        let next = history::after(game, played);
        if let Some(end) = history::final_value(&next) {
            return Ok(Line::new(played, exactly(end.before())));
        }
        let value = solver.solve(next.position())?.before();
        if history.allows_move(played, value) {
            return Ok(Line::new(played, exactly(value)));
        }
        let estimate = if value > Value::Draw { UNPROVED_WIN } else { -UNPROVED_WIN };
        Ok(Line { table_value: Some(value), ..Line::new(played, Score::Estimate(estimate)) })
    };
    moves.iter().map(line).collect()
}

/// A line for each of these moves that keeps the position's certain `value`. Once there is one,
/// running out of time only shortens the list.
pub(crate) fn best_moves(
    game: &Game,
    moves: &[Move],
    value: Value,
    solver: &mut Solver,
) -> Result<Vec<Line>, SolveError> {
    let mut lines = Vec::new();
    for &played in moves {
        match solver.move_reaches(game.position(), played, value) {
            Ok(keeps) => lines.extend(keeps.then(|| Line::new(played, exactly(value)))),
            Err(SolveError::Stopped) if !lines.is_empty() => break,
            Err(error) => return Err(error),
        }
    }
    Ok(lines)
}

/// Puts the best first, and leaves equal moves in their order: certain wins, uncertain wins, draws
/// by their pressure, uncertain losses, certain losses.
pub(crate) fn sort(lines: &mut [Line]) {
    lines.sort_by_key(|line| {
        let (value, certainty) = match (line.score.value(), line.table_value) {
            (Some(value), _) => (value, 2),
            (None, unproved) => (unproved.unwrap_or(Value::Draw), 1),
        };
        let outcome = value.cmp(&Value::Draw) as i8;
        Reverse((outcome * certainty, value, line.pressure.map(|pressure| pressure.rating)))
    });
}

/// The score of a position, from sorted lines that include its best moves.
pub(crate) fn score_position(lines: &[Line]) -> Score {
    let Score::Proved { value, plies_exact } = lines[0].score else { return lines[0].score };
    let may_be_better = |line: &Line| match line.score {
        Score::Proved { value: Value::Win(_), plies_exact: false } => true,
        _ => line.table_value.is_some_and(|unproved| unproved > value),
    };
    Score::Proved { value, plies_exact: plies_exact && !lines.iter().any(may_be_better) }
}

/// Goes on with a line from where it stops, if the tables reach there, until the game ends.
pub(crate) fn extend(
    line: &mut Line,
    game: &Game,
    tables: &Tables,
    solver: &mut Solver,
) -> Result<(), SolveError> {
    let mut game = game.clone();
    for &played in &line.pv {
        game.play(played).expect("lines hold legal moves");
    }
    if game.outcome().is_some() || !tables.solves(game.position()) {
        return Ok(());
    }
    for played in solver.line(game.position())? {
        if game.outcome().is_some() || game.play(played).is_err() {
            break;
        }
        line.pv.push(played);
    }
    Ok(())
}
