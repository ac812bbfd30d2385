//! `merels analyze`: the best moves, and how sure they are.

mod view;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use merels::{Engine, Game, Request, Source, Stop};

use crate::context::{Context, MOST_HASH};
use crate::input::{self, PositionArgs};
use crate::list::Sharing;
use crate::{interrupt, output};

const DEFAULT_TIME: Duration = Duration::from_secs(2);
/// The lines that a person sees in full, unless `--lines` says otherwise.
const DEFAULT_LINES: usize = 3;

const EXAMPLES: &str = "\
Examples:
  merels analyze --moves \"d2 d6 f4\"
  merels analyze \"a4,b2,d3,d6,f4,g1,g7/b4,c5,d2,d7,e4,g4 w 0 0\" --time 10 --lines all
  merels analyze --rules six
  merels analyze - --time 0.1 --json < positions.txt";

/// Find the best moves: exactly where the tables reach, and by search elsewhere
#[derive(clap::Args, Clone)]
#[command(after_help = EXAMPLES, alias = "analyse")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Stop after this long [default: search for 2 s, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = input::seconds)]
    time: Option<Duration>,
    /// Stop after this depth, in plies
    #[arg(long, value_name = "N", value_parser = input::up_to::<u32>(Request::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// Stop after about this many positions
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Score this many moves, or all [default: 3, and all that the tables know; 1 with --json]
    #[arg(long, value_name = "K|all", value_parser = parse_lines)]
    lines: Option<usize>,
    /// The size of the search's hash table [default: 32, or an eighth of a small --memory]
    #[arg(long, value_name = "MIB")]
    #[arg(value_parser = input::up_to::<usize>(MOST_HASH))]
    hash: Option<usize>,
    /// Use no tables, not even the built-in opening values
    #[arg(long)]
    no_db: bool,
}

fn parse_lines(text: &str) -> Result<usize, &'static str> {
    let lines = if text.eq_ignore_ascii_case("all") { Some(usize::MAX) } else { text.parse().ok() };
    lines.filter(|&lines| lines > 0).ok_or("expected a number from 1 up, or all")
}

impl Args {
    fn request(&self, solved: bool, json: bool) -> Request {
        let default_lines = match (json, solved) {
            (true, _) => 1,
            (false, true) => usize::MAX,
            (false, false) => DEFAULT_LINES,
        };
        let request = Request::new().lines(self.lines.unwrap_or(default_lines));
        if (self.time, self.depth, self.nodes) == (None, None, None) {
            return request.search_time(DEFAULT_TIME);
        }
        request
            .time(self.time.unwrap_or(Duration::MAX))
            .depth(self.depth.unwrap_or(Request::MAX_DEPTH))
            .nodes(self.nodes.unwrap_or(u64::MAX))
    }
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let (rules, is_batch) = (context.rules, args.position.is_batch());
    let engine =
        if args.no_db { context.engine.without_tables() } else { context.prepared(rules)? };
    // In a batch every thread has a hash table, and together they must not dwarf the budget.
    let share = |bytes: u64| Engine::DEFAULT_HASH.min((bytes >> 23) as usize / context.threads);
    let hash = args.hash.or(context.memory.filter(|_| is_batch).map(share));
    let engine = hash.into_iter().fold(engine, |it, mib| it.with_hash(mib));
    let analysing = Arc::new(Analysing {
        args: args.clone(),
        json: context.json,
        engine: if is_batch { engine.with_threads(1) } else { engine.clone() },
        stop: Stop::new(),
        running: 0.into(),
        has_searched: false.into(),
    });
    let shared = analysing.clone();
    interrupt::handle(&engine, move || shared.interrupt())?;

    if is_batch {
        let (shared, stop) = (analysing.clone(), analysing.stop.clone());
        let sharing = Sharing { threads: context.threads, longest_run: 1, stop };
        args.position.print_answers(rules, sharing, move |games| {
            games.iter().map(|game| shared.answer(game, ProgressBar::hidden())).collect()
        })?;
    } else {
        output::print(analysing.answer(&args.position.game(rules)?, output::spinner())?)?;
    }
    if analysing.has_searched.load(Relaxed) && !args.no_db && !engine.has_tables() {
        output::note(format_args!(
            "\nNo tables are built for these rules. For exact endgames, which take seconds, run\n  {}\n\
             Without --up-to it builds all that the game needs, and --dry-run says what that takes.",
            engine.build_command(Some(6))
        ));
    }
    Ok(())
}

/// What the analyses of one run share.
struct Analysing {
    args: Args,
    json: bool,
    engine: Engine,
    stop: Stop,
    running: AtomicUsize,
    has_searched: AtomicBool,
}

impl Analysing {
    fn answer(&self, game: &Game, progress: ProgressBar) -> Result<String> {
        let request = self.args.request(self.engine.solves(game.position()), self.json);
        self.running.fetch_add(1, Relaxed);
        let analysis = self.engine.analyse(game, &request.stop(&self.stop), |update| {
            if !progress.is_hidden() {
                progress.set_message(view::progress(update));
            }
        });
        self.running.fetch_sub(1, Relaxed);
        let analysis = analysis?;
        self.has_searched.fetch_or(analysis.source == Source::Search, Relaxed);
        if self.json {
            return Ok(serde_json::to_string(&analysis)?);
        }
        let gap = if self.args.position.is_batch() { "\n" } else { "" };
        Ok(view::page(game, &analysis, self.args.lines.unwrap_or(DEFAULT_LINES)) + gap)
    }

    /// Ctrl-C ends the analyses with their best so far. If there is none, it ends the program.
    fn interrupt(&self) {
        // Once stopped, an answer is about to be printed, and a second signal must not lose it.
        if self.running.load(Relaxed) == 0 && !self.stop.is_stopped() {
            interrupt::exit();
        }
        self.stop.stop();
    }
}
