//! `rushlight import`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use rushlight_story::{FILE_LIMIT, Quirks};

use crate::files;
use crate::options::Dialect;
use crate::report::plain;

const EXAMPLES: &str = "\
Examples:
  rushlight import pirate.dat                Writes pirate.story
  rushlight import mall.json -o mine.story   Gives the story another name";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A .dat, .sao or .json file
    #[arg(value_hint = ValueHint::FilePath)]
    game: PathBuf,
    /// The story to write [default: the game's name, in this folder]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Write over a story that is there already
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    dialect: Dialect,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { game, output, replace, dialect } = arguments;
    let output = output.unwrap_or_else(|| files::named_after(&game, "story"));
    files::ensure_extension(&output, "story")?;
    files::ensure_apart(&output, [&game])?;
    let bytes = files::read(&game, FILE_LIMIT)?;
    let story = rushlight_story::read_as_written(&game, &bytes, dialect.quirks())
        .and_then(|model| {
            rushlight_story::import(&model, &game.file_name().unwrap_or_default().to_string_lossy())
        })
        .with_context(|| game.display().to_string())?;
    // A game within the limits of its own format may be past those of a story.
    rushlight_story::read_as_written(&output, story.as_bytes(), Quirks::default())?;

    let is_free =
        files::read_if_present(&output, FILE_LIMIT)?.is_none_or(|it| it == story.as_bytes());
    ensure!(
        is_free || replace,
        "{} is there already: choose another name with -o, or add --replace",
        output.display()
    );
    files::write(&output, story.as_bytes())?;
    let (name, lines) = (plain(&output.to_string_lossy()), story.lines().count());
    Ok(writeln!(io::stdout(), "Wrote {name}: {lines} lines, which play as the original does.")?)
}
