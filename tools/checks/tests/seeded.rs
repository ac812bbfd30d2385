//! The fuzzer's checks, on seeded variations of its seeds.

use std::panic;

use fastrand::Rng;
use merels_checks::{explorer, positions, protocol, records, tables};

const TYPED: [&str; 16] = [
    "\n",
    " ",
    "0",
    "9",
    "-1",
    "x",
    "(",
    ")",
    "{",
    "\"",
    ",",
    "é",
    "\0",
    "\u{1b}",
    "\u{202e}",
    "99999999999",
];

/// Checks each seed, and so many inputs with a few bytes of one cut, typed or taken from another.
fn vary(seeds: &[Vec<u8>], check: fn(&[u8]) -> bool, rounds: usize) {
    for seed in seeds {
        assert!(check(seed), "{}", seed.escape_ascii());
    }
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    for _ in 0..rounds {
        let mut input = rng.choice(seeds).unwrap().clone();
        for _ in 0..rng.u8(1..4) {
            let other = rng.choice(seeds).unwrap();
            let added = match rng.u8(..4) {
                0 => Vec::new(),
                1 => vec![rng.u8(..)],
                2 => rng.choice(TYPED).unwrap().into(),
                _ => other[rng.usize(..other.len())..]
                    .iter()
                    .copied()
                    .take(rng.usize(..12))
                    .collect(),
            };
            let at = rng.usize(..=input.len());
            let cut = if rng.bool() { added.len() } else { rng.usize(..3) };
            input.splice(at..input.len().min(at + cut), added);
        }
        let checked = panic::catch_unwind(|| check(&input));
        accepted += usize::from(checked.unwrap_or_else(|_| panic!("{}", input.escape_ascii())));
    }
    assert!((1..rounds).contains(&accepted), "{accepted} of {rounds} were accepted");
}

#[test]
fn positions_are_read_or_refused() {
    vary(&positions::seeds(), positions::check, 20_000);
}

#[test]
fn records_are_read_or_refused() {
    vary(&records::seeds(), records::check, 10_000);
}

#[test]
fn commands_are_obeyed_or_refused() {
    vary(&protocol::seeds(), protocol::check, 500);
}

#[test]
fn requests_are_answered_or_refused() {
    vary(&explorer::seeds(), explorer::check, 1_000);
}

#[test]
fn tables_give_true_values_or_errors() {
    vary(&tables::seeds(), tables::check, 300);
}
