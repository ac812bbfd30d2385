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

/// A line for each move, or for each of `only` if it names any. They are in no order.
pub(crate) fn value_moves(
    game: &Game,
    only: &[Move],
    solver: &mut Solver,
) -> Result<Vec<Line>, SolveError> {
    let history = History::new(game, solver)?;
    let line = |(played, value): (Move, Value)| {
        if let Some(end) = history::final_value(&history::after(game, played)) {
            Line::new(played, exactly(end.before()))
        } else if history.allows_move(played, value) {
            Line::new(played, exactly(value))
        } else {
            let estimate = if value > Value::Draw { UNPROVED_WIN } else { -UNPROVED_WIN };
            Line { table_value: Some(value), ..Line::new(played, Score::Estimate(estimate)) }
        }
    };
    let mut values = solver.move_values(game.position())?;
    values.retain(|(played, _)| only.is_empty() || only.contains(played));
    Ok(values.into_iter().map(line).collect())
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

/// The score of a position, from the sorted lines of all its moves.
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
