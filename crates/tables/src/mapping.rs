//! The one place that maps files.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

/// A table's bytes: a mapped file, or a part of the program.
pub(crate) enum Bytes {
    Mapped(Mmap),
    BuiltIn(&'static [u8]),
}

impl Bytes {
    pub(crate) fn map(path: &Path) -> io::Result<Self> {
        // SAFETY: the map is sound while nobody changes the file in place. The builder never does:
        // it renames a finished file over the old one, whose maps stay whole.
        Ok(Self::Mapped(unsafe { Mmap::map(&File::open(path)?)? }))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::BuiltIn(bytes) => bytes,
        }
    }
}
