//! Where a game's time goes, and which of the engine's functions are hot.

use crate::Image;
use rushlight_cross::Cpu;
use rushlight_cross::ir::Program;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// `examples/train.rs` writes this.
const HOT_FUNCTIONS: &str = include_str!("hot-functions.txt");

/// From this heat up, time is worth some bytes.
const HOTTEST: u32 = 110;
/// The same for a function with a loop, of which only a part is hot.
const HOTTEST_WITH_LOOP: u32 = 60;

fn heats() -> impl Iterator<Item = (u32, &'static str)> {
    HOT_FUNCTIONS.lines().filter_map(|line| {
        let (heat, name) = line.trim_start().split_once(' ')?;
        Some((heat.parse().ok()?, name))
    })
}

/// The functions to keep as machine code, the hottest for its size first.
pub fn hot_functions() -> Vec<&'static str> {
    heats().map(|(_, name)| name).collect()
}

/// Only a loop gains enough on the 6502, which calls and indexes cheaply.
pub fn mark_hottest(program: &mut Program, cpu: Cpu) {
    for function in program.functions.iter_mut().filter(|function| function.is_hot) {
        let least = match cpu {
            _ if function.has_loop() => HOTTEST_WITH_LOOP,
            Cpu::Z80 => HOTTEST,
            Cpu::Mos6502 => continue,
        };
        function.is_hottest =
            heats().any(|(heat, name)| heat >= least && name == function.source_name());
    }
}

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
