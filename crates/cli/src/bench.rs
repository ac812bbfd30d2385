//! `merels bench`: fixed work, for comparing machines and builds.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use fastrand::Rng;
use merels_core::{Army, Point, Position, Rules, Side, perft};
use merels_retro::Builder;
use merels_search::{Limits, Searcher, bench_games};
use merels_tables::{Prober, TableInfo, Tables};
use serde::Serialize;
use serde_json::json;

use crate::context::Context;
use crate::{input, output};

const PERFT_DEPTH: u32 = 6;
const PROBES: usize = 50_000;

const EXAMPLES: &str = "\
Examples:
  merels bench
  merels bench --only search --threads 1     the same node total on every run and machine
  merels bench --rules standard --up-to 6 --json";

/// Time move generation, search, table building and probing on this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Time only this part
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// The depth to which each position is searched
    #[arg(long, value_name = "N", default_value_t = 16)]
    #[arg(value_parser = input::up_to::<u32>(Limits::MAX_DEPTH.into()))]
    depth: u32,
    /// Build the tables of up to this many men a side, in a temporary folder
    #[arg(long, value_name = "MEN", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(3..=6))]
    up_to: u8,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Moves,
    Search,
    Tables,
}

/// So much work in so much time.
#[derive(Serialize)]
struct Timing {
    name: &'static str,
    threads: usize,
    count: u64,
    unit: &'static str,
    seconds: f64,
    per_second: u64,
}

impl Timing {
    fn new(name: &'static str, threads: usize, work: (u64, &'static str), time: Duration) -> Self {
        let ((count, unit), seconds) = (work, time.as_secs_f64());
        Self { name, threads, count, unit, seconds, per_second: (count as f64 / seconds) as u64 }
    }

    fn row(&self) -> String {
        let &Self { name, threads, unit, seconds, .. } = self;
        let (count, rate) = (output::count(self.count), output::count(self.per_second));
        format!("{name:<16}{threads:>7}{count:>15} {unit:<9}{seconds:>8.3}{rate:>16}")
    }
}

pub fn run(args: &Args, context: &Context) -> Result<()> {
    let (rules, threads) = (&context.rules, context.threads);
    let wants = |part| args.only.is_none_or(|only| only == part);
    let say = |text: String| if context.json { Ok(()) } else { output::print(text) };
    let mut timings = Vec::new();
    let mut record = |timing: Timing| say(timing.row()).map(|()| timings.push(timing));

    let title = rules.to_string();
    say(format!("{title}\n{:>23}{:>15}{:>18}{:>16}", "threads", "work", "seconds", "a second"))?;
    if wants(Part::Moves) {
        record(time_moves(rules))?;
    }
    if wants(Part::Search) {
        record(time_search(rules, args.depth, 1)?)?;
        if threads > 1 {
            record(time_search(rules, args.depth, threads)?)?;
        }
    }
    if wants(Part::Tables) {
        time_tables(rules, args.up_to.min(rules.men()), threads)?
            .into_iter()
            .try_for_each(record)?;
    }

    let nodes = timings.iter().find(|timing| timing.name == "search").map(|timing| timing.count);
    if context.json {
        let rules = rules.to_string();
        return output::print_json(&json!({ "rules": rules, "nodes": nodes, "timings": timings }));
    }
    nodes.map_or(Ok(()), |nodes| say(format!("\nNodes searched on one thread: {nodes}")))
}

fn time_moves(rules: &Rules) -> Timing {
    let started = Instant::now();
    let leaves = perft(&Position::start(rules), rules, PERFT_DEPTH);
    Timing::new("move generation", 1, (leaves, "leaves"), started.elapsed())
}

fn time_search(rules: &Rules, depth: u32, threads: usize) -> Result<Timing> {
    let mut searcher = Searcher::new();
    searcher.set_threads(threads);
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for game in bench_games(rules) {
        searcher.clear();
        let report = searcher.search(&game, &Limits::new().depth(depth), |_| {})?;
        nodes += report.nodes;
        time += report.elapsed;
    }
    Ok(Timing::new("search", threads, (nodes, "nodes"), time))
}

fn time_tables(rules: &Rules, men: u8, threads: usize) -> Result<[Timing; 2]> {
    let folder = tempfile::tempdir().context("no temporary folder for the tables: set TMPDIR")?;
    let started = Instant::now();
    Builder::new(folder.path(), rules).up_to(men).run(&|_| {})?;
    let time = started.elapsed();
    let tables = Tables::open(folder.path(), rules);
    let entries = tables.list()?.iter().map(TableInfo::entries).sum();
    let building = Timing::new("table building", threads, (entries, "entries"), time);

    let (mut prober, mut rng) = (Prober::new(&tables), Rng::with_seed(0));
    let samples = Vec::from_iter((0..PROBES).map(|_| scatter(rules, men, &mut rng)));
    let (started, mut hits) = (Instant::now(), 0);
    for position in &samples {
        hits += u64::from(prober.probe(position)?.is_some());
    }
    Ok([building, Timing::new("table probing", 1, (hits, "probes"), started.elapsed())])
}

/// A random position with `men` men a side on the board.
fn scatter(rules: &Rules, men: u8, rng: &mut Rng) -> Position {
    let mut points: Vec<Point> = rules.board().points().collect();
    rng.shuffle(&mut points);
    let mut army = || Army { men: points.drain(..usize::from(men)).collect(), ..Army::default() };
    Position::new(rules, Side::White, army(), army()).expect("the rules allow so many men")
}
