//! The `rushlight` program.

mod commands;
mod display;
mod files;
mod game;
mod host;
mod image;
mod keeper;
mod options;
mod profile;
mod report;
mod saves;
mod script;
mod session;
mod testing;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use commands::{boot, check, export, inspect, play, size, test};

/// Text adventures for the 16K TRS-80 and Apple II.
///
/// With no command, boots the bundled game.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    boot: boot::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run a game or an image on an emulated machine
    Boot(boot::Arguments),
    /// Play a game on this computer
    Play(play::Arguments),
    /// Write a tape, a disk or a program file, and say how to load it
    Export(export::Arguments),
    /// Show where a game's bytes go
    Size(size::Arguments),
    /// Say what a tape, disk or save holds and whether it is sound, or move a save
    Inspect(inspect::Arguments),
    /// Look for mistakes in a story
    Check(check::Arguments),
    /// Play a story's tests and its walkthrough, and list what they miss
    Test(test::Arguments),
}

fn run() -> Result<()> {
    let arguments = Arguments::try_parse()?;
    match arguments.command {
        None => boot::run(boot::Arguments::bundled(arguments.boot)),
        Some(Command::Boot(arguments)) => boot::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Test(arguments)) => test::run(arguments),
        Some(Command::Inspect(arguments)) => inspect::run(arguments),
        Some(Command::Size(arguments)) => size::run(arguments),
    }
}

fn main() -> ExitCode {
    run().map_or_else(|error| report::failure(&error), |()| ExitCode::SUCCESS)
}
