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
