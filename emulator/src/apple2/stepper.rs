//! The four magnets that move a Disk II's head. Half track `h` lies under magnet `h % 4`.

use crate::bay::Bay;

/// A magnet must pull for 5 ms to bring the head over from its neighbour.
const STEP_CYCLES: u64 = 5_100;
/// The head then rings for 20 ms.
const SETTLE_CYCLES: u64 = 20_400;
const LAST_HALF_TRACK: u8 = 79;

#[derive(Clone)]
pub struct Stepper {
    half_track: u8,
    /// When each magnet that is on was switched on.
    magnets: [Option<u64>; 4],
    last_switch: u64,
    arrival: u64,
}

impl Stepper {
    /// The head is wherever it was left.
    pub fn new() -> Stepper {
        Stepper { half_track: 41, magnets: [None; 4], last_switch: 0, arrival: 0 }
    }

    pub fn is_on(&self, phase: usize) -> bool {
        self.magnets[phase].is_some()
    }

    pub fn switch(&mut self, phase: usize, is_on: bool, now: u64, bay: &mut Bay) {
        if !is_on && self.pull().is_some_and(|(to, _)| usize::from(to % 4) == phase) {
            bay.warn("the head was stepped faster than it can move".into());
        }
        self.magnets[phase] = is_on.then(|| self.magnets[phase].unwrap_or(now));
        self.last_switch = now;
    }

    pub fn follow_magnets(&mut self, now: u64) {
        if let Some((to, since)) = self.pull() {
            let arrival = (since.max(self.arrival) + STEP_CYCLES).max(self.last_switch);
            if arrival <= now {
                (self.half_track, self.arrival) = (to, arrival);
            }
        }
    }

    /// Where the head is being drawn, and since when. Its own magnet holds it back.
    fn pull(&self) -> Option<(u8, u64)> {
        let magnet = |offset| self.magnets[usize::from((self.half_track + offset) % 4)];
        match (magnet(3), magnet(0), magnet(1)) {
            (Some(since), None, None) => Some((self.half_track.checked_sub(1)?, since)),
            (None, None, Some(since)) if self.half_track < LAST_HALF_TRACK => {
                Some((self.half_track + 1, since))
            }
            _ => None,
        }
    }

    /// The track that the head is on, or just outside.
    pub fn track(&self) -> u8 {
        self.half_track / 2
    }

    /// From when the head has been at rest on a whole track.
    pub fn steady_from(&self) -> Option<u64> {
        self.half_track.is_multiple_of(2).then_some(self.arrival + SETTLE_CYCLES)
    }
}
