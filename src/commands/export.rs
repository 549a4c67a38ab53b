//! `rushlight export`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rushlight_machines::{Format, export, instructions};

use crate::files;
use crate::game::Game;
use crate::options::{Hardware, Rules, Speed};
use crate::report::{plain, usage};

#[derive(Args)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    /// The file to write: .wav for either machine, .cas or .cmd for the TRS-80
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    speed: Speed,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { output, speed, .. } = &arguments;
    files::ensure_apart(output, [Some(&*arguments.game)])?;
    let (target, baud) = speed.with(arguments.hardware)?;
    let format = match files::extension(output).as_str() {
        "wav" => Format::Wav(baud),
        "cas" => Format::Cas(baud),
        "cmd" if speed.baud.is_none() => Format::Cmd,
        "cmd" => return Err(usage("--baud is for tapes, not for a .cmd file")),
        _ => return Err(usage(format!("{} must end in .wav, .cas or .cmd", output.display()))),
    };

    let game = Game::open(&arguments.game, arguments.rules)?;
    let image = game.build(target)?;
    files::write(output, &export(&image, format, game.name())?)?;
    let (path, footprint) = (plain(&output.to_string_lossy()), &image.footprint);
    write!(
        io::stdout(),
        "Wrote {path} for a {target}: {} bytes of RAM used, {} free.\n{}",
        footprint.total,
        footprint.free,
        instructions(&image, format, game.name())
    )?;
    Ok(())
}
