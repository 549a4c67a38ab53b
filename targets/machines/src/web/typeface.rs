//! Our TRS-80 character set as a TrueType font, so that the page's text can be real text.
//!
//! Each run of dots is a rectangle. The tables are the ten that browsers insist on.

use rushlight_roms::Font;
use std::ops::RangeInclusive;

const CHARACTERS: RangeInclusive<char> = ' '..='~';
const EM: i32 = 100;
/// A cell is 0.6 em wide, like other monospaced type, and 64x16 of them have a tube's shape.
const DOT_WIDTH: i32 = 10;
const DOT_HEIGHT: i32 = 15;
/// The beam lights a little more than its dot, which joins up the diagonals.
const SPREAD: i32 = 2;
const ADVANCE: i32 = Font::TRS80.width as i32 * DOT_WIDTH;
/// The rows of a cell that stand on the baseline.
const ROWS_ABOVE: i32 = 8;
const ASCENT: i32 = (ROWS_ABOVE + 1) * DOT_HEIGHT;
const DESCENT: i32 = 3 * DOT_HEIGHT;
const MOST_RUNS: i32 = 3 * Font::TRS80.height as i32;
const ON_CURVE: u8 = 1;

/// Nearly every field is 16 bits, high byte first, and the others are written as two such.
fn words(fields: &[i32]) -> Vec<u8> {
    fields.iter().flat_map(|&field| (field as u16).to_be_bytes()).collect()
}

/// The corners of each rectangle, clockwise.
fn outline(character: char) -> Vec<[i32; 2]> {
    let mut corners = Vec::new();
    for (row, mut dots) in (0..).zip(Font::TRS80.rows(character)) {
        let top = (ROWS_ABOVE - row) * DOT_HEIGHT;
        while dots != 0 {
            let start = dots.trailing_zeros() as i32;
            let end = start + (dots >> start).trailing_ones() as i32;
            dots = dots >> end << end;
            let (left, right) = (start * DOT_WIDTH, end * DOT_WIDTH + SPREAD);
            let bottom = top - DOT_HEIGHT;
            corners.extend([[left, bottom], [left, top], [right, top], [right, bottom]]);
        }
    }
    corners
}

fn glyph(corners: &[[i32; 2]]) -> Vec<u8> {
    if corners.is_empty() {
        return Vec::new();
    }
    let runs = corners.len() as i32 / 4;
    let ends = Vec::from_iter((0..runs).map(|run| 4 * run + 3));
    let steps = |axis: usize| {
        let before = [[0, 0]].iter().chain(corners);
        words(&Vec::from_iter(corners.iter().zip(before).map(|(to, from)| to[axis] - from[axis])))
    };
    let (header, no_hints) = (words(&[runs, 0, -DESCENT, ADVANCE, ASCENT]), words(&[0]));
    [header, words(&ends), no_hints, vec![ON_CURVE; corners.len()], steps(0), steps(1)].concat()
}

/// In the order of their tags.
fn tables() -> [(&'static [u8; 4], Vec<u8>); 10] {
    // The first glyph stands for missing characters, and is empty.
    let (mut glyphs, mut starts) = (Vec::new(), vec![0, 0]);
    for character in CHARACTERS {
        glyphs.extend(glyph(&outline(character)));
        starts.push(glyphs.len() as i32 / 2);
    }
    let count = starts.len() as i32 - 1;
    let (first, last) = (*CHARACTERS.start() as i32, *CHARACTERS.end() as i32);
    let name = Vec::from_iter("Rushlight".bytes().map(i32::from));
    let table = |parts: &[&[i32]]| words(&parts.concat());

    let (weight_and_width, latin) = ([400, 5], [0, 1]);
    let lines = [first, last, ASCENT, -DESCENT, 0, ASCENT, DESCENT];
    let os2 = [&[1, ADVANCE][..], &weight_and_width, &[0; 17], &latin, &[0; 8], &[0x40], &lines];
    let (unicode_at_12, two_segments) = ([0, 1, 3, 1, 0, 12], [4, 32, 0, 4, 4, 1, 0]);
    let segments = [last, 0xFFFF, 0, first, 0xFFFF, 1 - first, 1, 0, 0];
    let (version_and_magic, bounds) =
        ([1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5], [0, -DESCENT, ADVANCE, ASCENT]);
    let metrics = [1, 0, ASCENT, -DESCENT, 0, ADVANCE, 0, 0, ADVANCE, 1];
    [
        (b"OS/2", [table(&os2), table(&[&latin, &[0, 0]])].concat()),
        (b"cmap", table(&[&unicode_at_12, &two_segments, &segments])),
        (b"glyf", glyphs),
        (b"head", table(&[&version_and_magic, &[1, EM], &[0; 8], &bounds, &[0, 8, 2, 0, 0]])),
        (b"hhea", table(&[&metrics, &[0; 7], &[1]])),
        (b"hmtx", table(&[&[ADVANCE], &vec![0; count as usize]])),
        (b"loca", words(&starts)),
        (b"maxp", table(&[&[1, 0, count, 4 * MOST_RUNS, MOST_RUNS, 0, 0, 1], &[0; 8]])),
        (b"name", table(&[&[0, 1, 18, 3, 1, 0x409, 1, 2 * name.len() as i32, 0], &name])),
        (b"post", table(&[&[3, 0, 0, 0, -DOT_HEIGHT, DOT_WIDTH, 0, 1], &[0; 8]])),
    ]
}

pub fn true_type() -> Vec<u8> {
    let tables = tables();
    // The version, the number of tables, and figures for a binary search of that many.
    let mut directory = words(&[1, 0, tables.len() as i32, 128, 3, 32]);
    let (first_table, mut bodies) = (directory.len() + 16 * tables.len(), Vec::new());
    for (tag, mut table) in tables {
        let (start, length) = (first_table + bodies.len(), table.len());
        table.resize(length.next_multiple_of(4), 0);
        let longs = table.as_chunks().0.iter().map(|&long| u32::from_be_bytes(long));
        let sum = longs.fold(0, u32::wrapping_add);
        directory.extend(tag);
        directory.extend([sum, start as u32, length as u32].into_iter().flat_map(u32::to_be_bytes));
        bodies.extend(table);
    }
    [directory, bodies].concat()
}
