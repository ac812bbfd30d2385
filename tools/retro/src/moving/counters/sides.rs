//! A side with its bar in one word, and the rows that it has in a block.

use merels_core::cpu::Bits;
use merels_core::{Army, Board, Points, Slide};
use merels_tables::raw::{Block, Closing, Closings, Layout};

/// A side's men, below the number of the closing that it may not make.
#[derive(Clone, Copy, Default)]
pub(super) struct Side(u32);

impl Side {
    /// Stands for no bar. No board has so many closings.
    pub(super) const UNBARRED: usize = 127;

    #[inline(always)]
    pub(super) fn new(men: Points, closing: usize) -> Self {
        Self(men.bits() | (closing as u32) << 24)
    }

    /// Its image under each symmetry.
    pub(super) fn images(board: &Board, closings: &Closings, army: Army) -> [Self; 16] {
        let mut images = [Self::default(); 16];
        for (image, symmetry) in images.iter_mut().zip(board.symmetries()) {
            let Army { men, bar, .. } = army.mapped(symmetry);
            let closing = bar.map(|bar| closings.find(men, bar).expect("a bar is a closing").0);
            *image = Self::new(men, closing.unwrap_or(Self::UNBARRED));
        }
        images
    }

    #[inline(always)]
    pub(super) fn men(self) -> Points {
        Points::from_bits(self.0)
    }

    #[inline(always)]
    pub(super) fn closing(self) -> usize {
        (self.0 >> 24) as usize % 128
    }
}

/// The bar of a side whose move turned its men from `before` into `after`.
#[inline(always)]
pub(super) fn bar_after(board: &Board, before: Points, after: Points) -> Option<Slide> {
    let left = (board.in_mills(before) - after).next()?;
    Some(Slide { from: (after - before).next()?, to: left })
}

/// The rows of a block in which one closing is barred.
pub(super) struct Segment<'a> {
    pub(super) number: usize,
    pub(super) closing: &'a Closing,
    pub(super) first: usize,
    /// For each row, the men that the closing leaves free to stand anywhere in the `room`.
    pub(super) loose: &'a [u32],
    room: Points,
}

impl<'a> Segment<'a> {
    /// A block's segments in order. `loose` begins with the sets that each of them has.
    #[inline(always)]
    pub(super) fn all(
        layout: &'a Layout,
        block: &Block,
        loose: &'a [u32],
    ) -> impl Iterator<Item = Self> + use<'a> {
        let Block { free, open_rows, closings, rows_per_closing, .. } = *block;
        layout.closings().each(closings).enumerate().map(move |(nth, (number, closing))| Self {
            number,
            closing,
            first: open_rows + nth * rows_per_closing,
            loose: &loose[..rows_per_closing],
            room: free - closing.points(),
        })
    }

    /// The men in the row that has one of its `loose` sets.
    #[inline(always)]
    pub(super) fn men(&self, cpu: impl Bits, loose: u32) -> Points {
        self.closing.men() | Points::from_bits(cpu.deposit(loose, self.room.bits()))
    }

    /// Each row with its men.
    #[inline(always)]
    pub(super) fn rows(&self, cpu: impl Bits) -> impl Iterator<Item = (usize, Points)> {
        (self.first..).zip(self.loose).map(
            #[inline(always)]
            move |(row, &loose)| (row, self.men(cpu, loose)),
        )
    }
}
