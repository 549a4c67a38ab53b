//! `rushlight map`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;

use crate::options::Rules;
use crate::report::{plain, usage};
use crate::{files, game, map};

const EXAMPLES: &str = "\
Examples:
  rushlight map tower.story              Writes tower.svg, which opens in a browser
  rushlight map dawn -o town.svg         A bundled game, to a file that you name
  rushlight map tower.story -o map.dot   For Graphviz";

/// Larger than any map.
const MAP_LIMIT: usize = 16 << 20;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    /// The file to write: .svg or .dot [default: the game's name with .svg, in this folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let usual = || files::named_after(&arguments.game, "svg");
    let output = arguments.output.clone().unwrap_or_else(usual);
    let draw = match files::extension(&output).as_str() {
        "dot" | "gv" => map::dot,
        extension if extension == "svg" || arguments.output.is_none() => map::svg,
        _ => return Err(usage(format!("{} must end in .svg or .dot", output.display()))),
    };
    let model = game::read_as_written(&arguments.game, Rules::default())?;
    files::ensure_apart(&output, game::sources(&arguments.game, &model))?;
    let map = map::read(&model);
    ensure!(
        arguments.output.is_some() || !output.exists() || is_map(&output),
        "{} exists and is not one of these maps; name the file to write with -o",
        output.display()
    );
    files::write(&output, draw(&map).as_bytes())?;
    let path = plain(&output.to_string_lossy());
    Ok(writeln!(io::stdout(), "Wrote {path}: {}.", map.room_count())?)
}

fn is_map(path: &Path) -> bool {
    let is_signed = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(map::SIGNATURE);
    files::read(path, MAP_LIMIT).is_ok_and(is_signed)
}
