//! The Disk II controller and its first drive.
//!
//! ```text
//! +0 to +7 phases off and on   +8 +9 motor   +A +B drive 1, 2   +C +D Q6   +E +F Q7
//!
//!          Q6 low                     Q6 high
//! Q7 low   bits shift into the latch  the latch shows write protection
//! Q7 high  the latch shifts out       a store loads the latch
//! ```
//!
//! A bit passes the head every four cycles, but nothing is worked out until a switch is touched.

use rushlight_media::disk::gcr::{self, DATA_NIBBLES, DATA_PROLOGUE};
use rushlight_media::disk::{Address, Disk, Flaw, Kind};

use super::onlooker::Onlooker;
use super::stepper::Stepper;
use crate::board::Board;

const BIT_CYCLES: u64 = 4;
const SECOND: u64 = 1_020_484;
/// From rest, until the disk turns fast enough to be read, and steadily enough to be written.
const READABLE_CYCLES: u64 = SECOND / 4;
const WRITABLE_CYCLES: u64 = SECOND;
/// Enough bits to have a gap of sync bytes in them, so that earlier ones make no difference.
const BITS_THAT_MATTER: u64 = 4000;
/// A sector is brought up to date this often while it is written.
const NIBBLES_AT_A_TIME: usize = 16;

#[derive(Clone)]
pub struct Disk2 {
    pub onlooker: Onlooker,
    stepper: Stepper,
    /// When the motor last started from rest, and when it stops: never, while its switch is on.
    motor_start: u64,
    motor_stop: u64,
    is_second_drive: bool,
    q6: bool,
    q7: bool,
    /// The time, in bits, up to which the latch is worked out.
    bit_time: u64,
    /// The last whole nibble stays in view until two bits of the next have arrived.
    whole: u8,
    arriving: u8,
    is_taken: bool,
    /// The track under the head, which is empty if there is none; its number; which disk it is from.
    bits: Vec<bool>,
    source: Option<(u8, u32)>,
    write: Option<Write>,
}

#[derive(Clone)]
struct Write {
    address: Option<Address>,
    /// The drive is not ready, so all that it writes is noise.
    is_spoiled: bool,
    /// The latch is shifting out the last of these, which was stored at this time.
    nibbles: Vec<u8>,
    stored_at: u64,
}

impl Disk2 {
    pub fn new() -> Disk2 {
        Disk2 {
            onlooker: Onlooker::default(),
            stepper: Stepper::new(),
            motor_start: 0,
            motor_stop: 0,
            is_second_drive: false,
            q6: false,
            q7: false,
            bit_time: 0,
            whole: 0,
            arriving: 0,
            is_taken: false,
            bits: Vec::new(),
            source: None,
            write: None,
        }
    }

    /// A load from one of the sixteen switches, or a store of a value.
    pub fn touch(&mut self, switch: u8, stored: Option<u8>, board: &mut Board) -> u8 {
        let (now, is_on) = (board.clock, switch % 2 == 1);
        let (was_shifting, was_writing) = (!self.q6, self.q7);
        self.catch_up(board);
        match switch / 2 {
            phase @ 0..4 => self.stepper.switch(phase.into(), is_on, now, &mut board.bay),
            4 if is_on => {
                if now >= self.motor_stop {
                    (self.motor_start, self.whole, self.arriving) = (now, 0, 0);
                }
                self.motor_stop = u64::MAX;
            }
            4 => self.motor_stop = self.motor_stop.min(now + SECOND),
            5 => self.is_second_drive = is_on,
            6 => self.q6 = is_on,
            _ => self.q7 = is_on,
        }
        if self.q7 && !was_writing {
            self.begin_write(stored, board);
        } else if was_writing && !self.q7 {
            self.end_write(board);
        } else if let Some(nibble) = stored.filter(|_| self.q6 && self.q7) {
            self.continue_write(nibble, was_shifting, board);
        }
        if is_on { board.noise.u8(..) } else { self.read_latch(board) }
    }

    /// Reset turns every switch off, and the motor with no delay.
    pub fn reset(&mut self, board: &mut Board) {
        for switch in (0..16).step_by(2).rev() {
            self.touch(switch, None, board);
        }
        self.motor_stop = self.motor_stop.min(board.clock);
    }

    /// The program is waiting for a key.
    pub fn check_at_rest(&self, board: &mut Board) {
        if self.motor_stop == u64::MAX {
            board.bay.warn("the drive's motor was left on".into());
        }
        if let Some(phase) = (0..4).find(|&phase| self.stepper.is_on(phase)) {
            board.bay.warn(format!("the stepper's phase {phase} was left on"));
        }
        if self.q7 {
            board.bay.warn("the drive was left writing".into());
        }
    }

    fn is_running(&self, time: u64) -> bool {
        time < self.motor_stop && !self.is_second_drive
    }

    /// The drive's circuit also refuses to write while phase 1 is on.
    fn is_protected(&self, board: &Board) -> bool {
        self.stepper.is_on(1) || board.bay.disk.as_ref().is_some_and(|disk| disk.is_protected)
    }

    fn catch_up(&mut self, board: &mut Board) {
        let until = board.clock.min(self.motor_stop);
        let end = until / BIT_CYCLES;
        let start = std::mem::replace(&mut self.bit_time, board.clock / BIT_CYCLES);
        if self.is_second_drive {
            return;
        }
        self.stepper.follow_magnets(until);
        let source = Some((self.stepper.track(), board.bay.changes));
        if self.source != source {
            self.source = source;
            let bits = |disk: &Disk| gcr::track_bits(disk, self.stepper.track());
            let disk = board.bay.disk.as_ref().filter(|disk| disk.kind == Kind::Apple);
            self.bits = disk.map(bits).unwrap_or_default();
        }
        if self.q6 || self.q7 {
            return;
        }
        let steady = self.stepper.steady_from();
        let clear =
            steady.map_or(u64::MAX, |it| it.max(self.motor_start + READABLE_CYCLES)) / BIT_CYCLES;
        for time in start.max(end.saturating_sub(BITS_THAT_MATTER))..end {
            let bit = !self.bits.is_empty()
                && if time < clear { board.noise.bool() } else { self.bits[self.place(time)] };
            self.arriving = self.arriving << 1 | u8::from(bit);
            if self.arriving >= 0x80 {
                (self.whole, self.arriving, self.is_taken) = (self.arriving, 0, false);
                self.onlooker.note_passed(self.whole);
            }
        }
    }

    fn place(&self, bit_time: u64) -> usize {
        (bit_time % self.bits.len() as u64) as usize
    }

    fn read_latch(&mut self, board: &mut Board) -> u8 {
        if self.q6 && !self.q7 && self.is_running(board.clock) {
            let sensed = if self.is_protected(board) { 0xFF } else { 0 };
            (self.whole, self.arriving, self.is_taken) = (sensed, 0, true);
        }
        if self.arriving > 1 {
            return self.arriving;
        }
        if !std::mem::replace(&mut self.is_taken, true) {
            board.bay.reads.extend(self.onlooker.note_taken());
        }
        self.whole
    }

    fn begin_write(&mut self, stored: Option<u8>, board: &mut Board) {
        let now = board.clock;
        if !self.is_running(now) {
            return board.bay.warn("a write began with the motor off".into());
        } else if self.is_protected(board) {
            return board.bay.warn("a write began while the drive showed protection".into());
        }
        let is_early = now < self.motor_start + WRITABLE_CYCLES;
        if is_early {
            board.bay.warn("a write began before the motor was up to speed".into());
        }
        let is_astray = self.stepper.steady_from().is_none_or(|steady| now < steady);
        if is_astray {
            board.bay.warn("a write began before the head had settled on a track".into());
        }
        self.write = Some(Write {
            address: self.onlooker.address.filter(|it| it.track == self.stepper.track()),
            is_spoiled: is_early || is_astray,
            nibbles: vec![stored.filter(|_| self.q6).unwrap_or(0)],
            stored_at: now,
        });
        self.show_progress(board);
    }

    fn continue_write(&mut self, nibble: u8, was_shifting: bool, board: &mut Board) {
        let Some(Write { stored_at, .. }) = self.write else { return };
        let cycles = board.clock - stored_at;
        let is_paced = matches!(cycles, 32 | 40);
        if !is_paced {
            board.bay.warn(format!("a nibble was written in {cycles} cycles, not 32 or 40"));
        } else if !was_shifting {
            board.bay.warn("a nibble was loaded into the latch and never shifted out".into());
        }
        self.shift_out(is_paced && was_shifting, board);
        let Some(write) = &mut self.write else { return };
        write.nibbles.push(nibble);
        write.stored_at = board.clock;
        if write.nibbles.len() % NIBBLES_AT_A_TIME == 0 {
            self.show_progress(board);
        }
    }

    fn end_write(&mut self, board: &mut Board) {
        self.shift_out(true, board);
        if self.write.take().is_some()
            && let Some(disk) = writable(&mut board.bay.disk)
        {
            gcr::read_track(disk, self.stepper.track(), &self.bits);
            board.bay.is_written = true;
        }
        self.source = None;
    }

    /// Puts the last nibble on the track, and zeros after it up to the present.
    fn shift_out(&mut self, is_sound: bool, board: &mut Board) {
        let Some(write) = self.write.as_ref().filter(|_| !self.bits.is_empty()) else { return };
        let mut latch = write.nibbles.last().copied().unwrap_or(0);
        let is_sound = is_sound && !write.is_spoiled;
        let times = write.stored_at / BIT_CYCLES..board.clock.min(self.motor_stop) / BIT_CYCLES;
        for time in times.take(self.bits.len()) {
            let place = self.place(time);
            self.bits[place] = if is_sound { latch >= 0x80 } else { board.noise.bool() };
            latch <<= 1;
        }
    }

    /// Leaves the sector as a power cut would: new as far as the write has come, then old.
    fn show_progress(&self, board: &mut Board) {
        let (Some(write), Some(disk)) = (&self.write, writable(&mut board.bay.disk)) else {
            return;
        };
        board.bay.is_written = true;
        let Some(sector) = write.address.and_then(|address| disk.sector_mut(address)) else {
            return;
        };
        if let Some(start) = write.nibbles.windows(3).position(|three| three == DATA_PROLOGUE) {
            let new = &write.nibbles[start + DATA_PROLOGUE.len()..];
            let count = new.len().min(DATA_NIBBLES);
            let mut nibbles = gcr::encode(&sector.bytes);
            nibbles[..count].copy_from_slice(&new[..count]);
            sector.bytes = gcr::decode(&nibbles).bytes;
        }
        sector.flaw = Some(Flaw::BadData);
    }
}

fn writable(disk: &mut Option<Disk>) -> Option<&mut Disk> {
    disk.as_mut().filter(|disk| disk.kind == Kind::Apple && !disk.is_protected)
}
