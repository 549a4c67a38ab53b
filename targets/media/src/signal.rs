//! What is on a tape, as levels that each last for a time.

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

    /// The microseconds at which the signal swings to either side, and the side.
    pub(crate) fn swings(&self) -> impl Iterator<Item = (u64, Level)> {
        let starts = self.stretches.iter().scan(0, |time, stretch| {
            let start = *time;
            *time += u64::from(stretch.microseconds);
            Some((start, stretch.level))
        });
        starts.filter(|&(_, level)| level != Level::Rest)
    }

    /// The microseconds from each change of side to the next.
    pub(crate) fn half_cycles(&self) -> Vec<u64> {
        let mut swings: Vec<_> = self.swings().collect();
        swings.dedup_by_key(|(_, level)| *level);
        swings.windows(2).map(|pair| pair[1].0 - pair[0].0).collect()
    }
}

impl std::fmt::Debug for Signal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Signal({} stretches, {} s)", self.stretches.len(), self.seconds())
    }
}

/// Every tape format here sends the most significant bit first.
pub(crate) fn bits_of(bytes: &[u8]) -> impl Iterator<Item = bool> {
    bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 == 1))
}

/// Packs up to eight bits, filling up with zeros.
pub(crate) fn byte_of(bits: &[bool]) -> u8 {
    bits.iter().zip((0..8).rev()).map(|(&bit, place)| u8::from(bit) << place).sum()
}
