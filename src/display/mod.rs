//! Shows an emulated machine to its player, in a window or in the terminal.

mod phosphor;
pub mod picture;
pub mod terminal;
pub mod window;

use std::time::Duration;

use rushlight_emulator::{Cell, Model, Screen};

const FRAME: Duration = Duration::from_millis(16);
const KEY_HELP: &str = "Enter sends.  Backspace rubs out.  Ctrl-Q leaves.";
/// How much of a line under the screen can be seen.
const HELP_COLUMNS: usize = 64;

const ENTER: char = '\n';
const RUB_OUT: char = '\x08';
const ESCAPE: char = '\x1b';

/// All that there is to see.
#[derive(PartialEq, Eq)]
pub struct View {
    pub screen: Screen,
    pub model: Model,
    /// A line about the tape.
    pub notice: String,
}

impl View {
    fn help(&self) -> [&str; 2] {
        [KEY_HELP, &self.notice]
    }

    fn flashes(&self) -> bool {
        self.screen.cells.iter().any(|cell| matches!(cell, Cell::Flashing(_)))
    }
}

fn is_inverse(cell: Cell, is_flash_on: bool) -> bool {
    matches!((cell, is_flash_on), (Cell::Inverse(_), _) | (Cell::Flashing(_), true))
}
