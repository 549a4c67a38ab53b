//! `rushlight inspect`

mod describe;
mod moving;
mod subject;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use rushlight_engine::format::SLOTS;
use rushlight_machines::Machine;

use self::subject::Subject;
use crate::options;
use crate::report::plain;

const EXAMPLES: &str = "\
Examples:
  rushlight inspect tower.wav                         Whether a recording will load
  rushlight inspect tower.dsk --take my.sav           Copy a save off a disk
  rushlight inspect tower.dsk --put my.sav --slot 2   Copy one onto it";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A tape, disk, .cmd or save file
    image: PathBuf,
    /// Copy the image's saved game to a .sav file for `play`, or to a .wav or .cas tape
    #[arg(long, value_name = "FILE", group = "move")]
    take: Option<PathBuf>,
    /// Copy a save file or a save tape onto the disk
    #[arg(long, value_name = "FILE", group = "move")]
    put: Option<PathBuf>,
    /// The disk's slot to take from or put into [default: 1]
    #[arg(long, value_name = "N", requires = "move")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(SLOTS)))]
    slot: Option<u8>,
    /// The computer that a tape from --take is for [default: the image's own, or trs80]
    #[arg(long, value_name = "NAME", requires = "take", conflicts_with = "put")]
    #[arg(value_parser = options::machines(), ignore_case = true)]
    machine: Option<Machine>,
    /// Replace a different save that is in the slot or the file
    #[arg(long, requires = "move")]
    replace: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let done = match (&arguments.take, &arguments.put) {
        (Some(output), _) => moving::take(&arguments, output)?,
        (_, Some(input)) => moving::put(&arguments, input)?,
        (None, None) => {
            let sheet = describe::sheet(Subject::read(&arguments.image)?);
            write!(io::stdout(), "{}\n{sheet}", plain(&arguments.image.to_string_lossy()))?;
            ensure!(sheet.is_sound(), "{} is damaged", arguments.image.display());
            return Ok(());
        }
    };
    Ok(writeln!(io::stdout(), "{}", plain(&done))?)
}
