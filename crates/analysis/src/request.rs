//! What is asked of an analysis, and how long it may take.

use std::time::{Duration, Instant};

use merels_core::Move;
use merels_search::{Limits, Stop};

/// Even with no time at all, the tables get this long: enough for any position inside them.
const LEAST_TABLE_TIME: Duration = Duration::from_millis(20);

/// A single read from a cold table can take this long.
const SLOW_PROBE: Duration = Duration::from_millis(1);

/// The bounds of one analysis. It ends at the first that it reaches, and a live game always gets
/// a move. Depth and nodes bind only the search, not an answer from the tables.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request {
    time: Duration,
    search_time: Duration,
    depth: u32,
    nodes: u64,
    pub(crate) lines: usize,
    pub(crate) moves: Vec<Move>,
    pub(crate) rank_draws: bool,
    strict: bool,
    stop: Stop,
}

impl Request {
    /// One line, with no limit.
    pub fn new() -> Self {
        Self {
            time: Duration::MAX,
            search_time: Duration::MAX,
            depth: Limits::MAX_DEPTH,
            nodes: u64::MAX,
            lines: 1,
            moves: Vec::new(),
            rank_draws: true,
            strict: false,
            stop: Stop::new(),
        }
    }

    /// Ends the analysis after this long. The tables may take 20 ms, however short it is.
    pub fn time(self, time: Duration) -> Self {
        Self { time, strict: false, ..self }
    }

    /// Ends the analysis after this long, with no allowance for the tables: for play on a clock.
    /// With less than a millisecond they are not read at all.
    pub fn strict_time(self, time: Duration) -> Self {
        Self { time, strict: true, ..self }
    }

    /// Ends the search after this long, but lets an exact answer take the time that it needs.
    pub fn search_time(self, search_time: Duration) -> Self {
        Self { search_time, ..self }
    }

    /// Ends the search once this depth is finished.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: plies, ..self }
    }

    /// Ends the search once it has entered about this many positions.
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

    /// Analyses as if these were the only legal first moves. An empty list allows all.
    pub fn moves(self, moves: impl IntoIterator<Item = Move>) -> Self {
        Self { moves: moves.into_iter().collect(), ..self }
    }

    /// Whether to order drawn moves by their [`Pressure`](crate::Pressure), as is the default.
    pub fn rank_draws(self, rank_draws: bool) -> Self {
        Self { rank_draws, ..self }
    }

    /// Ends the analysis when this flag is raised.
    pub fn stop(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    /// The same request, searching no deeper and no longer than this.
    pub(crate) fn at_most(self, depth: u32, nodes: u64) -> Self {
        Self { depth: self.depth.min(depth), nodes: self.nodes.min(nodes), ..self }
    }

    pub(crate) fn is_too_short_for_tables(&self) -> bool {
        self.strict && self.time < SLOW_PROBE
    }

    /// The limits of a search, with what is left of the time since `started`.
    pub(crate) fn limits(&self, started: Instant) -> Limits {
        Limits::new()
            .time(self.time.saturating_sub(started.elapsed()).min(self.search_time))
            .depth(self.depth)
            .nodes(self.nodes)
            .lines(self.lines)
            .moves(self.moves.iter().copied())
            .stop(&self.stop)
    }

    /// The end of work on the tables that may take so many tenths of the time since `started`.
    pub(crate) fn deadline(&self, started: Instant, tenths: u32) -> Deadline {
        let least = if self.strict { Duration::ZERO } else { LEAST_TABLE_TIME };
        Deadline { started, time: (self.time / 10 * tenths).max(least), stop: self.stop.clone() }
    }
}

impl Default for Request {
    fn default() -> Self {
        Self::new()
    }
}

/// When a piece of work must end.
#[derive(Clone)]
pub(crate) struct Deadline {
    started: Instant,
    time: Duration,
    stop: Stop,
}

impl Deadline {
    pub(crate) fn has_passed(&self) -> bool {
        self.stop.is_stopped() || self.started.elapsed() >= self.time
    }

    /// The limits of a search that must end with it.
    pub(crate) fn limits(&self) -> Limits {
        Limits::new().time(self.time.saturating_sub(self.started.elapsed())).stop(&self.stop)
    }
}
