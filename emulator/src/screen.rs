//! What screen memory shows.

use std::fmt;

use crate::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// Printable ASCII, or one of the Model I's four arrows.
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

impl Model {
    pub fn columns(self) -> usize {
        if self.is_apple() { 40 } else { 64 }
    }

    pub fn rows(self) -> usize {
        if self.is_apple() { 24 } else { 16 }
    }

    /// Where an address shows, if it does.
    pub(crate) fn place(self, address: u16) -> Option<Place> {
        let start = if self.is_apple() { APPLE_SCREEN } else { TRS80_SCREEN };
        let offset = usize::from(address).checked_sub(start).filter(|&offset| offset < 1024)?;
        if !self.is_apple() {
            return Some(Place { row: offset / 64, column: offset % 64 });
        }
        // Each 128 bytes hold three rows, eight apart, and then eight bytes that do not show.
        let within = offset % 128;
        (within < 120).then_some(Place { row: offset / 128 + within / 40 * 8, column: within % 40 })
    }

    pub(crate) fn row(self, memory: &[u8], row: usize) -> Vec<Cell> {
        let start = match self.is_apple() {
            true => APPLE_SCREEN + 128 * (row % 8) + 40 * (row / 8),
            false => TRS80_SCREEN + 64 * row,
        };
        memory[start..][..self.columns()].iter().map(|&code| self.cell(code)).collect()
    }

    pub(crate) fn cell(self, code: u8) -> Cell {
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
