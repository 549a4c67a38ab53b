//! The `rushlight` program.

mod commands;
mod display;
mod emulation;
mod files;
mod game;
mod host;
mod image;
mod keeper;
mod map;
mod options;
mod profile;
mod report;
mod saves;
mod script;
mod session;
mod signals;
mod testing;
mod wording;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use commands::{boot, check, completions, export, import, inspect, new, play, size, test};

const EXAMPLES: &str = "\
Examples:
  rushlight new tower                         Start a story of your own
  rushlight play tower.story --watch          Play it as you write it
  rushlight export tower.story -o tower.wav   Make a tape for a real TRS-80
  rushlight --machine apple2                  Boot the bundled game on an Apple II+
  rushlight help play                         The options and examples of a command";

/// Text adventures for the 16K TRS-80 and Apple II.
///
/// With no command, boots the bundled game.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    boot: boot::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Start a story, with a test and a walkthrough
    New(new::Arguments),
    /// Run a game or an image on an emulated machine
    Boot(boot::Arguments),
    /// Play a game on this computer
    Play(play::Arguments),
    /// Write a tape, a disk, a program file or a web page, and say how to load it
    Export(export::Arguments),
    /// Show where a game's bytes go
    Size(size::Arguments),
    /// Say what a tape, disk or save holds and whether it is sound, or move a save
    Inspect(inspect::Arguments),
    /// Look for mistakes in a story
    Check(check::Arguments),
    /// Play a story's tests and its walkthrough, and list what they miss
    Test(test::Arguments),
    /// Draw a map of a game's rooms
    Map(commands::map::Arguments),
    /// Print a script that makes the Tab key complete these commands
    Completions(completions::Arguments),
    /// Turn a Scott Adams or JSON game into a story that you can read and extend
    Import(import::Arguments),
}

fn run() -> Result<()> {
    signals::listen()?;
    let arguments = Arguments::try_parse()?;
    match arguments.command {
        None => boot::run(boot::Arguments::bundled(arguments.boot)),
        Some(Command::New(arguments)) => new::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments, Arguments::command()),
        Some(Command::Boot(arguments)) => boot::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Test(arguments)) => test::run(arguments),
        Some(Command::Import(arguments)) => import::run(arguments),
        Some(Command::Inspect(arguments)) => inspect::run(arguments),
        Some(Command::Map(arguments)) => commands::map::run(arguments),
        Some(Command::Size(arguments)) => size::run(arguments),
    }
}

fn main() -> ExitCode {
    let status = run().map_or_else(|error| report::failure(&error), |()| ExitCode::SUCCESS);
    signals::release();
    status
}

#[cfg(test)]
mod tests {
    use clap::error::ErrorKind;

    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let program = Arguments::command();
        for command in program.get_subcommands().chain([&program]) {
            let name = command.get_name();
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let (_, examples) = help.split_once("Examples:\n").expect(name);
            for line in examples.lines() {
                // What it means follows a gap, and where its output goes is the shell's business.
                let typed = line.trim().split("  ").flat_map(|it| it.split(" > ")).next().unwrap();
                let words = shlex::split(typed).expect(line);
                assert!(words[0] == "rushlight" && words.iter().any(|it| it == name), "{line}");
                if let Err(error) = Arguments::try_parse_from(words) {
                    assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{line}: {error}");
                }
            }
        }
    }
}
