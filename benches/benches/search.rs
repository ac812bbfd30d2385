//! The search of the bench positions to a fixed depth, on one thread and on all.

use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput};
use merels_core::{Game, RuleSet, Rules};
use merels_search::{Request, Searcher, bench_games};

const DEPTH: u32 = 12;

/// The nodes that it takes to search each game afresh.
fn nodes(searcher: &mut Searcher, games: &[Game], depth: u32) -> u64 {
    let search = |game| {
        searcher.clear();
        let report = searcher.search(game, &Request::new().depth(depth), |_| {});
        let report = report.expect("only tables and memory can fail");
        assert!(report.depth == depth || report.score.value().is_some());
        report.nodes
    };
    games.iter().map(search).sum()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("search");
    let rules = Rules::new(RuleSet::Standard);
    let (games, start) = (bench_games(&rules), [Game::new(rules)]);
    let mut searcher = Searcher::new();
    for (name, games, depth) in
        [("start to depth 14", &start[..], 14), ("one thread", &games, DEPTH)]
    {
        let expected = nodes(&mut searcher, games, depth);
        group.throughput(Throughput::Elements(expected)).bench_function(name, |bencher| {
            bencher.iter(|| assert_eq!(nodes(&mut searcher, games, depth), expected));
        });
    }
    // Rated by the nodes of one thread, so that work done twice counts for nothing.
    searcher.set_threads(std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
    group.bench_function("all threads", |bencher| {
        bencher.iter(|| nodes(&mut searcher, &games, DEPTH));
    });
    group.finish();
    criterion.final_summary();
}
