//! The network's one matrix product, portable and in AVX2.

use std::array;

use merels_core::cpu::{Bits, Portable};

use super::network::{HIDDEN, WIDTH};

/// The first layer before clipping, or a term of it.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Row(pub(super) [i16; WIDTH]);

impl Row {
    #[inline(always)]
    pub(super) fn sum<const N: usize>(terms: [&Self; N]) -> Self {
        let mut sums = [0_i16; WIDTH];
        for (unit, sum) in sums.iter_mut().enumerate() {
            for term in terms {
                *sum = sum.wrapping_add(term.0[unit]);
            }
        }
        Self(sums)
    }
}

/// The second layer's weights: for each four inputs, each unit's four weights.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Mixer([[[i8; 4]; HIDDEN]; WIDTH / 4]);

impl Mixer {
    pub(super) fn new(weight: impl Fn(usize, usize) -> i8) -> Self {
        let four = |group: usize, unit| array::from_fn(|place| weight(unit, 4 * group + place));
        Self(array::from_fn(|group| array::from_fn(|unit| four(group, unit))))
    }
}

/// A processor that can run the network.
pub(crate) trait Cpu: Bits {
    /// Clips the first layer to 0..=127, and weighs it for each unit of the second.
    fn mix(self, first: &Row, mixer: &Mixer) -> [i32; HIDDEN];
}

impl Cpu for Portable {
    #[inline(always)]
    fn mix(self, first: &Row, mixer: &Mixer) -> [i32; HIDDEN] {
        let clipped = first.0.map(|input| input.clamp(0, 127));
        let mut sums = [0; HIDDEN];
        for (inputs, units) in clipped.as_chunks::<4>().0.iter().zip(&mixer.0) {
            for (sum, weights) in sums.iter_mut().zip(units) {
                let term = |place: usize| i32::from(inputs[place] * i16::from(weights[place]));
                *sum += (0..4).map(term).sum::<i32>();
            }
        }
        sums
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;
    use merels_core::cpu::Tuned;

    use super::{Cpu, HIDDEN, Mixer, Row, WIDTH};

    impl Cpu for Tuned {
        #[inline(always)]
        #[allow(unsafe_code)]
        fn mix(self, first: &Row, mixer: &Mixer) -> [i32; HIDDEN] {
            // SAFETY: a `Tuned` exists only where AVX2 was detected.
            unsafe { mix(first, mixer) }
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn mix(first: &Row, mixer: &Mixer) -> [i32; HIDDEN] {
        let mut clipped = [_mm256_setzero_si256(); WIDTH / 32];
        for (bytes, &words) in clipped.iter_mut().zip(first.0.as_chunks::<32>().0) {
            let [low, high]: [__m256i; 2] = cast(words);
            let packed = _mm256_max_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
            // Packing interleaves the halves of its two vectors.
            *bytes = _mm256_permute4x64_epi64(packed, 0b11_01_10_00);
        }
        // Hidden from the optimiser, which would pick the fours out of registers: loads are faster.
        let fours: &[i32] = std::hint::black_box(bytemuck::cast_slice(&clipped));
        let mut sums = [_mm256_setzero_si256(); HIDDEN / 8];
        for (&four, units) in fours[..WIDTH / 4].iter().zip(&mixer.0) {
            for (sum, &weights) in sums.iter_mut().zip(units.as_chunks::<8>().0) {
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(four), cast(weights));
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
        cast(sums)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tuned_product_equals_the_portable_one() {
        let Some(tuned) = merels_core::cpu::detect() else { return };
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let weights: Vec<i8> = (0..HIDDEN * WIDTH).map(|_| random.i8(-127..)).collect();
            let mixer = Mixer::new(|unit, input| weights[unit * WIDTH + input]);
            let first = Row(array::from_fn(|_| random.i16(-300..300)));
            assert_eq!(tuned.mix(&first, &mixer), Portable.mix(&first, &mixer));
        }
    }
}
