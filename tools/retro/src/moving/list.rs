//! A list that is filtered as it is filled, with no branch on what is kept.

use std::ops::Deref;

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

    /// Adds what `make` makes of each source, where it says to keep that.
    #[inline(always)]
    pub(super) fn extend<S>(&mut self, sources: impl ExactSizeIterator<Item = S>, mut make: impl FnMut(S) -> (T, bool)) {
        if self.items.len() < self.len + sources.len() {
            self.items.resize(self.len + sources.len(), T::default());
        }
        let (items, mut len) = (&mut *self.items, self.len);
        for source in sources {
            let (item, keep) = make(source);
            items[len] = item;
            len += usize::from(keep);
        }
        self.len = len;
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}
