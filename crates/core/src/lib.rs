//! Boards, rules, move generation and notation for Nine Men's Morris and its family.
//!
//! A [`Position`] is small, copyable and always legal under the [`Rules`] that made it. A [`Game`]
//! adds the history that repetitions and the quiet count need.
//!
//! ```
//! use merels_core::{Game, Position, Rules, perft};
//!
//! let rules: Rules = "standard".parse()?;
//! let mut game = Game::new(rules);
//! game.play_line("a1 b2 d1 d2 g1xb2")?;
//! assert_eq!(game.position().to_text(&rules), "a1,d1,g1/d2 b 6 7");
//! assert_eq!(perft(&Position::start(&rules), &rules, 3), 12_144);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
#[doc(hidden)]
pub mod cpu;
mod draws;
mod foreign;
mod game;
mod legality;
mod move_list;
mod movegen;
mod moves;
mod notation;
mod order;
mod perft;
mod points;
mod position;
mod rules;
mod score;
mod symmetry;
mod text;
mod value;

pub use board::Board;
pub use draws::Draws;
pub use game::{Game, LineError, Outcome};
pub use legality::IllegalMove;
pub use move_list::{MoveIter, MoveList};
pub use moves::{Move, Slide};
pub use notation::PositionError;
pub use order::PointOrder;
pub use perft::perft;
pub use points::{Point, Points};
pub use position::{Army, Position, Side};
pub use rules::{RuleSet, Rules, RulesError};
pub use score::Score;
pub use symmetry::Symmetry;
pub use text::printable;
pub use value::Value;
