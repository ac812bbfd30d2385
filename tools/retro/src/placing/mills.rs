//! Which of a row's men stand in a mill, in each lane of a tile.

use std::ops::Range;

use merels_core::cpu::Bits;
use merels_tables::raw::Layout;

use super::{LANES, Lanes, lanes};
use crate::bits::bits;

/// Three free points that make a mill in some lanes.
struct Mill {
    points: [u8; 3],
    /// All ones in those lanes.
    lanes: Lanes,
}

/// Up to 64 mills, as the bits of a word.
struct Group {
    mills: Vec<Mill>,
    /// For each free point, the mills through it.
    through: [u64; 32],
}

/// The mills among the free points of a tile's blocks. Neighbouring blocks share most of them.
pub(super) struct TileMills {
    groups: Vec<Group>,
    free: u32,
    /// For each free point, the lanes in which its man is in a mill. All zero between rows.
    in_mill: [Lanes; 32],
}

impl TileMills {
    #[inline(always)]
    pub(super) fn new(cpu: impl Bits, layout: &Layout, blocks: Range<usize>) -> Self {
        let mut found: Vec<(u32, usize)> = Vec::new();
        for (lane, block) in blocks.map(|number| layout.block(number)).enumerate() {
            let mills =
                layout.board().mills().iter().filter(|&&mill| block.free.contains_all(mill));
            found.extend(mills.map(|mill| (cpu.extract(mill.bits(), block.free.bits()), lane)));
        }
        found.sort_unstable();

        let mut groups: Vec<Group> = Vec::new();
        for (number, same) in found.chunk_by(|one, other| one.0 == other.0).enumerate() {
            if number % 64 == 0 {
                groups.push(Group { mills: Vec::new(), through: [0; 32] });
            }
            let (group, mut set) = (&mut groups[number / 64], same[0].0);
            let mut mill = Mill { points: [0; 3], lanes: [0; LANES] };
            for point in &mut mill.points {
                *point = set.trailing_zeros() as u8;
                group.through[usize::from(*point)] |= 1 << (number % 64);
                set &= set - 1;
            }
            same.iter().for_each(|&(_, lane)| mill.lanes[lane] = u8::MAX);
            group.mills.push(mill);
        }
        Self { groups, free: (1 << layout.block(0).free.len()) - 1, in_mill: [[0; LANES]; 32] }
    }

    /// Calls `visit` with the bit of each man in a row, and the lanes in which it is in a mill.
    #[inline(always)]
    pub(super) fn for_each_man(&mut self, row: u32, mut visit: impl FnMut(u32, &Lanes)) {
        for group in &self.groups {
            let all = u64::MAX >> (64 - group.mills.len());
            let empty = bits((self.free ^ row).into());
            for mill in bits(empty.fold(all, |closed, point| closed & !group.through[point % 32])) {
                let mill = &group.mills[mill];
                for point in mill.points {
                    let in_mill = &mut self.in_mill[usize::from(point) % 32];
                    *in_mill = lanes(|lane| in_mill[lane] | mill.lanes[lane]);
                }
            }
        }
        for man in bits(row.into()) {
            visit(1 << man, &std::mem::take(&mut self.in_mill[man % 32]));
        }
    }
}
