//! `rushlight play`

mod input;
mod playthrough;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use self::input::PROMPT;
use self::playthrough::Playthrough;
use crate::game::Game;
use crate::host::Host;
use crate::options::Rules;
use crate::saves::SaveFile;
use crate::{files, script};

#[derive(Args)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    /// Type this file's lines, print the transcript and exit
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The file for SAVE and RESTORE [default: one for this game, in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let game = Game::open(&arguments.game, arguments.rules)?;
    let packed = game.pack()?;
    let save_file = SaveFile::new(arguments.save.as_deref(), game.name(), packed.stamp(), ".sav")?;
    for (_, file) in save_file.slots() {
        files::ensure_apart(&file.path, [Some(&*arguments.game), arguments.script.as_deref()])?;
    }
    let is_attended = arguments.script.is_none() && io::stdin().is_terminal();
    let commands = match &arguments.script {
        Some(path) => script::read(path)?,
        None if is_attended => input::keyboard()?,
        None => script::standard_input(),
    };

    let mut playthrough = Playthrough::start(&packed, Host::new(save_file, is_attended))?;
    for line in commands {
        let line = playthrough.cut_to_fit(line?);
        if !is_attended {
            writeln!(io::stdout(), "{PROMPT}{line}")?;
        }
        playthrough.play(&line)?;
        // A script plays on, as it would on a machine, which has nowhere to leave to.
        if playthrough.is_over() && ends_in_quit(&line) && arguments.script.is_none() {
            break;
        }
    }
    Ok(())
}

/// A game ends alike whether it is won, lost or given up, and only the last means to leave.
fn ends_in_quit(command: &str) -> bool {
    let mut words = command.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty());
    words.next_back().is_some_and(|word| "QUIT".starts_with(&word.to_ascii_uppercase()))
}
