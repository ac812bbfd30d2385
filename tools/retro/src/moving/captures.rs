//! The worth of having just closed a mill, from the smaller table that is solved already.

use merels_core::cpu::{Bits, prefetch};
use merels_core::{Army, Points, Slide, Symmetry};
use merels_tables::raw::{Block, Grade, Layout};

use super::Frame;

/// The table after a capture, in its file's order, unless a capture ends the game.
pub(super) struct Captures<'a>(Option<(Layout, &'a [Grade])>);

/// The waiting side after one of its men is taken: its block in the smaller table.
pub(super) struct Remnant<'a> {
    block: Block,
    symmetry: &'static Symmetry,
    grades: &'a [Grade],
}

impl<'a> Captures<'a> {
    pub(super) fn new(frame: &Frame, smaller: Option<&'a [Grade]>) -> Self {
        let layout =
            || Layout::moving(&frame.rules, frame.material.waiter - 1, frame.material.mover);
        Self(smaller.map(|grades| (layout(), grades)))
    }

    /// What each capture leaves of the waiting side. Those with one symmetry are neighbours.
    #[inline(always)]
    pub(super) fn remnants(&self, waiter: Army) -> Vec<Remnant<'a>> {
        let Some((layout, grades)) = &self.0 else { return Vec::new() };
        let board = layout.board();
        let remnant = |taken| {
            let men = waiter.men - taken;
            let holds = |bar: &Slide| {
                men.contains(bar.from) && board.completions(men - bar.from).contains(bar.to)
            };
            let army = Army { men, hand: 0, bar: waiter.bar.filter(holds) };
            let (block, symmetry) = layout.locate(&army).expect("every side has a block");
            // Most of the block will be read, in no order.
            grades[block.start..][..block.open_rows]
                .chunks(64)
                .for_each(|line| prefetch(line.as_ptr()));
            Remnant {
                block,
                symmetry: &board.symmetries()[symmetry],
                grades: &grades[block.start..],
            }
        };
        let mut remnants = Vec::from_iter(board.capturable(waiter.men).map(remnant));
        remnants.sort_unstable_by_key(|it| std::ptr::from_ref(it.symmetry));
        remnants
    }

    /// For each of the `capturers`, which have no bar: the worst grade that it can leave the enemy.
    #[inline(always)]
    pub(super) fn replies(
        &self,
        cpu: impl Bits,
        remnants: &[Remnant<'_>],
        capturers: &[Points],
        replies: &mut Vec<Grade>,
    ) {
        let Some((layout, _)) = &self.0 else {
            return reset(replies, capturers.len(), Grade::LOST);
        };
        reset(replies, capturers.len(), Grade::BEST);
        let (ranks, mut images) = (layout.ranks(), capturers.to_vec());
        let (mut found, mut last) = (replies.clone(), &layout.board().symmetries()[0]);
        for &Remnant { block, symmetry, grades } in remnants {
            if !std::ptr::eq(last, symmetry) {
                last = symmetry;
                for (image, &men) in images.iter_mut().zip(capturers) {
                    *image = symmetry.points(men);
                }
            }
            for (men, found) in images.iter().zip(&mut found) {
                *found = grades[ranks.rank(cpu.extract(men.bits(), block.free.bits()))];
            }
            for (reply, &found) in replies.iter_mut().zip(&found) {
                *reply = found.min(*reply);
            }
        }
    }

    /// The same for one capturer, which may have a bar.
    #[inline(always)]
    pub(super) fn reply(&self, cpu: impl Bits, remnants: &[Remnant<'_>], capturer: &Army) -> Grade {
        let Some((layout, _)) = &self.0 else { return Grade::LOST };
        let mut reply = Grade::BEST;
        for Remnant { block, symmetry, grades } in remnants {
            let row = layout.row(cpu, block, &capturer.mapped(symmetry));
            reply = reply.min(grades[row.expect("the bars have different targets")]);
        }
        reply
    }
}

/// Makes a reused list so many of one entry.
#[inline(always)]
pub(super) fn reset<T: Clone>(list: &mut Vec<T>, len: usize, entry: T) {
    list.clear();
    list.resize(len, entry);
}
