//! `rushlight size`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rushlight_machines::{Footprint, Item, Machine, Medium, Part, Target};
use serde_json::{Value, json};

use crate::game::Game;
use crate::options::{Hardware, Rules};
use crate::report::plain;
use crate::wording::{one_line, shortened};

/// Two machines fit side by side in 80 columns.
const BAR_WIDTH: usize = 26;
const COLUMN_WIDTH: usize = 8 + BAR_WIDTH;
const LABEL_WIDTH: usize = 8;
const NAME_WIDTH: usize = 68;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

const EXAMPLES: &str = "\
Examples:
  rushlight size tower.story             On a 16K TRS-80 and a 16K Apple II+
  rushlight size tower.story --largest   With the texts that cost most
  rushlight size dawn --ram 48 --json    For another program to read";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    /// Print JSON, for one machine
    #[arg(long)]
    json: bool,
    /// Also list the largest functions and texts: ten of each, or --largest=N
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "10")]
    largest: Option<usize>,
    /// Measure the game as it is on a disk [default: only if it is too big for a tape]
    #[arg(long)]
    disk: bool,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let game = Game::open(&arguments.game, arguments.rules)?;
    let Hardware { machine, screen, .. } = arguments.hardware;
    let machines = match arguments.json || machine.is_some() || screen.is_some() {
        true => &[Machine::Trs80][..],
        false => &[Machine::Trs80, Machine::Apple2],
    };
    let medium = if arguments.disk { Medium::Disk } else { Medium::Tape };
    let measure = |&machine| {
        let target = arguments.hardware.or(Target { medium, ..Target::smallest(machine) })?;
        Ok(game.lay_out_to_fit(target)?.footprint)
    };
    let footprints = machines.iter().map(measure).collect::<Result<Vec<_>>>()?;

    let mut output = io::stdout().lock();
    if arguments.json {
        writeln!(output, "{:#}", as_json(&footprints[0], arguments.largest))?;
    } else {
        write_table(&mut output, &footprints)?;
        for footprint in footprints.iter().filter(|it| it.over_tape > 0) {
            let (machine, excess) = (footprint.target.machine, footprint.over_tape);
            writeln!(output, "On the {machine} it is {excess} bytes too big for a tape.")?;
        }
        if let Some(count) = arguments.largest {
            for footprint in &footprints {
                write_largest(&mut output, footprint, count)?;
            }
        }
    }
    game.blame(footprints.iter().try_for_each(Footprint::ensure_fits))
}

fn lists(footprint: &Footprint) -> [(&'static str, &[Item]); 2] {
    [("functions", &footprint.functions), ("texts", &footprint.texts)]
}

fn as_json(footprint: &Footprint, largest: Option<usize>) -> Value {
    let mut report = json!({
        "machine": footprint.target.machine.name(),
        "ram": footprint.target.ram_k,
        "medium": if footprint.target.medium == Medium::Disk { "disk" } else { "tape" },
        "total": footprint.total,
        "resident": footprint.resident(),
        "paged": footprint.paged,
        "over_tape": footprint.over_tape,
        "free": footprint.free,
        "parts": Value::from_iter(footprint.parts.map(|(part, size)| (part.name(), size))),
    });
    if let Some(count) = largest {
        for (name, items) in lists(footprint) {
            let entry = |item: &Item| json!({ "name": item.name, "size": item.size });
            report[name] = items.iter().take(count).map(entry).collect();
        }
    }
    report
}

fn write_table(output: &mut impl Write, footprints: &[Footprint]) -> io::Result<()> {
    let mut write_row = |label: &str, cell: &dyn Fn(&Footprint) -> String| {
        let cells = footprints.iter().map(|footprint| format!("{:COLUMN_WIDTH$}", cell(footprint)));
        let row = format!("{label:LABEL_WIDTH$}{}", cells.collect::<Vec<_>>().join("  "));
        writeln!(output, "{}", row.trim_end())
    };
    // One scale for every bar, so that the machines can be compared.
    let full = footprints.iter().map(|it| it.capacity.max(it.total)).max().unwrap_or(1);
    let measured = |size: usize| format!("{size:>6}  {}", bar(size, full));

    write_row("bytes", &|footprint| format!(" {}", footprint.target))?;
    let is_paged = footprints.iter().any(|footprint| footprint.paged > 0);
    let parts = Part::ALL.into_iter().enumerate();
    for (index, part) in parts.filter(|(_, part)| is_paged || *part != Part::Cache) {
        write_row(part.name(), &|footprint| measured(footprint.parts[index].1))?;
    }
    write_row("", &|_| "─".repeat(COLUMN_WIDTH))?;
    write_row("total", &|footprint| measured(footprint.total))?;
    write_row("free", &|footprint| match usize::try_from(footprint.free) {
        Ok(free) => measured(free),
        Err(_) => format!("{:>6}  does not fit", footprint.free),
    })?;
    if is_paged {
        write_row("resident", &|footprint| {
            format!("{:>6}  all but the cache", footprint.resident())
        })?;
        write_row("paged", &|footprint| format!("{:>6}  text on the disk", footprint.paged))?;
    }
    Ok(())
}

fn bar(size: usize, full: usize) -> String {
    let eighths = (size * BAR_WIDTH * 8).div_ceil(full);
    "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
}

fn write_largest(output: &mut impl Write, footprint: &Footprint, count: usize) -> io::Result<()> {
    for (name, items) in lists(footprint) {
        writeln!(output, "\nLargest {name} on a {}", footprint.target)?;
        for item in items.iter().take(count) {
            let name = shortened(&plain(&one_line(&item.name)), NAME_WIDTH);
            writeln!(output, "{:>6}  {name}", item.size)?;
        }
    }
    Ok(())
}
