//! Commands that come from a file or a pipe.

use std::io::{self, BufRead, Bytes};
use std::mem;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Decoder, UTF_8};
use rushlight_story::text_file::{self, END_OF_FILE};

use crate::files;

/// For a whole script, and for one line of standard input.
const SCRIPT_LIMIT: usize = 1 << 20;
/// More than the decoder can make of one byte and those that it has kept back.
const ROOM_TO_DECODE: usize = 32;

/// `clean` decides which characters are kept.
pub fn read(path: &Path, clean: fn(&str) -> String) -> Result<Vec<String>> {
    let text = text_file::decode(&files::read_file_or_pipe(path, SCRIPT_LIMIT)?);
    text_file::ensure_sound(&text, 1).with_context(|| path.display().to_string())?;
    Ok(text.trim_end().lines().map(clean).collect())
}

/// Each line as it arrives, so that another program can play.
pub fn standard_input(clean: fn(&str) -> String) -> impl Iterator<Item = Result<String>> {
    let mut lines = Lines::new(io::stdin().lock());
    let lines = std::iter::from_fn(move || lines.read().context("standard input").transpose());
    lines.map(move |line| Ok(clean(&line?)))
}

/// Reads a stream as `text_file` reads a file, but never waits for a byte past a line's end.
struct Lines<R> {
    bytes: Bytes<R>,
    decoder: Decoder,
    number: usize,
    is_after_return: bool,
}

impl<R: BufRead> Lines<R> {
    fn new(source: R) -> Self {
        let decoder = UTF_8.new_decoder();
        Lines { bytes: source.bytes(), decoder, number: 0, is_after_return: false }
    }

    fn read(&mut self) -> Result<Option<String>> {
        self.number += 1;
        let mut line = String::new();
        while !line.ends_with(['\n', '\r']) {
            line.reserve(ROOM_TO_DECODE);
            let Some(byte) = self.bytes.next().transpose()? else {
                // Half a character must not pass unnoticed, and a decoder can be ended only once.
                let mut ended = mem::replace(&mut self.decoder, UTF_8.new_decoder());
                let _ = ended.decode_to_string(&[], &mut line, true);
                break;
            };
            let _ = self.decoder.decode_to_string(&[byte], &mut line, false);
            if !line.is_empty() && mem::take(&mut self.is_after_return) && line == "\n" {
                line.clear();
            }
            let (number, megabytes) = (self.number, SCRIPT_LIMIT >> 20);
            ensure!(
                line.len() <= SCRIPT_LIMIT,
                "line {number} is past the limit of {megabytes} MB"
            );
        }
        self.is_after_return = line.ends_with('\r');
        text_file::ensure_sound(&line, self.number)?;
        Ok(Some(line).filter(|it| !it.trim_end_matches(END_OF_FILE).is_empty()))
    }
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
