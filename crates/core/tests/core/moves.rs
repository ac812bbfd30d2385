use std::collections::BTreeSet;

use fastrand::Rng;
use merels_core::{Board, Move, Position, RuleSet, Rules, Value, perft};

use crate::naive::Naive;
use crate::samples::{all_rules, for_each_position, pick, set_up};

/// Plays one random game with both generators, and returns how many positions had a bar.
fn compare_with_naive(mut position: Position, rules: &Rules, rng: &mut Rng) -> usize {
    let mut naive = Naive::new(*rules, &position.to_text(rules));
    let mut bars = 0;
    for _ in 0..50 {
        let place = format!("{rules}: {}", position.to_text(rules));
        assert!(position.to_text(rules).starts_with(&naive.text()), "{place}");
        let turns = naive.turns();
        let mut expected = Vec::from_iter(turns.iter().map(|turn| turn.text.clone()));
        let mut found = Vec::from_iter(position.moves(rules).iter().map(|it| it.to_text(rules)));
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{place}");
        assert_eq!(position.count_moves(rules), turns.len(), "{place}");

        let drawn = naive.is_full() && rules.set() == RuleSet::Morabaraba;
        let end = turns.is_empty().then_some(if drawn { Value::Draw } else { Value::Loss(0) });
        assert_eq!(position.final_value(rules), end, "{place}");

        bars += usize::from(position.mover().bar.is_some());
        let Some(played) = pick(&position, rules, rng) else { break };
        naive.play(turns.iter().find(|turn| turn.text == played.to_text(rules)).unwrap());
        position = position.play_unchecked(played, rules);
    }
    bars
}

#[test]
fn the_generator_agrees_with_a_naive_one() {
    let mut rng = Rng::with_seed(1);
    for rules in all_rules() {
        let mut starts = vec![Position::start(&rules); 5];
        starts.extend((0..30).map(|_| set_up(&rules, &mut rng)));
        let bars: usize = starts.iter().map(|&it| compare_with_naive(it, &rules, &mut rng)).sum();
        assert_eq!(bars > 0, rules.no_return(), "{rules}");
    }
}

#[test]
fn play_accepts_exactly_the_generated_moves() {
    for_each_position(2, |position, rules| {
        let points = rules.board().points();
        let or_none = || points.map(Some).chain([None]);
        let mut accepted = BTreeSet::new();
        for (from, to) in or_none().flat_map(|from| points.map(move |to| (from, to))) {
            let moves = or_none().map(|taken| Move::new(from, to, taken));
            accepted.extend(moves.filter(|&played| position.play(played, rules).is_ok()));
        }
        let generated = BTreeSet::from_iter(position.moves(rules));
        assert_eq!(accepted, generated, "{rules}: {}", position.to_text(rules));
    });
}

#[test]
fn symmetries_commute_with_moves() {
    for_each_position(4, |position, rules| {
        let moves = position.moves(rules);
        for symmetry in rules.board().symmetries() {
            let image = position.mapped(symmetry);
            let mapped = BTreeSet::from_iter(moves.iter().map(|played| played.mapped(symmetry)));
            assert_eq!(BTreeSet::from_iter(image.moves(rules)), mapped);
            for &played in &moves {
                assert_eq!(
                    image.play_unchecked(played.mapped(symmetry), rules),
                    position.play_unchecked(played, rules).mapped(symmetry)
                );
            }
        }
    });
}

#[test]
fn boards_have_their_points_edges_mills_and_symmetries() {
    let shape = |board: &Board| {
        let images =
            |it: &merels_core::Symmetry| Vec::from_iter(board.points().map(|p| it.point(p)));
        let distinct = BTreeSet::from_iter(board.symmetries().iter().map(images));
        [board.points().len(), board.edges().len(), board.mills().len(), distinct.len()]
    };
    assert_eq!(shape(Board::five()), [16, 20, 8, 16]);
    assert_eq!(shape(Board::seven()), [17, 24, 14, 8]);
    assert_eq!(shape(Board::nine()), [24, 32, 16, 16]);
    assert_eq!(shape(Board::twelve()), [24, 40, 20, 16]);
}

#[test]
fn perft_counts_what_the_move_lists_hold() {
    fn by_lists(position: &Position, rules: &Rules, depth: u32) -> u64 {
        let after = |played| by_lists(&position.play_unchecked(played, rules), rules, depth - 1);
        if depth == 0 { 1 } else { position.moves(rules).into_iter().map(after).sum() }
    }
    for_each_position(2, |position, rules| {
        assert_eq!(perft(position, rules, 2), by_lists(position, rules, 2));
    });
}

#[test]
fn perft_gives_the_known_counts() {
    let rules = Rules::new(RuleSet::Standard);
    let counts = [0, 1, 2, 3, 4, 5, 6].map(|depth| perft(&Position::start(&rules), &rules, depth));
    assert_eq!(counts, [1, 24, 552, 12_144, 255_024, 5_140_800, 99_274_176]);
}
