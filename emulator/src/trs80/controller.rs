//! The disk controller: a WD1771 in the Model I, and a WD1793 in the Model III.
//!
//! A command goes through phases. Each is due at some cycle, does its work then, and names the next.

use rushlight_media::disk::{Flaw, SECTOR_SIZE, Sector};

use super::drive::{Drive, Landmark};
use crate::Model;
use crate::bay::Bay;

// The bits of the status. Some mean one thing after a move of the head, and another after a transfer.
const BUSY: u8 = 1 << 0;
const INDEX: u8 = 1 << 1;
const BYTE_DUE: u8 = 1 << 1;
const TRACK_0: u8 = 1 << 2;
const LOST_DATA: u8 = 1 << 2;
const CRC_ERROR: u8 = 1 << 3;
const NOT_FOUND: u8 = 1 << 4;
const HEAD_LOADED: u8 = 1 << 5;
const DIRECTORY_MARK: u8 = 1 << 5;
const PROTECTED: u8 = 1 << 6;
const NOT_READY: u8 = 1 << 7;

// The flags of a command that moves the head.
const STEP_RATE: u8 = 0b11;
const VERIFY: u8 = 1 << 2;
const LOAD_HEAD: u8 = 1 << 3;
const COUNT_TRACK: u8 = 1 << 4;
// The flags of a transfer.
const SETTLE: u8 = 1 << 2;
const USUAL_LENGTH: u8 = 1 << 3;
const SEVERAL: u8 = 1 << 4;
// The flag of an abort.
const INTERRUPT_NOW: u8 = 1 << 3;

const NEVER: u64 = u64::MAX;
const STATUS_MICROSECONDS: u64 = 60;
const LONGEST_HOLD_MICROSECONDS: u64 = 1024;
/// What a WD1771 takes a sector's length to be without `USUAL_LENGTH`.
const UNUSUAL_LENGTH: usize = 16;
/// A `.jv1` file gives this track the mark of a DOS's directory.
const DIRECTORY_TRACK: u8 = 17;
/// Counted from the end of the address field.
const FIRST_BYTE_WANTED: u64 = 2;
const WRITING_BEGINS: u64 = 11;
const CRC_LENGTH: u64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Seek,
    Step,
    Read,
    Write,
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    Stepping,
    Arriving,
    BeginningSearch,
    Passing(Landmark),
    WantingFirstByte,
    BeginningWrite,
    Byte(usize),
    Checksum,
}

#[derive(Clone)]
pub struct Controller {
    model: Model,
    pub drive: Drive,
    command: Command,
    flags: u8,
    track: u8,
    sector: u8,
    data: u8,
    errors: u8,
    is_byte_due: bool,
    pub is_interrupting: bool,
    is_stepping_in: bool,
    phase: Phase,
    pub due: u64,
    index_pulses: u8,
    /// The sector being transferred. It is `None` once the transfer cannot come out right.
    field: Option<Sector>,
    /// Until this cycle the status does not show that a command is under way.
    stale_until: u64,
    /// What the latest instruction did that a real machine might not put up with.
    pub complaint: Option<&'static str>,
}

impl Controller {
    pub fn new(model: Model) -> Controller {
        Controller {
            model,
            drive: Drive::new(model),
            command: Command::Seek,
            flags: 0,
            track: 0,
            sector: 1,
            data: 0,
            errors: 0,
            is_byte_due: false,
            is_interrupting: false,
            is_stepping_in: false,
            phase: Phase::Idle,
            due: NEVER,
            index_pulses: 0,
            field: None,
            stale_until: 0,
            complaint: None,
        }
    }

    pub fn read(&mut self, register: u8, bay: &Bay, now: u64) -> u8 {
        match register % 4 {
            0 if now < self.stale_until => {
                self.complaint = Some("the disk's status was read too soon after a command");
                self.status(bay, now) & !BUSY
            }
            0 => {
                self.is_interrupting = false;
                self.status(bay, now)
            }
            1 => self.track,
            2 => self.sector,
            _ => {
                self.is_byte_due = false;
                self.data
            }
        }
    }

    pub fn write(&mut self, register: u8, value: u8, bay: &Bay, now: u64) {
        match register % 4 {
            0 => self.begin(value, bay, now),
            1 => self.track = value,
            2 => self.sector = value,
            _ => (self.data, self.is_byte_due) = (value, false),
        }
    }

    /// The Model III stops its processor until a byte is due or the command ends. Gives the cycle
    /// at which it goes on.
    pub fn hold(&mut self, bay: &mut Bay, mut now: u64) -> u64 {
        let limit = now + self.microseconds(LONGEST_HOLD_MICROSECONDS);
        while !self.is_byte_due && !self.is_interrupting {
            if self.due > limit {
                self.complaint = Some("the processor was held for a byte that did not come");
                return limit;
            }
            now = self.due;
            self.run_until(now, bay);
        }
        now
    }

    #[inline]
    pub fn run_until(&mut self, now: u64, bay: &mut Bay) {
        while self.due <= now {
            (self.phase, self.due) = self.advance(bay, self.due);
        }
    }

    fn status(&self, bay: &Bay, now: u64) -> u8 {
        let bit = |bit: u8, is_set: bool| if is_set { bit } else { 0 };
        let signals = match self.command {
            Command::Read | Command::Write => bit(BYTE_DUE, self.is_byte_due),
            Command::Seek | Command::Step => {
                bit(INDEX, self.drive.sees_index(bay, now))
                    | bit(TRACK_0, self.drive.is_at_track_0(now))
                    | bit(HEAD_LOADED, self.flags & (LOAD_HEAD | VERIFY) != 0)
                    | bit(PROTECTED, self.drive.is_protected(bay, now))
            }
        };
        self.errors
            | signals
            | bit(BUSY, self.is_busy())
            | bit(NOT_READY, !self.drive.is_ready(now))
    }

    fn is_busy(&self) -> bool {
        self.due != NEVER
    }

    fn is_wd1771(&self) -> bool {
        self.model == Model::Trs80Model1
    }

    fn microseconds(&self, count: u64) -> u64 {
        self.model.milliseconds(count) / 1000
    }

    fn begin(&mut self, code: u8, bay: &Bay, now: u64) {
        let is_abort = code >> 4 == 0xD;
        if self.is_busy() && !is_abort {
            self.complaint = Some("a command was lost, because the disk controller was busy");
            return;
        }
        self.stale_until = now + self.microseconds(STATUS_MICROSECONDS);
        if is_abort {
            return self.abort(code);
        }
        (self.flags, self.errors) = (code, 0);
        (self.is_byte_due, self.is_interrupting) = (false, false);
        if !self.drive.is_ready(now) {
            self.complaint = Some("a disk command was given while the motor was stopped");
        }
        (self.phase, self.due) = match code {
            ..0x80 => self.begin_move(now),
            0x80..0xA0 => self.begin_transfer(Command::Read, bay, now),
            0xA0..0xC0 => self.begin_transfer(Command::Write, bay, now),
            _ => {
                self.complaint = Some("commands for addresses and whole tracks are not emulated");
                self.command = Command::Read;
                self.finish(NOT_FOUND)
            }
        };
    }

    fn abort(&mut self, code: u8) {
        if !self.is_busy() {
            (self.command, self.flags, self.errors) = (Command::Seek, 0, 0);
        }
        (self.phase, self.due, self.is_byte_due) = (Phase::Idle, NEVER, false);
        self.is_interrupting = code & INTERRUPT_NOW != 0;
    }

    fn begin_move(&mut self, now: u64) -> (Phase, u64) {
        self.command = if self.flags < 0x20 { Command::Seek } else { Command::Step };
        match self.flags {
            // A restore is a seek from as far away as can be, which track 0 cuts short.
            ..0x10 => (self.track, self.data) = (u8::MAX, 0),
            0x40.. => self.is_stepping_in = self.flags < 0x60,
            _ => {}
        }
        (Phase::Stepping, now + self.microseconds(STATUS_MICROSECONDS))
    }

    fn begin_transfer(&mut self, command: Command, bay: &Bay, now: u64) -> (Phase, u64) {
        self.command = command;
        if !self.drive.is_ready(now) {
            self.finish(0)
        } else if command == Command::Write && self.drive.is_protected(bay, now) {
            self.finish(PROTECTED)
        } else {
            self.search_after(self.flags & SETTLE != 0, now)
        }
    }

    fn finish(&mut self, errors: u8) -> (Phase, u64) {
        self.errors |= errors;
        self.is_interrupting = true;
        (Phase::Idle, NEVER)
    }

    fn advance(&mut self, bay: &mut Bay, now: u64) -> (Phase, u64) {
        match self.phase {
            Phase::Idle => (Phase::Idle, NEVER),
            Phase::Stepping => self.step(bay, now),
            Phase::Arriving if self.flags & VERIFY != 0 => self.search_after(true, now),
            Phase::Arriving => self.finish(0),
            Phase::BeginningSearch => self.search_on(now),
            Phase::Passing(Landmark::IndexHole) => self.count_turn(bay, now),
            Phase::Passing(Landmark::Sector(number)) => self.read_address(number, bay, now),
            Phase::WantingFirstByte => {
                self.is_byte_due = true;
                let wait = WRITING_BEGINS - FIRST_BYTE_WANTED;
                (Phase::BeginningWrite, self.drive.after_bytes(wait, now))
            }
            Phase::BeginningWrite => self.begin_write(bay, now),
            Phase::Byte(index) => self.move_byte(index, bay, now),
            Phase::Checksum => self.end_sector(bay, now),
        }
    }

    fn step(&mut self, bay: &mut Bay, now: u64) -> (Phase, u64) {
        let is_seek = self.command == Command::Seek;
        if is_seek {
            if self.track == self.data {
                return (Phase::Arriving, now);
            }
            self.is_stepping_in = self.data > self.track;
        }
        if !self.is_stepping_in && self.drive.is_at_track_0(now) {
            self.track = 0;
            return (Phase::Arriving, now);
        }
        if is_seek || self.flags & COUNT_TRACK != 0 {
            self.track = self.track.wrapping_add_signed(if self.is_stepping_in { 1 } else { -1 });
        }
        let rates = if self.is_wd1771() { [12, 12, 20, 40] } else { [6, 12, 20, 30] };
        let (rate, slowest) = (rates[usize::from(self.flags & STEP_RATE)], rates[3]);
        if rate < slowest {
            bay.warn(format!("the head was stepped in {rate} ms, and old drives need {slowest}"));
        }
        let arrival = now + self.model.milliseconds(rate);
        self.drive.step(self.is_stepping_in, now, arrival);
        (if is_seek { Phase::Stepping } else { Phase::Arriving }, arrival)
    }

    fn search_after(&mut self, settles: bool, now: u64) -> (Phase, u64) {
        self.index_pulses = 0;
        let delay = if self.is_wd1771() { 20 } else { 30 };
        (Phase::BeginningSearch, now + if settles { self.model.milliseconds(delay) } else { 1 })
    }

    fn search_on(&self, now: u64) -> (Phase, u64) {
        let (landmark, due) = self.drive.next_landmark(now);
        (Phase::Passing(landmark), due)
    }

    /// Only index pulses end a search, so with no disk it goes on for ever.
    fn count_turn(&mut self, bay: &Bay, now: u64) -> (Phase, u64) {
        self.index_pulses += u8::from(self.drive.is_turning(bay, now));
        let limit = if self.is_wd1771() { 2 } else { 5 };
        if self.index_pulses == limit { self.finish(NOT_FOUND) } else { self.search_on(now) }
    }

    fn read_address(&mut self, number: u8, bay: &Bay, now: u64) -> (Phase, u64) {
        let sector = self.drive.sector(number, bay, now).filter(|sector| {
            sector.flaw != Some(Flaw::Missing) && self.drive.address(number).track == self.track
        });
        let (phase, wait) = match self.command {
            _ if sector.is_none() => return self.search_on(now),
            Command::Seek | Command::Step => return self.finish(0),
            _ if number != self.sector => return self.search_on(now),
            Command::Read => (Phase::Byte(0), self.drive.format().gap + 1),
            Command::Write => (Phase::WantingFirstByte, FIRST_BYTE_WANTED),
        };
        self.field = sector.cloned();
        if self.command == Command::Read {
            self.field.take_if(|_| !self.drive.is_settled(now));
            if self.is_wd1771() && self.track == DIRECTORY_TRACK {
                self.errors |= DIRECTORY_MARK;
            }
        }
        (phase, self.drive.after_bytes(wait, now))
    }

    fn begin_write(&mut self, bay: &mut Bay, now: u64) -> (Phase, u64) {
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

    fn move_byte(&mut self, index: usize, bay: &mut Bay, now: u64) -> (Phase, u64) {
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

    fn end_sector(&mut self, bay: &mut Bay, now: u64) -> (Phase, u64) {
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
