//! The host as a stage for tests.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use anyhow::Result;
use rushlight_engine::{Console, Game};

use super::marks::{Printed, Sieve};
use super::suite::{Probe, Stage};
use crate::patience::{Patience, within_limit};

/// Keeps what a game prints as `play` shows it, and the marks that it passes.
#[derive(Default)]
pub struct Recorder {
    pub reached: BTreeSet<usize>,
    sieve: Sieve,
    patience: Patience,
    lines: String,
    line: String,
    slots: BTreeMap<u8, Vec<u8>>,
}

impl Recorder {
    fn finish_line(&mut self) {
        if !self.line.is_empty() {
            self.new_line();
        }
    }
}

fn turn<'a, T>(
    game: &mut Game<'a, Recorder>,
    play: impl FnOnce(&mut Game<'a, Recorder>) -> T,
) -> Result<(T, String)> {
    game.console().patience = Patience::default();
    let result = within_limit(|| play(game))?;
    game.console().finish_line();
    Ok((result, mem::take(&mut game.console().lines)))
}

impl Stage for Game<'_, Recorder> {
    fn begin(&mut self) -> Result<String> {
        Ok(turn(self, Game::start)?.1)
    }

    fn answer(&mut self, command: &str) -> Result<String> {
        Ok(turn(self, |game| game.submit(command.as_bytes()))?.1)
    }

    fn arrange(&mut self, probe: Probe) -> Result<String> {
        Ok(turn(self, |game| game.run_routine(probe.hook as u8, probe.case))?.1)
    }

    fn holds(&mut self, probe: Probe) -> Result<bool> {
        Ok(turn(self, |game| game.run_routine(probe.hook as u8, probe.case))?.0)
    }
}

impl Console for Recorder {
    fn print(&mut self, character: u8) {
        self.patience.count_character();
        match self.sieve.sift(character) {
            Printed::Character(b'\n') => {
                self.lines.extend([mem::take(&mut self.line).trim_end(), "\n"]);
            }
            Printed::Character(character) => self.line.push(character.into()),
            Printed::Mark(number) => self.reached.extend([number]),
            Printed::Nothing => {}
        }
    }

    fn space(&mut self) {
        self.print(b' ');
    }

    fn new_line(&mut self) {
        self.print(b'\n');
    }

    fn begin_panel(&mut self) {
        self.finish_line();
    }

    fn begin_status(&mut self) {
        self.finish_line();
    }

    fn end_panel(&mut self) {
        self.line.clear();
    }

    fn pause(&mut self) {}

    fn step(&mut self) {
        self.patience.count_step();
    }

    fn save(&mut self, slot: u8, block: &[u8]) -> bool {
        self.finish_line();
        self.slots.insert(slot, block.to_vec());
        true
    }

    fn restore(&mut self, slot: u8, block: &mut [u8]) {
        self.finish_line();
        if let Some(saved) = self.slots.get(&slot) {
            block.copy_from_slice(saved);
        }
    }
}
