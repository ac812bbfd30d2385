//! What a search is asked for, and when it must end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use merels_core::Move;

/// Ends a search from another thread. Clones share one flag, which is never lowered.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A flag that is not yet raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes each search that holds this flag return what it has found so far.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Stop::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// The bounds of one search. It ends at the first that it reaches, but always finishes depth 1.
#[derive(Clone, Debug)]
#[must_use]
pub struct Limits {
    pub(crate) time: Duration,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) lines: usize,
    pub(crate) moves: Vec<Move>,
    pub(crate) stop: Stop,
}

impl Limits {
    /// The deepest that a search goes, in plies.
    pub const MAX_DEPTH: u32 = 100;

    /// One line, searched until it is proved or [`Limits::MAX_DEPTH`] is reached.
    pub fn new() -> Self {
        Self {
            time: Duration::MAX,
            depth: Self::MAX_DEPTH,
            nodes: u64::MAX,
            lines: 1,
            moves: Vec::new(),
            stop: Stop::new(),
        }
    }

    /// Ends the search after this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// Ends the search once this depth is finished.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: plies.clamp(1, Self::MAX_DEPTH), ..self }
    }

    /// Ends the search once it has entered about this many positions, on all threads together.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }

    /// Scores this many of the best moves.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines: lines.max(1), ..self }
    }

    /// Scores every move, each capture apart.
    pub fn all_lines(self) -> Self {
        self.lines(usize::MAX)
    }

    /// Searches as if these were the only legal first moves. An empty list allows all.
    pub fn moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    /// Ends the search when this flag is raised.
    pub fn stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}
