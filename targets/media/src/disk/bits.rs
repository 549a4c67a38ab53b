//! Bit streams, and the bytes that files pack them into.

/// High bit first.
pub fn of(byte: u8) -> impl Iterator<Item = bool> {
    (0..8).rev().map(move |place| byte >> place & 1 == 1)
}

/// High bit first, and the last byte padded with zeros.
pub fn pack(bits: &[bool]) -> impl Iterator<Item = u8> {
    bits.chunks(8).map(|bits| byte(bits.iter().copied()) << (8 - bits.len()))
}

pub fn byte(bits: impl Iterator<Item = bool>) -> u8 {
    bits.fold(0, |byte, bit| byte << 1 | u8::from(bit))
}

/// A track is a ring, so a field that lies across its start is whole only on a second turn.
pub fn two_turns(track: &[bool]) -> impl Iterator<Item = bool> {
    track.iter().chain(track).copied()
}
