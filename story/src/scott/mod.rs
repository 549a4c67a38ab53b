//! Scott Adams's `.dat` games, and the `.sao` files that ScottKit writes in the same format.

mod file;
mod known;
mod library;
mod lines;
mod lower;
mod prose;

use anyhow::Result;

use crate::model::Model;

/// The two rules that games disagree on. A published game gets the ones it needs regardless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks {
    /// No built-in GET or DROP once a line for that very noun has failed.
    pub no_fallback: bool,
    /// The lamp goes out of play when its light ends.
    pub remove_lamp: bool,
}

pub fn read(title: &str, bytes: &[u8], asked: Quirks) -> Result<Model> {
    // The classic files are Latin-1. A byte-order mark overrides that.
    let (text, ..) = encoding_rs::WINDOWS_1252.decode(bytes);
    let file = file::parse(&text)?;
    let known = known::quirks(&file.header);
    let quirks = Quirks {
        no_fallback: asked.no_fallback || known.no_fallback,
        remove_lamp: asked.remove_lamp || known.remove_lamp,
    };
    lower::lower(title, &file, quirks)
}
