//! The kernel of a sparse level: the un-moves of each message, for a side that does not fly.
//!
//! Nearly every bit that it reads is a cache miss. So it goes in flat loops that do not branch on
//! those bits, and the processor overlaps the misses.

use merels_core::Points;
use merels_core::cpu::{Bits, prefetch};

use super::word::{LANES, Word};
use super::{QUIET, row_and_lane, spot};
use crate::bits::bits;
use crate::moving::Frame;
use crate::sift::keep;

/// A position with a move into a message's.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub(super) spot: u32,
    men: Points,
    /// Its slides that have not been looked at.
    slides: u64,
}

/// A tile as the walk sees it.
pub(super) struct Walk<'a, C> {
    pub(super) cpu: C,
    pub(super) frame: &'a Frame,
    pub(super) free: &'a [Points; LANES],
}

impl<C: Bits> Walk<'_, C> {
    #[inline(always)]
    fn row(&self, men: Points, lane: usize) -> usize {
        self.frame.layout.ranks().rank(self.cpu.extract(men.bits(), self.free[lane].bits()))
    }

    /// Lists the open positions with a move of some kind into one of `spots`.
    #[inline(always)]
    pub(super) fn take_back(
        &self,
        spots: &[u32],
        kind: usize,
        open: &[Word],
        found: &mut Vec<Candidate>,
    ) {
        let (board, edges) = (self.frame.layout.board(), &self.frame.edges);
        found.clear();
        for (row, lane) in spots.iter().copied().map(row_and_lane) {
            let free = self.free[lane];
            let men = Points::from_bits(self.cpu.deposit(self.frame.open_rows[row], free.bits()));
            let in_mills = board.in_mills(men);
            let arrivals = if kind == QUIET { men - in_mills } else { in_mills };
            for edge in bits(edges.between(arrivals, free - men)) {
                let men = men ^ edges.ends(edge);
                let row = self.row(men, lane);
                prefetch(open.as_ptr().wrapping_add(row));
                found.push(Candidate { spot: spot(row, lane), men, slides: 0 });
            }
        }
        keep(
            found,
            #[inline(always)]
            |candidate| {
                let (row, lane) = row_and_lane(candidate.spot);
                open[row].has(lane)
            },
        );
    }

    /// Keeps the candidates whose every move is refuted. Each round tries one more move of each,
    /// and few outlast the first.
    #[inline(always)]
    pub(super) fn keep_lost(
        &self,
        refuted: &[[Word; 2]],
        candidates: &mut Vec<Candidate>,
        places: &mut Vec<u32>,
    ) {
        let (board, edges) = (self.frame.layout.board(), &self.frame.edges);
        for Candidate { spot, men, slides } in candidates.iter_mut() {
            *slides = edges.between(*men, self.free[row_and_lane(*spot).1] - *men);
        }
        let (words, mut lost) = (refuted.as_flattened(), Vec::new());
        while !candidates.is_empty() {
            places.resize(candidates.len(), 0);
            for (Candidate { spot, men, slides }, place) in candidates.iter_mut().zip(&mut *places)
            {
                let ends = edges.ends(slides.trailing_zeros() as usize);
                let closes = !(board.in_mills(*men ^ ends) & ends).is_empty();
                let word = 2 * self.row(*men ^ ends, row_and_lane(*spot).1) + usize::from(closes);
                prefetch(words.as_ptr().wrapping_add(word));
                (*place, *slides) = (word as u32, *slides & (*slides - 1));
            }
            let mut places = places.iter();
            keep(
                candidates,
                #[inline(always)]
                |candidate| {
                    places.next().is_some_and(|&word| {
                        words[word as usize].has(row_and_lane(candidate.spot).1)
                    })
                },
            );
            lost.extend(candidates.iter().filter(|candidate| candidate.slides == 0));
            keep(candidates, |candidate| candidate.slides != 0);
        }
        candidates.extend_from_slice(&lost);
    }
}
