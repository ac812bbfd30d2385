//! Finding positions by value and theme.

use std::collections::HashSet;

use merels_core::{Position, Value};
use merels_retro::{Finder, Theme};
use merels_tables::{Material, Solver, Tables};

use crate::built;

fn first(finder: &Finder, limit: usize, wanted: impl Fn(Value) -> bool) -> Vec<(Position, Value)> {
    let mut found = Vec::new();
    let keep = |position, value| {
        found.push((position, value));
        found.len() < limit
    };
    finder.run(wanted, keep).unwrap();
    found
}

#[test]
fn the_images_of_what_is_listed_are_the_table() {
    let (folder, rules) = built("five", Some(4));
    let found =
        first(&Finder::new(folder.path(), &rules, Material::moving(4, 3)), usize::MAX, |it| {
            it < Value::Draw
        });
    let images = |(position, _): &(Position, Value)| {
        rules
            .board()
            .symmetries()
            .iter()
            .map(|it| position.mapped(it))
            .collect::<HashSet<_>>()
            .len()
    };
    assert_eq!(found.iter().map(images).sum::<usize>(), 21_072);
}

#[test]
fn themes_hold_and_samples_repeat() {
    let (folder, rules) = built("five", Some(4));
    let mut solver = Solver::new(&Tables::open(folder.path(), &rules));
    let finder = Finder::new(folder.path(), &rules, Material::moving(4, 4));
    let sample = |theme, seed| first(&finder.clone().theme(theme).sample(seed), 20, |_| true);
    assert_eq!(sample(Theme::Zugzwang, 1).len(), 20);
    assert_eq!(sample(Theme::OnlyMove, 1), sample(Theme::OnlyMove, 1));
    assert_ne!(sample(Theme::OnlyMove, 1), sample(Theme::OnlyMove, 2));
    for (position, value) in sample(Theme::Zugzwang, 1) {
        let passed = Position::parse(&position.to_text(&rules).replace('w', "b"), &rules).unwrap();
        assert!(value < Value::Draw && solver.solve(&passed).unwrap() <= Value::Draw);
    }
    for (position, value) in sample(Theme::OnlyMove, 1) {
        let moves = solver.move_values(&position).unwrap();
        assert!(moves.len() > 1 && moves[0].1 == value);
        assert_eq!(moves.iter().filter(|(_, it)| it.word() == value.word()).count(), 1);
    }
}
