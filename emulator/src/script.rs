//! Plays a list of commands, and reads the transcript off the screen.

use anyhow::{Result, anyhow, bail};

use crate::Machine;
use crate::scribe::MORE;

/// No turn prints this much unless it is stuck in a loop.
const MOST_PAGES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transcript {
    /// As [`Machine::transcript`] gives it.
    pub text: String,
    /// The cycles that each command took.
    pub turns: Vec<u64>,
}

impl Machine {
    /// Types each line into the loaded program. Nothing is typed unless all of it can be.
    pub fn run_script(&mut self, script: &str) -> Result<Transcript> {
        for (index, line) in script.lines().enumerate() {
            self.check_typable(line).map_err(|error| anyhow!("line {}: {error}", index + 1))?;
        }
        self.page_on()?;
        let turns = script.lines().map(|line| self.submit(line)).collect::<Result<_>>()?;
        Ok(Transcript { text: self.transcript(), turns })
    }

    /// Types a line and Enter, and a key at each `<MORE>`. Gives the cycles of the turn, without
    /// the waits for those keys.
    pub fn submit(&mut self, line: &str) -> Result<u64> {
        self.page_on()?;
        self.type_text(line)?;
        self.board_mut().scribe.typing = true;
        let typed = self.run_until_waiting();
        self.board_mut().scribe.typing = false;
        typed?;
        Ok(self.press_enter()? + self.page_on()?)
    }

    /// Each row of text since the program's entry, in the order it was drawn. Borders, `<MORE>`
    /// and the last, empty prompt are left out.
    pub fn transcript(&self) -> String {
        self.board().scribe.transcript(&self.board().memory[..])
    }

    fn press_enter(&mut self) -> Result<u64> {
        self.type_character('\n')?;
        self.run_until_waiting()?;
        Ok(self.last_turn_cycles())
    }

    fn page_on(&mut self) -> Result<u64> {
        if !self.is_waiting_for_key() {
            self.run_until_waiting()?;
        }
        let mut cycles = 0;
        for _ in 0..MOST_PAGES {
            if !self.screen().last_line().contains(MORE) {
                return Ok(cycles);
            }
            cycles += self.press_enter()?;
        }
        bail!("the program has printed {MOST_PAGES} pages without asking for a command")
    }
}
