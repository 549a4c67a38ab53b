//! Where a game's RAM goes.

use crate::{Medium, Target};
use anyhow::{Result, bail};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Engine,
    Drivers,
    Text,
    Rules,
    Words,
    State,
    Stack,
    /// Holds pages of text from the disk.
    Cache,
}

impl Part {
    pub const ALL: [Part; 8] = [
        Self::Engine,
        Self::Drivers,
        Self::Text,
        Self::Rules,
        Self::Words,
        Self::State,
        Self::Stack,
        Self::Cache,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Drivers => "drivers",
            Self::Text => "text",
            Self::Rules => "rules",
            Self::Words => "words",
            Self::State => "state",
            Self::Stack => "stack",
            Self::Cache => "cache",
        }
    }
}

impl From<rushlight_story::Part> for Part {
    fn from(part: rushlight_story::Part) -> Part {
        match part {
            rushlight_story::Part::Text => Part::Text,
            rushlight_story::Part::Rules => Part::Rules,
            rushlight_story::Part::Words => Part::Words,
            rushlight_story::Part::State => Part::State,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub name: String,
    pub part: Part,
    pub size: usize,
}

/// Sizes are in bytes, and lists of items start with the largest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Footprint {
    pub target: Target,
    /// All the RAM that the running game uses, apart from the screen.
    pub total: usize,
    /// How much the game can grow and still be loaded. Below zero, it does not fit.
    pub free: isize,
    /// `total` and `free` together. RAM that a tape cannot load into counts as far as it is used.
    pub capacity: usize,
    /// Text that stays on the disk until it is needed.
    pub paged: usize,
    /// For a game that was moved to a disk: by how much it was too big for a tape.
    pub over_tape: usize,
    /// These add up to `total`.
    pub parts: [(Part, usize); 8],
    /// The engine's functions and the drivers.
    pub functions: Vec<Item>,
    /// Tables, variables and the stack. With `functions`, these add up to `total`.
    pub data: Vec<Item>,
    /// Each text as it reads, with its packed size. They lie within `data`.
    pub texts: Vec<Item>,
}

impl Footprint {
    /// `end` is the address after the highest byte that the game uses.
    pub(crate) fn new(
        target: Target,
        end: usize,
        paged: usize,
        mut functions: Vec<Item>,
        mut data: Vec<Item>,
        mut texts: Vec<Item>,
    ) -> Footprint {
        merge_namesakes(&mut functions);
        merge_namesakes(&mut data);
        for list in [&mut functions, &mut data, &mut texts] {
            list.retain(|item| item.size > 0);
            list.sort_by_key(|item| Reverse(item.size));
        }
        let parts = Part::ALL.map(|part| {
            let items = functions.iter().chain(&data).filter(|item| item.part == part);
            (part, items.map(|item| item.size).sum())
        });
        let total: usize = parts.iter().map(|(_, size)| size).sum();
        let free = target.ram_end().cast_signed() - end.cast_signed();
        let capacity = total.saturating_add_signed(free);
        Footprint {
            target,
            total,
            free,
            capacity,
            paged,
            over_tape: 0,
            parts,
            functions,
            data,
            texts,
        }
    }

    /// All but the cache, which takes whatever RAM is left.
    pub fn resident(&self) -> usize {
        self.parts.iter().filter(|(part, _)| *part != Part::Cache).map(|(_, size)| size).sum()
    }

    /// The error says by how much the game is too big, what is largest, and what would do.
    pub fn ensure_fits(&self) -> Result<()> {
        if self.free >= 0 {
            return Ok(());
        }
        let excess = self.free.unsigned_abs();
        let mut parts = self.parts;
        parts.sort_by_key(|(_, size)| Reverse(*size));
        let [first, second, ..] = parts.map(|(part, size)| format!("{} ({size})", part.name()));
        let advice = match self.target.smallest_reaching(self.target.ram_end() + excess) {
            Some(larger) => format!("it fits with --ram {}", larger.ram_k),
            None => "even 48K is too little".to_owned(),
        };
        let advice = match self.target.medium {
            Medium::Tape => format!("{advice}, and a disk needs less, since text can stay on it"),
            Medium::Disk => advice,
        };
        let unit = if excess == 1 { "byte" } else { "bytes" };
        bail!(
            "the game is {excess} {unit} too big for a {}: its largest parts are {first} and \
             {second}; {advice}",
            self.target
        )
    }
}

fn merge_namesakes(items: &mut Vec<Item>) {
    for item in std::mem::take(items) {
        match items.iter_mut().find(|other| other.name == item.name && other.part == item.part) {
            Some(other) => other.size += item.size,
            None => items.push(item),
        }
    }
}
