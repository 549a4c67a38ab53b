//! The saved games on a disk, read and written as the engine's `disk` module does.

use anyhow::{Result, ensure};
use rushlight_engine::format::{HEADER_SIZE, SLOTS, STAMP_SIZE, STATE_LIMIT, VERSION, checksum};

use super::{GameDisk, load, sectors_for, store};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    Empty,
    Saved(Vec<u8>),
    /// Neither copy is sound, for this reason.
    Damaged(String),
}

impl GameDisk {
    /// Each slot's number and contents.
    pub fn slots(&self) -> impl Iterator<Item = (u8, Slot)> {
        (1..=SLOTS).map(|number| (number, self.slot(number)))
    }

    /// Each slot's number and save block, where it has one.
    pub fn saves(&self) -> impl Iterator<Item = (u8, Vec<u8>)> {
        self.slots().filter_map(|(number, slot)| match slot {
            Slot::Saved(block) => Some((number, block)),
            _ => None,
        })
    }

    pub fn put_save(&mut self, slot: u8, block: &[u8]) -> Result<()> {
        ensure!((1..=SLOTS).contains(&slot), "a disk has slots 1 to {SLOTS}");
        self.check_save(block)?;
        for first in self.copies(slot) {
            store(&mut self.disk, first, block);
        }
        Ok(())
    }

    pub fn slot(&self, number: u8) -> Slot {
        match self.slot_copies(number) {
            [first @ Slot::Saved(_), _] | [first, Slot::Empty] => first,
            [_, second] => second,
        }
    }

    /// What each of a slot's two copies holds by itself.
    pub fn slot_copies(&self, number: u8) -> [Slot; 2] {
        self.copies(number).map(|first| {
            let place = super::address(self.disk.kind, first);
            match load(&self.disk, first, self.label.save_size.into()) {
                Ok(block) if block.iter().all(|&byte| byte == 0) => Slot::Empty,
                Ok(block) if self.check_save(&block).is_ok() => Slot::Saved(block),
                Ok(_) => Slot::Damaged(format!("the save from {place} fails its checksum")),
                Err(error) => Slot::Damaged(error.to_string()),
            }
        })
    }

    fn copies(&self, slot: u8) -> [u16; 2] {
        let offset = u16::from(slot - 1) * sectors_for(self.label.save_size.into());
        self.label.copies.map(|first| first + offset)
    }

    fn check_save(&self, block: &[u8]) -> Result<()> {
        ensure!(block.starts_with(&self.label.stamp), "it is not a save of {}", self.label.title);
        ensure!(
            block.len() == usize::from(self.label.save_size) && is_sound_save(block),
            "the save is damaged"
        );
        Ok(())
    }
}

/// Whether these bytes are a whole save of some game.
pub fn is_sound_save(block: &[u8]) -> bool {
    (HEADER_SIZE + 1..=STATE_LIMIT).contains(&block.len())
        && block[0] == VERSION
        && block[STAMP_SIZE..HEADER_SIZE] == checksum(&block[HEADER_SIZE..]).to_le_bytes()
}
