//! The engine's console on this computer: scrolling text, and saves in a file.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{fmt, mem, thread};

use anyhow::{Error, Result};
use crossterm::style::Stylize;
use rushlight_engine::Console;

use crate::saves::SaveFile;
use crate::{report, signals};

pub type Reply = Vec<Line>;

#[derive(Clone, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub is_in_panel: bool,
}

/// As standard output is to show it.
impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !io::stdout().is_terminal() {
            return formatter.write_str(&self.text);
        }
        let columns = crossterm::terminal::size().map_or(0, |(columns, _)| usize::from(columns));
        let text =
            if columns > 0 { textwrap::fill(&self.text, columns) } else { self.text.clone() };
        write!(formatter, "{}", if self.is_in_panel { text.bold() } else { text.stylize() })
    }
}

pub struct Host {
    pub save_file: SaveFile,
    /// Someone is at the keyboard, who can wait out a pause and try a failed save again.
    is_attended: bool,
    /// Nothing is shown or waited for, and no file is touched.
    is_replaying: bool,
    ignores_earlier_saves: bool,
    /// By slot, the saves that RESTORE takes in place of the files.
    kept: BTreeMap<u8, Vec<u8>>,
    /// By slot, what RESTORE first found in a file, which a later SAVE may have replaced.
    found: BTreeMap<u8, Vec<u8>>,
    line: String,
    is_in_panel: bool,
    reply: Reply,
    /// The engine cannot be told of an error, so the first one waits for the end of the turn.
    error: Option<Error>,
}

impl Host {
    pub fn new(save_file: SaveFile, is_attended: bool) -> Host {
        Host {
            save_file,
            is_attended,
            is_replaying: false,
            ignores_earlier_saves: false,
            kept: BTreeMap::new(),
            found: BTreeMap::new(),
            line: String::new(),
            is_in_panel: false,
            reply: Reply::new(),
            error: None,
        }
    }

    /// RESTORE will know only what is saved from now on, as in a test.
    pub fn ignore_earlier_saves(&mut self) {
        self.ignores_earlier_saves = true;
    }

    /// A host on which to play the same lines again.
    pub fn for_replay(&self) -> Host {
        Host {
            is_replaying: true,
            ignores_earlier_saves: self.ignores_earlier_saves,
            found: self.found.clone(),
            ..Host::new(self.save_file.clone(), self.is_attended)
        }
    }

    pub fn end_replay(&mut self) {
        self.is_replaying = false;
    }

    /// All that was printed since the last call.
    pub fn take_reply(&mut self) -> Reply {
        self.finish_line();
        mem::take(&mut self.reply)
    }

    pub fn outcome(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    fn finish_line(&mut self) {
        if !self.line.is_empty() {
            self.new_line();
        }
    }

    fn write_save(&self, slot: u8, block: &[u8]) -> Result<()> {
        let file = self.save_file.slot(slot);
        file.write(block)?;
        report::note(format!("saved in {}", file.path.display()));
        Ok(())
    }

    fn read_save(&mut self, slot: u8) -> Result<Option<Vec<u8>>> {
        if let Some(block) = self.kept.get(&slot) {
            return Ok(Some(block.clone()));
        }
        if self.is_replaying {
            return Ok(self.found.get(&slot).cloned());
        }
        if self.ignores_earlier_saves {
            report::note("a test starts afresh, so RESTORE knows only this recording's saves");
            return Ok(None);
        }
        let file = self.save_file.slot(slot);
        let saved = file.read()?;
        if saved.is_none() {
            report::note(format!("nothing is saved in {}", file.path.display()));
        }
        self.found.entry(slot).or_insert_with(|| saved.clone().unwrap_or_default());
        Ok(saved)
    }

    /// After Ctrl-C, the rest of a long turn is not worth waiting for.
    fn is_heard(&self) -> bool {
        !self.is_replaying && !signals::has_come()
    }

    /// A player is told and can go on, but a script ends with this turn.
    pub fn fail(&mut self, error: Error) {
        if self.is_replaying {
            return;
        }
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
        let text = mem::take(&mut self.line).trim_end().to_owned();
        let line = Line { text, is_in_panel: self.is_in_panel };
        if self.is_heard()
            && let Err(error) = writeln!(io::stdout(), "{line}")
        {
            self.error.get_or_insert(error.into());
        }
        self.reply.push(line);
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
        if self.is_attended && self.is_heard() {
            thread::sleep(Duration::from_secs(1));
        }
    }

    fn save(&mut self, slot: u8, block: &[u8]) -> bool {
        self.finish_line();
        if !self.is_replaying
            && let Err(error) = self.write_save(slot, block)
        {
            self.fail(error);
            return false;
        }
        if self.is_replaying || self.ignores_earlier_saves {
            self.kept.insert(slot, block.to_vec());
        } else {
            self.kept.remove(&slot);
        }
        true
    }

    fn restore(&mut self, slot: u8, block: &mut [u8]) {
        self.finish_line();
        match self.read_save(slot) {
            Ok(Some(saved)) if saved.len() == block.len() => block.copy_from_slice(&saved),
            Ok(_) => {}
            Err(error) => self.fail(error),
        }
    }
}
