//! `rushlight check`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rushlight_machines::{Machine, Medium, Target};

use crate::game::Game;
use crate::options::{Hardware, Rules};
use crate::wording::count;
use crate::{report, testing};

/// How many are named when a game does not fit.
const LARGEST_TEXTS: usize = 3;
/// More warnings of untested texts than this would bury the others.
const MOST_UNPRINTED: usize = 5;

const EXAMPLES: &str = "\
Examples:
  rushlight check tower.story                    Mistakes, warnings and tests
  rushlight check tower.story --machine apple2   And whether it fits an Apple II+";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    #[command(flatten)]
    hardware: Hardware,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let game = Game::open(&arguments.game, Rules::default())?;
    game.warnings().iter().for_each(report::diagnostic);
    let tested = testing::run_blocks(&game)?;
    let failures = Vec::from_iter(tested.outcomes.iter().filter_map(|it| it.failure.as_ref()));
    failures.iter().for_each(report::diagnostic);
    // A test that fails stops short of texts that it was meant to print.
    ensure!(
        failures.is_empty(),
        "{} of {} failed",
        failures.len(),
        count(tested.outcomes.len(), "test")
    );
    if tested.unprinted.len() <= MOST_UNPRINTED {
        tested.unprinted.iter().for_each(report::diagnostic);
    } else {
        report::diagnostic(
            "warning: no test prints many of the texts; `rushlight test` lists them",
        );
    }
    let target = fit(&game, arguments.hardware.or(Target::smallest(Machine::Trs80))?)?;

    let mut verdict = format!("{}: no mistakes", report::plain(game.name()));
    if !tested.outcomes.is_empty() {
        verdict += &format!(", {} passed", count(tested.outcomes.len(), "test"));
    }
    if target.medium == Medium::Disk {
        verdict += &format!(", and it needs a {target}");
    }
    if !(game.warnings().is_empty() && tested.unprinted.is_empty()) {
        verdict += ", but see the warnings";
    }
    Ok(writeln!(io::stdout(), "{verdict}")?)
}

/// The target as it must be for the game to fit.
fn fit(game: &Game, target: Target) -> Result<Target> {
    if game.surely_fits(target)? {
        return Ok(target);
    }
    let footprint = game.lay_out_to_fit(target)?.footprint;
    if let Err(error) = game.blame(footprint.ensure_fits()) {
        for text in footprint.texts.iter().take(LARGEST_TEXTS) {
            report::note(format!("a text of {} bytes starts: {:.50}", text.size, text.name));
        }
        return Err(error);
    }
    Ok(footprint.target)
}
