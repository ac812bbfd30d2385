//! Judging every move of a game.

mod annotate;
mod json;
mod resignation;
mod verdict;

use merels_core::{Game, Move, Side, Value};
use merels_records::Record;

pub use resignation::Resignation;
pub use verdict::Verdict;

use crate::{Analyser, AnalysisError, Line, Request, Score};

/// One move of a game, held against the best one. Scores are for the side that moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveReview {
    /// Who played it.
    pub side: Side,
    /// The move.
    pub played: Move,
    /// What it brings.
    pub score: Score,
    /// The play expected after it.
    pub sequel: Vec<Move>,
    /// The best move, which is the one played wherever that is as good as any.
    pub best: Move,
    /// What the position offered.
    pub best_score: Score,
    /// The best move and the play expected after it.
    pub best_line: Vec<Move>,
    /// The judgement.
    pub verdict: Verdict,
}

impl MoveReview {
    /// Whether the verdict rests on proved outcomes alone.
    pub fn is_exact(&self) -> bool {
        self.score.value().is_some() && self.best_score.value().is_some()
    }

    /// Whether the game turned here: a blunder, or an estimate that fell by a man or more.
    pub fn is_turning_point(&self) -> bool {
        match self.verdict {
            Verdict::Best | Verdict::Good => false,
            Verdict::Inaccuracy => verdict::fell_far(self.best_score, self.score),
            Verdict::Blunder => true,
        }
    }

    /// How White stands after the move, for a graph: 1 is won, -1 lost, and estimates lie between.
    pub fn advantage(&self) -> f64 {
        let for_mover = match self.score {
            Score::Proved { value: Value::Win(_), .. } => 1.0,
            Score::Proved { value: Value::Draw, .. } => return 0.0,
            Score::Proved { value: Value::Loss(_), .. } => -1.0,
            Score::Estimate(score) => 0.8 * (f64::from(score) / 300.0).tanh(),
        };
        if self.side == Side::White { for_mover } else { -for_mover }
    }
}

/// A record with a verdict on each of its moves. It serialises as `merels review --json` prints it.
#[derive(Clone, Debug)]
pub struct Review {
    record: Record,
    moves: Vec<MoveReview>,
    resignation: Option<Resignation>,
}

impl Review {
    /// The record that was reviewed.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The moves of its main line, in order.
    pub fn moves(&self) -> &[MoveReview] {
        &self.moves
    }

    /// Who resigned, and what that gave up.
    pub fn resignation(&self) -> Option<Resignation> {
        self.resignation
    }

    /// How many of a side's moves got this verdict.
    pub fn count(&self, side: Side, verdict: Verdict) -> usize {
        self.moves.iter().filter(|judged| judged.side == side && judged.verdict == verdict).count()
    }
}

impl Analyser {
    /// Judges each move of a record, and calls `on_move` with the number judged so far.
    ///
    /// The request bounds each analysis. A move takes two: one for the best move, and one for the
    /// move played unless its value is already known.
    ///
    /// # Errors
    /// As [`Analyser::analyse`].
    pub fn review(
        &mut self,
        record: Record,
        request: &Request,
        mut on_move: impl FnMut(usize),
    ) -> Result<Review, AnalysisError> {
        let request = request.clone().lines(1).rank_draws(false);
        let keeps_history = !goes_on_past_a_draw(record.game());
        let mut game = record.game().clone();
        let resignation = self.resignation(&record, &request)?;
        let mut moves: Vec<MoveReview> = Vec::new();
        // From the end backwards, so that what is proved late in the game is known early in it.
        while let Some(played) = game.undo() {
            let alone = Game::from_position(*game.rules(), *game.position());
            let before = if keeps_history { &game } else { &alone };
            moves.push(self.judge(before, played, moves.last(), &request)?);
            on_move(moves.len());
        }
        moves.reverse();
        Ok(Review { record, moves, resignation })
    }

    fn judge(
        &mut self,
        game: &Game,
        played: Move,
        reply: Option<&MoveReview>,
        request: &Request,
    ) -> Result<MoveReview, AnalysisError> {
        let open = self.analyse(game, request, |_| {})?;
        let top = &open.lines[0];
        let own = |line: &Line| (line.score, line.pv[1..].to_vec());
        let (score, sequel) = match reply.map(|reply| (reply.best_score, &reply.best_line)) {
            _ if top.first == played && top.score.value().is_some() => own(top),
            Some((Score::Proved { value, plies_exact }, line)) => {
                (Score::Proved { value: value.before(), plies_exact }, line.clone())
            }
            _ if top.first == played => own(top),
            _ => {
                let mut only = request.clone().moves([played]);
                // Estimates compare only at one depth.
                if let Score::Estimate(_) = open.score {
                    only = only.depth(open.depth);
                }
                own(&self.analyse(game, &only, |_| {})?.lines[0])
            }
        };
        let verdict =
            if top.first == played { Verdict::Best } else { Verdict::of(open.score, score) };
        let (best, best_line) = match verdict {
            Verdict::Best => (played, [&[played], &sequel[..]].concat()),
            _ => (top.first, top.pv.clone()),
        };
        // A move that is proved to win proves the position, if not its distance.
        let best_score = match (open.score, score.value()) {
            (Score::Estimate(_), Some(value @ Value::Win(_))) => {
                Score::Proved { value, plies_exact: false }
            }
            _ => open.score,
        };
        let side = game.position().side();
        Ok(MoveReview { side, played, score, sequel, best, best_score, best_line, verdict })
    }
}

/// Players who went on after a repetition or a long quiet spell did not play by those rules.
fn goes_on_past_a_draw(game: &Game) -> bool {
    let mut game = game.clone();
    std::iter::from_fn(|| game.undo().map(|_| game.outcome())).any(|outcome| outcome.is_some())
}
