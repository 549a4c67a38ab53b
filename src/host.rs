//! The engine's console on this computer: scrolling text, and saves in a file.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{mem, thread};

use anyhow::{Error, Result};
use crossterm::style::Stylize;
use rushlight_engine::Console;

use crate::report;
use crate::saves::SaveFile;

pub struct Host {
    save_file: SaveFile,
    /// Someone is at the keyboard, who can wait out a pause and try a failed save again.
    is_attended: bool,
    line: String,
    is_in_panel: bool,
    /// The engine cannot be told of an error, so the first one waits for the end of the turn.
    error: Option<Error>,
}

impl Host {
    pub fn new(save_file: SaveFile, is_attended: bool) -> Host {
        Host { save_file, is_attended, line: String::new(), is_in_panel: false, error: None }
    }

    pub fn end_turn(&mut self) -> Result<()> {
        self.finish_line();
        self.error.take().map_or(Ok(()), Err)
    }

    fn finish_line(&mut self) {
        if !self.line.is_empty() {
            self.new_line();
        }
    }

    fn write_line(&self, line: &str) -> io::Result<()> {
        let mut output = io::stdout().lock();
        if !output.is_terminal() {
            return writeln!(output, "{line}");
        }
        let columns = crossterm::terminal::size().map_or(0, |(columns, _)| usize::from(columns));
        let text = if columns > 0 { textwrap::fill(line, columns) } else { line.to_owned() };
        writeln!(output, "{}", if self.is_in_panel { text.bold() } else { text.stylize() })
    }

    fn save_file_failed(&mut self, error: Error) {
        if self.is_attended {
            report::note(error);
        } else {
            self.error.get_or_insert(error);
        }
    }
}

impl Console for Host {
    fn print(&mut self, character: u8) {
        self.line.push(char::from(character));
    }

    fn space(&mut self) {
        self.line.push(' ');
    }

    fn new_line(&mut self) {
        let line = mem::take(&mut self.line);
        if let Err(error) = self.write_line(line.trim_end()) {
            self.error.get_or_insert(error.into());
        }
    }

    fn begin_panel(&mut self) {
        self.finish_line();
        self.is_in_panel = true;
    }

    fn begin_status(&mut self) {
        self.begin_panel();
    }

    fn end_panel(&mut self) {
        self.line.clear();
        self.is_in_panel = false;
    }

    fn pause(&mut self) {
        if self.is_attended {
            thread::sleep(Duration::from_secs(1));
        }
    }

    fn save(&mut self, slot: u8, block: &[u8]) -> bool {
        self.finish_line();
        let file = self.save_file.slot(slot);
        if let Err(error) = file.write(block) {
            self.save_file_failed(error);
            return false;
        }
        report::note(format!("saved in {}", file.path.display()));
        true
    }

    fn restore(&mut self, slot: u8, block: &mut [u8]) {
        self.finish_line();
        let file = self.save_file.slot(slot);
        match file.read() {
            Ok(Some(saved)) if saved.len() == block.len() => block.copy_from_slice(&saved),
            Ok(Some(_)) => {}
            Ok(None) => report::note(format!("nothing is saved in {}", file.path.display())),
            Err(error) => self.save_file_failed(error),
        }
    }
}
