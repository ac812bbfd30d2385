//! The positions that a command is asked about: one from its arguments, or many from standard input.

use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::builder::RangedU64ValueParser;
use encoding_rs_io::DecodeReaderBytes;
use merels_core::{Game, Rules};

use crate::output;

/// A FEN takes about a hundred bytes; the rest is room for comments.
const LONGEST_POSITION_LINE: usize = 4096;

#[derive(clap::Args)]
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
        let mut input = BufReader::new(DecodeReaderBytes::new(io::stdin()));
        let (mut number, mut asked, mut failed) = (0, 0, 0);
        while let Some(line) = read_line(&mut input, LONGEST_POSITION_LINE)
            .with_context(|| format!("line {}", number + 1))?
        {
            number += 1;
            ensure!(
                !line.trim().contains('\r'),
                "line {number}: end lines with LF or CRLF, not CR"
            );
            // Spreadsheets put quotes round any cell with a comma in it.
            let text = line.split('#').next().unwrap_or_default().trim().trim_matches('"');
            if text.is_empty() {
                continue;
            }
            asked += 1;
            match self.parse(text, rules).and_then(|game| answer(&game)) {
                Ok(()) => {}
                Err(error) if error.is::<io::Error>() => return Err(error),
                Err(error) => {
                    failed += 1;
                    output::error(&error.context(format!("line {number}")));
                }
            }
        }
        ensure!(failed == 0, "{failed} of {asked} positions got no answer");
        Ok(())
    }

    fn parse(&self, text: &str, rules: Rules) -> Result<Game> {
        let game = Game::parse(text, rules);
        self.play_on(game.with_context(|| format!("not a position of {rules}"))?)
    }

    fn play_on(&self, mut game: Game) -> Result<Game> {
        if let Some(plies) = self.quiet_plies {
            game = game.with_quiet_plies(plies);
        }
        game.play_line(self.moves.as_deref().unwrap_or_default())?;
        Ok(game)
    }
}

/// Reads a flag's seconds, such as `0.5`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected seconds, such as 2 or 0.5")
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
