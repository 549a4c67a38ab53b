//! `rushlight check`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::game::Game;
use crate::options::Rules;
use crate::report;

#[derive(Args)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let game = Game::open(&arguments.game, Rules::default())?;
    game.pack()?;
    game.warnings().iter().for_each(report::diagnostic);
    let verdict = match game.warnings().len() {
        0 => "no mistakes".into(),
        1 => "no mistakes, 1 warning".into(),
        count => format!("no mistakes, {count} warnings"),
    };
    Ok(writeln!(io::stdout(), "{}: {verdict}", report::plain(game.name()))?)
}
