//! `merels analyze`: the best moves, and how sure they are.

mod view;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use merels_analysis::{Analyser, Analysis, Database, Request, Source, Stop};
use merels_core::Game;
use merels_search::{Limits, Searcher};
use merels_tables::Tables;

use crate::context::{Context, MOST_HASH};
use crate::input::{self, PositionArgs};
use crate::output;

const DEFAULT_TIME: Duration = Duration::from_secs(2);
/// The lines that a person sees in full, unless `--lines` says otherwise.
const DEFAULT_LINES: usize = 3;
/// What a shell expects of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

const EXAMPLES: &str = "\
Examples:
  merels analyze --moves \"d2 d6 f4\"
  merels analyze \"a4,b2,d3,d6,f4,g1,g7/b4,c5,d2,d7,e4,g4 w 0 0\" --time 10 --lines all
  merels analyze --rules six
  merels analyze - --time 0.1 --json < positions.txt";

/// Find the best moves: exactly where the tables reach, and by search elsewhere
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, alias = "analyse")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Stop after this long [default: search for 2 s, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = input::seconds)]
    time: Option<Duration>,
    /// Stop after this depth, in plies
    #[arg(long, value_name = "N", value_parser = input::up_to::<u32>(Limits::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// Stop after about this many positions
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Score this many moves, or all [default: 3, and all that the tables know; 1 with --json]
    #[arg(long, value_name = "K|all", value_parser = parse_lines)]
    lines: Option<usize>,
    /// The size of the search's hash table
    #[arg(long, value_name = "MIB", default_value_t = Searcher::DEFAULT_HASH)]
    #[arg(value_parser = input::up_to::<usize>(MOST_HASH))]
    hash: usize,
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
            .depth(self.depth.unwrap_or(Limits::MAX_DEPTH))
            .nodes(self.nodes.unwrap_or(u64::MAX))
    }
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let database = if args.no_db { Database::none(&context.rules) } else { context.database()? };
    let mut analyser = context.analyser_with(&database);
    analyser.set_hash(args.hash);
    let interrupt = Interrupt::install()?;
    let mut lacks_tables = !args.no_db && database.tables().is_empty();

    args.position.for_each_game(context.rules, |game| {
        let request = args.request(analyser.solves(game.position()), context.json);
        let analysis =
            interrupt.during(|stop| analyse(&mut analyser, game, &request.stop(stop)))?;
        if context.json {
            output::print_json(&analysis)?;
        } else {
            let gap = if args.position.is_batch() { "\n" } else { "" };
            output::print(view::page(game, &analysis, args.lines.unwrap_or(DEFAULT_LINES)) + gap)?;
        }
        if analysis.source == Source::Search && std::mem::take(&mut lacks_tables) {
            output::note(how_to_get_tables(database.tables()));
        }
        if interrupt.stop.is_stopped() && args.position.is_batch() {
            let message = "interrupted before the end of the input";
            return Err(io::Error::new(io::ErrorKind::Interrupted, message).into());
        }
        Ok(())
    })
}

fn analyse(analyser: &mut Analyser, game: &Game, request: &Request) -> Result<Analysis> {
    let progress = output::spinner();
    Ok(analyser.analyse(game, request, |update| {
        if !progress.is_hidden() {
            progress.set_message(view::progress(update));
        }
    })?)
}

fn how_to_get_tables(tables: &Tables) -> String {
    format!(
        "\nNo tables are built for these rules. For exact endgames, which take seconds, run\n  {}\n\
         Without --up-to it builds all that the game needs, and --dry-run says what that takes.",
        tables.build_command(Some(6))
    )
}

/// Ctrl-C ends an analysis with its best so far. At any other time it ends the program.
struct Interrupt {
    stop: Stop,
    analysing: Arc<AtomicBool>,
}

impl Interrupt {
    fn install() -> Result<Self> {
        let interrupt = Self { stop: Stop::new(), analysing: Arc::default() };
        let (stop, analysing) = (interrupt.stop.clone(), Arc::clone(&interrupt.analysing));
        ctrlc::set_handler(move || {
            if !analysing.load(Ordering::Relaxed) {
                std::process::exit(INTERRUPTED);
            }
            stop.stop();
        })?;
        Ok(interrupt)
    }

    fn during<T>(&self, analysis: impl FnOnce(&Stop) -> T) -> T {
        self.analysing.store(true, Ordering::Relaxed);
        let result = analysis(&self.stop);
        // Once stopped, the answer is about to be printed, and a second signal must not lose it.
        self.analysing.store(self.stop.is_stopped(), Ordering::Relaxed);
        result
    }
}
