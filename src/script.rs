//! Commands that come from a file or a pipe.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files;

const SCRIPT_LIMIT: usize = 1 << 20;

pub type Commands = Box<dyn Iterator<Item = Result<String>>>;

pub fn read(path: &Path) -> Result<Commands> {
    read_as(path, typable)
}

/// `clean` decides which characters are kept.
pub fn read_as(path: &Path, clean: fn(&str) -> String) -> Result<Commands> {
    let bytes = files::read(path, SCRIPT_LIMIT)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!text.contains('\0'), "{}: a script is text, one command to a line", path.display());
    let text = text.trim_end().replace("\r\n", "\n");
    let commands: Vec<_> = text.split_terminator(['\n', '\r']).map(clean).map(Ok).collect();
    Ok(Box::new(commands.into_iter()))
}

/// Each line as it arrives, so that another program can play.
pub fn standard_input(clean: fn(&str) -> String) -> Commands {
    let lines = io::stdin().lines();
    Box::new(lines.map(move |line| Ok(clean(&line.context("cannot read standard input")?))))
}

/// The line in ASCII, with no control characters.
pub fn printable(line: &str) -> String {
    let mut line = deunicode::deunicode_with_tofu(&line.replace('\t', " "), "");
    line.retain(|character| !character.is_control());
    line.trim().to_owned()
}

/// The line as every machine's keyboard can type it.
pub fn typable(line: &str) -> String {
    let mut line = printable(line);
    line.retain(|character| rushlight_engine::typed(character as u8).is_some());
    line.trim().to_owned()
}

/// Text that a game can print, as a story spells it. Such text has no bracket or backslash.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\\\""))
}
