//! Position analysis, game review and playing levels for Nine Men's Morris and its family.
//!
//! An [`Analyser`] answers from the tables of its [`Database`] where they reach, and searches
//! elsewhere. Each [`Score`] says whether it is proved or an estimate.
//!
//! ```
//! use merels_analysis::{Analyser, Database, Request};
//! use merels_core::{Game, Rules, Value};
//!
//! # let folder = tempfile::tempdir()?;
//! let rules: Rules = "five".parse()?;
//! let mut analyser = Analyser::new(&Database::open(folder.path(), &rules)?);
//! let analysis = analyser.analyse(&Game::new(rules), &Request::new().all_lines(), |_| {})?;
//! assert_eq!(analysis.score.value(), Some(Value::Draw));
//! assert_eq!(analysis.lines.len(), 16);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyser;
mod analysis;
mod database;
mod error;
mod exact;
mod history;
mod json;
mod level;
mod player;
mod pressure;
mod request;
mod review;

pub use analyser::Analyser;
pub use analysis::{Analysis, Line, Source};
pub use database::Database;
pub use error::AnalysisError;
pub use level::{Level, LevelError};
pub use merels_search::{Score, Stop};
pub use player::Player;
pub use pressure::Pressure;
pub use request::Request;
pub use review::{MoveReview, Review, Verdict, label};
