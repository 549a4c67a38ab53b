//! The report of `boot --profile`.

use std::io::{self, Write};

use rushlight_emulator::Model;
use rushlight_machines::Cost;

/// A function that takes less than one part in this many is not listed.
const LEAST_SHARE: u64 = 400;

/// `turns` holds the cycles of each command.
pub fn write(
    output: &mut impl Write,
    model: Model,
    turns: &[u64],
    costs: &[Cost],
) -> io::Result<()> {
    let mut turns = turns.to_vec();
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
    writeln!(output, "\n   cycles  share  bytes  in the mean turn")?;
    for Cost { name, bytes, cycles } in costs.iter().filter(|it| it.cycles * LEAST_SHARE >= total) {
        let share = 100.0 * *cycles as f64 / total as f64;
        writeln!(output, "{:>9} {share:5.1}% {bytes:>6}  {name}", cycles / count)?;
    }
    Ok(())
}
