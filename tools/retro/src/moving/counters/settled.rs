//! The positions of a block that get their final grade at a level, and the moves that lead to them.

use merels_core::{Point, Points};

use super::Table;
use super::sides::Side;
use crate::bits::bits;
use crate::moving::list::List;

/// Positions whose slides are found together.
const BATCH: usize = 32;

/// Positions of one block, by the side that has just moved.
#[derive(Default)]
pub(super) struct Settled {
    pub(super) unbarred: List<Points>,
    pub(super) barred: List<Side>,
}

impl Settled {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.unbarred.clear();
        self.barred.clear();
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.unbarred.len() + self.barred.len()
    }

    /// Adds those of another block in which a man may just have moved to `point`.
    #[inline(always)]
    pub(super) fn extend_arriving(&mut self, table: &Table<'_>, other: &Self, point: Point) {
        let closings = table.frame.layout.closings();
        self.unbarred.extend(other.unbarred.iter(), |&men| (men, men.contains(point)));
        self.barred.extend(other.barred.iter(), |&side| {
            (side, closings[side.closing()].slide(side.men()).from == point)
        });
    }

    /// Calls `visit` with the men on the `free` points from which a quiet move leads to each.
    #[inline(always)]
    pub(super) fn take_back(&self, table: &Table<'_>, free: Points, mut visit: impl FnMut(Points)) {
        let (frame, board) = (table.frame, table.frame.layout.board());
        // The man that has moved is in no mill, and has left none, or he would have a bar.
        // A man on the target of the fixed side's bar is he.
        let movable = |men: Points| {
            (if free.contains_all(men) { men } else { men - free }) - board.completions(men)
        };
        for batch in self.unbarred.chunks(BATCH) {
            if frame.flies {
                for &men in batch {
                    table.quiet.for_each(men, movable(men), free - men, &mut visit);
                }
                continue;
            }
            // Found beforehand, so that the end of each loop below is known early.
            let mut slides = [0; BATCH];
            for (slides, &men) in slides.iter_mut().zip(batch) {
                *slides = table.quiet.slides(men, movable(men), free - men);
            }
            for (&slides, &men) in slides.iter().zip(batch) {
                for edge in bits(slides) {
                    visit(men ^ frame.edges.ends(edge));
                }
            }
        }
        // A bar tells which move it was, and that move was quiet unless its man is in a mill.
        for side in self.barred.iter() {
            let (men, back) =
                (side.men(), frame.layout.closings()[side.closing()].slide(side.men()));
            if !board.completions(men).contains(back.from) {
                visit((men - back.from) | back.to);
            }
        }
    }
}
