//! One stretch of memory for all of a job's products.
//!
//! The system clears new memory first, which takes as long as a step. So the same pages serve again and
//! again, whatever the products' sizes.

use std::collections::BTreeMap;
use std::ops::Range;

use merels_tables::raw::Grade;

use crate::BuildError;
use crate::grades::Grades;

/// Each product begins a cache line.
const LINE: usize = 64;

/// Grades by their names.
pub(crate) struct Arena<Name> {
    grades: Grades,
    /// In the order of their places.
    tenants: Vec<(Name, Range<usize>)>,
}

impl<Name: Copy + Ord> Arena<Name> {
    /// With space for any products of `room` grades in all, if they are at most so `many`.
    pub(crate) fn new(room: usize, many: usize) -> Result<Self, BuildError> {
        let grades = Grades::new(room.next_multiple_of(LINE) + many * LINE)?;
        Ok(Self { grades, tenants: Vec::new() })
    }

    pub(crate) fn tenants(&self) -> impl Iterator<Item = (Name, &[Grade])> {
        self.tenants.iter().map(|(name, place)| (*name, &self.grades[place.clone()]))
    }

    pub(crate) fn get(&self, name: Name) -> Option<&[Grade]> {
        self.tenants().find(|it| it.0 == name).map(|it| it.1)
    }

    /// All of its products at once.
    pub(crate) fn lend(&mut self) -> BTreeMap<Name, &mut [Grade]> {
        let mut left = &mut *self.grades;
        let last_first = self.tenants.iter().rev().map(|(name, place)| {
            let grades = left.split_off_mut(place.start..).expect("the places are in order");
            (*name, &mut grades[..place.len()])
        });
        last_first.collect()
    }

    pub(crate) fn rename(&mut self, old: Name, new: Name) {
        self.tenants.iter_mut().filter(|it| it.0 == old).for_each(|it| it.0 = new);
    }

    pub(crate) fn remove(&mut self, name: Name) {
        self.tenants.retain(|it| it.0 != name);
    }

    /// Whether so many grades fit a gap, or else leave a `reserve` free.
    pub(crate) fn welcomes(&self, len: usize, reserve: usize) -> bool {
        let gaps = || self.gaps().map(|gap| gap.len());
        gaps().any(|gap| gap >= len) || gaps().sum::<usize>() >= len + reserve
    }

    /// Makes a place for so many grades of no meaning. They must fit.
    ///
    /// It takes the least gap that will do, so that a small job touches few pages. If there is none,
    /// it joins those with the fewest grades between them.
    pub(crate) fn insert(&mut self, name: Name, len: usize) {
        let gaps = Vec::from_iter(self.gaps());
        let joined = |first: usize| {
            let mut free = 0;
            let is_enough = |gap: &Range<usize>| {
                free += gap.len();
                free >= len
            };
            let last = first + gaps[first..].iter().position(is_enough)?;
            Some((gaps[last].end - gaps[first].start - free, free, first, last))
        };
        let (.., first, last) = (0..gaps.len()).map_while(joined).min().expect("they fit");
        let mut start = gaps[first].start;
        for (_, place) in &mut self.tenants[first..last] {
            self.grades.copy_within(place.clone(), start);
            *place = start..start + place.len();
            start = place.end.next_multiple_of(LINE);
        }
        self.tenants.insert(last, (name, start..start + len));
    }

    /// What is free before each product, and after the last.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.tenants.iter().map(|(_, place)| place.end.next_multiple_of(LINE));
        let ends = self.tenants.iter().map(|(_, place)| place.start).chain([self.grades.len()]);
        [0].into_iter().chain(starts).zip(ends).map(|(start, end)| start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_fits_gets_a_place_and_keeps_its_grades() {
        let (room, mut random) = (10_000, fastrand::Rng::with_seed(1));
        let (mut arena, mut lens) = (Arena::new(room, 16).unwrap(), BTreeMap::new());
        let grades = |name: u8, len| (0..len).map(move |place| Grade(name ^ place as u8));
        for _ in 0..2000 {
            let (name, len) = (random.u8(..16), random.usize(1..4000));
            arena.remove(name);
            lens.remove(&name);
            if lens.values().sum::<usize>() + len > room {
                assert!(!arena.welcomes(len + 17 * LINE, 0));
                continue;
            }
            assert!(arena.welcomes(len, 0));
            arena.insert(name, len);
            lens.insert(name, len);
            let mut lent = arena.lend();
            lent.get_mut(&name).unwrap().copy_from_slice(&Vec::from_iter(grades(name, len)));
            for (&name, &len) in &lens {
                assert!(lent[&name].iter().copied().eq(grades(name, len)));
                assert!(lent[&name].as_ptr().addr().is_multiple_of(LINE));
            }
        }
    }
}
