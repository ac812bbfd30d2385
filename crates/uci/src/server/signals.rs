//! `stop` and `ponderhit`, on their way from the reader to a search.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use merels_engine::Stop;

#[derive(Default)]
pub struct Signals {
    pub stop: Stop,
    /// When `ponderhit` came.
    hit: Mutex<Option<Instant>>,
    changed: Condvar,
}

impl Signals {
    pub fn halt(&self) {
        let _held = self.lock();
        self.stop.stop();
        self.changed.notify_all();
    }

    pub fn hit(&self) {
        self.lock().get_or_insert_with(Instant::now);
        self.changed.notify_all();
    }

    /// Waits for `stop`, but no longer than this.
    pub fn await_halt(&self, time: Duration) {
        drop(self.changed.wait_timeout_while(self.lock(), time, |_| !self.stop.is_stopped()));
    }

    /// Waits for `ponderhit` or `stop`, and gives the time since the first, if it has come.
    pub fn await_hit(&self) -> Option<Duration> {
        let waits = |hit: &mut Option<Instant>| hit.is_none() && !self.stop.is_stopped();
        let hit = self.changed.wait_while(self.lock(), waits);
        hit.unwrap_or_else(PoisonError::into_inner).map(|hit| hit.elapsed())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Instant>> {
        self.hit.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
