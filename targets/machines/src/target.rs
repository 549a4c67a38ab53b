//! The machines that we build for.

use std::fmt;

/// A disk's label stores the position in this list, so a new machine goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// The Model I. Its images run on a Model III too.
    Trs80,
    Trs80Model3,
    /// The II and II+. Their images run on a IIe too.
    Apple2,
    Apple2e,
}

impl Machine {
    pub const ALL: [Machine; 4] = [Self::Trs80, Self::Trs80Model3, Self::Apple2, Self::Apple2e];

    /// As `--machine` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Trs80 => "trs80",
            Self::Trs80Model3 => "trs80-3",
            Self::Apple2 => "apple2",
            Self::Apple2e => "apple2e",
        }
    }

    pub fn is_apple(self) -> bool {
        matches!(self, Self::Apple2 | Self::Apple2e)
    }

    pub fn has_lower_case(self) -> bool {
        matches!(self, Self::Trs80Model3 | Self::Apple2e)
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Trs80 => "TRS-80 Model I",
            Self::Trs80Model3 => "TRS-80 Model III",
            Self::Apple2 => "Apple II+",
            Self::Apple2e => "Apple IIe",
        })
    }
}

/// What a game loads from and saves to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Tape,
    Disk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub machine: Machine,
    /// One of [`Target::RAM_SIZES`].
    pub ram_k: u8,
    pub medium: Medium,
    /// An Apple draws the TRS-80's 64x16 screen on its hi-res page.
    pub wide: bool,
}

impl Target {
    pub const RAM_SIZES: [u8; 3] = [16, 32, 48];

    /// With 16K and a tape.
    pub fn smallest(machine: Machine) -> Target {
        Target { machine, ram_k: Self::RAM_SIZES[0], medium: Medium::Tape, wide: false }
    }

    /// Whether the game keeps its lower case.
    pub(crate) fn shows_lower_case(self) -> bool {
        self.wide || self.machine.has_lower_case()
    }

    /// The address after the last byte of RAM.
    pub(crate) fn ram_end(self) -> usize {
        let start = match self.machine {
            Machine::Trs80 | Machine::Trs80Model3 => 0x4000,
            Machine::Apple2 | Machine::Apple2e => 0,
        };
        start + usize::from(self.ram_k) * 1024
    }

    /// The same machine with the least RAM that reaches up to `end`.
    pub fn smallest_reaching(self, end: usize) -> Option<Target> {
        let mut targets = Self::RAM_SIZES.into_iter().map(|ram_k| Target { ram_k, ..self });
        targets.find(|target| target.ram_end() >= end)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let drive = if self.medium == Medium::Disk { " with a disk" } else { "" };
        let screen = if self.wide { " at 64x16" } else { "" };
        formatter.pad(&format!("{}K {}{screen}{drive}", self.ram_k, self.machine))
    }
}
