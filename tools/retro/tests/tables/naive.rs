//! The tables against a solver that knows nothing but the move generator.

use std::collections::HashMap;

use merels_core::{Army, Points, Position, Rules, Side, Value};
use merels_retro::Verifier;
use merels_tables::{Solver, Tables};

use crate::built;

/// One position for all of its images and both colours.
fn canonical(position: &Position, rules: &Rules) -> Position {
    let images = rules.board().symmetries().iter().map(|symmetry| position.mapped(symmetry));
    let (mover, waiter) = images.map(|image| (*image.mover(), *image.waiter())).min().unwrap();
    Position::new(rules, Side::White, mover, waiter).unwrap()
}

/// The values of all positions that follow from `roots`, by rounds of minimax over the game graph.
fn solve_graph(roots: Vec<Position>, rules: &Rules) -> Vec<(Position, Value)> {
    let (mut positions, mut numbers, mut successors) = (roots, HashMap::new(), Vec::new());
    while let Some(&position) = positions.get(successors.len()) {
        let number = |played: &_| {
            let next = canonical(&position.play_unchecked(*played, rules), rules);
            *numbers.entry(next).or_insert_with(|| {
                positions.push(next);
                positions.len() - 1
            })
        };
        successors.push(position.moves(rules).iter().map(number).collect::<Vec<usize>>());
    }
    let mut values: Vec<Value> =
        positions.iter().map(|it| it.final_value(rules).unwrap_or(Value::Draw)).collect();
    loop {
        let best = |node: usize| successors[node].iter().map(|&next| values[next].before()).max();
        let improved: Vec<Value> =
            (0..values.len()).map(|node| best(node).unwrap_or(values[node])).collect();
        if improved == values {
            return positions.into_iter().zip(values).collect();
        }
        values = improved;
    }
}

fn random_position(
    rules: &Rules,
    [mover, waiter]: [(usize, u8); 2],
    random: &mut fastrand::Rng,
) -> Position {
    let mut points: Vec<_> = rules.board().points().collect();
    random.shuffle(&mut points);
    let mut points = points.into_iter();
    let [mover, waiter] = [mover, waiter].map(|(men, hand)| Army {
        men: points.by_ref().take(men).collect::<Points>(),
        hand,
        bar: None,
    });
    Position::new(rules, Side::White, mover, waiter).unwrap()
}

fn assert_matches_graph(name: &str, up_to: Option<u8>, armies: [(usize, u8); 2]) {
    let (folder, rules) = built(name, up_to);
    let mut random = fastrand::Rng::with_seed(7);
    let roots = (0..200).map(|_| random_position(&rules, armies, &mut random)).collect();
    let graph = solve_graph(roots, &rules);
    assert!(graph.len() > 5000, "{name}: only {} positions", graph.len());
    assert_eq!(graph.iter().any(|(it, _)| it.mover().bar.is_some()), rules.no_return());

    let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
    for (position, value) in graph {
        let position = position.mapped(random.choice(rules.board().symmetries()).unwrap());
        assert_eq!(solver.solve(&position).unwrap(), value, "{name}: {}", position.to_text(&rules));
    }
    let verdict = Verifier::new(folder.path(), &rules).run(&|_| {}).unwrap();
    assert!(verdict.faults.is_empty() && verdict.unchecked.is_empty(), "{name}: {verdict:?}");
}

#[test]
fn the_whole_of_five_matches() {
    assert_matches_graph("five", None, [(0, 5), (0, 5)]);
}

#[test]
fn the_whole_of_five_matches_under_no_return() {
    assert_matches_graph("five --no-return", None, [(0, 5), (0, 5)]);
}

#[test]
fn small_boards_match_with_flying_and_bars() {
    for name in ["five --flying", "five --flying --no-return", "seven", "seven --no-return"] {
        assert_matches_graph(name, Some(4), [(4, 0), (4, 0)]);
    }
    assert_matches_graph("seven --flying --no-return", Some(4), [(4, 0), (3, 0)]);
}

#[test]
fn large_boards_match_under_no_return() {
    assert_matches_graph("merels --no-return", Some(3), [(3, 0), (3, 0)]);
    assert_matches_graph("twelve --no-return", Some(3), [(3, 0), (3, 0)]);
}

#[test]
fn hands_that_no_game_has_are_searched() {
    assert_matches_graph("six", Some(4), [(3, 0), (1, 3)]);
}
