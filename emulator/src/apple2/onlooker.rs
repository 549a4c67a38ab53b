//! Follows the nibbles that pass a Disk II's head. The controller itself knows nothing of sectors.

use rushlight_media::disk::gcr::{ADDRESS_PROLOGUE, DATA_NIBBLES, DATA_PROLOGUE};
use rushlight_media::disk::{Address, SECTOR_SIZE};

#[derive(Clone, Default)]
pub struct Onlooker {
    /// The last sixteen nibbles.
    recent: u128,
    /// From the last address field.
    pub address: Option<Address>,
    /// Since the last data prologue: nibbles that passed, nibbles that the program took from the
    /// latch, and bytes that it stored.
    passed: usize,
    taken: usize,
    stored: usize,
}

impl Onlooker {
    pub fn note_passed(&mut self, nibble: u8) {
        self.recent = self.recent << 8 | u128::from(nibble);
        self.passed += 1;
        let recent = self.recent.to_be_bytes();
        let number = |at: usize| (recent[at] << 1 | 1) & recent[at + 1];
        if recent[5..8] == ADDRESS_PROLOGUE {
            self.address = Some(Address { track: number(10), sector: number(12) });
        } else if recent.ends_with(&DATA_PROLOGUE) {
            (self.passed, self.taken, self.stored) = (0, 0, 0);
        }
    }

    /// The zero page and the stack are busy during any search, so they do not count.
    #[inline]
    pub fn note_store(&mut self, address: u16) {
        self.stored += usize::from(address >= 0x200);
    }

    /// Gives the sector whose data the program has now read. One that only searches takes every
    /// nibble too, but does not keep them.
    pub fn note_taken(&mut self) -> Option<Address> {
        self.taken += 1;
        let is_whole = self.passed == DATA_NIBBLES && self.taken >= DATA_NIBBLES;
        self.address.filter(|_| is_whole && self.stored >= SECTOR_SIZE)
    }
}
