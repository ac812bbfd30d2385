//! A coach for Nine Men's Morris and its family: why a move loses, puzzles, endings to practise,
//! opening traps, repertoires, and a player's habits over many games.
//!
//! ```
//! use merels_coach::{Coach, Kind};
//! use merels_engine::{Engine, Game, Move, Request, Rules};
//!
//! let rules = Rules::default();
//! let game = Game::parse("a1,a4,d7/c3,d3,e5 w 0 0", rules)?;
//! let coach = Coach::new(&Engine::new(rules));
//! let why = coach.explain(&game, Move::parse("d7-a7xe5", &rules)?, &Request::new().depth(6))?;
//! assert_eq!(why.reasons[0].kind, Kind::OpenMill);
//! assert_eq!(why.reasons[0].text, "d7-a7xe5 closes a mill and wins the game.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod exercise;
mod explanation;
mod habits;
mod json;
mod mirror;
mod openings;
mod puzzles;
mod reasons;
mod repertoire;
mod review;

use merels_engine::Engine;

pub use error::CoachError;
pub use exercise::{Aim, Exercise};
pub use explanation::Explanation;
pub use habits::{Habits, Repeated, Summary, Tally};
pub use merels_engine::Phase;
pub use openings::{Branch, Openings, Replies, Trap};
pub use puzzles::{Order, Puzzle, Setter, sheet};
pub use reasons::{Claim, Goal, Kind, Reason, Stance};
pub use repertoire::{Checked, DrillLine, Repertoire, Unsound};
pub use review::ExplainedReview;

/// Teaches the game of one [`Engine`], from whatever tables that has.
#[derive(Clone, Debug)]
pub struct Coach {
    engine: Engine,
}

impl Coach {
    /// A coach that asks this engine.
    pub fn new(engine: &Engine) -> Self {
        Self { engine: engine.clone() }
    }
}
