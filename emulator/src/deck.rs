//! The cassette deck, worked by a patient owner. It records when the program writes, plays from
//! the start when the program listens, and stops when the motor does or the program is done.

use std::sync::Arc;

use rushlight_media::{Level, Signal};

use crate::Model;

/// A few stray clicks do not record over a saved game.
const FEWEST_STRETCHES: usize = 64;
/// How long the last level of a recording lasts.
const TAIL_MICROSECONDS: u32 = 1000;
/// A reader's last bit may be silence, and then it has its sums to do.
const PATIENCE_MILLISECONDS: u64 = 1000;
/// Longer than a ROM ignores a leader for.
const DEAF_MILLISECONDS: u64 = 5000;

/// What has passed since the program last listened.
#[derive(Clone, Copy, Default)]
pub struct Heard {
    pub pulse: bool,
    pub rise: bool,
    pub fall: bool,
    /// The side that the signal was last on.
    pub high: bool,
}

#[derive(Clone)]
pub struct Deck {
    model: Model,
    pub tape: Option<Arc<Signal>>,
    /// A recording that the front end has not yet taken.
    pub fresh: Option<Arc<Signal>>,
    playback: Option<Playback>,
    recording: Option<Recording>,
}

#[derive(Clone, Default)]
struct Playback {
    began: u64,
    last_listen: u64,
    next_stretch: usize,
    microseconds_played: u64,
    /// The cycle at which the next stretch begins, or at which the tape ended.
    next_change: u64,
    high: bool,
}

#[derive(Clone)]
struct Recording {
    signal: Signal,
    level: Level,
    since_microsecond: u64,
}

impl Deck {
    pub fn new(model: Model) -> Deck {
        Deck { model, tape: None, fresh: None, playback: None, recording: None }
    }

    #[inline]
    pub fn play(&mut self, now: u64) -> Heard {
        match &mut self.playback {
            Some(playback) if now < playback.next_change => {
                playback.last_listen = now;
                Heard { high: playback.high, ..Heard::default() }
            }
            _ => self.wind_to(now),
        }
    }

    fn wind_to(&mut self, now: u64) -> Heard {
        self.finish_recording();
        let start = Playback { began: now, next_change: now, ..Playback::default() };
        let playback = self.playback.get_or_insert(start);
        let stretches = self.tape.as_deref().map_or(&[][..], Signal::stretches);
        let mut heard = Heard::default();
        while playback.next_change <= now
            && let Some(stretch) = stretches.get(playback.next_stretch)
        {
            if stretch.level != Level::Rest {
                let high = stretch.level == Level::High;
                heard.pulse = true;
                heard.rise |= high && !playback.high;
                heard.fall |= !high && playback.high;
                playback.high = high;
            }
            playback.next_stretch += 1;
            playback.microseconds_played += u64::from(stretch.microseconds);
            let played = playback.microseconds_played * self.model.cycles_per_second() / 1_000_000;
            playback.next_change = playback.began + played;
        }
        playback.last_listen = now;
        Heard { high: playback.high, ..heard }
    }

    pub fn record(&mut self, level: Level, now: u64) {
        let microsecond = self.microsecond(now);
        match &mut self.recording {
            Some(recording) => {
                let length = microsecond - recording.since_microsecond;
                recording.signal.push(recording.level, length.try_into().unwrap_or(u32::MAX));
                (recording.level, recording.since_microsecond) = (level, microsecond);
            }
            // The Apple's READ times its deaf spell by writing a leader.
            None if level == Level::Rest || self.model.is_apple() && self.playback.is_some() => {}
            None => {
                let signal = Signal::default();
                self.recording = Some(Recording { signal, level, since_microsecond: microsecond });
                self.playback = None;
            }
        }
    }

    pub fn stop(&mut self) {
        self.finish_recording();
        self.playback = None;
    }

    fn finish_recording(&mut self) {
        if let Some(Recording { mut signal, level, .. }) = self.recording.take()
            && signal.stretches().len() >= FEWEST_STRETCHES
        {
            signal.push(level, TAIL_MICROSECONDS);
            self.tape = Some(Arc::new(signal));
            self.fresh = self.tape.clone();
        }
    }

    /// The side that the signal is on, and the cycle until which it is sure to stay there.
    pub fn steady_side(&self) -> Option<(bool, u64)> {
        self.playback.as_ref().map(|playback| (playback.high, playback.next_change))
    }

    pub fn is_playing(&self) -> bool {
        self.playback.is_some()
    }

    /// There is tape left to play, or the program has written within the last second.
    pub fn is_moving(&self, now: u64) -> bool {
        let is_playing = |playback: &Playback| {
            let length = self.tape.as_ref().map_or(0, |tape| tape.stretches().len());
            playback.next_stretch < length
                && now < playback.last_listen + self.model.milliseconds(DEAF_MILLISECONDS)
        };
        let is_recording =
            |recording: &Recording| self.microsecond(now) < recording.since_microsecond + 1_000_000;
        self.playback.as_ref().is_some_and(is_playing)
            || self.recording.as_ref().is_some_and(is_recording)
    }

    fn microsecond(&self, cycle: u64) -> u64 {
        cycle * 1_000_000 / self.model.cycles_per_second()
    }

    /// The program is still listening, though the tape is missing or has run out.
    pub fn is_silent(&self, now: u64) -> bool {
        let patience = self.model.milliseconds(PATIENCE_MILLISECONDS);
        self.playback.as_ref().is_some_and(|playback| {
            playback.last_listen > playback.next_change + patience
                && now < playback.last_listen + patience / 10
        })
    }
}
