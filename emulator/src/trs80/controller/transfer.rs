//! The commands that read and write sectors, a byte at a time as the disk turns.

use rushlight_media::disk::{Flaw, SECTOR_SIZE, Sector};

use super::status::{CRC_ERROR, DIRECTORY_MARK, LOST_DATA, PROTECTED};
use super::{Command, Controller, Next, Phase};
use crate::bay::Bay;

// Their flags.
const SETTLE: u8 = 1 << 2;
const SEVERAL: u8 = 1 << 4;
// On the WD1771 only.
const USUAL_LENGTH: u8 = 1 << 3;
const WD1771_OTHER_MARK: u8 = 0b11;
// On the WD1793 only. Together, the last two ask for an address field of the second side.
const WD1793_OTHER_MARK: u8 = 0b01;
const COMPARE_SIDE: u8 = 1 << 1;
const SECOND_SIDE: u8 = 1 << 3;

/// What a WD1771 takes a sector's length to be without `USUAL_LENGTH`.
const UNUSUAL_LENGTH: usize = 16;
/// A `.jv1` file gives this track the mark of a DOS's directory.
const DIRECTORY_TRACK: u8 = 17;
// In bytes from the end of the address field.
const FIRST_BYTE_WANTED: u64 = 2;
const WRITING_BEGINS: u64 = 11;

const CRC_LENGTH: u64 = 2;

impl Controller {
    pub(super) fn begin_transfer(&mut self, command: Command, bay: &Bay, now: u64) -> Next {
        self.command = command;
        let other_mark = if self.is_wd1771() { WD1771_OTHER_MARK } else { WD1793_OTHER_MARK };
        if command == Command::Write && self.flags & other_mark != 0 {
            self.complaint = Some("a write asked for a data mark other than FB, which is not kept");
        }
        if !self.drive.is_ready(now) {
            self.finish(0)
        } else if command == Command::Write && self.drive.is_protected(bay, now) {
            self.finish(PROTECTED)
        } else {
            self.search_after(self.flags & SETTLE != 0, now)
        }
    }

    pub(super) fn wants_sector(&self, number: u8) -> bool {
        let wants_second_side =
            !self.is_wd1771() && self.flags & COMPARE_SIDE != 0 && self.flags & SECOND_SIDE != 0;
        number == self.sector && !wants_second_side
    }

    /// The sector's address field has just passed.
    pub(super) fn begin_sector(&mut self, sector: &Sector, now: u64) -> Next {
        if self.command == Command::Write {
            self.field = Some(sector.clone());
            return (Phase::WantingFirstByte, self.drive.after_bytes(FIRST_BYTE_WANTED, now));
        }
        self.field = self.drive.is_settled(now).then(|| sector.clone());
        if self.is_wd1771() && self.track == DIRECTORY_TRACK {
            self.errors |= DIRECTORY_MARK;
        }
        (Phase::Byte(0), self.drive.after_bytes(self.drive.format().gap + 1, now))
    }

    pub(super) fn want_first_byte(&mut self, now: u64) -> Next {
        self.is_byte_due = true;
        (Phase::BeginningWrite, self.drive.after_bytes(WRITING_BEGINS - FIRST_BYTE_WANTED, now))
    }

    pub(super) fn begin_write(&mut self, bay: &mut Bay, now: u64) -> Next {
        if self.is_byte_due {
            return self.finish(LOST_DATA);
        }
        self.change_field(bay, now, |sector| sector.flaw = Some(Flaw::BadData));
        for (is_sound, what) in [
            (self.drive.is_steady(now), "the motor was up to speed"),
            (self.drive.is_settled(now), "the head had settled"),
        ] {
            if !is_sound {
                bay.warn(format!("a sector was written before {what}"));
                self.field = None;
            }
        }
        (Phase::Byte(0), self.drive.after_bytes(self.drive.format().gap - WRITING_BEGINS, now))
    }

    pub(super) fn move_byte(&mut self, index: usize, bay: &mut Bay, now: u64) -> Next {
        let is_usual = !self.is_wd1771() || self.flags & USUAL_LENGTH != 0;
        let is_last = index + 1 == if is_usual { SECTOR_SIZE } else { UNUSUAL_LENGTH };
        if self.is_byte_due {
            self.errors |= LOST_DATA;
        }
        let is_write = self.command == Command::Write;
        if is_write {
            let byte = if self.is_byte_due { 0 } else { self.data };
            self.change_field(bay, now, |sector| sector.bytes[index] = byte);
        } else {
            self.check_field(bay, now);
            self.data = self.field.as_ref().map_or(0, |sector| sector.bytes[index]);
        }
        self.is_byte_due = !(is_write && is_last);
        if !is_last {
            return (Phase::Byte(index + 1), self.drive.after_bytes(1, now));
        }
        self.field.take_if(|_| !is_usual);
        (Phase::Checksum, self.drive.after_bytes(CRC_LENGTH + u64::from(is_write), now))
    }

    pub(super) fn end_sector(&mut self, bay: &mut Bay, now: u64) -> Next {
        if self.command == Command::Write {
            // The controller cannot tell a write that went wrong.
            self.change_field(bay, now, |sector| sector.flaw = None);
        } else {
            bay.reads.push(self.drive.address(self.sector));
            if self.field.as_ref().is_none_or(|sector| sector.flaw.is_some()) {
                return self.finish(CRC_ERROR);
            }
        }
        if self.flags & SEVERAL == 0 {
            return self.finish(0);
        }
        self.sector = self.sector.wrapping_add(1);
        self.search_after(false, now)
    }

    /// The motor may have stopped, or the disk been changed, since the last byte.
    fn check_field(&mut self, bay: &Bay, now: u64) {
        self.field.take_if(|field| self.drive.sector(self.sector, bay, now) != Some(field));
    }

    fn change_field(&mut self, bay: &mut Bay, now: u64, change: impl Fn(&mut Sector)) {
        self.check_field(bay, now);
        let disk = bay.disk.as_mut().filter(|disk| !disk.is_protected);
        let sector = disk.and_then(|disk| disk.sector_mut(self.drive.address(self.sector)));
        if let Some((field, sector)) = self.field.as_mut().zip(sector) {
            change(field);
            change(sector);
            bay.is_written = true;
        }
    }
}
