//! Text as editors save it.

use anyhow::{Result, bail};

/// CP/M and DOS end a file with this, Ctrl-Z.
pub const END_OF_FILE: char = '\x1a';
/// What is left of bytes in another encoding, or of a file that is not text.
pub const DAMAGE: [char; 2] = ['\0', char::REPLACEMENT_CHARACTER];

/// From UTF-8 or, with a byte-order mark, UTF-16. Each line ends in a bare line feed.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.trim_end_matches(END_OF_FILE).replace("\r\n", "\n").replace('\r', "\n")
}

/// Fails if there is damage in this text, which starts at the line of that number.
pub fn ensure_sound(text: &str, first_line: usize) -> Result<()> {
    if let Some(at) = text.find(DAMAGE) {
        let line = first_line + text[..at].matches('\n').count();
        bail!("line {line} is not UTF-8 text; save it as UTF-8");
    }
    Ok(())
}
