//! The one place that maps files.
//!
//! The builder never changes a published file, but `cp` or `rsync --inplace` may. Reading past the
//! new end of a mapped file raises SIGBUS, so a handler puts zeros in the file's place. Readers take
//! any bytes without a panic, and believe them only if [`Bytes::word_now`] still finds the seals.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use bytemuck::Pod;
use memmap2::Mmap;

/// A part of a table's bytes, which are a mapped file or a part of the program.
pub(super) struct Section<T: 'static> {
    /// They live as long as the map, and are lent out for no longer.
    items: &'static [T],
    map: Option<Arc<Map>>,
}

/// All of them.
pub(super) type Bytes = Section<u8>;

impl Bytes {
    pub(super) fn map(path: &Path) -> io::Result<Self> {
        // SAFETY: the map is only read, and the module's head says what becomes of a change. Its
        // bytes stay in place when it moves.
        let (items, map) = unsafe {
            let map = Mmap::map(&File::open(path)?)?;
            (std::slice::from_raw_parts(map.as_ptr(), map.len()), map)
        };
        #[cfg(unix)]
        bus_errors::watch(&map);
        Ok(Self { items, map: Some(Arc::new(Map(map))) })
    }

    pub(super) fn built_in(items: &'static [u8]) -> Self {
        Self { items, map: None }
    }

    /// The whole items in a range. They must need no alignment.
    pub(super) fn section<T: Pod>(&self, range: Range<usize>) -> Section<T> {
        let bytes = &self.items[range.start..range.end - range.len() % size_of::<T>()];
        Section { items: bytemuck::cast_slice(bytes), map: self.map.clone() }
    }

    /// The eight bytes that stand at a place now, after all earlier reads.
    #[inline(always)]
    pub(super) fn word_now(&self, place: usize) -> u64 {
        fence(Ordering::Acquire);
        let word = self.items[place..][..8].as_ptr().cast::<Unaligned>();
        // SAFETY: the bytes are in bounds, and the type takes any bytes at any address.
        u64::from_le(unsafe { word.read_volatile() }.0)
    }
}

#[repr(C, packed)]
struct Unaligned(u64);

impl<T> Deref for Section<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items
    }
}

struct Map(#[cfg_attr(not(unix), allow(dead_code))] Mmap);

#[cfg(unix)]
impl Drop for Map {
    fn drop(&mut self) {
        bus_errors::forget(&self.0);
    }
}

#[cfg(unix)]
mod bus_errors {
    use std::ops::Range;
    use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

    use libc::{MAP_ANON, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, PROT_READ, SIGBUS};

    static EARLIER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

    /// The addresses of the mapped tables. The handler may take this lock, since it runs in place of
    /// a read, and nobody reads a table while holding it.
    fn watched() -> MutexGuard<'static, Vec<Range<usize>>> {
        static WATCHED: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());
        WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn watch(map: &[u8]) {
        // SAFETY: zeros are a valid `sigaction`, and the handler has the form that the flags promise.
        EARLIER_HANDLER.get_or_init(|| unsafe {
            let [mut ours, mut earlier]: [libc::sigaction; 2] = std::mem::zeroed();
            ours.sa_sigaction = handle as *const () as usize;
            ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(SIGBUS, &ours, &mut earlier);
            earlier
        });
        watched().push(map.as_ptr().addr()..map.as_ptr().addr() + map.len());
    }

    pub(super) fn forget(map: &[u8]) {
        watched().retain(|addresses| addresses.start != map.as_ptr().addr());
    }

    /// The read is tried again when this returns: on zeros, or under the earlier handler.
    extern "C" fn handle(_: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: the system passes a valid `info`. The range is a live map of ours, which cannot be
        // unmapped while the lock is held.
        unsafe {
            let (address, watched) = ((*info).si_addr().addr(), watched());
            let zeroed = watched.iter().find(|map| map.contains(&address)).is_some_and(|map| {
                let flags = MAP_FIXED | MAP_PRIVATE | MAP_ANON;
                libc::mmap(map.start as *mut _, map.len(), PROT_READ, flags, -1, 0) != MAP_FAILED
            });
            if !zeroed && let Some(earlier) = EARLIER_HANDLER.get() {
                libc::sigaction(SIGBUS, earlier, std::ptr::null_mut());
            }
        }
    }
}
