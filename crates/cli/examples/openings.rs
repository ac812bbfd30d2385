//! Many values at once, with no tables built: `cargo run --release --example openings`.

use std::collections::BTreeMap;

use merels::{Engine, Position};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::open("standard".parse()?, Engine::default_folder()?);
    let rules = engine.rules();
    let successors = |&position: &Position| {
        position.moves(rules).into_iter().map(move |played| position.play_unchecked(played, rules))
    };
    let mut positions = vec![Position::start(rules)];
    for ply in 1..=4 {
        positions = positions.iter().flat_map(successors).collect();
        let mut outcomes = BTreeMap::<&str, usize>::new();
        for value in engine.values(&positions) {
            *outcomes.entry(value?.word()).or_default() += 1;
        }
        println!("lines of {ply} plies, for the side to move: {outcomes:?}");
    }
    Ok(())
}
