//! Operations on 32 bytes at once.

/// The bytes of one vector register.
pub type Vector = [u8; 32];

/// Operations lane by lane. A *mask* has all ones or all zeros in each lane.
pub trait Vectors: Copy {
    /// The lesser byte.
    #[inline(always)]
    fn least(self, one: Vector, other: Vector) -> Vector {
        std::array::from_fn(|lane| one[lane].min(other[lane]))
    }

    /// The bits in both.
    #[inline(always)]
    fn and(self, one: Vector, other: Vector) -> Vector {
        std::array::from_fn(|lane| one[lane] & other[lane])
    }

    /// The bits in either.
    #[inline(always)]
    fn or(self, one: Vector, other: Vector) -> Vector {
        std::array::from_fn(|lane| one[lane] | other[lane])
    }

    /// The mask of the lanes that are equal.
    #[inline(always)]
    fn equal(self, one: Vector, other: Vector) -> Vector {
        std::array::from_fn(|lane| if one[lane] == other[lane] { u8::MAX } else { 0 })
    }

    /// `chosen` in the lanes of a mask, and `other` in the rest.
    #[inline(always)]
    fn select(self, mask: Vector, chosen: Vector, other: Vector) -> Vector {
        std::array::from_fn(|lane| chosen[lane] & mask[lane] | other[lane] & !mask[lane])
    }

    /// Each half of `bytes`, read at the places that `order` gives. Those are below 16.
    #[inline(always)]
    fn shuffle(self, bytes: Vector, order: Vector) -> Vector {
        std::array::from_fn(|lane| bytes[lane & 16 | usize::from(order[lane] % 16)])
    }

    /// A bit for each lane of a mask.
    #[inline(always)]
    fn bits(self, mask: Vector) -> u32 {
        mask.iter().rev().fold(0, |bits, lane| bits << 1 | u32::from(lane >> 7))
    }
}

impl Vectors for super::Portable {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Vector;

    macro_rules! by_avx2 {
        ($name:ident($($parameter:ident),*) = $instruction:ident($($operand:ident),*)) => {
            #[inline(always)]
            fn $name(self, $($parameter: Vector),*) -> Vector {
                // SAFETY: `self` exists only where AVX2 was detected, and any bytes are valid as a
                // register and as a result.
                unsafe { transmute::<__m256i, Vector>($instruction($(transmute::<Vector, __m256i>($operand)),*)) }
            }
        };
    }

    impl super::Vectors for crate::cpu::Tuned {
        by_avx2!(least(one, other) = _mm256_min_epu8(one, other));
        by_avx2!(and(one, other) = _mm256_and_si256(one, other));
        by_avx2!(or(one, other) = _mm256_or_si256(one, other));
        by_avx2!(equal(one, other) = _mm256_cmpeq_epi8(one, other));
        by_avx2!(select(mask, chosen, other) = _mm256_blendv_epi8(other, chosen, mask));
        by_avx2!(shuffle(bytes, order) = _mm256_shuffle_epi8(bytes, order));

        #[inline(always)]
        fn bits(self, mask: Vector) -> u32 {
            // SAFETY: as above.
            unsafe { _mm256_movemask_epi8(transmute::<Vector, __m256i>(mask)) }.cast_unsigned()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{Portable, detect};

    fn results(cpu: impl Vectors, [one, other]: [Vector; 2]) -> ([Vector; 6], u32) {
        let mask = cpu.equal(cpu.least(one, other), one);
        let (selected, order) = (cpu.select(mask, one, other), cpu.and(other, [15; 32]));
        let (either, shuffled) = (cpu.or(one, other), cpu.shuffle(one, order));
        ([cpu.least(one, other), mask, selected, order, either, shuffled], cpu.bits(mask))
    }

    #[test]
    fn tuned_operations_agree_with_the_portable_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let operands = [(); 2].map(|()| std::array::from_fn(|_| random.u8(..)));
            let expected = results(Portable, operands);
            assert_eq!(expected.0[0], expected.0[2]);
            assert_eq!(detect().map_or(expected, |cpu| results(cpu, operands)), expected);
        }
    }
}
