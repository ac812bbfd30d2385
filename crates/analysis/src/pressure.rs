//! Better than perfect: which drawn move leaves a fallible opponent most room to go wrong.
//!
//! Counting the replies that lose is not enough, since nobody plays one that plainly drops a man.
//! So a shallow search with no tables stands in for the opponent, who plays a reply the more
//! readily the better it looks. The tables then say which of those replies lose.

use merels_core::{Game, Move, Rules, Symmetry, Value};
use merels_search::{Limits, Score, Searcher};
use merels_tables::Solver;

use crate::history;
use crate::request::Deadline;
use crate::{AnalysisError, Line};

/// How far the opponent sees: plies, and positions for all its replies together.
const SIGHT_DEPTH: u32 = 6;
const SIGHT_NODES: u64 = 6000;
/// A reply that looks this much worse, in hundredths of a man, is played e times less often.
const TEMPERATURE: f64 = 30.0;
/// The chance of a later mistake by an opponent who holds now but is in the worst of trouble.
const LATER_MISTAKES: f64 = 0.5;
/// The apparent disadvantage, in hundredths of a man, that multiplies the odds of trouble by e.
const TROUBLE: f64 = 100.0;
/// What a proved win looks like to the opponent, in hundredths of a man.
const PLAIN_WIN: f64 = 2000.0;

/// What a drawn move asks of the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pressure {
    /// From 0 to 1000: how often a model of a fallible opponent goes wrong, now or later.
    pub rating: u16,
    /// The opponent's legal replies. There are none if the move ends the game.
    pub replies: usize,
    /// Those of them that keep the draw.
    pub holding: usize,
    /// The reply that looks best to a shallow search, if it loses.
    pub tempting: Option<Move>,
}

impl Pressure {
    const NONE: Self = Self { rating: 0, replies: 0, holding: 0, tempting: None };

    pub(crate) fn reason(self, rules: &Rules) -> String {
        let count = match (self.holding, self.replies) {
            (_, 0) => "ends the game".to_owned(),
            (_, 1) => "the only reply holds".to_owned(),
            (holding, replies) if holding == replies => format!("all {replies} replies hold"),
            (1, replies) => format!("only 1 of {replies} replies holds"),
            (few, replies) if 2 * few < replies => format!("only {few} of {replies} replies hold"),
            (holding, replies) => format!("{holding} of {replies} replies hold"),
        };
        match self.tempting {
            Some(reply) => format!("{count}; the natural {} loses", reply.to_text(rules)),
            None => count,
        }
    }

    fn mapped(self, symmetry: &Symmetry) -> Self {
        Self { tempting: self.tempting.map(|reply| reply.mapped(symmetry)), ..self }
    }
}

/// Rates the drawn lines, the likeliest to press first, until the deadline.
pub(crate) fn rate_draws(
    lines: &mut [Line],
    game: &Game,
    solver: &mut Solver,
    opponent: &mut Searcher,
    deadline: &Deadline,
) -> Result<(), AnalysisError> {
    let is_drawn = |line: &&Line| line.score.value() == Some(Value::Draw);
    let drawn = Vec::from_iter(lines.iter().filter(is_drawn).map(|line| line.first));
    if drawn.is_empty() || deadline.has_passed() {
        return Ok(());
    }
    opponent.clear();
    let by_looks = opponent.search(game, &sight().moves(drawn), |_| {})?.lines;
    let place = |line: &Line| by_looks.iter().position(|it| it.first == line.first);
    lines.sort_by_key(|line| place(line).unwrap_or(usize::MAX));

    let symmetries = history::symmetries(game);
    for index in 0..by_looks.len() {
        let played = lines[index].first;
        if lines[index].pressure.is_some() || deadline.has_passed() {
            continue;
        }
        let pressure = rate(&history::after(game, played), solver, opponent)?;
        for symmetry in &symmetries {
            let twin = lines.iter_mut().find(|line| line.first == played.mapped(symmetry));
            twin.map(|twin| twin.pressure.get_or_insert(pressure.mapped(symmetry)));
        }
    }
    Ok(())
}

fn sight() -> Limits {
    Limits::new().depth(SIGHT_DEPTH).nodes(SIGHT_NODES).all_lines()
}

/// The pressure on the side to move in a drawn game.
fn rate(
    game: &Game,
    solver: &mut Solver,
    opponent: &mut Searcher,
) -> Result<Pressure, AnalysisError> {
    if game.outcome().is_some() {
        return Ok(Pressure::NONE);
    }
    let values = solver.move_values(game.position())?;
    let loses = |reply: Move| {
        values.iter().any(|&(played, value)| played == reply && value < Value::Draw)
            && history::after(game, reply).outcome().is_none()
    };
    let replies = opponent.search(game, &sight(), |_| {})?.lines;
    let natural = &replies[0];

    let (mut weights, mut mistakes, mut holding) = (0.0, 0.0, 0);
    for reply in &replies {
        let (looks, loses) = (appeal(reply.score), loses(reply.first));
        let weight = ((looks - appeal(natural.score)) / TEMPERATURE).exp();
        let later = LATER_MISTAKES / (1.0 + (looks / TROUBLE).exp());
        weights += weight;
        mistakes += weight * if loses { 1.0 } else { later };
        holding += usize::from(!loses);
    }
    // An opponent who has held this position before will hold it again.
    let novelty = if game.occurrences() > 1 { 0.1 } else { 1.0 };
    Ok(Pressure {
        rating: (1000.0 * novelty * mistakes / weights) as u16,
        replies: replies.len(),
        holding,
        tempting: Some(natural.first).filter(|&reply| loses(reply)),
    })
}

/// Any score in hundredths of a man, a quicker win counting for more.
pub(crate) fn appeal(score: Score) -> f64 {
    match score {
        Score::Estimate(hundredths) => f64::from(hundredths),
        Score::Proved { value: Value::Win(plies), .. } => PLAIN_WIN - f64::from(plies),
        Score::Proved { value: Value::Draw, .. } => 0.0,
        Score::Proved { value: Value::Loss(plies), .. } => f64::from(plies) - PLAIN_WIN,
    }
}
