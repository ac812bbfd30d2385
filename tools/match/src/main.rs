//! Plays matches between Morris engines that speak UCI.

mod openings;
mod referee;
mod report;
mod score;
mod spec;

use std::fs::File;
use std::io::{self, Write};
use std::num::{NonZeroU16, NonZeroUsize};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use merels_engine::{Engine, Game, Rules};
use merels_uci::Allowance;

use crate::referee::{Played, Player, play_game};
use crate::report::Standing;
use crate::score::Sprt;
use crate::spec::Spec;

/// Without a limit on quiet plies a drawn game could go on for days.
const USUAL_DRAW_AFTER: Option<NonZeroU16> = NonZeroU16::new(100);

const HELP: &str = "\
An ENGINE is a program followed by settings:
  name=TEXT         its name in the results
  args=WORDS        the program's arguments [default: uci]
  dialect=sanmill   it speaks Sanmill's dialect; this also sets Sanmill to full strength
  OPTION=VALUE      any UCI option; Threads is 1 unless it is set here

Examples:
  merels-match --first merels Level=4 --second merels Level=3 --games 40
  merels-match --first merels UseTables=false --second tgf dialect=sanmill \\
      --rules standard --games 200 --pgn games.pgn
  merels-match --first ./new --second ./old --games 2000 --sprt 0 10";

/// Plays two engines against each other, each opening with both colours
#[derive(Parser)]
#[command(version, after_help = HELP, max_term_width = 100)]
struct Args {
    /// The engine whose score is reported
    #[arg(long, value_name = "ENGINE", num_args = 1.., required = true)]
    first: Vec<String>,
    /// Its opponent
    #[arg(long, value_name = "ENGINE", num_args = 1.., required = true)]
    second: Vec<String>,
    /// The game, with any switches, in one argument; --draw-after is 100 unless it is among them
    #[arg(long, value_name = "RULES", default_value = "merels", env = "MERELS_RULES")]
    rules: Rules,
    /// The most games to play, rounded up to whole pairs
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroUsize,
    /// Seconds a move [default: 0.1, or 10 with --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes a move, for results that do not depend on the machine's load
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Seconds that an engine may take to obey stop before it loses
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "1")]
    grace: Duration,
    /// End once the first engine's lead is shown to be nearer to one of these two Elo figures
    #[arg(long, num_args = 2, value_names = ["LOWER", "UPPER"], allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// Games to play at the same time
    #[arg(long, value_name = "N", default_value = "1")]
    concurrency: NonZeroUsize,
    /// The length of the random openings
    #[arg(long, value_name = "N", default_value_t = 4)]
    opening_plies: u16,
    /// Do not prove the openings drawn, for games that have no tables
    #[arg(long)]
    any_opening: bool,
    /// The seed of the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The tables that prove openings drawn [default: as for merels]
    #[arg(long, value_name = "DIR")]
    db: Option<PathBuf>,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration> {
    let time = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(time.as_secs() < 100_000, "that is more than a day");
    Ok(time)
}

impl Args {
    fn control(&self) -> Allowance {
        let usual = Duration::from_millis(if self.nodes.is_some() { 10_000 } else { 100 });
        Allowance { time: self.time.unwrap_or(usual), nodes: self.nodes, grace: self.grace }
    }

    fn sprt(&self) -> Result<Option<Sprt>> {
        let Some(&[lower, upper]) = self.sprt.as_deref() else { return Ok(None) };
        ensure!(lower < upper, "give --sprt the lower figure first");
        Ok(Some(Sprt { lower, upper }))
    }

    fn openings(&self, rules: Rules) -> Result<Vec<Game>> {
        let mut judge: Option<Engine> = None;
        if !self.any_opening {
            let folder = self.db.clone().map_or_else(Engine::default_folder, Ok)?;
            // Under --draw-after, proving a table win would take a search, only to reject the opening.
            judge.insert(Engine::open(rules.with_draw_after(None), folder)).prepare(|_| {})?;
        }
        let (pairs, mut rng) = (self.games.get().div_ceil(2), Rng::with_seed(self.seed));
        openings::generate(rules, pairs, self.opening_plies, judge.as_ref(), &mut rng)
    }

    fn pgn_file(&self) -> Result<Option<File>> {
        let open = |path: &PathBuf| {
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot write {}", path.display()))
        };
        self.pgn.as_ref().map(open).transpose()
    }
}

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result<()> {
    let rules = args.rules.with_draw_after(args.rules.draw_after().or(USUAL_DRAW_AFTER));
    let specs = [Spec::parse(&args.first)?, Spec::parse(&args.second)?];
    let rules = specs.iter().fold(rules, |rules, spec| spec.dialect.reading_of(rules));
    let mut standing = Standing::new(rules, [&specs[0].name, &specs[1].name], args.sprt()?);
    let openings = args.openings(rules)?;
    let mut pgn = args.pgn_file()?;
    let seat = |_| Ok([Player::start(&specs[0], rules)?, Player::start(&specs[1], rules)?]);
    let boards =
        (0..args.concurrency.get().min(openings.len())).map(seat).collect::<Result<_>>()?;

    play_pairs(boards, &openings, args.control(), |pair| {
        if let Some(file) = &mut pgn {
            file.write_all(standing.pgn(pair).as_bytes()).context("cannot write the games")?;
        }
        eprintln!("{}", standing.add(pair));
        Ok(!standing.is_decided())
    })?;
    Ok(writeln!(io::stdout(), "{standing}")?)
}

/// Plays each opening twice, the first engine White and then Black, while `on_pair` says to go on.
fn play_pairs(
    boards: Vec<[Player; 2]>,
    openings: &[Game],
    control: Allowance,
    mut on_pair: impl FnMut(&[Played; 2]) -> Result<bool>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, pairs) = mpsc::sync_channel(0);
        for [mut first, mut second] in boards {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                while let Some(opening) = openings.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let as_white = play_game(opening, [&mut first, &mut second], control);
                    let as_black = play_game(opening, [&mut second, &mut first], control);
                    if sender.send([as_white, as_black]).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        for pair in pairs {
            if !on_pair(&pair)? {
                break;
            }
        }
        Ok(())
    })
}
