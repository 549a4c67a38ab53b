//! Where a game's time goes.

use crate::Image;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A function or a driver, with all its copies.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    pub name: String,
    pub bytes: usize,
    pub cycles: u64,
}

impl Image {
    /// Sums the cycles at each address by function, the dearest first.
    pub fn costs(&self, cycles: &[u64]) -> Vec<Cost> {
        let mut costs = BTreeMap::new();
        for (name, addresses) in &self.code {
            let name = name.split('.').next().unwrap_or(name);
            let cost =
                costs.entry(name).or_insert_with(|| Cost { name: name.into(), ..Cost::default() });
            cost.bytes += addresses.len();
            cost.cycles += cycles[addresses.clone()].iter().sum::<u64>();
        }
        let mut costs: Vec<Cost> = costs.into_values().collect();
        costs.sort_by_key(|cost| Reverse(cost.cycles));
        costs
    }
}
