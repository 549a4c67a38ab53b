//! Drive 0 and the latch that selects it: the motor, the head, and what is passing under it.
//!
//! A place on the turning disk is a count of the bytes that have passed since power-on.

use rushlight_media::disk::{Address, Kind, Sector};

use crate::Model;
use crate::bay::Bay;

const DRIVES: u8 = 0b1111;
const FIRST_DRIVE: u8 = 1 << 0;
const SECOND_SIDE: u8 = 1 << 4;
const DOUBLE_DENSITY: u8 = 1 << 7;

const TURNS_A_SECOND: u64 = 5;
/// Machines run the motor for two to three seconds after each selection.
const MOTOR_MILLISECONDS: u64 = 2000;
/// The disk can be read a little before it is steady enough to be written.
const READABLE_MILLISECONDS: u64 = 750;
const STEADY_MILLISECONDS: u64 = 1000;
const INDEX_MILLISECONDS: u64 = 4;
/// The head still shakes for this long after it has reached a track.
const SETTLING_MILLISECONDS: u64 = 15;
const INNERMOST_TRACK: u8 = 41;
/// The head is wherever it was left.
const TRACK_AT_POWER_ON: u8 = 17;

/// A track's format, in bytes. Its gaps are tighter than those of our own images, so a driver that
/// keeps up here keeps up there.
pub struct Format {
    kind: Kind,
    length: u64,
    /// From the index hole to the end of the first address field.
    first_address: u64,
    pitch: u64,
    /// From the end of an address field to the first byte of its data.
    pub gap: u64,
}

const SINGLE: Format =
    Format { kind: Kind::Model1, length: 3125, first_address: 41, pitch: 302, gap: 18 };
const DOUBLE: Format =
    Format { kind: Kind::Model3, length: 6250, first_address: 74, pitch: 339, gap: 38 };
/// With the bytes before it that the controller locks on to.
const ADDRESS_LENGTH: u64 = 13;

#[derive(Clone, Copy)]
pub enum Landmark {
    IndexHole,
    /// The end of this sector's address field.
    Sector(u8),
}

#[derive(Clone)]
pub struct Drive {
    model: Model,
    latch: u8,
    motor_started: u64,
    motor_stops: u64,
    track: u8,
    settled: u64,
}

impl Drive {
    pub fn new(model: Model) -> Drive {
        let track = TRACK_AT_POWER_ON;
        Drive { model, latch: 0, motor_started: 0, motor_stops: 0, track, settled: 0 }
    }

    pub fn select(&mut self, latch: u8, now: u64) {
        if now >= self.motor_stops {
            self.motor_started = now;
        }
        self.latch = if self.model == Model::Trs80Model1 { latch & DRIVES } else { latch };
        self.motor_stops = now + self.model.milliseconds(MOTOR_MILLISECONDS);
    }

    /// The machine tells the controller only whether the motor runs, not whether there is a disk.
    pub fn is_ready(&self, now: u64) -> bool {
        now < self.motor_stops && self.latch & DRIVES != 0
    }

    fn is_selected(&self, now: u64) -> bool {
        self.is_ready(now) && self.latch & FIRST_DRIVE != 0
    }

    pub fn is_turning(&self, bay: &Bay, now: u64) -> bool {
        self.is_selected(now) && bay.disk.is_some()
    }

    pub fn is_steady(&self, now: u64) -> bool {
        now >= self.motor_started + self.model.milliseconds(STEADY_MILLISECONDS)
    }

    pub fn is_settled(&self, now: u64) -> bool {
        now >= self.settled
    }

    pub fn is_protected(&self, bay: &Bay, now: u64) -> bool {
        self.is_selected(now) && bay.disk.as_ref().is_some_and(|disk| disk.is_protected)
    }

    pub fn is_at_track_0(&self, now: u64) -> bool {
        self.is_selected(now) && self.track == 0
    }

    /// In an empty drive nothing blocks the light.
    pub fn sees_index(&self, bay: &Bay, now: u64) -> bool {
        let turn = self.model.cycles_per_second() / TURNS_A_SECOND;
        let is_at_hole = now % turn < self.model.milliseconds(INDEX_MILLISECONDS);
        self.is_selected(now) && (is_at_hole || bay.disk.is_none())
    }

    pub fn step(&mut self, is_inward: bool, now: u64, arrival: u64) {
        if self.is_selected(now) {
            let track = self.track.saturating_add_signed(if is_inward { 1 } else { -1 });
            self.track = track.min(INNERMOST_TRACK);
            self.settled = arrival + self.model.milliseconds(SETTLING_MILLISECONDS);
        }
    }

    pub fn address(&self, sector: u8) -> Address {
        Address { track: self.track, sector }
    }

    /// The sector of the head's track, if the controller can make it out.
    pub fn sector<'a>(&self, sector: u8, bay: &'a Bay, now: u64) -> Option<&'a Sector> {
        let is_readable = self.is_selected(now)
            && self.latch & SECOND_SIDE == 0
            && now >= self.motor_started + self.model.milliseconds(READABLE_MILLISECONDS);
        let disk = bay.disk.as_ref().filter(|disk| is_readable && disk.kind == self.format().kind);
        disk?.sector(self.address(sector))
    }

    pub fn format(&self) -> &'static Format {
        if self.latch & DOUBLE_DENSITY == 0 { &SINGLE } else { &DOUBLE }
    }

    /// The next landmark that will pass whole, and when it will have.
    pub fn next_landmark(&self, now: u64) -> (Landmark, u64) {
        let Format { kind, length, first_address, pitch, .. } = *self.format();
        let angle = self.place(now) % length;
        let next = (angle + ADDRESS_LENGTH).saturating_sub(first_address).div_ceil(pitch);
        let (landmark, end) = match next < kind.sectors_per_track().into() {
            true => {
                (Landmark::Sector(kind.first_sector() + next as u8), first_address + next * pitch)
            }
            false => (Landmark::IndexHole, length),
        };
        (landmark, self.after_bytes(end - angle, now))
    }

    /// When this many more bytes will have passed.
    pub fn after_bytes(&self, count: u64, now: u64) -> u64 {
        let cycles = (self.place(now) + count) * self.model.cycles_per_second();
        cycles.div_ceil(self.format().length * TURNS_A_SECOND)
    }

    fn place(&self, now: u64) -> u64 {
        now * self.format().length * TURNS_A_SECOND / self.model.cycles_per_second()
    }
}
