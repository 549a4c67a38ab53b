//! Mark Arenz's JSON games. They borrow the `.dat` encoding, but take a turn in their own way.

mod commands;
mod file;
mod library;
mod lower;
mod order;
mod rule;

use anyhow::Result;

use crate::model::Model;
use crate::text_file;

/// `name` stands in for a title that the file lacks.
pub fn read(name: &str, bytes: &[u8]) -> Result<Model> {
    let text = text_file::decode(bytes);
    text_file::ensure_sound(&text, 1)?;
    lower::lower(name, &file::parse(&text)?)
}
