//! Parallel alpha-beta search for Nine Men's Morris and its family.
//!
//! A [`Searcher`] deepens its search of a game until one of its [`Limits`] is reached. Each
//! [`Score`] in its [`Report`] is either a proof or an estimate, never something in between.
//!
//! ```
//! use merels_core::{Game, Rules, Value};
//! use merels_search::{Limits, Searcher};
//!
//! let rules = Rules::default();
//! let game = Game::parse("a1,d1,g4/a7,b4,d7 w 0 0", rules)?;
//! let report = Searcher::new().search(&game, &Limits::new().depth(6), |_| {})?;
//! assert_eq!(report.score.value(), Some(Value::Win(1)));
//! assert!(report.best().is_some_and(|best| best.to_text(&rules).starts_with("g4-g1x")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bench;
mod certify;
mod draws;
mod eval;
mod key;
mod limits;
mod node;
mod ordering;
mod probing;
mod rating;
mod report;
mod root;
mod searcher;
mod shared;
mod transposition;
mod worker;

#[doc(hidden)]
pub use bench::bench_games;
pub use limits::{Limits, Stop};
pub use report::{Line, Report, Score};
pub use searcher::{SearchError, Searcher};

/// The evaluation's parts, for the trainer. Not a stable interface.
#[doc(hidden)]
pub mod training {
    pub use crate::eval::{Evaluator, Features, HIDDEN, LOGIT, Phase, Surveyor, WIDTH, Weights};
    pub use crate::rating::MAN;
}
