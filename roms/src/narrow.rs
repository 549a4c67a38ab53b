//! The characters that an Apple II game draws on the hi-res page, 64 to a row.
//!
//! `narrow.txt` is laid out as `font.txt` is. A glyph is three dots by eight, at the top left of a
//! cell of four by twelve. Seven rows stand on the baseline and one hangs below it.

use std::array;
use std::sync::LazyLock;

use crate::font::read_glyphs;

pub const CELL_WIDTH: usize = 4;
pub const CELL_HEIGHT: usize = 12;
pub const GLYPH_HEIGHT: usize = 8;
/// The code after printable ASCII draws the line under the panel.
pub const BORDER: u8 = 0x7f;

/// Columns from the left. Bit 0 is the top dot.
pub type Strokes = [u8; 3];

/// Each code from `!` to [`BORDER`], in order.
pub static GLYPHS: LazyLock<Vec<(u8, Strokes)>> = LazyLock::new(|| {
    let strokes = |rows: [u8; GLYPH_HEIGHT]| {
        array::from_fn(|column| rows.iter().rfold(0, |bits, dots| bits << 1 | dots >> column & 1))
    };
    (b'!'..).zip(read_glyphs(include_str!("narrow.txt")).into_values().map(strokes)).collect()
});

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_code_has_a_shape_of_its_own() {
        assert!(GLYPHS.iter().map(|(code, _)| *code).eq(b'!'..=BORDER));
        assert!(GLYPHS.contains(&(b'L', [0x7f, 0x40, 0x40])));
        let mut shapes = BTreeSet::from([Strokes::default()]);
        for &(code, strokes) in GLYPHS.iter() {
            assert!(shapes.insert(strokes), "{} looks like another character", char::from(code));
        }
    }
}
