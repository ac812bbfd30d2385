//! The exact value of an ending: `cargo run --release --example value`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let engine = merels::Engine::open("standard".parse()?, "tables");
    engine.build(Some(4), |_progress| {})?; // the endings with up to four men a side, once
    let position = engine.position("a4,d1,f6/b6,c5,e3 w 0 0")?;
    let value = engine.value(&position)?;
    assert_eq!(value.to_string(), "win in 3");
    Ok(())
}
