//! The positions that a command is asked about: one from its arguments, or many from standard input.

use std::time::Duration;

use anyhow::{Error, Result, ensure};
use clap::builder::RangedU64ValueParser;
use merels::records::{GameError, read_game};
use merels::{Game, PositionError, Rules};

use crate::list::{self, Sharing};
use crate::output;

/// Less than this leaves no room for a proof, and is more likely a size without its unit.
const LEAST_MEMORY: u64 = 1 << 20;

#[derive(clap::Args, Clone)]
pub struct PositionArgs {
    /// A position such as "a1,d1,g1/a7,b4,d7 w 0 0", or as Sanmill, Malom, OpenSpiel or Ludii write
    /// it; - reads one a line from standard input [default: the start]
    position: Vec<String>,
    /// Moves to play first, such as "d2 d6 f4"; they count for repetition
    #[arg(long, value_name = "MOVES")]
    moves: Option<String>,
    /// Plies already played with no placing and no capture, for --draw-after
    #[arg(long, value_name = "N")]
    quiet_plies: Option<u32>,
}

impl PositionArgs {
    /// Whether the positions come from standard input.
    pub fn is_batch(&self) -> bool {
        self.position == ["-"]
    }

    /// The one game that the arguments describe.
    pub fn game(&self, rules: Rules) -> Result<Game> {
        let text = self.position.join(" ");
        // A script's empty variable must not pass for the start.
        ensure!(self.position.is_empty() || !text.trim().is_empty(), PositionError::Malformed);
        self.parse(&text, rules)
    }

    /// Calls `answer` with each game as it arrives. In a batch, a line that fails is reported
    /// with its number and the rest are still answered.
    pub fn for_each_game(
        &self,
        rules: Rules,
        mut answer: impl FnMut(&Game) -> Result<()>,
    ) -> Result<()> {
        if !self.is_batch() {
            return answer(&self.game(rules)?);
        }
        list::in_turn(|text| answer(&self.parse(text, rules)?))
    }

    /// The same for a batch on many threads. `answer` gets some games at a time, and gives the
    /// text to print for each.
    pub fn print_answers(
        &self,
        rules: Rules,
        sharing: Sharing,
        answer: impl Fn(&[Game]) -> Vec<Result<String>> + Send + Sync + 'static,
    ) -> Result<()> {
        let args = self.clone();
        list::in_parallel(sharing, move |texts| {
            let mut games = Vec::with_capacity(texts.len());
            let parse = |text: &&str| args.parse(text, rules).map(|game| games.push(game));
            let parsed = Vec::from_iter(texts.iter().map(parse));
            let mut answers = answer(&games).into_iter();
            parsed
                .into_iter()
                .map(|it| it.and_then(|()| answers.next().expect("each game has an answer")))
                .collect()
        })
    }

    fn parse(&self, text: &str, rules: Rules) -> Result<Game> {
        let read = read_game(text, self.moves.as_deref().unwrap_or_default(), rules);
        let (game, warnings) = read.map_err(|error| match error {
            GameError::Position(_) => {
                Error::new(error).context(format!("not a position of {rules}"))
            }
            error => error.into(),
        })?;
        warnings.iter().for_each(|warning| output::note(format_args!("warning: {warning}")));
        Ok(self.quiet_plies.into_iter().fold(game, Game::with_quiet_plies))
    }
}

/// The help of [`PositionArgs`] for a command that needs standard input for moves.
pub fn one_position(position: clap::Arg) -> clap::Arg {
    position.help(
        "A position such as \"a1,d1,g1/a7,b4,d7 w 0 0\", or as Sanmill, Malom, OpenSpiel or Ludii \
         write it [default: the start]",
    )
}

/// Reads a flag's seconds, such as `0.5`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected seconds, such as 2 or 0.5")
}

/// Reads a flag's size in bytes, such as `512M`, `1.5G` or `2GiB`. Each unit is 1024 of the last.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = number
        .trim()
        .parse()
        .ok()
        .zip(power)
        .map(|(number, power): (f64, _)| (number * 1024_f64.powi(power as i32)) as u64);
    bytes
        .filter(|&bytes| bytes >= LEAST_MEMORY)
        .ok_or("expected a size from 1M up, such as 512M or 2G")
}

/// Reads a flag's whole number from 1 to `most`.
pub fn up_to<T: TryFrom<u64>>(most: u64) -> RangedU64ValueParser<T> {
    RangedU64ValueParser::new().range(1..=most)
}
