//! What goes to standard error: one line of plain text, or a story's mistakes.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Error, Result};
use clap::error::ErrorKind;
use rushlight_story::{Mistakes, drives_terminal};

use crate::wording::one_line;

const USAGE_STATUS: u8 = 2;

/// An error in how the program was called.
pub fn usage(message: impl Display) -> Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, message).into()
}

/// Refuses the first of the named options that was given.
pub fn refuse_options(given: &[(&str, bool)], reason: &str) -> Result<()> {
    match given.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(usage(format!("{option} {reason}"))),
        None => Ok(()),
    }
}

/// Spells out control characters, so that a file's name or contents cannot drive the terminal.
pub fn plain(text: &str) -> String {
    let spell = |character: char| match drives_terminal(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(spell).collect()
}

/// A note, with its line end.
pub fn line(message: impl Display) -> String {
    format!("rushlight: {}\n", plain(&format!("{message:#}")))
}

pub fn note(message: impl Display) {
    // There is nowhere left to say that this failed.
    let _ = io::stderr().write_all(line(message).as_bytes());
}

/// Shows a place in a story. Its text has been made plain already.
pub fn diagnostic(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}\n");
}

pub fn failure(error: &Error) -> ExitCode {
    if let Some(mistakes) = error.downcast_ref::<Mistakes>() {
        diagnostic(mistakes);
        return ExitCode::FAILURE;
    }
    match (error.downcast_ref::<clap::Error>(), error.downcast_ref::<io::Error>()) {
        (Some(help), _) if !help.use_stderr() => {
            help.print().map_or_else(|error| failure(&error.into()), |()| ExitCode::SUCCESS)
        }
        (Some(misuse), _) => {
            note(cause_and_tip(misuse));
            ExitCode::from(USAGE_STATUS)
        }
        (_, Some(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            note(error);
            ExitCode::FAILURE
        }
    }
}

/// On one line, without the paragraphs on usage that follow them.
fn cause_and_tip(misuse: &clap::Error) -> String {
    let text = misuse.to_string();
    let paragraphs = text.trim_start_matches("error:").split("\n\n");
    paragraphs
        .take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"))
        .map(one_line)
        .collect::<Vec<_>>()
        .join("; ")
}
