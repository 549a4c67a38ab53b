//! The bytes that follow a leader, and when they were heard.

use std::fmt;

/// No format leaves this long between two bytes.
const GAP_MICROSECONDS: u64 = 100_000;

/// From the start of a recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    pub microseconds: u64,
}

/// As a sound editor shows it: `1:07.3`.
impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tenths = self.microseconds / 100_000;
        formatter.pad(&format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub bytes: Vec<u8>,
    /// When each byte began. A `.cas` file has no times.
    pub(crate) microseconds: Vec<u64>,
}

impl Record {
    /// When a byte began, or the last one if the record ends before it.
    pub fn time(&self, index: usize) -> Option<Time> {
        let microseconds = *self.microseconds.get(index).or(self.microseconds.last())?;
        Some(Time { microseconds })
    }

    /// The time as the end of a sentence, or nothing.
    pub fn at(&self, index: usize) -> String {
        self.time(index).map_or(String::new(), |time| format!(", at {time}"))
    }

    /// The bytes up to the first silence.
    pub(crate) fn unbroken(&self) -> &[u8] {
        let gap = self.microseconds.windows(2).position(|it| it[1] - it[0] > GAP_MICROSECONDS);
        &self.bytes[..gap.map_or(self.bytes.len(), |index| index + 1)]
    }
}
