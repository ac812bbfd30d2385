//! A match's results as text and as PGN.

use std::fmt;
use std::time::Duration;

use merels_engine::records::{self, Record};
use merels_engine::{Rules, Side};

use crate::referee::{Ending, Played};
use crate::score::{GameResult, Sprt, Tally, elo};

/// One engine's totals.
#[derive(Default)]
struct Entrant {
    name: String,
    moves: u32,
    time: Duration,
    forfeits: u32,
}

/// The match so far. In each pair of games the first engine has White, then Black.
pub struct Standing {
    rules: Rules,
    entrants: [Entrant; 2],
    tally: Tally,
    sprt: Option<Sprt>,
}

/// Which engine plays `side` in the first (0) or second (1) game of a pair.
fn entrant(game: usize, side: Side) -> usize {
    game ^ usize::from(side == Side::Black)
}

impl Standing {
    pub fn new(rules: Rules, names: [&str; 2], sprt: Option<Sprt>) -> Self {
        let entrants = names.map(|name| Entrant { name: name.to_owned(), ..Entrant::default() });
        Self { rules, entrants, tally: Tally::default(), sprt }
    }

    /// Counts a pair, and says how the match stands and who forfeited.
    pub fn add(&mut self, pair: &[Played; 2]) -> String {
        let mut news = String::new();
        for (game, played) in pair.iter().enumerate() {
            for (side, clock) in [Side::White, Side::Black].into_iter().zip(played.clocks) {
                let entrant = &mut self.entrants[entrant(game, side)];
                entrant.moves += clock.moves;
                entrant.time += clock.used;
                if let Ending::Forfeit(loser, fault) = &played.ending
                    && *loser == side
                {
                    entrant.forfeits += 1;
                    news += &format!("{} forfeits as {side}: {fault}\n", entrant.name);
                }
            }
        }
        self.tally.add([0, 1].map(|game| match pair[game].winner() {
            Some(winner) if entrant(game, winner) == 0 => GameResult::Win,
            Some(_) => GameResult::Loss,
            None => GameResult::Draw,
        }));
        news + &self.counts()
    }

    /// Whether the sequential test has ended.
    pub fn is_decided(&self) -> bool {
        self.sprt.and_then(|sprt| sprt.accepted(&self.tally)).is_some()
    }

    /// The records of the pair that is about to be counted.
    pub fn pgn(&self, pair: &[Played; 2]) -> String {
        let record = |(game, played): (usize, &Played)| {
            let mut record = Record::new(played.game.clone());
            record.set_tag("Event", "merels-match");
            record.set_tag("Round", &(self.tally.games() as usize + game + 1).to_string());
            for side in [Side::White, Side::Black] {
                record.set_tag(&side.to_string(), &self.entrants[entrant(game, side)].name);
            }
            let termination = match &played.ending {
                Ending::OnTheBoard(outcome) => outcome.to_string(),
                Ending::Forfeit(loser, fault) => {
                    record.set_result(records::GameResult::Won(!*loser));
                    format!("{loser} forfeits: {fault}")
                }
            };
            record.set_tag("Termination", &termination);
            record.to_pgn()
        };
        pair.iter().enumerate().map(record).collect()
    }

    fn counts(&self) -> String {
        let results = [GameResult::Win, GameResult::Draw, GameResult::Loss];
        let [wins, draws, losses] = results.map(|result| self.tally.count(result));
        format!("{} games: {wins} won, {draws} drawn, {losses} lost", self.tally.games())
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([first, second], [low, high]) = (&self.entrants, self.tally.interval());
        let scores = [self.tally.score(), low, high];
        writeln!(f, "{} against {}, under {}", first.name, second.name, self.rules)?;
        writeln!(f, "{}", self.counts())?;
        let [score, low, high] = scores.map(|score| 100.0 * score);
        writeln!(f, "Score {score:.1}% (95% interval {low:.1} to {high:.1})")?;
        let [lead, low, high] = scores.map(elo);
        write!(f, "Elo {lead:+.0} (95% interval {low:+.0} to {high:+.0})")?;
        if let Some(sprt) = self.sprt {
            let (ratio, bound) = (sprt.log_likelihood_ratio(&self.tally), Sprt::bound());
            let verdict = sprt.accepted(&self.tally).map(|lead| format!("accepts {lead:+} Elo"));
            let verdict = verdict.as_deref().unwrap_or("is undecided");
            write!(f, "\nSPRT {verdict} (log-likelihood ratio {ratio:.2}, bounds ±{bound:.2})")?;
        }
        for Entrant { name, moves, time, forfeits } in &self.entrants {
            let mean = time.as_secs_f64() / f64::from(*moves.max(&1));
            write!(f, "\n{name}: {mean:.4} s a move, {forfeits} forfeits")?;
        }
        Ok(())
    }
}
