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

    /// Each lane against plain arithmetic, so that the test holds any processor to something else.
    fn check(cpu: impl Vectors, [one, other]: [Vector; 2]) {
        let (mask, order) = (cpu.equal(cpu.least(one, other), one), cpu.and(other, [15; 32]));
        let (greater, either) = (cpu.select(mask, other, one), cpu.or(one, other));
        let (shuffled, bits) = (cpu.shuffle(one, order), cpu.bits(mask));
        for lane in 0..32 {
            let (own, others) = (one[lane], other[lane]);
            assert_eq!((mask[lane] == 255, bits >> lane & 1 == 1), (own <= others, own <= others));
            assert_eq!([greater[lane], either[lane]], [own.max(others), own | others]);
            assert_eq!(shuffled[lane], one[lane / 16 * 16 + usize::from(others % 16)]);
        }
    }

    #[test]
    fn every_operation_does_what_it_says_in_each_lane() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let operands = [(); 2].map(|()| std::array::from_fn(|_| random.u8(..)));
            check(Portable, operands);
            detect().into_iter().for_each(|cpu| check(cpu, operands));
        }
    }
}
