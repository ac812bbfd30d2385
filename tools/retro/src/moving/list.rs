//! A list that is filtered as it is filled, with no branch on what is kept.

use std::ops::Deref;

use merels_core::cpu::{Bits, Vector};

use crate::sift::sift;

/// Its memory only grows, so a thread keeps one and reuses it.
#[derive(Default)]
pub(super) struct List<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.items.len() < self.len + more {
            self.items.resize(self.len + more, T::default());
        }
    }

    /// Adds what `make` makes of each source, where it says to keep that.
    #[inline(always)]
    pub(super) fn extend<S>(
        &mut self,
        mut sources: impl ExactSizeIterator<Item = S>,
        mut make: impl FnMut(S) -> (T, bool),
    ) {
        self.make_room(sources.len());
        self.len += sift(
            &mut self.items[self.len..][..sources.len()],
            #[inline(always)]
            |item| {
                let is_kept;
                (*item, is_kept) = make(sources.next().expect("it has so many"));
                is_kept
            },
        );
    }
}

impl List<u32> {
    /// Adds the places at which some bytes have the `wanted` value.
    #[inline(always)]
    pub(super) fn extend_with_places(&mut self, cpu: impl Bits, bytes: &[u8], wanted: u8) {
        const AT_ONCE: usize = 4;
        self.make_room(bytes.len() + AT_ONCE);
        let ((lines, rest), items, mut len) = (bytes.as_chunks::<64>(), &mut *self.items, self.len);
        for (first, &line) in (0..).step_by(64).zip(lines) {
            let [low, high] = bytemuck::cast::<_, [Vector; 2]>(line);
            let (low, high) = (cpu.equal(low, [wanted; _]), cpu.equal(high, [wanted; _]));
            let mut found = u64::from(cpu.bits(low)) | u64::from(cpu.bits(high)) << 32;
            // Whether it has so many or not: a loop over just its places would mispredict.
            loop {
                let room = &mut items[len..][..AT_ONCE];
                len += AT_ONCE.min(found.count_ones() as usize);
                for item in room {
                    *item = first + found.trailing_zeros();
                    found &= found.wrapping_sub(1);
                }
                if found == 0 {
                    break;
                }
            }
        }
        self.len = len;
        let first = 64 * lines.len();
        self.extend(rest.iter().enumerate(), |(place, &byte)| {
            ((first + place) as u32, byte == wanted)
        });
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
