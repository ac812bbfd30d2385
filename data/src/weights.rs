//! The evaluation's networks: for each game, that of the placing phase and then that of the moving
//! phase. `merels-train fit` remakes them; docs/engine.md has the exact commands.

/// The nine board without flying.
pub static MERELS: &[u8] = include_bytes!("../weights/merels.bin");
/// The nine board with flying.
pub static STANDARD: &[u8] = include_bytes!("../weights/standard.bin");
/// The twelve board without flying.
pub static TWELVE: &[u8] = include_bytes!("../weights/twelve.bin");
/// The twelve board with flying.
pub static MORABARABA: &[u8] = include_bytes!("../weights/morabaraba.bin");
/// Lasker's game, in which men slide while others are still in hand.
pub static LASKER: &[u8] = include_bytes!("../weights/lasker.bin");
