//! The memory budget, divided among the calls that run at once.
//!
//! Desk `n`, counting from 1, may fill `1 / (n (n + 1))` of the budget. So a lone caller has half
//! of it, and however many desks there come to be, their shares add up to less than the whole.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use merels_analysis::Analyser;
use merels_tables::{Prober, Tables};

/// What one call works with, and leaves behind for the next.
pub(crate) struct Desk {
    tables: Arc<Tables>,
    openings: bool,
    pub(crate) analyser: Analyser,
    pub(crate) prober: Prober,
}

enum Place {
    Empty,
    Idle(Box<Desk>),
    Lent,
}

pub(crate) struct Pool {
    budget: usize,
    places: Mutex<Vec<Place>>,
}

impl Pool {
    /// So many desks are kept for different tables before one must make way.
    const KEPT: usize = 3;

    pub(crate) fn new(budget: u64) -> Self {
        Self { budget: budget.try_into().unwrap_or(usize::MAX), places: Mutex::default() }
    }

    /// Does some work at the largest idle desk that has these tables, or else at a new one.
    pub(crate) fn lend<T>(
        &self,
        tables: Arc<Tables>,
        openings: bool,
        work: impl FnOnce(&mut Desk) -> T,
    ) -> T {
        let fits = |desk: &Desk| Arc::ptr_eq(&desk.tables, &tables) && desk.openings == openings;
        let mut places = lock(&self.places);
        let first = |wanted: &dyn Fn(&Place) -> bool| places.iter().position(wanted);
        let number = first(&|place| matches!(place, Place::Idle(desk) if fits(desk)))
            .or_else(|| first(&Place::is_vacant))
            .or((places.len() < Self::KEPT).then_some(places.len()))
            .or_else(|| first(&|place| matches!(place, Place::Idle(_))))
            .unwrap_or(places.len());
        if number == places.len() {
            places.push(Place::Empty);
        }
        let place = std::mem::replace(&mut places[number], Place::Lent);
        drop(places);
        let mut desk = match place {
            Place::Idle(desk) if fits(&desk) => desk,
            _ => Desk::new(tables, openings, self.budget / ((number + 1) * (number + 2))),
        };
        // A callback that panics leaves the desk's work half done, but must not cost its place.
        let result = catch_unwind(AssertUnwindSafe(|| work(&mut desk)));
        lock(&self.places)[number] = if result.is_ok() { Place::Idle(desk) } else { Place::Empty };
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Makes the idle desks forget their searches.
    pub(crate) fn clear(&self) {
        for place in lock(&self.places).iter_mut() {
            if let Place::Idle(desk) = place {
                desk.analyser.clear();
            }
        }
    }
}

impl Place {
    /// Whether it has no desk, or one whose tables no engine will ask for again.
    fn is_vacant(&self) -> bool {
        match self {
            Self::Empty => true,
            Self::Idle(desk) => Arc::strong_count(&desk.tables) == 1,
            Self::Lent => false,
        }
    }
}

impl Desk {
    fn new(tables: Arc<Tables>, openings: bool, bytes: usize) -> Box<Self> {
        let used = if openings { Tables::clone(&tables) } else { tables.without_openings() };
        let cache = if used.are_outdated() { bytes / 4 } else { 0 };
        let analyser = Analyser::with_memory(&used, bytes - cache);
        Box::new(Self { analyser, prober: Prober::with_cache(&used, cache), tables, openings })
    }
}

/// Locks a value that is whole between any two statements, so that a panic cannot spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
