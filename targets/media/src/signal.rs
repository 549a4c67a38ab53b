//! What is on a tape, as levels that each last for a time.

use std::mem;

/// More than noise keeps up by chance.
const STEADY_EDGES: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Low,
    Rest,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub level: Level,
    pub microseconds: u32,
}

/// Neighbouring stretches always differ in level.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Signal {
    stretches: Vec<Stretch>,
}

impl Signal {
    pub fn push(&mut self, level: Level, microseconds: u32) {
        match self.stretches.last_mut() {
            _ if microseconds == 0 => {}
            Some(last) if last.level == level => {
                last.microseconds = last.microseconds.saturating_add(microseconds);
            }
            _ => self.stretches.push(Stretch { level, microseconds }),
        }
    }

    /// Adds one square cycle.
    pub fn push_cycle(&mut self, half_microseconds: u32) {
        self.push(Level::High, half_microseconds);
        self.push(Level::Low, half_microseconds);
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.stretches
    }

    pub fn seconds(&self) -> f64 {
        self.stretches.iter().map(|stretch| f64::from(stretch.microseconds)).sum::<f64>() / 1e6
    }

    /// From the first sound to the last, without the silence around them.
    pub fn sounding_seconds(&self) -> f64 {
        let mut times = self.swings().map(|(time, _)| time);
        let first = times.next().unwrap_or(0);
        (times.last().unwrap_or(first) - first) as f64 / 1e6
    }

    /// The microseconds at which the signal swings to either side, and the side.
    pub(crate) fn swings(&self) -> impl Iterator<Item = (u64, Level)> {
        let starts = self.stretches.iter().scan(0, |time, stretch| {
            let start = *time;
            *time += u64::from(stretch.microseconds);
            Some((start, stretch.level))
        });
        starts.filter(|&(_, level)| level != Level::Rest)
    }

    /// The microseconds at which the signal changes side.
    pub(crate) fn edges(&self) -> Vec<u64> {
        let mut side = Level::Rest;
        let changes = self.swings().filter(|&(_, level)| level != mem::replace(&mut side, level));
        changes.map(|(time, _)| time).collect()
    }

    /// Every leader here repeats itself after four edges or fewer, at the pitch of a tape.
    pub(crate) fn has_leader(&self) -> bool {
        let is_steady = |edges: &[u64]| {
            let (first, second) = (edges[4] - edges[0], edges[8] - edges[4]);
            (800..5000).contains(&first) && first.abs_diff(second) < first / 8
        };
        let mut run = 0;
        self.edges().windows(9).any(|edges| {
            run = if is_steady(edges) { run + 1 } else { 0 };
            run == STEADY_EDGES
        })
    }
}

impl std::fmt::Debug for Signal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Signal({} stretches, {} s)", self.stretches.len(), self.seconds())
    }
}
