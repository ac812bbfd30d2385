//! Run-time choice of instructions, for the workspace's own crates. Not a stable interface.
//!
//! Default x86-64 lacks even POPCNT, so hot loops are compiled twice. Only what is inlined into the
//! closure gets the newer instructions: mark it, and what it calls, `#[inline(always)]`.
#![allow(unsafe_code)]

mod vectors;

use std::sync::LazyLock;

pub use self::vectors::{Vector, Vectors};

/// Bit gathering and scattering, by whatever means the processor has.
pub trait Bits: Vectors + Send + Sync {
    /// The bits of `bits` under `mask`, packed together (PEXT).
    fn extract(self, bits: u32, mask: u32) -> u32;

    /// The low bits of `bits`, spread out under `mask` (PDEP).
    fn deposit(self, bits: u32, mask: u32) -> u32;

    /// Runs `work` compiled for this processor.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Works on every processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Bits for Portable {
    #[inline]
    fn extract(self, bits: u32, mask: u32) -> u32 {
        let (mut rest, mut packed) = (bits & mask, 0);
        while rest != 0 {
            packed |= 1 << (mask & (rest - 1) & !rest).count_ones();
            rest &= rest - 1;
        }
        packed
    }

    #[inline]
    fn deposit(self, mut bits: u32, mut mask: u32) -> u32 {
        let mut spread = 0;
        while bits != 0 {
            spread |= mask & mask.wrapping_neg() & (bits & 1).wrapping_neg();
            mask &= mask.wrapping_sub(1);
            bits >>= 1;
        }
        spread
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::Tuned;

/// Other processors have nothing beyond the portable code.
#[cfg(not(target_arch = "x86_64"))]
pub type Tuned = Portable;

/// The tuned instructions, unless the processor lacks them or `MERELS_PORTABLE` is set.
#[inline]
pub fn detect() -> Option<Tuned> {
    static FOUND: LazyLock<Option<Tuned>> = LazyLock::new(|| {
        #[cfg(target_arch = "x86_64")]
        let found = Tuned::detect();
        #[cfg(not(target_arch = "x86_64"))]
        let found = None;
        found.filter(|_| std::env::var_os("MERELS_PORTABLE").is_none())
    });
    *FOUND
}

/// Runs `work` compiled for this processor.
#[inline(always)]
pub fn tuned<R>(work: impl FnOnce() -> R) -> R {
    match detect() {
        Some(cpu) => cpu.run(work),
        None => work(),
    }
}

/// Hints that `place` will soon be used. It need not point at anything.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch(place.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_pdep_u32, _pext_u32};

    /// Proof that the processor has AVX2, BMI1, BMI2, LZCNT and POPCNT.
    #[derive(Clone, Copy)]
    pub struct Tuned(());

    impl Tuned {
        pub(super) fn detect() -> Option<Self> {
            let found = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt");
            found.then_some(Self(()))
        }
    }

    impl super::Bits for Tuned {
        #[inline(always)]
        fn extract(self, bits: u32, mask: u32) -> u32 {
            // SAFETY: `self` exists only where BMI2 was detected.
            unsafe { _pext_u32(bits, mask) }
        }

        #[inline(always)]
        fn deposit(self, bits: u32, mask: u32) -> u32 {
            // SAFETY: `self` exists only where BMI2 was detected.
            unsafe { _pdep_u32(bits, mask) }
        }

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            // Kept out of line, so that each kernel has all the registers to itself.
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` exists only where all these features were detected.
            unsafe { enabled(work) }
        }
    }
}
