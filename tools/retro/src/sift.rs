//! Filtering a list with no branch on what is kept.

/// The items that are tested before any of them moves.
const BATCH: usize = 256;

/// As `Vec::retain_mut`.
///
/// Were each item's place to depend on the answer before, the processor would hold back the next reads
/// until then. So the answers come first.
#[inline(always)]
pub(crate) fn keep<T: Copy>(list: &mut Vec<T>, mut test: impl FnMut(&mut T) -> bool) {
    let (items, mut kept, mut len) = (&mut **list, [false; BATCH], 0);
    for first in (0..items.len()).step_by(BATCH) {
        let batch = first..items.len().min(first + BATCH);
        for (kept, item) in kept.iter_mut().zip(&mut items[batch.clone()]) {
            *kept = test(item);
        }
        for (place, &kept) in batch.zip(&kept) {
            items[len] = items[place];
            len += usize::from(kept);
        }
    }
    list.truncate(len);
}
