//! The coach, checked against a naive search and against the tables.

mod lessons;
mod naive;
mod puzzles;
mod reasons;

use std::sync::LazyLock;

use merels_engine::records::{Reader, Record};
use merels_engine::{Engine, Game, Level, Player, Request, Rules};
use tempfile::TempDir;

/// An engine with the whole tables of a small game, which are built once.
fn solved(rules: &str) -> Engine {
    static FOLDER: LazyLock<TempDir> =
        LazyLock::new(|| TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    static ENGINE: LazyLock<Engine> =
        LazyLock::new(|| Engine::open(Rules::default(), FOLDER.path()).with_threads(1));
    let engine = ENGINE.with_rules(rules.parse().unwrap());
    engine.prepare(|_| {}).unwrap();
    engine
}

fn shallow() -> Request {
    Request::new().depth(4)
}

/// A game between levels 2 and 3.
fn weak_game(engine: &Engine, seed: u64) -> Game {
    let mut game = engine.new_game();
    while game.moves().len() < 80 {
        let player = Player::new(Level::ALL[1 + (game.moves().len() + seed as usize) % 2]);
        let chosen = engine.choose(&game, player.seed(seed), &Request::new(), |_| {}).unwrap();
        let Some(played) = chosen.best() else { break };
        game.play(played).unwrap();
    }
    game
}

fn record(text: &str, rules: &Rules) -> Record {
    Reader::new(text.as_bytes(), *rules).next().unwrap().unwrap()
}
