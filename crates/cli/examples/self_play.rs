//! Two levels play a game, which is then reviewed: `cargo run --release --example self_play`.

use std::time::Duration;

use merels::records::Record;
use merels::{Engine, Level, Player, Request};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::open("six --draw-after 50".parse()?, Engine::default_folder()?);
    engine.prepare(|_progress| {})?;

    let request = Request::new().time(Duration::from_millis(100));
    let mut game = engine.new_game();
    for level in [Level::BEGINNER, Level::PERFECT].into_iter().cycle() {
        match engine.choose(&game, Player::new(level), &request, |_update| {})?.best() {
            Some(best) => game.play(best)?,
            None => break,
        }
    }
    let review = engine.review(Record::new(game), &request, |_done| {})?;
    print!("{}", review.annotated().to_pgn());
    Ok(())
}
