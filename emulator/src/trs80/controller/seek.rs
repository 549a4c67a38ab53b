//! The commands that move the head: restore, seek and the steps.

use super::{Command, Controller, Next, Phase, STATUS_MICROSECONDS};
use crate::bay::Bay;

// Their flags.
const STEP_RATE: u8 = 0b11;
pub const VERIFY: u8 = 1 << 2;
pub const LOAD_HEAD: u8 = 1 << 3;
const COUNT_TRACK: u8 = 1 << 4;

impl Controller {
    pub(super) fn begin_move(&mut self, now: u64) -> Next {
        self.command = if self.flags < 0x20 { Command::Seek } else { Command::Step };
        match self.flags {
            // A restore is a seek from as far away as can be, which track 0 cuts short.
            ..0x10 => (self.track, self.data) = (u8::MAX, 0),
            0x40.. => self.is_stepping_in = self.flags < 0x60,
            _ => {}
        }
        (Phase::Stepping, now + self.microseconds(STATUS_MICROSECONDS))
    }

    pub(super) fn step(&mut self, bay: &mut Bay, now: u64) -> Next {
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

    pub(super) fn arrive(&mut self, now: u64) -> Next {
        if self.flags & VERIFY == 0 { self.finish(0) } else { self.search_after(true, now) }
    }
}
