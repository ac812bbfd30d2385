//! The blocks and rows of one table.
//!
//! Under no-return a side is its men and its bar. Barred sides follow the others: as further
//! blocks, and as further rows in each block. A bar's target is empty, so it is not free.

use merels_core::cpu::Bits;
use merels_core::{Army, Board, Points, Rules, Slide};

use super::{Classes, Closings, Ranks, binomial};

/// The positions that share the fixed side's men and bar.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// The fixed side's men: a class's leader.
    pub men: Points,
    /// The fixed side's bar.
    pub bar: Option<Slide>,
    /// The points on which the other side may stand.
    pub free: Points,
    /// The index of its first row in the table.
    pub start: usize,
    /// Its rows in which the other side has no bar. They come first.
    pub open_rows: usize,
    /// The closings that can bar the other side here.
    pub closings: u128,
    /// The rows that each of them has.
    pub rows_per_closing: usize,
}

impl Block {
    /// The number of its rows.
    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.open_rows + self.closings.count_ones() as usize * self.rows_per_closing
    }

    /// The fixed side.
    #[inline(always)]
    pub fn army(&self) -> Army {
        Army { men: self.men, hand: 0, bar: self.bar }
    }
}

/// The blocks of a table whose positions have bars.
struct Barred {
    blocks: Vec<Block>,
    /// For each class, its first block with a bar.
    firsts: Vec<u32>,
}

/// The order of the positions with some men fixed and some others on the free points.
pub struct Layout {
    board: &'static Board,
    classes: Classes,
    ranks: &'static Ranks,
    /// Ranks the other side's men that a bar leaves free to stand anywhere.
    loose_ranks: &'static Ranks,
    other_men: usize,
    open_rows: usize,
    closings: Closings,
    barred: Option<Barred>,
    len: usize,
}

impl Layout {
    /// The layout of positions that have no bars.
    pub fn open(rules: &Rules, fixed_men: u8, other_men: u8) -> Self {
        let (board, fixed_men, other_men) = (rules.board(), fixed_men.into(), other_men.into());
        let classes = Classes::of(board, fixed_men);
        let open_rows = binomial(board.points().len() - fixed_men, other_men);
        Self {
            board,
            classes,
            ranks: Ranks::of(other_men),
            loose_ranks: Ranks::of(other_men),
            other_men,
            open_rows,
            closings: Closings::new(board, rules.flying() && other_men == 3),
            barred: None,
            len: classes.leaders().len() * open_rows,
        }
    }

    /// The layout of a moving-phase table, with bars if the rules have them.
    pub fn moving(rules: &Rules, fixed_men: u8, other_men: u8) -> Self {
        let mut layout = Self::open(rules, fixed_men, other_men);
        if rules.no_return() {
            layout.add_bars(rules, &Closings::new(rules.board(), rules.flying() && fixed_men == 3));
        }
        layout
    }

    fn add_bars(&mut self, rules: &Rules, own_closings: &Closings) {
        let bound_men = if rules.flying() && self.other_men == 3 { 2 } else { 3 };
        let loose_men = self.other_men - bound_men;
        let mut len = 0;
        let mut block = |men: Points, bar: Option<Slide>| {
            let taken = men | bar.map(|bar| bar.to);
            let free = self.board.points() - taken;
            let block = Block {
                men,
                bar,
                free,
                start: len,
                open_rows: binomial(free.len(), self.other_men),
                closings: self.closings.avoiding(taken),
                rows_per_closing: binomial(free.len() - bound_men - 1, loose_men),
            };
            len += block.rows();
            block
        };
        let leaders = self.classes.leaders();
        let mut blocks: Vec<Block> = leaders.iter().map(|&men| block(men, None)).collect();
        let mut firsts = Vec::new();
        for &men in leaders {
            firsts.push(blocks.len() as u32);
            let bars = own_closings.slides(self.board, men);
            blocks.extend(bars.map(|bar| block(men, Some(bar))));
        }
        firsts.push(blocks.len() as u32);
        self.barred = Some(Barred { blocks, firsts });
        (self.loose_ranks, self.len) = (Ranks::of(loose_men), len);
    }

    /// The number of entries.
    pub fn entries(&self) -> usize {
        self.len
    }

    /// The board.
    #[inline(always)]
    pub fn board(&self) -> &'static Board {
        self.board
    }

    /// The classes of the fixed side's men. Their blocks, without a bar, come first.
    #[inline(always)]
    pub fn classes(&self) -> Classes {
        self.classes
    }

    /// Ranks the other side's men among a block's free points.
    #[inline(always)]
    pub fn ranks(&self) -> &'static Ranks {
        self.ranks
    }

    /// The number of the other side's men.
    pub fn other_men(&self) -> usize {
        self.other_men
    }

    /// The other side's closings.
    #[inline(always)]
    pub fn closings(&self) -> &Closings {
        &self.closings
    }

    /// The rows of a block when neither side has a bar.
    #[inline(always)]
    pub fn open_rows(&self) -> usize {
        self.open_rows
    }

    /// Whether its positions may have bars.
    #[inline(always)]
    pub fn has_bars(&self) -> bool {
        self.barred.is_some()
    }

    /// The number of blocks.
    pub fn blocks(&self) -> usize {
        self.barred.as_ref().map_or(self.classes.leaders().len(), |barred| barred.blocks.len())
    }

    /// The block with this number.
    #[inline(always)]
    pub fn block(&self, number: usize) -> Block {
        match &self.barred {
            Some(barred) => barred.blocks[number],
            None => self.open_block(number, self.classes.leaders()[number]),
        }
    }

    #[inline(always)]
    fn open_block(&self, number: usize, men: Points) -> Block {
        Block {
            men,
            bar: None,
            free: self.board.points() - men,
            start: number * self.open_rows,
            open_rows: self.open_rows,
            closings: 0,
            rows_per_closing: 0,
        }
    }

    /// The blocks in which the leader of `class` has a bar, each with its number.
    #[inline(always)]
    pub fn barred_blocks(&self, class: usize) -> impl Iterator<Item = (usize, &Block)> {
        let (first, blocks) = self.barred.as_ref().map_or((0, &[][..]), |barred| {
            let (first, end) = (barred.firsts[class] as usize, barred.firsts[class + 1] as usize);
            (first, &barred.blocks[first..end])
        });
        (first..).zip(blocks)
    }

    /// The block of the fixed side, and the symmetry that takes the side there.
    #[inline(always)]
    pub fn locate(&self, fixed: &Army) -> Option<(Block, usize)> {
        let orbit = self.classes.orbit(fixed.men);
        let symmetry = &self.board.symmetries()[orbit.symmetry];
        let block = match fixed.bar {
            // To work the leader out is quicker than to fetch it.
            None if !self.has_bars() => self.open_block(orbit.class, symmetry.points(fixed.men)),
            None => self.block(orbit.class),
            Some(bar) => {
                let bar = Some(bar.mapped(symmetry));
                *self.barred_blocks(orbit.class).find(|(_, block)| block.bar == bar)?.1
            }
        };
        Some((block, orbit.symmetry))
    }

    /// The row of the other side in a block. It has none if both bars share a target, which no game
    /// brings about.
    #[inline(always)]
    pub fn row(&self, cpu: impl Bits, block: &Block, other: &Army) -> Option<usize> {
        let Some(bar) = other.bar else {
            return Some(self.ranks.rank(cpu.extract(other.men.bits(), block.free.bits())));
        };
        let (number, _) = self.closings.find(other.men, bar)?;
        (block.closings >> number & 1 != 0).then(|| self.barred_row(cpu, block, number, other.men))
    }

    /// The row of `men` that may not make one of a block's closings.
    #[inline(always)]
    pub fn barred_row(&self, cpu: impl Bits, block: &Block, closing: usize, men: Points) -> usize {
        let loose = cpu.extract(men.bits(), (block.free - self.closings[closing].points()).bits());
        let earlier = (block.closings & ((1 << closing) - 1)).count_ones() as usize;
        block.open_rows + earlier * block.rows_per_closing + self.loose_ranks.rank(loose)
    }

    /// The index of a position.
    #[inline(always)]
    pub fn index(&self, cpu: impl Bits, fixed: &Army, other: &Army) -> Option<usize> {
        let (block, symmetry) = self.locate(fixed)?;
        let other = other.mapped(&self.board.symmetries()[symmetry]);
        Some(block.start + self.row(cpu, &block, &other)?)
    }

    /// The other side in a row. Where one slide closes two mills, the second one's rows are unused.
    pub fn other_side(&self, cpu: impl Bits, block: &Block, row: usize) -> Option<Army> {
        let Some(barred_row) = row.checked_sub(block.open_rows) else {
            let men = Points::from_bits(cpu.deposit(self.ranks.unrank(row), block.free.bits()));
            return Some(Army { men, ..Army::default() });
        };
        let (nth, rank) =
            (barred_row / block.rows_per_closing, barred_row % block.rows_per_closing);
        let (number, closing) = self.closings.each(block.closings).nth(nth)?;
        let loose =
            cpu.deposit(self.loose_ranks.unrank(rank), (block.free - closing.points()).bits());
        let men = closing.men() | Points::from_bits(loose);
        let bar = closing.slide(men);
        (self.closings.find(men, bar)?.0 == number).then_some(Army { men, hand: 0, bar: Some(bar) })
    }

    /// The block that holds the entry at `index`.
    pub fn block_at(&self, index: usize) -> Block {
        self.block(match &self.barred {
            Some(barred) => barred.blocks.partition_point(|block| block.start <= index) - 1,
            None => index / self.open_rows,
        })
    }

    /// The number of sets of men that a block's leader stands for.
    pub fn weight(&self, block: &Block) -> u64 {
        let fixing = self.classes.orbit(block.men).symmetries.count_ones();
        self.board.symmetries().len() as u64 / u64::from(fixing)
    }
}

#[cfg(test)]
mod tests {
    use merels_core::cpu::Portable;

    use super::*;

    #[test]
    fn entries_round_trip() {
        let mut random = fastrand::Rng::with_seed(1);
        for name in ["five", "seven --no-return", "standard", "morabaraba --no-return"] {
            let rules: Rules = name.parse().unwrap();
            for (fixed, other) in [(3, 3), (3, 5), (5, 3), (4, 5)] {
                let layout = Layout::moving(&rules, fixed, other);
                for _ in 0..2000 {
                    let index = random.usize(..layout.entries());
                    let block = layout.block_at(index);
                    if let Some(army) = layout.other_side(Portable, &block, index - block.start) {
                        assert_eq!(layout.index(Portable, &block.army(), &army), Some(index));
                    }
                }
            }
        }
    }
}
