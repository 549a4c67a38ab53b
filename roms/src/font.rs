//! The character set of both machines, drawn in `font.txt`.
//!
//! That file is bands of glyphs. A band is a line of characters, nine rows of dots and an empty
//! line. A glyph is five dots wide: seven rows stand on the baseline and two hang below it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

const GLYPH_ROWS: usize = 9;
/// The row that a glyph with a full descender gives up in a cell too short for it.
const SPARE_ROW: usize = 4;

/// Rows from the top. Bit 0 is the leftmost dot.
type Glyph = [u8; GLYPH_ROWS];

static GLYPHS: LazyLock<BTreeMap<char, Glyph>> =
    LazyLock::new(|| read_glyphs(include_str!("font.txt")));

pub(crate) fn read_glyphs<const ROWS: usize>(bands: &str) -> BTreeMap<char, [u8; ROWS]> {
    let lines: Vec<&str> = bands.lines().filter(|line| !line.is_empty()).collect();
    lines.chunks(1 + ROWS).flat_map(read_band).collect()
}

fn read_band<const ROWS: usize>(band: &[&str]) -> Vec<(char, [u8; ROWS])> {
    let characters = band[0].chars().filter(|character| *character != ' ');
    let mut glyphs: Vec<_> = characters.map(|character| (character, [0; ROWS])).collect();
    for (row, line) in band[1..].iter().enumerate() {
        for ((_, glyph), dots) in glyphs.iter_mut().zip(line.split_whitespace()) {
            glyph[row] = dots.bytes().rev().fold(0, |bits, dot| bits << 1 | u8::from(dot == b'#'));
        }
    }
    glyphs
}

/// The glyphs, set in one machine's character cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Font {
    pub width: usize,
    pub height: usize,
    left: usize,
    top: usize,
}

impl Font {
    pub const TRS80: Font = Font { width: 6, height: 12, left: 0, top: 1 };
    pub const APPLE2: Font = Font { width: 7, height: 8, left: 1, top: 0 };

    /// The cell's rows from the top, with bit 0 as the leftmost dot. There are glyphs for
    /// printable ASCII and the four arrows; any other character is blank.
    pub fn rows(self, character: char) -> Vec<u8> {
        let glyph = GLYPHS.get(&character).copied().unwrap_or_default();
        let mut rows = vec![0; self.top];
        rows.extend(glyph.map(|dots| dots << self.left));
        if rows.iter().skip(self.height).any(|dots| *dots != 0) {
            rows.remove(self.top + SPARE_ROW);
        }
        rows.resize(self.height, 0);
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_character_has_a_shape_of_its_own_inside_the_cell() {
        for font in [Font::TRS80, Font::APPLE2] {
            let mut shapes = BTreeSet::new();
            for character in (' '..='~').chain("↑↓←→".chars()) {
                let rows = font.rows(character);
                assert_eq!(rows.len(), font.height);
                assert!(rows.iter().all(|dots| dots >> (font.width - 1) == 0), "{character}");
                assert!(shapes.insert(rows), "{character} looks like another character");
            }
        }
    }

    #[test]
    fn descenders_hang_below_the_baseline() {
        for (font, depth) in [(Font::TRS80, 2), (Font::APPLE2, 1)] {
            let bottom = |character| font.rows(character).iter().rposition(|dots| *dots != 0);
            for character in "gjpqy".chars() {
                assert_eq!(bottom(character), bottom('x').map(|baseline| baseline + depth));
            }
        }
    }
}
