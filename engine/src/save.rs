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
    fn block_end(&self) -> usize {
        self.story.block_at + self.story.initial.len()
    }

    pub(crate) fn restart(&mut self) {
        let (start, end) = (self.story.block_at, self.block_end());
        self.state[start..end].copy_from_slice(self.story.initial);
    }

    pub(crate) fn save(&mut self) -> bool {
        let (start, end) = (self.story.block_at, self.block_end());
        let [low, high] = checksum(&self.state[start + HEADER_SIZE..end]).to_le_bytes();
        self.state[start + STAMP_SIZE] = low;
        self.state[start + STAMP_SIZE + 1] = high;
        self.console.save(&self.state[start..end])
    }

    /// Changes nothing unless the whole block is sound.
    pub(crate) fn restore(&mut self) -> bool {
        let size = self.story.initial.len();
        self.forget_spare();
        self.console.restore(&mut self.spare[..size]);
        let stored = u16::from_le_bytes([self.spare[STAMP_SIZE], self.spare[STAMP_SIZE + 1]]);
        if checksum(&self.spare[HEADER_SIZE..size]) != stored {
            self.forget_spare();
        }
        self.load_spare()
    }

    /// Keeps the state for UNDO.
    pub(crate) fn remember(&mut self) {
        let (start, end) = (self.story.block_at, self.block_end());
        self.spare[..end - start].copy_from_slice(&self.state[start..end]);
    }

    /// Makes the spare block the state, if it is this game's. It serves only once.
    pub(crate) fn load_spare(&mut self) -> bool {
        let (start, end) = (self.story.block_at, self.block_end());
        if self.spare[..STAMP_SIZE] != self.story.initial[..STAMP_SIZE] {
            return false;
        }
        self.state[start..end].copy_from_slice(&self.spare[..end - start]);
        self.forget_spare();
        true
    }

    pub(crate) fn forget_spare(&mut self) {
        self.spare[0] = 0;
    }
}
