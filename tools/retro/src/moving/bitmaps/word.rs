//! One row of a tile: a bit for each of its blocks.

use std::ops::{BitAnd, BitOr, Not};

use bytemuck::{Pod, Zeroable};

/// The blocks in a tile.
pub(super) const LANES: usize = 256;

/// A bit for each lane. The compiler keeps it in one vector register.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Word(pub(super) [u64; LANES / 64]);

impl Word {
    pub(super) const NONE: Self = Self([0; LANES / 64]);

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    pub(super) fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, lane: usize) {
        self.0[lane / 64] |= 1 << (lane % 64);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, lane: usize) {
        self.0[lane / 64] &= !(1 << (lane % 64));
    }

    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        for (part, other) in self.0.iter_mut().zip(other.0) {
            *part = operation(*part, other);
        }
        self
    }
}

impl BitAnd for Word {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |one, other| one & other)
    }
}

impl BitOr for Word {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |one, other| one | other)
    }
}

impl Not for Word {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |one, _| !one)
    }
}
