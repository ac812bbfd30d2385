//! The last changes of a pair of tables, by un-moves, the shortest distances first.
//!
//! Nearly every grade that it reads is a cache miss. So it goes in flat loops over a batch, and asks
//! for each grade one loop before it needs it.

use merels_core::Points;
use merels_core::cpu::{Bits, Vector, prefetch};
use merels_tables::raw::{Grade, Scale};
use rayon::prelude::*;

use super::order::{Group, Order};
use super::ring::{LANES, RING};
use super::{Passes, Side};
use crate::BuildError;
use crate::bits::bits;
use crate::sift::keep;
use crate::watch::Watch;

const BATCH: usize = 32;
/// The news that are worth waking a thread for.
const LEAST_SHARE: usize = 1024;

/// A position whose grade has changed.
#[derive(Clone, Copy)]
pub(super) struct News {
    /// The men of the side that waits, and those of the mover.
    men: [Points; 2],
    grade: Grade,
}

/// A position with a slide into some news.
#[derive(Clone, Copy)]
struct Candidate {
    /// With its best move so far.
    news: News,
    index: usize,
    /// The grade that it has.
    old: Grade,
    /// Its quiet slides that have not been looked at, and the entry after the one that is next.
    slides: u64,
    next: usize,
    /// Whether it is known to have a move that is no quiet slide.
    has_exit: bool,
}

/// A position that some news improves.
#[derive(Clone, Copy)]
struct Found {
    news: News,
    index: usize,
    /// Whether that is its only entry. All threads work this out, for the one that stores the grades.
    is_lone: bool,
}

/// The news of a group, from the lanes that have changed in each of some vectors.
pub(super) fn list(
    cpu: impl Bits,
    order: &Order,
    group: Group,
    table: &[Vector],
    mut changed: &[(usize, u32)],
) -> Vec<News> {
    let (split, mut news) = (order.split, Vec::new());
    for section in order.sections(group) {
        let count = changed.partition_point(|&(place, _)| place < section.span().end);
        let changed = changed.split_off(..count).expect("it has so many");
        let runs: Vec<Points> = section.men(cpu, group.free).filter(|_| count > 0).collect();
        for &(place, lanes) in changed {
            let (run, vector) =
                ((place - section.start) / section.width, (place - section.start) % section.width);
            for lane in bits(lanes.into()) {
                let state = section.states.all[vector * LANES + lane];
                if split.lane(state) == vector * LANES + lane {
                    let men = [group.fixed | split.men(state[0]), runs[run] | split.men(state[1])];
                    news.push(News { men, grade: Grade(table[place][lane]) });
                }
            }
        }
    }
    news
}

/// Follows the first side's news to the end.
pub(super) fn follow<C: Bits>(
    passes: &Passes<'_, C>,
    sides: &mut [Side<'_>],
    news: Vec<News>,
    watch: Watch<'_>,
) -> Result<(), BuildError> {
    let (cpu, scale) = (passes.cpu, passes.scale);
    let orders: Vec<Order> = sides.iter().map(|it| Order::new(passes.rules, it.material)).collect();
    // By plies, then by side.
    let mut levels = vec![[Vec::new(), Vec::new()]; 256];
    news.into_iter().for_each(|news| levels[usize::from(scale.plies(news.grade))][0].push(news));
    for (plies, side) in (0..levels.len()).flat_map(|plies| [(plies, 0), (plies, 1)]) {
        let news = std::mem::take(&mut levels[plies][side]);
        if news.is_empty() {
            continue;
        }
        watch.go_on()?;
        let twin = sides.len() - 1 - side;
        let step = Step {
            cpu,
            scale,
            orders: [&orders[twin], &orders[side]],
            sides: [&sides[twin], &sides[side]],
        };
        let found = news.par_chunks(LEAST_SHARE).map(|news| {
            cpu.run(
                #[inline(always)]
                || step.take_back(news),
            )
        });
        let found = found.collect::<Result<Vec<_>, _>>()?;
        cpu.run(
            #[inline(always)]
            || {
                for found in &found {
                    for (nth, &Found { news, index, is_lone }) in found.iter().enumerate() {
                        let grades = &mut *sides[twin].grades;
                        prefetch(&grades[found.get(nth + 16).map_or(index, |soon| soon.index)]);
                        if improves(news.grade, grades[index]) {
                            grades[index] = news.grade;
                            if !is_lone {
                                entries(cpu, &orders[twin], news.men, |it| grades[it] = news.grade);
                            }
                            levels[usize::from(scale.plies(news.grade))][twin].push(news);
                        }
                    }
                }
            },
        );
    }
    Ok(())
}

/// Whether a grade says more than the old one: a sooner win, or a sooner loss.
#[inline(always)]
fn improves(grade: Grade, old: Grade) -> bool {
    (grade > old) & (grade > Grade::DRAW) | (grade < old) & (old <= Grade::DRAW)
}

/// Visits all entries of a position. Symmetric men give it several.
#[inline(always)]
fn entries(cpu: impl Bits, order: &Order, men: [Points; 2], mut visit: impl FnMut(usize)) {
    let split = order.split;
    let (group, _) = order.group(men[0] & split.rest);
    for turn in split.leading(men[0] & split.rest) {
        let men = [turn.symmetry.points(men[0]), turn.symmetry.points(men[1])];
        let state = [split.on_ring(men[0]), split.on_ring(men[1])];
        let states = &split.states[group.on_ring][state[1].count_ones() as usize].all;
        let orbit = &states[split.lane(state) / RING * RING..][..RING];
        let first = order.index(cpu, group, men) / RING * RING;
        let same = orbit.iter().rev().fold(0, |same, &it| same << 1 | u64::from(it == state));
        bits(same).for_each(|turn| visit(first + turn));
    }
}

/// One ply back from the second side to the first.
struct Step<'a, C> {
    cpu: C,
    scale: Scale,
    orders: [&'a Order; 2],
    sides: [&'a Side<'a>; 2],
}

impl<C: Bits> Step<'_, C> {
    /// The positions that some news improves.
    #[inline(always)]
    fn take_back(&self, news: &[News]) -> Result<Vec<Found>, BuildError> {
        let (mut found, mut candidates, mut doubted) = (Vec::new(), Vec::new(), Vec::new());
        for news in news.chunks(BATCH) {
            candidates.clear();
            for &news in news {
                self.list_predecessors(news, &mut candidates);
            }
            keep(&mut candidates, |candidate| {
                candidate.old = self.sides[0].grades[candidate.index];
                improves(candidate.news.grade, candidate.old)
            });
            for &candidate in &candidates {
                match candidate.news.grade.is_loss() {
                    true => doubted.push(candidate),
                    false => found.push(self.found(candidate)),
                }
            }
            self.keep_lost(&mut doubted, &mut found)?;
        }
        Ok(found)
    }

    #[inline(always)]
    fn found(&self, Candidate { news, index, .. }: Candidate) -> Found {
        let mut count = 0;
        entries(self.cpu, self.orders[0], news.men, |_| count += 1);
        Found { news, index, is_lone: count == 1 }
    }

    #[inline(always)]
    fn list_predecessors(&self, News { men, grade }: News, candidates: &mut Vec<Candidate>) {
        let (order, grade) = (self.orders[0], self.scale.before_slide(grade));
        if grade == Grade::DRAW {
            return;
        }
        let (split, board) = (order.split, order.split.board);
        let (group, turn) = order.group(men[1] & split.rest);
        let (waiter, mover) = (turn.symmetry.points(men[1]), turn.symmetry.points(men[0]));
        let (empty, has_exit) =
            (board.points() - waiter - mover, self.sides[0].material.mover_hand > 0);
        for edge in bits(split.edges.between(mover - board.in_mills(mover), empty)) {
            let men = [waiter, mover ^ split.edges.ends(edge)];
            let index = order.index(self.cpu, group, men);
            prefetch(self.sides[0].grades.as_ptr().wrapping_add(index));
            let news = News { men, grade };
            candidates.push(Candidate { news, index, old: grade, slides: 0, next: 0, has_exit });
        }
    }

    /// Moves to `found` the candidates whose every move loses sooner than their grade says. Each round
    /// tries one more slide of each, and few outlast the first.
    #[inline(always)]
    fn keep_lost(
        &self,
        candidates: &mut Vec<Candidate>,
        found: &mut Vec<Found>,
    ) -> Result<(), BuildError> {
        let (order, twin) = (self.orders[1], &*self.sides[1].grades);
        let (split, board) = (order.split, order.split.board);
        for Candidate { news: News { men: [waiter, mover], .. }, slides, .. } in &mut *candidates {
            *slides = split.edges.between(*mover, board.points() - *waiter - *mover);
        }
        let mut lost: Vec<Candidate> = Vec::new();
        while !candidates.is_empty() {
            for Candidate { news: News { men, .. }, slides, next, .. } in &mut *candidates {
                let ends = split.edges.ends(slides.trailing_zeros() as usize);
                let (moved, (group, turn)) =
                    (men[1] ^ ends, order.group((men[1] ^ ends) & split.rest));
                let men = [turn.symmetry.points(moved), turn.symmetry.points(men[0])];
                let index = order.index(self.cpu, group, men);
                prefetch(twin.as_ptr().wrapping_add(index));
                *next = if (board.in_mills(moved) & ends).is_empty() { index } else { usize::MAX };
                *slides &= *slides - 1;
            }
            keep(candidates, |Candidate { news, old, next, has_exit, .. }| {
                let grade = twin.get(*next).map(|&grade| self.scale.before_slide(grade));
                *has_exit |= grade.is_none();
                news.grade = news.grade.max(grade.unwrap_or(Grade::NONE));
                news.grade < *old
            });
            lost.extend(candidates.iter().filter(|candidate| candidate.slides == 0));
            keep(candidates, |candidate| candidate.slides != 0);
        }
        for mut candidate in lost {
            let mut exit = [Grade::LOST];
            if candidate.has_exit {
                self.sides[0].exits.copy(candidate.index, &mut exit)?;
            }
            if exit[0].is_loss() {
                candidate.news.grade = candidate.news.grade.max(exit[0]);
                found.push(self.found(candidate));
            }
        }
        Ok(())
    }
}
