//! Request, lines and repeatability.

use std::time::Duration;

use merels_core::{Game, Move, RuleSet, Rules, Value};
use merels_search::{Request, Score, SearchError, Stop, bench_games};
use merels_tables::Tables;

use crate::{rules, search, searcher};

#[test]
fn every_game_gets_a_move_with_no_time_at_all() {
    let stop = Stop::new();
    stop.stop();
    let none =
        [Request::new().time(Duration::ZERO), Request::new().nodes(0), Request::new().stop(&stop)];
    for &set in RuleSet::ALL {
        let games = bench_games(&Rules::new(set));
        assert_eq!(games.len(), 8);
        for (game, limits) in games.iter().zip(none.iter().cycle()) {
            let report = search(&mut searcher(2), game, &limits.clone().all_lines());
            assert_eq!(report.depth, 1);
            assert_eq!(report.lines.len(), game.position().count_moves(game.rules()));
        }
    }
}

#[test]
fn a_finished_game_has_a_value_and_no_move() {
    let game = Game::parse("a1,d1/a7,b4,d7 w 0 0", rules("merels")).unwrap();
    let report = search(&mut searcher(1), &game, &Request::new());
    assert_eq!((report.best(), report.score.value()), (None, Some(Value::Loss(0))));
}

#[test]
fn one_thread_repeats_itself_after_clear() {
    let (mut searcher, limits) = (searcher(1), Request::new().nodes(20_000).lines(2));
    for game in bench_games(&rules("lasker --no-return")) {
        let [first, second] = [(); 2].map(|()| {
            searcher.clear();
            search(&mut searcher, &game, &limits)
        });
        assert_eq!((first.nodes, first.lines), (second.nodes, second.lines));
        assert!(first.nodes < 21_000);
    }
}

#[test]
fn each_depth_is_reported_until_the_stop() {
    let (stop, mut depths) = (Stop::new(), Vec::new());
    let report =
        searcher(3).search(&Game::new(rules("merels")), &Request::new().stop(&stop), |report| {
            depths.push(report.depth);
            if report.depth == 7 {
                stop.stop();
            }
        });
    assert_eq!(depths, [1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(report.unwrap().depth, 7);
}

#[test]
fn lines_come_best_first_on_any_number_of_threads() {
    for (game, threads) in bench_games(&rules("standard")).iter().zip([1, 4].into_iter().cycle()) {
        let report = search(&mut searcher(threads), game, &Request::new().depth(7).lines(3));
        let worth = |score| match score {
            Score::Estimate(hundredths) => hundredths,
            Score::Proved { value, .. } => value.cmp(&Value::Draw) as i32 * 10_000,
        };
        assert_eq!(report.lines.len(), 3);
        assert!(report.lines.iter().rev().is_sorted_by_key(|line| worth(line.score)));
    }
}

#[test]
fn only_the_moves_asked_for_are_searched() {
    let game = Game::parse("a1,d1,g4/a7,b4,d7 w 0 0", rules("merels")).unwrap();
    let only = |text| Request::new().depth(4).all_lines().moves(Move::parse(text, game.rules()));
    let report = search(&mut searcher(1), &game, &only("d1-d2"));
    let firsts: Vec<_> = report.lines.iter().map(|line| line.first.to_text(game.rules())).collect();
    assert_eq!(firsts, ["d1-d2"]);
    let refusal = searcher(1).search(&game, &only("d1-d3"), |_| {});
    assert!(matches!(refusal, Err(SearchError::IllegalMove(_))));
}

#[test]
fn other_rules_share_neither_tables_nor_proofs() {
    let game = |text| Game::parse("a1,d1,e5/a7,b4,f2 w 0 0", rules(text)).unwrap();
    let (mut searcher, limits) = (searcher(1), Request::new().depth(6).all_lines());
    search(&mut searcher, &game("standard"), &limits);
    assert_eq!(search(&mut searcher, &game("merels"), &limits).score.value(), None);

    searcher.set_tables(&Tables::none(&rules("standard")));
    let refusal = searcher.search(&game("merels"), &limits, |_| {});
    assert!(matches!(refusal, Err(SearchError::OtherRules { .. })));
}

#[test]
fn an_impossible_hash_size_is_an_error() {
    let mut searcher = searcher(1);
    searcher.set_hash(usize::MAX);
    let refusal = searcher.search(&Game::new(rules("merels")), &Request::new(), |_| {});
    assert!(matches!(refusal, Err(SearchError::Memory(..))));
}
