//! Finds the levels in one channel of a recording.
//!
//! The samples are gone through twice, and never kept. The first time measures how loud each
//! hundredth of a second is. The second time finds the edges, against a threshold that follows
//! that loudness.

use std::f32::consts::TAU;

use crate::{Level, Signal};

const WINDOWS_A_SECOND: u32 = 100;
/// What is slower than this is an offset or hum, and what is faster is hiss.
const LOWEST_HERTZ: f32 = 80.0;
const HIGHEST_HERTZ: f32 = 6000.0;
/// A window that falls below this share of the recording's loudness is silence.
const FAINTEST: f32 = 0.4;
/// A window is judged with this many on each side, so that a click does not count.
const NEIGHBOURS: usize = 2;

/// Passes the band that tapes use.
#[derive(Clone)]
struct Filter {
    slow_pull: f32,
    fast_pull: f32,
    offset: Option<f32>,
    smoothed: [f32; 2],
}

impl Filter {
    fn new(sample_rate: u32) -> Filter {
        let pull = |hertz: f32| 1.0 - (-TAU * hertz / sample_rate as f32).exp();
        let (slow_pull, fast_pull) = (pull(LOWEST_HERTZ), pull(HIGHEST_HERTZ));
        Filter { slow_pull, fast_pull, offset: None, smoothed: [0.0; 2] }
    }

    fn pass(&mut self, sample: f32) -> f32 {
        let offset = self.offset.get_or_insert(sample);
        *offset += (sample - *offset) * self.slow_pull;
        let mut sample = sample - *offset;
        for stage in &mut self.smoothed {
            *stage += (sample - *stage) * self.fast_pull;
            sample = *stage;
        }
        sample
    }
}

#[derive(Clone, Copy, Default)]
struct Window {
    peak: f32,
    mean: f32,
}

/// How loud a channel is from moment to moment.
#[derive(Clone)]
pub struct Meter {
    sample_rate: u32,
    filter: Filter,
    windows: Vec<Window>,
    current: Window,
    samples_in_current: u32,
}

impl Meter {
    pub fn new(sample_rate: u32) -> Meter {
        let (filter, current) = (Filter::new(sample_rate), Window::default());
        Meter { sample_rate, filter, windows: Vec::new(), current, samples_in_current: 0 }
    }

    pub fn push(&mut self, sample: f32) {
        let (size, length) = (self.filter.pass(sample).abs(), self.sample_rate / WINDOWS_A_SECOND);
        self.current.peak = self.current.peak.max(size);
        self.current.mean += size / length as f32;
        self.samples_in_current += 1;
        if self.samples_in_current == length {
            self.windows.push(std::mem::take(&mut self.current));
            self.samples_in_current = 0;
        }
    }

    /// The peak that is reached for a second in all, which the shortest tape lasts.
    pub fn loudness(&self) -> f32 {
        let mut peaks = Vec::from_iter(self.windows.iter().map(|window| window.peak));
        peaks.sort_by(|a, b| b.total_cmp(a));
        peaks.get((peaks.len() / 20).min(WINDOWS_A_SECOND as usize)).copied().unwrap_or(0.0)
    }

    pub fn into_trigger(mut self) -> Trigger {
        self.windows.push(self.current);
        let faintest = self.loudness() * FAINTEST;
        let threshold = |index: usize| {
            let end = self.windows.len().min(index + NEIGHBOURS + 1);
            let mut near = self.windows[index.saturating_sub(NEIGHBOURS)..end].to_vec();
            near.sort_by(|a, b| a.peak.total_cmp(&b.peak));
            let Window { peak, mean } = near[near.len() / 2];
            // Lone pulses need a high threshold, since hiss between them would count. A steady
            // tone needs a low one, since a worn tape makes its short cycles the faintest.
            if peak > faintest { (0.6 * (peak - mean)).max(0.2 * peak) } else { f32::INFINITY }
        };
        Trigger {
            sample_rate: self.sample_rate,
            filter: Filter::new(self.sample_rate),
            thresholds: (0..self.windows.len()).map(threshold).collect(),
            signal: Signal::default(),
            level: Level::Rest,
            since_microsecond: 0,
            previous: 0.0,
            count: 0,
        }
    }
}

/// Turns the samples that a [`Meter`] has measured into levels.
pub struct Trigger {
    sample_rate: u32,
    filter: Filter,
    thresholds: Vec<f32>,
    signal: Signal,
    level: Level,
    since_microsecond: u64,
    previous: f32,
    count: u32,
}

impl Trigger {
    pub fn push(&mut self, sample: f32) {
        let sample = self.filter.pass(sample);
        let enter = self.thresholds[(self.count / (self.sample_rate / WINDOWS_A_SECOND)) as usize];
        // A level is harder to enter than to keep, so that hiss does not make it flutter.
        let keep = enter / 2.0;
        match self.level {
            Level::High if sample < keep => self.cross(keep, sample, Level::Rest),
            Level::Low if sample > -keep => self.cross(-keep, sample, Level::Rest),
            _ => {}
        }
        match self.level {
            Level::Rest if sample > enter => self.cross(enter, sample, Level::High),
            Level::Rest if sample < -enter => self.cross(-enter, sample, Level::Low),
            _ => {}
        }
        self.previous = sample;
        self.count += 1;
    }

    pub fn finish(mut self) -> Signal {
        self.change(Level::Rest, self.count.into());
        self.signal
    }

    /// An edge is placed between two samples, since a half-cycle may be only two samples long.
    fn cross(&mut self, threshold: f32, sample: f32, level: Level) {
        let share = ((threshold - self.previous) / (sample - self.previous)).clamp(0.0, 1.0);
        self.change(level, f64::from(self.count) - 1.0 + f64::from(share));
    }

    fn change(&mut self, level: Level, samples: f64) {
        let microsecond = (samples * 1e6 / f64::from(self.sample_rate)) as u64;
        let length = microsecond.saturating_sub(self.since_microsecond);
        self.signal.push(self.level, length as u32);
        (self.level, self.since_microsecond) = (level, self.since_microsecond + length);
    }
}
