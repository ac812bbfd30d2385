//! `merels review`: a verdict on every move of each game in a record.

mod report;

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use merels::records::{Record, RecordError};
use merels::{Request, Review};

use crate::context::Context;
use crate::output;

const EXAMPLES: &str = "\
Examples:
  merels review game.pgn                      values, verdicts and turning points
  merels review - --rules standard            paste a game, then press Ctrl-D
  merels review game.pgn --pgn > notes.pgn    the game with the review as comments
  merels review club.pgn --json --depth 4     many games, quickly";

/// The search for the best move gets this share of a move's time, and the move played as much
/// again if it needs it. It seldom does, since it is searched alone and only as deep.
const SHARE_OF_TIME: f64 = 0.8;

/// Where there is no terminal for a bar, progress is a line after so many games.
const GAMES_A_NOTE: usize = 1000;

/// Judge every move of the games in a record
///
/// Reads PGN, a plain list of moves, or a game from Sanmill, PlayOK, GoldToken, OpenSpiel or Ludii.
/// The rules come from --rules, else from the record, else they are the default. Verdicts are exact
/// wherever tables reach.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The record; - is standard input
    file: PathBuf,
    /// Print the games as PGN, with the review as comments and variations
    #[arg(long, conflicts_with = "json")]
    pgn: bool,
    /// Seconds of search for each move that no table answers [default: 0.1]
    #[arg(long, value_name = "SECONDS", value_parser = crate::input::seconds)]
    time: Option<Duration>,
    /// Search each such move this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Use no table at all
    #[arg(long)]
    no_db: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    ensure!(!(args.pgn && context.json), "choose one of --pgn and --json");
    let (input, progress) = open(&args.file)?;
    let reviewer = Reviewer { args, context, progress: &progress };
    let (mut games, mut refused) = (0, 0);
    let records = context.read_records(progress.wrap_read(input));
    // A refusal waits for the next game, so that a file's only game is refused in one message.
    let mut refusal: Option<(usize, RecordError)> = None;
    let report = |(game, error)| {
        progress.suspend(|| output::error(&anyhow!("game {game}, {error}")));
    };
    for record in records {
        games += 1;
        refusal.take().into_iter().for_each(report);
        match record {
            Ok(record) => reviewer.review(games, record)?,
            Err(error) => (refused, refusal) = (refused + 1, Some((games, error))),
        }
    }
    match refusal {
        Some((1, error)) => bail!("{}, {error}", name(&args.file)),
        last => last.into_iter().for_each(report),
    }
    ensure!(refused == 0, "{refused} of {games} games could not be read");
    Ok(())
}

fn name(path: &Path) -> String {
    match path == "-" {
        true => "standard input".into(),
        false => path.display().to_string(),
    }
}

/// The input, and a bar that follows the reading of it.
fn open(path: &Path) -> Result<(Box<dyn Read>, ProgressBar)> {
    let (input, length): (Box<dyn Read>, u64) = if path == "-" {
        if io::stdin().is_terminal() {
            output::note("Paste the record, then press Ctrl-D on a new line.");
        }
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path).with_context(|| format!("cannot read {}", name(path)))?;
        let length = file.metadata()?.len();
        (Box::new(file), length)
    };
    // A short file is read at one gulp, and its bar would stand full.
    let template = if length > 1 << 16 { "{bar:30} {msg}, {eta} left" } else { "{msg}" };
    let progress = ProgressBar::new(length).with_style(ProgressStyle::with_template(template)?);
    Ok((input, progress.with_finish(ProgressFinish::AndClear)))
}

struct Reviewer<'a> {
    args: &'a Args,
    context: &'a Context,
    progress: &'a ProgressBar,
}

impl Reviewer<'_> {
    fn review(&self, number: usize, record: Record) -> Result<()> {
        for warning in record.warnings() {
            self.progress.suspend(|| output::note(format!("warning: game {number}, {warning}")));
        }
        let (rules, plies) = (*record.game().rules(), record.notes().len());
        let engine = match self.args.no_db {
            true => self.context.engine.without_tables().with_rules(rules),
            false => self.progress.suspend(|| self.context.prepared(rules))?,
        };
        let review = engine.review(record, &self.request(), |done| {
            self.progress.set_message(format!("game {number}, move {done} of {plies}"));
        })?;
        // Whole tables leave estimates too, where a drawing rule may come before their win.
        let mut turns = review.record().game().positions().iter().zip(review.moves());
        let lacks_tables =
            !self.args.no_db && turns.any(|(at, judged)| !judged.is_exact() && !engine.solves(at));
        let build = lacks_tables.then(|| engine.build_command(None));
        self.progress.set_message("");
        if self.progress.is_hidden() && number.is_multiple_of(GAMES_A_NOTE) {
            output::note(format!("{} games so far", output::count(number as u64)));
        }
        self.progress.suspend(|| self.print(number, &review, build.as_deref()))
    }

    fn request(&self) -> Request {
        let request = self.args.depth.map_or_else(Request::new, |it| Request::new().depth(it));
        let default = self.args.depth.is_none().then_some(Duration::from_millis(100));
        match self.args.time.or(default) {
            Some(time) => request.search_time(time.mul_f64(SHARE_OF_TIME)),
            None => request,
        }
    }

    fn print(&self, number: usize, review: &Review, build: Option<&str>) -> Result<()> {
        if self.context.json {
            #[derive(serde::Serialize)]
            struct Numbered<'a> {
                game: usize,
                #[serde(flatten)]
                review: &'a Review,
            }
            output::print_json(&Numbered { game: number, review })
        } else if self.args.pgn {
            output::print(review.annotated().to_pgn().strip_suffix('\n').unwrap_or_default())
        } else {
            output::print(report::report(number, review, build))
        }
    }
}
