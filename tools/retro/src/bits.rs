//! Words as sets.

/// The places of the ones in a word, the lowest first.
#[inline(always)]
pub(crate) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        bit
    })
}

/// One bit for each of up to 64 flags.
#[inline(always)]
pub(crate) fn flags_to_bits(flags: &[bool]) -> u64 {
    let mut bytes = [[0u8; 8]; 8];
    for (byte, &flag) in bytes.as_flattened_mut().iter_mut().zip(flags) {
        *byte = flag.into();
    }
    // The product has the low bit of each byte in its top byte.
    let gather =
        |bytes| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u64::from_le_bytes(bytes.map(gather))
}
