//! A running machine, with its saves kept in files.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use rushlight_emulator::Machine;

use crate::display::View;
use crate::keeper::Keeper;
use crate::profile::Profiler;
use crate::report;

/// After a stall, such as a laptop's sleep, the machine does not race to catch up.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// Nobody needs to sit through a leader.
const TAPE_SPEED_UP: u32 = 20;
const FLASH_MILLISECONDS: u128 = 270;

pub struct Session {
    machine: Machine,
    keeper: Keeper,
    began: Instant,
    last_step: Instant,
    /// How the latest save went, which the machine cannot know.
    last_save: Option<Result<PathBuf>>,
    /// The cycles of each command that has been followed.
    turns: Vec<u64>,
}

impl Session {
    pub fn new(mut machine: Machine, mut keeper: Keeper) -> Session {
        keeper.supply(&mut machine);
        let now = Instant::now();
        Session { machine, keeper, began: now, last_step: now, last_save: None, turns: Vec::new() }
    }

    /// Prints the transcript as far as the game gets. `is_live` prints it after every turn, for
    /// a reader who decides the next command.
    pub fn follow(
        &mut self,
        mut commands: impl Iterator<Item = Result<String>>,
        is_live: bool,
    ) -> Result<()> {
        let mut printed = 0;
        let mut print = |machine: &Machine| {
            let transcript = machine.transcript();
            let fresh = transcript.get(printed..).unwrap_or_default();
            printed = transcript.len();
            io::stdout().write_all(fresh.as_bytes())
        };
        let mut play = || {
            self.machine.run_script("")?;
            loop {
                if is_live {
                    print(&self.machine)?;
                }
                let Some(command) = commands.next() else { return Ok::<_, Error>(()) };
                self.turns.push(self.machine.submit(&command?)?);
                if let Some(path) = self.keep().transpose()? {
                    report::note(format!("saved in {}", path.display()));
                }
            }
        };
        let outcome = play();
        print(&self.machine)?;
        outcome
    }

    /// Counts the turns that follow, but not the pages of the game's opening.
    pub fn start_profile(&mut self, profiler: &Profiler) -> Result<()> {
        self.machine.run_script("")?;
        self.machine.start_profile(profiler.rule_addresses());
        Ok(())
    }

    pub fn print_profile(&self, profiler: &Profiler) -> io::Result<()> {
        profiler.write(&mut io::stdout(), &self.machine, &self.turns)
    }

    fn keep(&mut self) -> Option<Result<PathBuf>> {
        self.keeper.keep(&mut self.machine)
    }

    pub fn report_warnings(&self) {
        for warning in self.machine.disk_warnings() {
            report::note(format!("a real drive might fail here: {warning}"));
        }
    }

    /// A key that the machine lacks does nothing.
    pub fn press(&mut self, key: char) {
        let _ = self.machine.type_character(key);
    }

    /// Runs the machine for the time that has passed since the last call.
    pub fn keep_pace(&mut self) -> Result<()> {
        let elapsed = std::mem::replace(&mut self.last_step, Instant::now()).elapsed();
        let speed = if self.machine.is_tape_moving() { TAPE_SPEED_UP } else { 1 };
        let seconds = (elapsed.min(LONGEST_STEP) * speed).as_secs_f64();
        self.machine.run((seconds * self.machine.model().cycles_per_second() as f64) as u64)?;
        self.last_save = self.keep().or(self.last_save.take());
        Ok(())
    }

    /// Lets a save that has begun reach its file, and fails if the latest one did not.
    pub fn switch_off(&mut self) -> Result<()> {
        if self.machine.is_tape_moving() || self.machine.is_writing_disk() {
            self.machine.run_until_waiting()?;
        }
        self.keep().or(self.last_save.take()).transpose().map(drop)
    }

    pub fn view(&self) -> View {
        let notice = match &self.last_save {
            _ if self.machine.is_tape_moving() => "The tape is running.".to_owned(),
            _ if self.machine.is_waiting_for_tape() => {
                "The tape is silent. Press a key.".to_owned()
            }
            Some(Ok(_)) => "The saved game is kept for next time.".to_owned(),
            Some(Err(error)) => report::plain(&format!("NOT SAVED: {}", error.root_cause())),
            None => self.keeper.advice().to_owned(),
        };
        View { screen: self.machine.screen(), model: self.machine.model(), notice }
    }

    /// Whether flashing characters are inverse just now.
    pub fn is_flash_on(&self) -> bool {
        (self.began.elapsed().as_millis() / FLASH_MILLISECONDS).is_multiple_of(2)
    }
}
