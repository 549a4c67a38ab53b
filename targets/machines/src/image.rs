//! A linked game.

use crate::disk::Contents;
use crate::{Footprint, Target};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub target: Target,
    /// Where the first byte is loaded.
    pub origin: u16,
    pub bytes: Vec<u8>,
    pub entry: u16,
    pub symbols: BTreeMap<String, u16>,
    /// The name and the addresses of each function and driver.
    pub code: Vec<(String, Range<usize>)>,
    pub footprint: Footprint,
    pub disk: Option<Contents>,
}

impl Image {
    /// What the linker or the start-up code defined as `link.NAME`.
    pub(crate) fn link_value(&self, name: &str) -> usize {
        self.symbols[&format!("link.{name}")].into()
    }

    /// The address of one of the engine's fields, whose label is a number and then its name.
    pub fn variable(&self, name: &str) -> Option<u16> {
        let is_its = |label: &str| {
            let parts = label.strip_prefix('s').and_then(|rest| rest.split_once('_'));
            parts.is_some_and(|(number, rest)| number.parse::<usize>().is_ok() && rest == name)
        };
        self.symbols.iter().find(|(label, _)| is_its(label)).map(|(_, &address)| address)
    }
}
