//! An engine and solver for Nine Men's Morris and its family.
//!
//! An [`Engine`] gives exact values, analyses, reviews and moves, and builds the tables behind them.
//! Turn the default features off to leave out the command line and its server.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! use merels::{Engine, Request, Value};
//!
//! let engine = Engine::open("five".parse()?, &folder);
//! engine.build(None, |_progress| {})?;
//!
//! let mut game = engine.new_game();
//! game.play_line("a1 c4")?;
//! let analysis = engine.analyse(&game, &Request::new().all_lines(), |_update| {})?;
//! assert_eq!(analysis.score.value(), Some(Value::Draw));
//! for line in &analysis.lines {
//!     println!("{}: {}", line.first.to_text(engine.rules()), line.score);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(inline)]
pub use merels_coach as coach;
#[doc(inline)]
pub use merels_engine::*;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
