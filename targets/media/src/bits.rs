//! Bytes as bits, the most significant first, as tapes and disks record them.

pub fn bits_of(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1))
}

/// Packs up to eight bits, filling up with zeros.
pub fn byte_of(bits: &[bool]) -> u8 {
    bits.iter().zip((0..8).rev()).map(|(&bit, place)| u8::from(bit) << place).sum()
}
