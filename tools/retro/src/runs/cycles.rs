//! Solving a table and its twin, between which quiet slides go round.
//!
//! Every position begins as a draw, or as its best exit if that wins. A *sweep* gives each the grade
//! of its best move. That takes wins and losses of all distances one slide further back, so it takes
//! only as many sweeps as best play has slides in a row. When few grades still change, the
//! [tail](super::tail) follows them one by one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use merels_core::cpu::{Bits, Vector};
use merels_tables::raw::Grade;
use merels_tables::{Material, graph};

use super::order::Group;
use super::planes::Planes;
use super::ring::LANES;
use super::tail::{self, News};
use super::view::View;
use super::{Pass, Passes, Scratch, Way};
use crate::BuildError;
use crate::kept::Kept;
use crate::watch::Watch;

/// The tail takes as long for one change as a sweep for so many entries.
const ENTRIES_PER_CHANGE: usize = 400;
/// A table that is its own twin is swept in so many parts, each of which sees the earlier ones' news.
const PARTS: usize = 24;

/// One table of a pair.
pub(crate) struct Side<'a> {
    pub(crate) material: Material,
    /// The grade of each position's best move that is no quiet slide.
    pub(crate) exits: Kept<'a>,
    pub(crate) grades: &'a mut [Grade],
}

/// What one sweep has changed.
struct Changes {
    count: AtomicUsize,
    /// Up to this count they are listed.
    few: usize,
    news: Mutex<Vec<News>>,
    failure: Mutex<Result<(), BuildError>>,
}

impl<C: Bits> Passes<'_, C> {
    /// Solves a table and its twin, or a table that is its own.
    pub(crate) fn solve(&self, sides: &mut [Side<'_>], watch: Watch<'_>) -> Result<(), BuildError> {
        for Side { exits, grades, .. } in &mut *sides {
            exits.copy_all(grades, |it| it.iter_mut().for_each(|it| *it = Grade::DRAW.max(*it)))?;
        }
        // The tail knows no flights, and no mill that takes nothing. Tables with them are small.
        let is_odd = |it: Material| graph::flies(self.rules, it) || it.waiter == 0;
        let has_tail = !sides.iter().any(|side| is_odd(side.material));
        let news = self.settle(sides, if has_tail { sides[0].grades.len() } else { 0 }, watch)?;
        if news.is_empty() { Ok(()) } else { tail::follow(self, sides, news, watch) }
    }

    /// Sweeps the sides in turn until one's changes are few among so many entries. That one ends up
    /// first, and they are listed.
    fn settle(
        &self,
        sides: &mut [Side<'_>],
        entries: usize,
        watch: Watch<'_>,
    ) -> Result<Vec<News>, BuildError> {
        for sweeps in 1.. {
            sides.reverse();
            let changes = Changes {
                count: 0.into(),
                few: entries / ENTRIES_PER_CHANGE,
                news: Mutex::default(),
                failure: Ok(()).into(),
            };
            self.sweep(sides, &changes, watch);
            changes.failure.into_inner().expect("no thread panicked")?;
            if sweeps >= sides.len() && changes.count.into_inner() <= changes.few {
                return Ok(changes.news.into_inner().expect("no thread panicked"));
            }
            (watch.report)(1.0 - 0.9f64.powi(sweeps as i32));
        }
        unreachable!("distances only shrink")
    }

    /// Sweeps the first side.
    fn sweep(&self, sides: &mut [Side<'_>], changes: &Changes, watch: Watch<'_>) {
        let (Side { material, exits, grades }, twin) = sides.split_first_mut().expect("it has one");
        let (pass, len) = (self.pass(*material, Way::sliding(*material)), grades.len());
        let relax = |(group, table): (Group, &mut [Vector]),
                     moves: &[Vector],
                     room: (&mut View, &mut Planes)| {
            let done = watch
                .go_on()
                .and_then(|()| changes.relax(&pass, group, (*exits, moves), table, room));
            if done.is_err() {
                *changes.failure.lock().expect("no thread panicked") = done;
            }
        };
        if let Some(twin) = twin.first() {
            let twin = &*twin.grades;
            return self.each(
                len,
                pass.order.cut(grades),
                |Scratch { view, exits, planes }, task| {
                    let moves = pass.load(view, twin, task.0);
                    relax(task, moves, (exits, planes));
                },
            );
        }
        let groups: Vec<Group> = pass.order.groups().collect();
        let part =
            |group: &Group| pass.order.span(*group).start * LANES / (len / PARTS).max(4 << 20);
        let mut views: Vec<View> = Vec::new();
        for part in groups.chunk_by(|one, next| part(one) == part(next)) {
            views.resize_with(views.len().max(part.len()), View::default);
            let loads = views.iter_mut().zip(part).collect();
            self.each(len / 4, loads, |_, (view, &group)| _ = pass.load(view, grades, group));
            let tasks = pass.order.cut(grades).into_iter();
            let tasks = tasks.skip_while(|task| task.0.fixed != part[0].fixed).take(part.len());
            self.each(len / 4, tasks.zip(&mut views).collect(), |scratch, (task, view)| {
                let moves = view.room(task.1.len());
                relax(task, moves, (&mut scratch.exits, &mut scratch.planes));
            });
        }
    }
}

impl Changes {
    /// Gives each position of a group the grade of its best exit or quiet move.
    fn relax<C: Bits>(
        &self,
        pass: &Pass<C>,
        group: Group,
        (exits, moves): (Kept<'_>, &[Vector]),
        table: &mut [Vector],
        (room, planes): (&mut View, &mut Planes),
    ) -> Result<(), BuildError> {
        let (cpu, span) = (pass.cpu, pass.order.span(group));
        let exits: &[Vector] = match exits.in_memory() {
            Some(exits) => &bytemuck::cast_slice(exits)[span],
            None => {
                let room = room.room(span.len());
                exits.copy(span.start * LANES, bytemuck::cast_slice_mut(room))?;
                room
            }
        };
        let listed = if self.count.load(Relaxed) <= self.few { u32::MAX } else { 0 };
        let (mut changed, mut count) = (Vec::new(), 0);
        pass.each_run(
            group,
            moves,
            planes,
            #[inline(always)]
            |place, best| {
                let run = table[place..].iter_mut().zip(&exits[place..]).zip(best);
                let mut in_run = 0;
                for (place, ((grades, &exits), &best)) in (place..).zip(run) {
                    let best = cpu.greatest(best, exits);
                    let lanes = !cpu.bits(cpu.equal(best, std::mem::replace(grades, best)));
                    in_run += lanes.count_ones();
                    if lanes & listed != 0 {
                        changed.push((place, lanes));
                    }
                }
                count += in_run as usize;
            },
        );
        if self.count.fetch_add(count, Relaxed) + count <= self.few {
            let news = tail::list(cpu, &pass.order, group, table, &changed);
            self.news.lock().expect("no thread panicked").extend(news);
        }
        Ok(())
    }
}
