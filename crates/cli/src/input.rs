//! The positions that a command is asked about: one from its arguments, or many from standard input.

use std::io::{BufRead, Read};
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use clap::builder::RangedU64ValueParser;
use merels::{Game, Rules};

use crate::list::{self, Sharing};

/// Less than this leaves no room for a proof, and is more likely a size without its unit.
const LEAST_MEMORY: u64 = 1 << 20;

#[derive(clap::Args, Clone)]
pub struct PositionArgs {
    /// A position such as "a1,d1,g1/a7,b4,d7 w 0 0" or a Sanmill FEN; - reads one a line from
    /// standard input [default: the start]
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
        if self.position.is_empty() {
            return self.play_on(Game::new(rules));
        }
        self.parse(&self.position.join(" "), rules)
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
        let game = Game::parse(text, rules);
        self.play_on(game.with_context(|| format!("not a position of {rules}"))?)
    }

    fn play_on(&self, mut game: Game) -> Result<Game> {
        if let Some(plies) = self.quiet_plies {
            game = game.with_quiet_plies(plies);
        }
        self.moves.iter().try_for_each(|moves| game.play_line(moves))?;
        Ok(game)
    }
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

/// The next line, or `None` at the end. A line of more than `longest` bytes is an error.
pub fn read_line(input: &mut impl BufRead, longest: usize) -> Result<Option<String>> {
    let mut line = Vec::new();
    match input.take(longest as u64 + 1).read_until(b'\n', &mut line)? {
        0 => Ok(None),
        length if length > longest => bail!("a line may have at most {longest} bytes"),
        _ => Ok(Some(String::from_utf8_lossy(&line).into_owned())),
    }
}
