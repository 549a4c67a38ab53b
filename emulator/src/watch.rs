//! What is looked at between one instruction and the next: the program's start, its profile, and
//! jumps to where there is no code.

use anyhow::{Result, ensure};

use crate::board::Computer;
use crate::profile::Profile;
use crate::scribe::Scribe;

#[derive(Clone, Default)]
pub struct Watch {
    /// The entry of a program that has not yet started.
    pub awaited_entry: Option<u16>,
    /// Where our own ROM may be entered. A genuine one may be entered anywhere.
    pub rom_entries: Option<&'static [u16]>,
    pub profile: Option<Profile>,
}

impl Watch {
    pub fn run(&mut self, computer: &mut impl Computer, until: u64) -> Result<()> {
        let rom = computer.board().model.rom();
        while computer.board().clock < until {
            let (from, began) = (computer.program_counter(), computer.board().clock);
            if self.awaited_entry == Some(from) {
                self.awaited_entry = None;
                let board = computer.board_mut();
                board.touched.fill(false);
                board.scribe = Scribe::new(board.page);
            }
            computer.step()?;
            if let Some(profile) = &mut self.profile {
                let board = computer.board();
                profile.note(from, board.clock - began, board);
            }
            let to = computer.program_counter();
            if let Some(entries) = computer.card_entries(to) {
                let is_within = computer.card_entries(from).is_some();
                ensure!(
                    is_within || entries.contains(&to) || computer.is_return(from),
                    "it went from {from:04X} to {to:04X}, where our disk PROM has no routine"
                );
            } else if !rom.contains(&to.into()) {
                let is_memory = computer.board().has_ram_at(to);
                ensure!(is_memory, "it went from {from:04X} to {to:04X}, where there is no RAM");
            } else if !rom.contains(&from.into())
                && let Some(entries) = self.rom_entries
            {
                ensure!(
                    entries.contains(&to) || computer.is_return(from),
                    "it went from {from:04X} to {to:04X}, which only a genuine ROM has a routine for"
                );
            }
        }
        Ok(())
    }
}
