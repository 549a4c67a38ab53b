//! A console on a machine's screen and keyboard: word wrap, the panel, `<MORE>` and line input.
//!
//! ```text
//! I'M IN A CELLAR.         the panel, drawn downward and as tall as it needs
//! EXITS: UP
//! =====================
//! > GET LAMP               `top`: text scrolls away here
//! OK.
//! > _                      `text_row`: one of the bottom two, where all text is written
//! ```
//!
//! Scrolling is the slowest thing that these machines do, so it goes two rows at a time.

use core::num::NonZeroU8;

use crate::console::Console;
use crate::device::{Device, ENTER, Outcome, RUB_OUT, Screen};

/// No more than this of a word moves down to the next row.
const WORD_LIMIT: u8 = 20;
/// The panel always leaves these rows, which hold the longest line that can be typed and a spare one.
const SCROLLING_ROWS: u8 = 4;
/// As `first_unread`, keeps `<MORE>` away while the player types.
const ALL_READ: u8 = 255;

pub struct Terminal<D> {
    pub(crate) device: D,
    screen: Screen,
    /// A word on its way to the next row, last letter first.
    word: [u8; WORD_LIMIT as usize],
    row: u8,
    /// One more than the screen has, once a space has followed a full row.
    column: u8,
    top: u8,
    text_row: u8,
    in_status: bool,
    /// Nothing from this row down may leave the screen before a key is pressed.
    first_unread: u8,
}

/// What a key adds to the line: a capital, or another character that every machine can show.
pub fn typed(key: u8) -> Option<NonZeroU8> {
    let key = key.to_ascii_uppercase();
    if (b' '..=b'Z').contains(&key) { NonZeroU8::new(key) } else { None }
}

impl<D: Device> Terminal<D> {
    pub fn new(device: D, screen: Screen) -> Self {
        let word = [0; WORD_LIMIT as usize];
        Terminal {
            device,
            screen,
            word,
            row: 0,
            column: 0,
            top: 0,
            text_row: 0,
            in_status: false,
            first_unread: 0,
        }
    }

    fn bottom(&self) -> u8 {
        self.screen.rows - 1
    }

    pub(crate) fn clear(&mut self) {
        self.text_row = self.bottom();
        self.first_unread = self.bottom();
        self.clear_down_to(self.screen.rows);
    }

    /// Blanks the rows from the present one to just before `end`, and goes to the text row.
    fn clear_down_to(&mut self, end: u8) {
        while self.row < end {
            self.begin_row(self.row);
            self.row += 1;
        }
        self.row = self.text_row;
        self.go_to_row(self.row);
    }

    fn begin_row(&mut self, row: u8) {
        self.go_to_row(row);
        self.device.clear_row();
    }

    fn go_to_row(&mut self, row: u8) {
        self.device.select_row(row);
        self.column = 0;
    }

    fn put(&mut self, character: u8) {
        let column = self.column;
        self.column += 1;
        self.device.put(character, column);
    }

    fn put_all(&mut self, text: &[u8]) {
        for &character in text {
            self.put(character);
        }
    }

    /// Takes back the word that has met the edge, and puts it on the next row with its new letter.
    fn wrap(&mut self, mut letter: u8) {
        let mut length: u8 = 0;
        loop {
            self.word[usize::from(length)] = letter;
            length += 1;
            if length == WORD_LIMIT || self.column > self.screen.columns {
                break;
            }
            letter = self.device.take(self.column - 1);
            if letter == b' ' {
                break;
            }
            self.column -= 1;
        }
        if self.in_status {
            self.device.fill(self.screen.border, self.column);
            self.column = self.screen.columns;
            return;
        }
        self.next_row();
        while length != 0 {
            length -= 1;
            self.put(self.word[usize::from(length)]);
        }
    }

    fn finish_line(&mut self) {
        if self.column != 0 {
            self.next_row();
        }
    }

    fn next_row(&mut self) {
        if self.row == self.bottom() {
            self.device.scroll(self.top);
            self.first_unread -= 2;
            self.begin_row(self.row);
            self.row -= 1;
            self.text_row = self.row;
            return self.begin_row(self.row);
        }
        self.row += 1;
        if self.row > self.text_row {
            self.text_row = self.row;
            return self.take_row(self.top + 1);
        }
        if self.row == self.screen.rows - SCROLLING_ROWS {
            // A crowded room is shown a page at a time, below its first line.
            self.top = self.row;
            self.more();
            self.row = 1;
        }
        self.take_row(self.row);
    }

    /// Begins the present row, once the player has read the rows that are next to be lost, down to `doomed`.
    fn take_row(&mut self, doomed: u8) {
        if doomed >= self.first_unread {
            self.more();
        }
        self.begin_row(self.row);
    }

    fn more(&mut self) {
        self.begin_row(self.text_row);
        self.wait_at_more();
    }

    fn wait_at_more(&mut self) {
        self.put_all(b"<MORE>");
        self.device.key();
        self.first_unread = self.text_row;
        self.begin_row(self.text_row);
    }

    fn wait_for_tape(&mut self) {
        self.finish_line();
        self.put_all(b"TAPE READY? ");
        self.wait_at_more();
    }

    /// Leaves up to `size` characters in the line, and a zero.
    pub(crate) fn read_line(&mut self, line: &mut [u8], size: u8) {
        let may_wrap = size + 3 > self.screen.columns;
        self.finish_line();
        self.first_unread = ALL_READ;
        self.put_all(b"> ");
        let mut length: u8 = 0;
        loop {
            self.device.put(self.screen.cursor, self.column);
            let key = self.device.key();
            self.device.put(b' ', self.column);
            if key == ENTER {
                break;
            }
            if key == RUB_OUT && length != 0 {
                length -= 1;
                if may_wrap && self.column == 0 {
                    self.row -= 1;
                    self.device.select_row(self.row);
                    self.column = self.screen.columns;
                }
                self.column -= 1;
            } else if let Some(character) = typed(key)
                && length != size
            {
                line[usize::from(length)] = character.get();
                length += 1;
                self.put(character.get());
                if may_wrap && self.column == self.screen.columns {
                    self.first_unread = ALL_READ;
                    self.next_row();
                }
            }
        }
        line[usize::from(length)] = 0;
        if may_wrap {
            self.row = self.text_row;
        }
        self.next_row();
        self.first_unread = self.text_row;
    }
}

impl<D: Device> Console for Terminal<D> {
    fn print(&mut self, character: u8) {
        if self.column < self.screen.columns { self.put(character) } else { self.wrap(character) }
    }

    fn space(&mut self) {
        if self.column <= self.screen.columns {
            self.column += 1;
        }
    }

    fn new_line(&mut self) {
        self.next_row();
    }

    fn begin_panel(&mut self) {
        self.finish_line();
        self.row = 0;
        self.take_row(0);
    }

    fn begin_status(&mut self) {
        self.begin_panel();
        self.put(self.screen.border);
        self.in_status = true;
    }

    fn end_panel(&mut self) {
        self.in_status = false;
        self.device.fill(self.screen.border, self.column);
        self.row += 1;
        let former_top = self.top;
        self.top = self.row;
        if self.top + 1 >= self.first_unread {
            self.more();
        }
        self.clear_down_to(former_top);
    }

    fn pause(&mut self) {
        self.device.pause();
    }

    fn save(&mut self, _slot: u8, block: &[u8]) -> bool {
        self.wait_for_tape();
        self.device.write_tape(block);
        true
    }

    fn restore(&mut self, _slot: u8, block: &mut [u8]) {
        self.wait_for_tape();
        self.device.read_tape(block);
    }

    fn read_disk(&mut self, sector: u16, bytes: &mut [u8]) -> Outcome {
        self.device.select_sector(sector);
        self.device.read_sector(bytes)
    }

    fn write_disk(&mut self, sector: u16, bytes: &mut [u8]) -> Outcome {
        self.device.select_sector(sector);
        self.device.write_sector(bytes)
    }

    /// It may come in the middle of any text, even the panel's.
    fn wait_for_disk(&mut self) {
        if self.row == self.bottom() && self.column != 0 {
            self.next_row();
        }
        let column = self.column;
        self.begin_row(self.bottom());
        self.put_all(b"CAN'T READ THE GAME'S DISK. ");
        self.wait_at_more();
        self.device.select_row(self.row);
        self.column = column;
    }

    fn cache_frames(&mut self) -> u8 {
        self.device.cache_frames()
    }
}
