//! Whether a save with a good checksum is one that play could have made.
//!
//! The engine trusts its state, and a machine has no room to do otherwise. The host has.

use std::iter::successors;

use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE, checksum};

use super::Packed;

impl Packed {
    /// Why the engine must not be given this block. It refuses by itself one that is damaged or
    /// is another game's.
    pub fn impossibility_in(&self, block: &[u8]) -> Option<&'static str> {
        let layout = &self.state;
        let would_be_restored = block.len() == layout.initial.len()
            && block.starts_with(self.stamp())
            && block[STAMP_SIZE..HEADER_SIZE] == checksum(&block[HEADER_SIZE..]).to_le_bytes();
        if !would_be_restored {
            return None;
        }
        let (first, last) = (layout.first_thing.0, layout.last_thing.0);
        let places = &block[layout.parents_at - layout.block_at..][..(first..=last).len()];
        let held = layout.saved_things.iter().map(|it| &block[usize::from(it.0) - layout.block_at]);
        if held.chain(places).any(|&thing| thing > last) {
            return Some("it names a room or thing that the game lacks");
        }
        let holder = |&place: &u8| Some(places[usize::from(place.checked_sub(first)?)]);
        let is_in_a_ring = |&place| successors(Some(place), holder).nth(places.len()).is_some();
        (layout.nested && places.iter().any(is_in_a_ring)).then_some("a thing is inside itself")
    }
}
