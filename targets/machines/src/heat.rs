//! Which of the engine's functions are hot.

use rushlight_cross::Cpu;
use rushlight_cross::ir::Program;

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

/// How many of the first [`hot_functions`] [`mark_hottest`] can choose from.
pub fn hottest_count() -> usize {
    heats().filter(|(heat, _)| *heat >= HOTTEST.min(HOTTEST_WITH_LOOP)).count()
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
