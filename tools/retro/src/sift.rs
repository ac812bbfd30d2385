//! Filtering a list with no branch on what is kept.

use crate::bits::bits;

/// The items that are tested before any of them moves.
const BATCH: usize = u64::BITS as usize;

/// As `Vec::retain_mut`.
#[inline(always)]
pub(crate) fn keep<T: Copy>(list: &mut Vec<T>, test: impl FnMut(&mut T) -> bool) {
    let len = sift(list, test);
    list.truncate(len);
}

/// Moves the items that pass a test to the front, and gives their number.
///
/// Were each item's place to depend on the answer before, the processor would hold back the next reads
/// until then. So the answers come first.
#[inline(always)]
pub(crate) fn sift<T: Copy>(items: &mut [T], mut test: impl FnMut(&mut T) -> bool) -> usize {
    let mut len = 0;
    for first in (0..items.len()).step_by(BATCH) {
        let mut kept = 0;
        for (place, item) in items[first..].iter_mut().take(BATCH).enumerate() {
            kept |= u64::from(test(item)) << place;
        }
        for place in bits(kept) {
            items[len] = items[first + place];
            len += 1;
        }
    }
    len
}
