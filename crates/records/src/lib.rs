//! Game records and diagrams for Nine Men's Morris and its family.
//!
//! A [`Reader`] streams [`Record`]s from PGN, other programs' exports or a pasted list of moves, and
//! [`read_game`] takes whatever stands for one position. A record writes itself as PGN, and a
//! [`Diagram`] draws a position as SVG.
//!
//! ```
//! use merels_core::Rules;
//! use merels_records::Reader;
//!
//! let pasted = "Club night\n1. A1 b2 2. d1 d2 3. g1 xb2";
//! let mut record = Reader::new(pasted.as_bytes(), Rules::default()).next().unwrap()?;
//! record.set_tag("White", "Anna");
//! assert_eq!(record.tag("Event"), Some("Club night"));
//! assert!(record.to_pgn().contains("3. g1xb2 *"));
//! # Ok::<(), merels_records::RecordError>(())
//! ```

mod compat;
mod diagram;
mod error;
mod paste;
mod read;
mod record;
mod sanmill;
mod tags;
mod text;
mod write;

#[allow(deprecated)]
pub use compat::Label;
pub use diagram::Diagram;
pub use error::{Fault, RecordError, Warning};
pub use paste::{GameError, read_game};
pub use read::{MAX_BYTES, MAX_NESTING, MAX_PLIES, Reader};
pub use record::{GameResult, Note, Record};
pub use sanmill::{SanmillRules, SettingError};
pub use write::{move_number, numbered_line};
