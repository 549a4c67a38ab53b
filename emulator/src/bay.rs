//! The disk drive as its owner sees it. Each machine's controller works the mechanism.

use anyhow::{Result, ensure};
use rushlight_media::disk::{Address, Disk, Kind};

use crate::{Machine, Model};

/// A driver that is wrong at all is wrong thousands of times.
const MOST_WARNINGS: usize = 20;

#[derive(Clone, Default)]
pub struct Bay {
    /// A machine that loads from tape has no controller.
    pub is_fitted: bool,
    /// A controller marks a sector as bad when it begins to write it, so that the disk is as it
    /// would really be if the power failed.
    pub disk: Option<Disk>,
    pub is_written: bool,
    /// Each sector whose data the program has read.
    pub reads: Vec<Address>,
    /// How often a disk has been put in or taken out.
    pub changes: u32,
    /// An Apple's controller is here, if not in slot 6.
    pub moved_to_slot: Option<u8>,
    warnings: Vec<String>,
}

impl Bay {
    /// Notes what a real drive might not have put up with.
    pub fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

impl Model {
    pub fn disk_kind(self) -> Kind {
        match self {
            Model::Trs80Model1 => Kind::Model1,
            Model::Trs80Model3 => Kind::Model3,
            Model::Apple2Plus | Model::Apple2e => Kind::Apple,
        }
    }
}

impl Machine {
    /// Takes a machine that has just been switched on to where the disk's program first waits for
    /// a key. The transcript begins at the program's entry, if that is known.
    pub fn boot(&mut self, disk: Disk, entry: Option<u16>) -> Result<()> {
        let (model, kind) = (self.model(), disk.kind);
        ensure!(kind == model.disk_kind(), "the {model} cannot boot a {kind}");
        self.board_mut().bay.is_fitted = true;
        self.change_disk(Some(disk));
        self.watch.awaited_entry = entry;
        self.run_until_waiting()?;
        self.check_started()
    }

    /// Gives the disk that was in the drive.
    pub fn change_disk(&mut self, disk: Option<Disk>) -> Option<Disk> {
        self.board_mut().bay.changes += 1;
        std::mem::replace(&mut self.board_mut().bay.disk, disk)
    }

    /// Moves an Apple's controller, before it boots.
    pub fn set_disk_slot(&mut self, slot: u8) -> Result<()> {
        ensure!((1..=7).contains(&slot), "an Apple II has slots 1 to 7, and no slot {slot}");
        self.board_mut().bay.moved_to_slot = Some(slot);
        Ok(())
    }

    pub fn disk(&self) -> Option<&Disk> {
        self.board().bay.disk.as_ref()
    }

    /// A copy of the disk, once after each turn that has written to it.
    pub fn take_written_disk(&mut self) -> Option<Disk> {
        let is_ready = self.is_waiting_for_key() && self.board().bay.is_written;
        self.board_mut().bay.is_written &= !is_ready;
        self.disk().filter(|_| is_ready).cloned()
    }

    /// A write has begun, and the turn is not yet over.
    pub fn is_writing_disk(&self) -> bool {
        self.board().bay.is_written && !self.is_waiting_for_key()
    }

    pub fn sectors_read(&self) -> &[Address] {
        &self.board().bay.reads
    }

    /// What the program did that a real drive might not have put up with.
    pub fn disk_warnings(&self) -> &[String] {
        &self.board().bay.warnings
    }
}
