//! Builds small tables, and values each move of an ending: `cargo run --release --example ending`.

use merels::Engine;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = Engine::open("standard".parse()?, Engine::default_folder()?);
    engine.build(Some(4), |progress| eprintln!("building {}", progress.table))?;
    let position = engine.position("a4,d1,f6/b6,c5,e3 w 0 0")?;
    for (played, value) in engine.move_values(&position)? {
        println!("{}: {value}", played.to_text(engine.rules()));
    }
    Ok(())
}
