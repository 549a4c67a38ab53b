//! What screen memory shows.

use std::fmt;

use crate::Model;
use crate::apple2::hires;

/// Dots across and down.
pub const HIRES_SIZE: (usize, usize) = (280, 192);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Printable ASCII, or one of the Model I's four arrows. On the hi-res page, dots that match no
    /// glyph give the replacement character.
    Character(char),
    /// TRS-80 graphics, two wide and three high. Bits 0 and 1 are the top left and right.
    Blocks(u8),
    Inverse(char),
    Flashing(char),
}

impl Cell {
    /// The nearest that plain text comes: `#` for graphics, and the bare character for the rest.
    pub fn character(self) -> char {
        match self {
            Cell::Character(character) | Cell::Inverse(character) | Cell::Flashing(character) => {
                character
            }
            Cell::Blocks(0) => ' ',
            Cell::Blocks(_) => '#',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
    /// Row by row from the top.
    pub cells: Vec<Cell>,
    /// When an Apple shows its hi-res page: each dot of [`HIRES_SIZE`], line by line.
    pub dots: Option<Vec<bool>>,
}

impl Screen {
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }

    /// The lowest row that is not blank.
    pub fn last_line(&self) -> String {
        self.to_string().trim_end().lines().last().unwrap_or_default().to_owned()
    }
}

/// One line for each row, without the blanks at its end.
impl fmt::Display for Screen {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (0..self.rows).try_for_each(|row| writeln!(formatter, "{}", text(self.row(row)).trim_end()))
    }
}

pub(crate) fn text(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.character()).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub row: usize,
    pub column: usize,
}

const TRS80_SCREEN: usize = 0x3C00;
const APPLE_SCREEN: usize = 0x0400;

/// The part of memory that is on show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Page {
    Text(Model),
    Hires,
}

impl Page {
    pub fn rows(self) -> usize {
        match self {
            Page::Text(model) => model.rows(),
            Page::Hires => hires::ROWS,
        }
    }

    /// Where an address shows, if it does.
    pub fn place(self, address: u16) -> Option<Place> {
        let Page::Text(model) = self else { return hires::place(address) };
        let start = if model.is_apple() { APPLE_SCREEN } else { TRS80_SCREEN };
        let offset = usize::from(address).checked_sub(start).filter(|&offset| offset < 1024)?;
        match model.is_apple() {
            true => interleaved_place(offset),
            false => Some(Place { row: offset / 64, column: offset % 64 }),
        }
    }

    pub fn row(self, memory: &[u8], row: usize) -> Vec<Cell> {
        let Page::Text(model) = self else { return hires::row(memory, row) };
        let start = match model.is_apple() {
            true => APPLE_SCREEN + interleaved_start(row),
            false => TRS80_SCREEN + 64 * row,
        };
        memory[start..][..model.columns()].iter().map(|&code| model.cell(code)).collect()
    }

    pub fn is_blank(self, byte: u8) -> bool {
        match self {
            Page::Text(model) => model.cell(byte) == Cell::Character(' '),
            Page::Hires => byte == 0,
        }
    }

    pub fn screen(self, memory: &[u8]) -> Screen {
        let rows = self.rows();
        let cells = Vec::from_iter((0..rows).flat_map(|row| self.row(memory, row)));
        let dots = (self == Page::Hires).then(|| hires::dots(memory));
        Screen { columns: cells.len() / rows, rows, cells, dots }
    }
}

/// On an Apple each 128 bytes hold three rows, eight apart, and then eight bytes that do not show.
pub(crate) fn interleaved_place(offset: usize) -> Option<Place> {
    let within = offset % 128;
    (within < 120).then_some(Place { row: offset / 128 + within / 40 * 8, column: within % 40 })
}

pub(crate) fn interleaved_start(row: usize) -> usize {
    128 * (row % 8) + 40 * (row / 8)
}

impl Model {
    pub fn columns(self) -> usize {
        if self.is_apple() { 40 } else { 64 }
    }

    pub fn rows(self) -> usize {
        if self.is_apple() { 24 } else { 16 }
    }

    fn cell(self, code: u8) -> Cell {
        // Six bits give `@` to `_`, and then the space to `?`.
        let capital = char::from(((code & 0x3F) ^ 0x20) + 0x20);
        match (self, code) {
            (Model::Apple2Plus | Model::Apple2e, ..0x40) => Cell::Inverse(capital),
            (Model::Apple2Plus | Model::Apple2e, ..0x80) => Cell::Flashing(capital),
            (Model::Apple2e, 0xE0..=0xFE) => Cell::Character(char::from(code & 0x7F)),
            (Model::Apple2Plus | Model::Apple2e, _) => Cell::Character(capital),
            (Model::Trs80Model1, 0x5B..=0x5E) => {
                Cell::Character(['↑', '↓', '←', '→'][usize::from(code - 0x5B)])
            }
            (Model::Trs80Model1, 0x80..) | (_, 0x80..0xC0) => Cell::Blocks(code & 0x3F),
            (_, 0x20..=0x7E) => Cell::Character(char::from(code)),
            // The Model III has symbols here that our font lacks.
            _ => Cell::Character('?'),
        }
    }
}
