//! The disk controller: a WD1771 in the Model I, and a WD1793 in the Model III.
//!
//! A command goes through phases. Each is due at some cycle, does its work then, and names the next.
//! This file has the registers and that loop. The phases are in `seek`, `search` and `transfer`.

mod search;
mod seek;
mod status;
mod transfer;

use rushlight_media::disk::Sector;

use super::drive::{Drive, Landmark};
use crate::Model;
use crate::bay::Bay;
use status::{BUSY, NOT_FOUND};

/// The flag of an abort.
const INTERRUPT_NOW: u8 = 1 << 3;

// The registers before the last, which holds the data.
const COMMAND_AND_STATUS: u8 = 0;
const TRACK: u8 = 1;
const SECTOR: u8 = 2;

const NEVER: u64 = u64::MAX;
const STATUS_MICROSECONDS: u64 = 60;
const LONGEST_HOLD_MICROSECONDS: u64 = 1024;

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

/// A phase, and the cycle at which it is due.
type Next = (Phase, u64);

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
    due: u64,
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
            COMMAND_AND_STATUS if now < self.stale_until => {
                self.complaint = Some("the disk's status was read too soon after a command");
                self.status(bay, now) & !BUSY
            }
            COMMAND_AND_STATUS => {
                self.is_interrupting = false;
                self.status(bay, now)
            }
            TRACK => self.track,
            SECTOR => self.sector,
            _ => {
                self.is_byte_due = false;
                self.data
            }
        }
    }

    pub fn write(&mut self, register: u8, value: u8, bay: &Bay, now: u64) {
        match register % 4 {
            COMMAND_AND_STATUS => self.begin(value, bay, now),
            TRACK => self.track = value,
            SECTOR => self.sector = value,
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

    fn finish(&mut self, errors: u8) -> Next {
        self.errors |= errors;
        self.is_interrupting = true;
        (Phase::Idle, NEVER)
    }

    fn advance(&mut self, bay: &mut Bay, now: u64) -> Next {
        match self.phase {
            Phase::Idle => (Phase::Idle, NEVER),
            Phase::Stepping => self.step(bay, now),
            Phase::Arriving => self.arrive(now),
            Phase::BeginningSearch => self.search_on(now),
            Phase::Passing(Landmark::IndexHole) => self.count_turn(bay, now),
            Phase::Passing(Landmark::Sector(number)) => self.read_address(number, bay, now),
            Phase::WantingFirstByte => self.want_first_byte(now),
            Phase::BeginningWrite => self.begin_write(bay, now),
            Phase::Byte(index) => self.move_byte(index, bay, now),
            Phase::Checksum => self.end_sector(bay, now),
        }
    }
}
