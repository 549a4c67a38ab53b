//! Saved games on a disk.
//!
//! Each slot holds its game twice, on separate tracks. A restore reads the second copy only if
//! the first is unsound, and a save writes last the copy that a restore would read. So whenever
//! the power fails, one of them is whole.

use crate::console::Console;
use crate::device::Outcome;
use crate::game::Game;

pub const SECTOR_SIZE: usize = 256;

/// Where things are on the game's disk, as numbers of sectors.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk<'a> {
    /// It starts with the game's stamp.
    pub label: u16,
    /// Where each copy of slot 1 starts. The other slots follow it.
    pub first_copies: u16,
    pub second_copies: u16,
    /// 0 for a game that is not on a disk.
    pub sectors_per_save: u8,
    pub first_page: u16,
    /// The sum of each page of text. With none, the text is in memory.
    pub page_sums: &'a [u8],
}

impl Disk<'_> {
    pub fn is_used(&self) -> bool {
        self.sectors_per_save != 0
    }
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn save_on_disk(&mut self) -> bool {
        let Disk { first_copies, second_copies, .. } = self.story.disk;
        self.outcome =
            self.console.read_disk(self.story.disk.label, &mut self.spare[..SECTOR_SIZE]);
        if self.outcome == Outcome::Done && !self.spare_is_this_games() {
            self.outcome = Outcome::WrongDisk;
        }
        let saved = self.outcome == Outcome::Done && {
            let (early, late) = match self.read_copy(first_copies) {
                true => (second_copies, first_copies),
                false => (first_copies, second_copies),
            };
            self.write_copy(early) && self.write_copy(late)
        };
        self.forget_spare();
        self.complain();
        saved
    }

    /// Leaves the game in the spare block, if there is a sound one.
    pub(crate) fn fetch_from_disk(&mut self) -> bool {
        let Disk { first_copies, second_copies, .. } = self.story.disk;
        let is_found = self.read_copy(first_copies) || self.read_copy(second_copies);
        self.complain();
        is_found
    }

    fn read_copy(&mut self, copies: u16) -> bool {
        self.transfer(copies, Direction::In) && self.spare_is_this_games() && self.spare_is_sound()
    }

    fn write_copy(&mut self, copies: u16) -> bool {
        self.remember();
        if !self.transfer(copies, Direction::Out) {
            return false;
        }
        self.forget_spare();
        let is_verified = self.transfer(copies, Direction::In) && self.spare_is_the_state();
        if !is_verified {
            self.outcome = Outcome::BadSector;
        }
        is_verified
    }

    /// Moves one copy of the chosen slot between the disk and the spare block.
    fn transfer(&mut self, copies: u16, direction: Direction) -> bool {
        let count = self.story.disk.sectors_per_save;
        let first = copies + u16::from((self.slot - 1) * count);
        for part in 0..count {
            let (sector, start) = (first + u16::from(part), usize::from(part) * SECTOR_SIZE);
            let bytes = &mut self.spare[start..start + SECTOR_SIZE];
            self.outcome = match direction {
                Direction::In => self.console.read_disk(sector, bytes),
                Direction::Out => self.console.write_disk(sector, bytes),
            };
            if self.outcome != Outcome::Done {
                return false;
            }
        }
        true
    }

    /// These words cannot be the story's own, which may be on the very disk.
    pub(crate) fn complain(&mut self) {
        match self.outcome {
            Outcome::Done => {}
            Outcome::NoDisk => self.print_plain(b"NO DISK. "),
            Outcome::Protected => self.print_plain(b"THE DISK IS PROTECTED. "),
            Outcome::BadSector => self.print_plain(b"BAD SECTOR. "),
            Outcome::WrongDisk => self.print_plain(b"WRONG DISK. "),
        }
    }
}

#[derive(Clone, Copy)]
enum Direction {
    In,
    Out,
}
