//! Copies each row of text out of screen memory in the order it was drawn, by watching the bus.
//!
//! A write that follows a read of another row is a move, which is part of a scroll. Any other
//! write, unless it is a blank, makes its row pending. The pending row is read out just before the
//! next move or write to another row.

use std::ops::Range;

use crate::Cell;
use crate::screen::{Page, Place, text};

pub const MORE: &str = "<MORE>";
const PROMPT: char = '>';

#[derive(Clone)]
pub struct Scribe {
    pub page: Page,
    lines: Vec<String>,
    last_read: Option<Place>,
    pending_row: Option<usize>,
    previous_row: Option<usize>,
    /// The first of the rows that the latest scroll left free.
    first_free_row: usize,
    /// The first of them that has not been read out. One that is passed over is a blank line.
    next_free_row: usize,
    /// The program has scrolled, and has yet to come to the first free row.
    is_scrolling: bool,
    /// A command is being typed, so a row that ends has only wrapped.
    pub typing: bool,
    wrapped: String,
}

impl Scribe {
    pub fn new(page: Page) -> Scribe {
        Scribe {
            page,
            lines: Vec::new(),
            last_read: None,
            pending_row: None,
            previous_row: None,
            first_free_row: page.rows() - 1,
            next_free_row: page.rows() - 1,
            is_scrolling: false,
            typing: false,
            wrapped: String::new(),
        }
    }

    pub fn note_read(&mut self, place: Place) {
        self.last_read = Some(place);
    }

    /// Call this before the write changes memory.
    pub fn note_write(&mut self, place: Place, code: u8, memory: &[u8]) {
        let moved_from = self.last_read.take().filter(|source| source.row != place.row);
        if moved_from.is_some() || self.pending_row != Some(place.row) {
            self.read_out(memory);
        }
        if moved_from == Some(Place { row: self.bottom_row(), column: 0 }) {
            self.pass_over(self.next_free_row..self.page.rows());
            (self.first_free_row, self.next_free_row) = (place.row + 1, place.row + 1);
            self.is_scrolling = true;
        } else if moved_from.is_none() {
            self.is_scrolling &= place.row != self.first_free_row;
            if !self.is_scrolling && place.row > self.next_free_row {
                self.pass_over(self.next_free_row..place.row);
                self.next_free_row = place.row;
            }
            if !self.page.is_blank(code) {
                self.pending_row = Some(place.row);
            }
        }
    }

    fn bottom_row(&self) -> usize {
        self.page.rows() - 1
    }

    fn pass_over(&mut self, rows: Range<usize>) {
        self.lines.extend(rows.map(|_| String::new()));
    }

    fn read_out(&mut self, memory: &[u8]) {
        let Some(row) = self.pending_row.take() else { return };
        let cells = self.page.row(memory, row);
        let line = std::mem::take(&mut self.wrapped) + &text(&cells);
        let is_border = cells.iter().any(|cell| matches!(cell, Cell::Blocks(_) | Cell::Inverse(_)));
        if !is_border && line.trim().is_empty() {
            return;
        }
        if row >= self.first_free_row {
            self.next_free_row = self.next_free_row.max(row + 1);
        } else if let Some(previous) = self.previous_row {
            self.pass_over(previous + 1..row);
        }
        self.previous_row = Some(row);
        if self.typing {
            self.wrapped = line;
        } else if !is_border && (line.starts_with(PROMPT) || !line.contains(MORE)) {
            self.lines.push(line.trim_end().to_owned());
        }
    }

    /// All that has been drawn, but for a prompt that nothing has been typed at.
    pub fn transcript(&self, memory: &[u8]) -> String {
        let mut finished = self.clone();
        let is_prompt = |row| self.page.row(memory, row)[0] == Cell::Character(PROMPT);
        if !self.pending_row.is_some_and(is_prompt) {
            finished.read_out(memory);
        }
        let lines = finished.lines.iter().skip_while(|line| line.is_empty());
        lines.flat_map(|line| [line, "\n"]).collect()
    }
}
