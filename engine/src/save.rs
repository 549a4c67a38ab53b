//! The save block, which is the same on every machine and on the host.
//!
//! It starts with a stamp (the format's version and three bytes that identify the game) and a
//! checksum of all that follows. `docs/saves.md` gives the rest.

use crate::console::Console;
use crate::game::Game;

pub const VERSION: u8 = 1;
pub const STAMP_SIZE: usize = 4;
pub const HEADER_SIZE: usize = STAMP_SIZE + 2;

/// CRC-16/IBM-3740. A mere sum could miss a save that is half old and half new, since a thing
/// taken and a thing dropped cancel out.
pub fn checksum(state: &[u8]) -> u16 {
    let mut sum: u16 = 0xffff;
    for &byte in state {
        sum ^= u16::from_le_bytes([0, byte]);
        for _ in 0..8u8 {
            sum = if sum < 0x8000 { sum << 1 } else { sum << 1 ^ 0x1021 };
        }
    }
    sum
}

impl<C: Console> Game<'_, C> {
    fn block_end(&self) -> usize {
        self.story.block_at + self.story.initial.len()
    }

    /// For a debugger on the host. The checksum is only brought up to date by a save.
    pub fn block(&mut self) -> &mut [u8] {
        let (start, end) = (self.story.block_at, self.block_end());
        &mut self.state[start..end]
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
        self.slot_exists()
            && if self.story.disk.is_used() {
                self.save_on_disk()
            } else {
                self.console.save(self.slot, &self.state[start..end])
            }
    }

    /// Changes nothing unless the whole block is sound.
    pub(crate) fn restore(&mut self) -> bool {
        self.forget_spare();
        if !self.slot_exists() {
            return false;
        }
        let is_sound = if self.story.disk.is_used() {
            self.fetch_from_disk()
        } else {
            self.console.restore(self.slot, &mut self.spare[..self.story.initial.len()]);
            self.spare_is_sound()
        };
        let is_restored = is_sound && self.load_spare();
        if self.story.sentences {
            self.forget_spare();
        }
        is_restored
    }

    pub(crate) fn spare_is_sound(&self) -> bool {
        let stored = u16::from_le_bytes([self.spare[STAMP_SIZE], self.spare[STAMP_SIZE + 1]]);
        checksum(&self.spare[HEADER_SIZE..self.story.initial.len()]) == stored
    }

    pub(crate) fn spare_is_this_games(&self) -> bool {
        self.spare[..STAMP_SIZE] == self.story.initial[..STAMP_SIZE]
    }

    pub(crate) fn spare_is_the_state(&self) -> bool {
        let (start, end) = (self.story.block_at, self.block_end());
        self.spare[..end - start] == self.state[start..end]
    }

    /// Keeps the state for UNDO.
    pub(crate) fn remember(&mut self) {
        let (start, end) = (self.story.block_at, self.block_end());
        self.spare[..end - start].copy_from_slice(&self.state[start..end]);
    }

    /// It serves only once.
    pub(crate) fn undo(&mut self) -> bool {
        let is_undone = self.load_spare();
        self.forget_spare();
        is_undone
    }

    /// Makes the spare block the state, if it is this game's.
    fn load_spare(&mut self) -> bool {
        let (start, end) = (self.story.block_at, self.block_end());
        if !self.spare_is_this_games() {
            return false;
        }
        self.state[start..end].copy_from_slice(&self.spare[..end - start]);
        true
    }

    pub(crate) fn forget_spare(&mut self) {
        self.spare[0] = 0;
    }
}
