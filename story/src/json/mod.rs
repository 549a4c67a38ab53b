//! Mark Arenz's JSON games. They borrow the `.dat` encoding, but take a turn in their own way.

mod commands;
mod file;
mod library;
mod lower;
mod order;
mod rule;

use anyhow::{Result, bail};

use crate::model::Model;

/// `name` stands in for a title that the file lacks.
pub fn read(name: &str, bytes: &[u8]) -> Result<Model> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = text.chars().take_while(|&it| it != '\u{fffd}').filter(|&it| it == '\n').count();
        bail!("line {} is not {} text; save the file as UTF-8", line + 1, encoding.name());
    }
    lower::lower(name, &file::parse(&text)?)
}
