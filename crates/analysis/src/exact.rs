//! Lines from the tables: each move's value, their order, and best play to the end of the game.

use std::cmp::Reverse;
use std::time::Instant;

use fastrand::Rng;
use merels_core::{Game, Move, Score, Value};
use merels_search::{Deadline, Line, Request, Searcher};
use merels_tables::{SolveError, Solver};

use crate::AnalysisError;
use crate::history::{self, History};
use crate::pressure::Opponent;

/// The estimate of a table win that a drawing rule may spoil, in hundredths of a man.
const UNPROVED_WIN: i32 = 1000;
/// The tenths of the time that exact values may take, so that a search can still stand in.
const TENTHS_FOR_VALUES: u32 = 8;
/// The tenths after which draws are ranked no further, so that the best still gets its line.
const TENTHS_FOR_RANKING: u32 = 9;

/// The tables' part in one answer.
pub(crate) struct Exact<'a> {
    pub(crate) game: &'a Game,
    pub(crate) request: &'a Request,
    pub(crate) started: Instant,
    pub(crate) solver: &'a mut Solver,
    /// Stands in for a fallible opponent.
    pub(crate) weak: &'a mut Searcher,
}

impl Exact<'_> {
    /// The tables' value of the position, and whether the game's past is sure to leave it alone.
    pub(crate) fn value(&mut self) -> Result<(Value, bool), SolveError> {
        self.limit(10);
        let value = self.solver.solve(self.game.position())?;
        Ok((value, History::new(self.game, self.solver)?.allows(value)))
    }

    /// The moves' lines, the best first. There are none unless the tables have them in time.
    pub(crate) fn lines(&mut self, dice: Option<&mut Rng>) -> Result<Vec<Line>, AnalysisError> {
        if !self.solver.tables().solves(self.game.position()) {
            return Ok(Vec::new());
        }
        let mut lines = if_possible(self.value_moves(dice))?;
        sort(&mut lines);
        Ok(lines)
    }

    /// Orders the draws by their pressure, if that is asked for and any of them will be shown.
    pub(crate) fn rank_draws(&mut self, lines: &mut [Line]) -> Result<(), AnalysisError> {
        let mut shown = lines.iter().take(self.request.wanted_lines());
        if self.request.ranks_draws() && shown.any(|line| line.score.value() == Some(Value::Draw)) {
            let mut opponent =
                Opponent { deadline: self.limit(TENTHS_FOR_RANKING), searcher: self.weak };
            if_possible(opponent.rate_draws(self.game, lines, self.solver))?;
            sort(lines);
        }
        Ok(())
    }

    /// Plays the lines out through the tables, the best first, while time lasts.
    pub(crate) fn extend(&mut self, lines: &mut [Line]) -> Result<(), AnalysisError> {
        let deadline = self.limit(10);
        for line in lines {
            if line.score.value().or(line.table_value).is_some() && !deadline.has_passed() {
                if_possible(self.play_out(line))?;
            }
        }
        Ok(())
    }

    /// The lines of all moves. For a single line those of the best moves do, and cost far less.
    fn value_moves(&mut self, dice: Option<&mut Rng>) -> Result<Vec<Line>, AnalysisError> {
        let (game, request, deadline) = (self.game, self.request, self.limit(TENTHS_FOR_VALUES));
        let value = self.solver.solve(game.position())?;
        let history = History::new(game, self.solver)?;

        let (mut moves, is_single) = (request.first_moves(game)?, request.wanted_lines() == 1);
        if request.ranks_draws() && (value == Value::Draw || !is_single) {
            Opponent { searcher: self.weak, deadline }.order(game, &mut moves)?;
        } else if let Some(dice) = dice {
            dice.shuffle(&mut moves);
        }
        if is_single && request.allows_every_move() && history.allows(value) {
            return Ok(self.best_moves(&moves, value)?);
        }
        moves.iter().map(|&played| Ok(self.value_move(played, &history)?)).collect()
    }

    fn value_move(&mut self, played: Move, history: &History) -> Result<Line, SolveError> {
        let next = history::after(self.game, played);
        if let Some(end) = next.final_value() {
            return Ok(Line::new(played, Score::exactly(end.before())));
        }
        let value = self.solver.solve(next.position())?.before();
        let mut line = Line::new(played, Score::exactly(value));
        if !history.allows_move(played, value) {
            let estimate = if value > Value::Draw { UNPROVED_WIN } else { -UNPROVED_WIN };
            (line.score, line.table_value) = (Score::Estimate(estimate), Some(value));
        }
        Ok(line)
    }

    /// A line for each of these moves that keeps the position's certain `value`. Once there is one,
    /// running out of time only shortens the list.
    fn best_moves(&mut self, moves: &[Move], value: Value) -> Result<Vec<Line>, SolveError> {
        let mut lines = Vec::new();
        for &played in moves {
            match self.solver.move_reaches(self.game.position(), played, value) {
                Ok(keeps) => lines.extend(keeps.then(|| Line::new(played, Score::exactly(value)))),
                Err(SolveError::Stopped) if !lines.is_empty() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(lines)
    }

    /// Goes on with a line from where it stops, if the tables reach there, until the game ends.
    fn play_out(&mut self, line: &mut Line) -> Result<(), SolveError> {
        let mut game = self.game.clone();
        for &played in &line.pv {
            game.play(played).expect("lines hold legal moves");
        }
        if game.outcome().is_some() || !self.solver.tables().solves(game.position()) {
            return Ok(());
        }
        for played in self.solver.line(game.position())? {
            if game.outcome().is_some() || game.play(played).is_err() {
                break;
            }
            line.pv.push(played);
        }
        Ok(())
    }

    /// Stops the solver once so many tenths of the time have passed.
    fn limit(&mut self, tenths: u32) -> Deadline {
        let deadline = self.request.deadline(self.started, tenths);
        let watched = deadline.clone();
        self.solver.stop_when(move || watched.has_passed());
        deadline
    }
}

/// Replaces the doubtful lines by what a search has proved of them. `lines` stays sorted.
pub(crate) fn take_proofs(lines: &mut [Line], searched: &[Line]) {
    for line in &mut *lines {
        let proves = |it: &&Line| it.first == line.first && it.score.value().is_some();
        if let Some(proof) = searched.iter().find(proves) {
            // No win is shorter than the tables', so a proof of that length is exact.
            let exact = line.table_value.filter(|&value| proof.score.value() == Some(value));
            line.clone_from(proof);
            line.score = exact.map_or(proof.score, Score::exactly);
        }
    }
    sort(lines);
}

/// Puts the best first, and leaves equal moves in their order: certain wins, uncertain wins, draws
/// by their pressure, uncertain losses, certain losses.
fn sort(lines: &mut [Line]) {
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

/// Running out of time or off the end of the tables is no failure, and gives nothing. Damage is one.
fn if_possible<T: Default>(
    result: Result<T, impl Into<AnalysisError>>,
) -> Result<T, AnalysisError> {
    match result.map_err(Into::into) {
        Err(AnalysisError::Solve(error)) if !matches!(error, SolveError::Table(_)) => {
            Ok(T::default())
        }
        result => result,
    }
}
