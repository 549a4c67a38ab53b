//! All that can be read of a program, sound or not.

use anyhow::{Result, bail};

use crate::{Program, Time};

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// Damaged parts are in it too.
    pub program: Program,
    /// The program's entry was reached.
    pub has_entry: bool,
    pub parts: Vec<Part>,
    /// A sentence for each piece of damage.
    pub faults: Vec<String>,
}

/// A block or record that loads something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// Counted from 1, as a fault names it.
    pub number: usize,
    pub address: u16,
    pub size: usize,
    pub time: Option<Time>,
    pub is_sound: bool,
}

impl Survey {
    pub(crate) fn load(&mut self, part: Part, bytes: &[u8]) {
        self.program.push(part.address, bytes);
        self.parts.push(part);
    }

    pub(crate) fn start_at(mut self, entry: u16) -> Survey {
        (self.program.entry, self.has_entry) = (entry, true);
        self
    }

    /// Nothing after this fault can be read.
    pub(crate) fn stop(mut self, fault: String) -> Survey {
        self.faults.push(fault);
        self
    }

    /// Fails with the first fault.
    pub fn check(&self) -> Result<()> {
        match self.faults.first() {
            Some(fault) => bail!("{fault}"),
            None => Ok(()),
        }
    }
}
