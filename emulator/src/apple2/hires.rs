//! Hi-res page 1, and the 64x16 text that our games draw on it.
//!
//! The page is 280 dots by 192 lines. Text is read back by matching each cell against the font.

use std::array;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use rushlight_roms::narrow::{BORDER, CELL_HEIGHT, CELL_WIDTH, GLYPH_HEIGHT, GLYPHS, Strokes};

use crate::Cell;
use crate::screen::{HIRES_SIZE, Place, interleaved_place, interleaved_start};

pub const ROWS: usize = 16;

const PAGE: Range<usize> = 0x2000..0x4000;
const COLUMNS: usize = 64;
const LINE_BYTES: usize = 40;
const MARGIN_BYTES: usize = 2;
const DOTS_IN_BYTE: usize = 7;

static CELLS: LazyLock<BTreeMap<Strokes, Cell>> = LazyLock::new(|| {
    let cell = |code| match code {
        BORDER => Cell::Blocks(0b00_11_00),
        _ => Cell::Character(char::from(code)),
    };
    let glyphs = GLYPHS.iter().chain(&[(b' ', [0; 3])]);
    glyphs.map(|&(code, strokes)| (strokes, cell(code))).collect()
});

/// The switches at C050 to C057. Each is turned off at an even address, and on at the next.
#[derive(Clone, Copy)]
pub struct Switches([bool; 4]);

impl Switches {
    /// Text, four rows of text under graphics, page 2, hi-res. A program cannot count on any.
    pub const AT_POWER_ON: Switches = Switches([true, true, false, false]);

    pub fn touch(&mut self, address: u16) {
        self.0[usize::from(address >> 1 & 3)] = address & 1 == 1;
    }

    pub fn is_on(self, switch: usize) -> bool {
        self.0[switch]
    }

    pub fn show_hires(self) -> bool {
        self.0 == [false, false, false, true]
    }
}

/// The column counts through a row's bytes, from the first that holds text.
pub(crate) fn place(address: u16) -> Option<Place> {
    let offset = usize::from(address).checked_sub(PAGE.start).filter(|&it| it < PAGE.len())?;
    let Place { row, column } = interleaved_place(offset % 1024)?;
    let line = 8 * row + offset / 1024;
    let byte = (column + LINE_BYTES - MARGIN_BYTES) % LINE_BYTES;
    Some(Place { row: line / CELL_HEIGHT, column: line % CELL_HEIGHT * LINE_BYTES + byte })
}

fn is_lit(memory: &[u8], x: usize, y: usize) -> bool {
    let line = PAGE.start + 1024 * (y % 8) + interleaved_start(y / 8);
    memory[line + x / DOTS_IN_BYTE] >> (x % DOTS_IN_BYTE) & 1 == 1
}

pub fn dots(memory: &[u8]) -> Vec<bool> {
    let (width, height) = HIRES_SIZE;
    (0..width * height).map(|index| is_lit(memory, index % width, index / width)).collect()
}

pub fn row(memory: &[u8], row: usize) -> Vec<Cell> {
    let stroke = |x| {
        let lines = (row * CELL_HEIGHT..).take(GLYPH_HEIGHT).enumerate();
        lines.map(|(bit, y)| u8::from(is_lit(memory, x, y)) << bit).sum()
    };
    let cell = |column| {
        let left = MARGIN_BYTES * DOTS_IN_BYTE + column * CELL_WIDTH;
        let strokes: Strokes = array::from_fn(|offset| stroke(left + offset));
        CELLS.get(&strokes).copied().unwrap_or(Cell::Character(char::REPLACEMENT_CHARACTER))
    };
    (0..COLUMNS).map(cell).collect()
}
