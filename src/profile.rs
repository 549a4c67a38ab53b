//! The report of `boot --profile`.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::ops::Range;

use rushlight_emulator::Machine;
use rushlight_machines::{Cost, Image};
use rushlight_story::RuleCode;

use crate::report::plain;

/// A rule or a function that takes less than one part in this many is not listed.
const LEAST_SHARE: u64 = 400;
const OUTSIDE_RULES: &str = "the engine, outside any rule";

/// Knows where a game's functions and rules are.
pub struct Profiler {
    pub image: Image,
    pub rules: Vec<RuleCode>,
}

impl Profiler {
    pub fn rule_addresses(&self) -> Range<usize> {
        let all = || self.rules.iter().flat_map(|rule| &rule.addresses);
        all().map(|it| it.start).min().unwrap_or(0)..all().map(|it| it.end).max().unwrap_or(0)
    }

    /// `turns` holds the cycles of each command.
    pub fn write(
        &self,
        output: &mut impl Write,
        machine: &Machine,
        turns: &[u64],
    ) -> io::Result<()> {
        let (model, mut turns) = (machine.model(), turns.to_vec());
        turns.sort_unstable();
        let (count, total) = (turns.len() as u64, turns.iter().sum::<u64>());
        writeln!(output, "\nTurns on the {model}: {count}")?;
        if total == 0 {
            return Ok(());
        }
        for (name, percent) in [("median", 50), ("95th percentile", 95), ("slowest", 100)] {
            let cycles = turns[(turns.len() * percent).div_ceil(100) - 1];
            let seconds = cycles as f64 / model.cycles_per_second() as f64;
            writeln!(output, "{cycles:>9} cycles {seconds:6.3} s  {name}")?;
        }
        let tables = [
            ("rule", self.rule_costs(machine.interpreted_profile())),
            ("function", self.image.costs(machine.profile())),
        ];
        for (kind, costs) in tables {
            writeln!(output, "\n   cycles  share  bytes  by {kind}, in the mean turn")?;
            for Cost { name, bytes, cycles } in
                costs.iter().filter(|it| it.cycles * LEAST_SHARE >= total)
            {
                let share = 100.0 * *cycles as f64 / total as f64;
                writeln!(output, "{:>9} {share:5.1}% {bytes:>6}  {}", cycles / count, plain(name))?;
            }
        }
        Ok(())
    }

    /// The dearest first.
    fn rule_costs(&self, cycles: &[u64]) -> Vec<Cost> {
        let cost = |RuleCode { origin, addresses }: &RuleCode| {
            origin.as_ref().map(|origin| Cost {
                name: format!("{} ({})", origin.heading, origin.place),
                bytes: addresses.iter().map(Range::len).sum(),
                cycles: addresses.iter().flat_map(|range| &cycles[range.clone()]).sum(),
            })
        };
        let mut costs: Vec<Cost> = self.rules.iter().filter_map(cost).collect();
        let rest = cycles.iter().sum::<u64>() - costs.iter().map(|it| it.cycles).sum::<u64>();
        costs.push(Cost { name: OUTSIDE_RULES.into(), bytes: 0, cycles: rest });
        costs.sort_by_key(|cost| Reverse(cost.cycles));
        costs
    }
}
