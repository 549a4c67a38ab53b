//! Scott Adams's `.dat` games, and the `.sao` files that ScottKit writes in the same format.

mod file;
mod known;
mod library;
mod lines;
mod lower;
mod prose;

use anyhow::{Result, bail};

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
    let (text, encoding, _) = encoding_rs::WINDOWS_1252.decode(bytes);
    if encoding == encoding_rs::WINDOWS_1252 {
        refuse_unmarked_unicode(bytes)?;
    }
    let file = file::parse(&text)?;
    let known = known::quirks(&file.header);
    let quirks = Quirks {
        no_fallback: asked.no_fallback || known.no_fallback,
        remove_lamp: asked.remove_lamp || known.remove_lamp,
    };
    lower::lower(title, &file, quirks)
}

/// Any bytes can be read as Latin-1, so without this an accent would come out as other letters.
fn refuse_unmarked_unicode(bytes: &[u8]) -> Result<()> {
    const FIX: &str = "save it as UTF-8 with a byte-order mark (BOM), or as Latin-1";
    if let [0, b'\t'..=b'9', ..] | [b'\t'..=b'9', 0, ..] = bytes {
        bail!("the file looks like UTF-16 with no byte-order mark; {FIX}");
    }
    for (number, line) in (1..).zip(str::from_utf8(bytes).unwrap_or_default().lines()) {
        if let Some(found) = line.chars().find(|it| !it.is_ascii()) {
            bail!(
                "line {number} has {found:?} in UTF-8, but the file has no mark to say so; {FIX}"
            );
        }
    }
    Ok(())
}
