//! The tables at the search's leaves.

use merels_core::{Position, Value};

use crate::node::Task;
use crate::rating::{self, DRAW, MAX_ESTIMATE, PROVED, Rating};
use crate::transposition::{Bound, Entry};
use crate::worker::{MAX_PLY, Worker};

/// An uncached probe costs as much as hundreds of nodes. Within this depth of the horizon, probes
/// are free at first, and then rationed to one in so many nodes.
const RATIONED_DEPTH: i32 = 4;
const FREE_PROBES: u64 = 2000;
const NODES_PER_PROBE: u64 = 128;

impl Worker<'_> {
    /// The rating that the tables give, if they hold the position and it is worth a probe.
    #[inline(always)]
    pub(crate) fn consult_tables(&mut self, position: &Position, task: Task) -> Option<Rating> {
        let tables = self.shared.tables?;
        let affordable = task.depth > RATIONED_DEPTH
            || task.ply <= 2
            || self.table_hits < FREE_PROBES + self.nodes / NODES_PER_PROBE;
        if affordable && tables.covers(position) {
            self.rate_by_table(position, task)
        } else {
            None
        }
    }

    fn rate_by_table(&mut self, position: &Position, task: Task) -> Option<Rating> {
        // It takes one look-up to show that a position is not lost, and many to find its best win.
        let enough = match task.beta {
            ..=DRAW => Value::Draw,
            1..PROVED => Value::Win(u16::MAX),
            _ => Value::Win(1),
        };
        let value = self.probe(position, enough)?;
        let rating = rating::of_value(value);
        let (draws, quiet) = (&self.shared.draws, self.path[task.ply].quiet);
        if rating == DRAW || draws.allow(rating, task.ply, quiet) {
            let (key, depth) = (self.path[task.ply].key, MAX_PLY as i32);
            let bound = if value >= enough { Bound::Lower } else { Bound::Exact };
            let entry = Entry { rating, bound, depth, best: 0 };
            self.shared.transpositions.put(key, entry);
            return Some(rating::from_root(rating, task.ply));
        }
        // A drawing rule may come first. If the search can see that far, let it decide.
        let likely = rating.signum() * (MAX_ESTIMATE - rating::plies(rating));
        (draws.plies_left(quiet) > task.depth.max(0) as u32).then_some(likely)
    }
}
