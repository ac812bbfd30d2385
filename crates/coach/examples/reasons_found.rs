//! Counts the blunders in games between levels 2 and 3 by their first reason.
//!
//! Its arguments are a folder of whole tables, the rules, and the number of games.

use std::collections::BTreeMap;
use std::error::Error;

use merels_coach::Coach;
use merels_engine::records::Record;
use merels_engine::{Engine, Level, Player, Request};

const MOST_PLIES: usize = 200;

fn main() -> Result<(), Box<dyn Error>> {
    let [folder, rules, games] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("give a folder of tables, the rules, and a number of games".into());
    };
    let engine = Engine::open(rules.parse()?, folder).with_threads(1);
    if !engine.is_complete() {
        return Err(format!("first run {}", engine.build_command(None)).into());
    }
    let (mut counts, request) = (BTreeMap::new(), Request::new().depth(8));
    for seed in 0..games.parse()? {
        let mut game = engine.new_game();
        while game.moves().len() < MOST_PLIES {
            let player = Player::new(Level::ALL[1 + (game.moves().len() + seed) % 2]);
            let chosen = engine.choose(&game, player.seed(seed as u64), &request, |_| {})?;
            let Some(played) = chosen.best() else { break };
            game.play(played)?;
        }
        let plies = game.moves().len();
        let review = engine.review(Record::new(game), &request, |_| {})?;
        let explained = Coach::new(&engine).explain_review(review)?;
        for why in (0..plies).filter_map(|ply| explained.blunder(ply)) {
            *counts.entry(why.reasons.first().map(|reason| reason.kind)).or_insert(0) += 1;
        }
    }
    let blunders: u32 = counts.values().sum();
    for (kind, &count) in &counts {
        let share = 100.0 * f64::from(count) / f64::from(blunders);
        println!("{:<14}{count:>6}{share:>7.1}%", kind.map_or("no reason", |kind| kind.name()));
    }
    println!("{:<14}{blunders:>6}", "blunders");
    Ok(())
}
