//! The save block, which is the same on every machine and on the host.
//!
//! It starts with a stamp (the format's version and three bytes that identify the game) and a
//! checksum of all that follows. `docs/saves.md` gives the rest.

use crate::console::Console;
use crate::game::Game;

pub const VERSION: u8 = 1;
pub const STAMP_SIZE: usize = 4;
pub const HEADER_SIZE: usize = STAMP_SIZE + 2;

/// Rotating between bytes makes their order count.
pub fn checksum(state: &[u8]) -> u16 {
    let mut sum: u16 = 1;
    for &byte in state {
        sum = sum.rotate_left(1).wrapping_add(u16::from(byte));
    }
    sum
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn restart(&mut self) {
        self.state[..self.story.initial.len()].copy_from_slice(self.story.initial);
    }

    pub(crate) fn save(&mut self) -> bool {
        let size = self.story.initial.len();
        self.spare[..size].copy_from_slice(&self.state[..size]);
        let [low, high] = self.spare_checksum().to_le_bytes();
        self.spare[STAMP_SIZE] = low;
        self.spare[STAMP_SIZE + 1] = high;
        self.console.save(&self.spare[..size])
    }

    /// Changes nothing unless the whole block is sound.
    pub(crate) fn restore(&mut self) -> bool {
        let size = self.story.initial.len();
        // If nothing arrives, the last block to pass through must not be taken for it.
        self.spare[0] = 0;
        self.console.restore(&mut self.spare[..size]);
        let stored = u16::from_le_bytes([self.spare[STAMP_SIZE], self.spare[STAMP_SIZE + 1]]);
        if self.spare_checksum() != stored || self.spare[..STAMP_SIZE] != self.state[..STAMP_SIZE] {
            return false;
        }
        self.state[..size].copy_from_slice(&self.spare[..size]);
        true
    }

    fn spare_checksum(&self) -> u16 {
        checksum(&self.spare[HEADER_SIZE..self.story.initial.len()])
    }
}
