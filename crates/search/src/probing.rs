//! The tables at the search's leaves.

use merels_core::{Position, Value};

use crate::node::Task;
use crate::rating::{self, DRAW, MAX_ESTIMATE, Rating};
use crate::worker::Worker;

impl Worker<'_> {
    /// The rating that the tables give, if they hold the position.
    #[inline(always)]
    pub(crate) fn consult_tables(&mut self, position: &Position, task: Task) -> Option<Rating> {
        self.shared.tables?.covers(position).then(|| self.rate_by_table(position, task))?
    }

    fn rate_by_table(&mut self, position: &Position, task: Task) -> Option<Rating> {
        // An outcome is quicker to read than a distance, which matters only against another proof.
        let [floor, enough] = [task.alpha, task.beta].map(|edge| rating::from_node(edge, task.ply));
        let bound = self.probe(position, value_at_most(floor), value_at_least(enough))?;
        let stands =
            |worker: &Self, rating| rating == DRAW || worker.proof_stands(rating, task.ply);
        let mut rating = rating::of_value(bound);
        if !stands(self, rating) {
            rating = rating::of_value(self.probe(position, Value::Loss(0), Value::Win(1))?);
        }
        if stands(self, rating) {
            return Some(rating::from_root(rating, task.ply));
        }
        // A drawing rule may come first. If the search can see that far, let it decide.
        let likely = rating.signum() * (MAX_ESTIMATE - rating::plies(rating));
        let left = self.shared.draws.plies_left(self.path[task.ply].quiet);
        (left > task.depth.max(0) as u32).then_some(likely)
    }
}

/// The least value that has this rating or more, or a win in one if none has.
fn value_at_least(rating: Rating) -> Value {
    let plies = rating::plies(rating).max(0) as u16;
    match rating {
        1.. => Value::Win(plies.max(1)),
        _ if rating::is_decisive(rating) => Value::Loss(plies),
        _ => Value::Draw,
    }
}

/// The greatest value that has this rating or less, or a lost game if none has.
fn value_at_most(rating: Rating) -> Value {
    let plies = rating::plies(rating).max(0) as u16;
    match rating {
        ..0 => Value::Loss(plies),
        _ if rating::is_decisive(rating) => Value::Win(plies),
        _ => Value::Draw,
    }
}
