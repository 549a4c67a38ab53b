//! Loads an image as its owner would: by typing at the ROM's prompts and playing the tape.

use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use rushlight_media::{Baud, Image, Program, Signal, system};

use crate::machine::{Hardware, Need};
use crate::{Machine, Model};

impl Machine {
    /// Takes a machine that has just been switched on to where the program first waits for a key.
    pub fn load(&mut self, image: &Image) -> Result<()> {
        let (model, needed) = (self.model(), Model::for_image(image));
        ensure!(
            model.is_apple() == needed.is_apple(),
            "the image is for the {needed}, not the {model}"
        );
        ensure!(
            needed != Model::Trs80Model3 || model == needed,
            "the tape is at 1500 baud, which only the {needed} can read"
        );
        let outcome = match image {
            Image::Trs80Tape { name, baud, program, signal } => {
                self.load_system_tape(name, *baud, program, signal)
            }
            Image::Trs80Cmd { program } => self.load_as_dos(program),
            Image::AppleTape { program, signal } => self.load_apple_tape(program, signal),
        };
        // A tape is tried even so, since it may have its own way to say that it does not fit.
        outcome.map_err(|error| self.check_fit(image.program()).err().unwrap_or(error))
    }

    fn check_fit(&self, program: &Program) -> Result<()> {
        let ram = &self.board().ram;
        let needed = program.end().saturating_sub(ram.start).div_ceil(16 * 1024) * 16;
        let fitted = ram.len() / 1024;
        ensure!(
            needed <= fitted,
            "the program needs {needed}K of RAM, and the machine has {fitted}K"
        );
        Ok(())
    }

    fn load_apple_tape(&mut self, program: &Program, signal: &Signal) -> Result<()> {
        self.answer("]", "LOAD\n")?;
        self.play(signal, program.entry)?;
        self.check_started()
    }

    fn load_system_tape(
        &mut self,
        name: &str,
        baud: Baud,
        program: &Program,
        signal: &Signal,
    ) -> Result<()> {
        self.reach_basic(baud)?;
        self.answer(">", "SYSTEM\n")?;
        // The ROM compares only as much of the name as is typed.
        let typable =
            |character: &char| character.is_ascii_uppercase() || character.is_ascii_digit();
        let typed: String = name.chars().take_while(typable).collect();
        self.answer("*?", &format!("{typed}\n"))?;
        self.play(signal, system::self_start(program).unwrap_or(program.entry))?;
        if self.watch.awaited_entry.is_some() {
            self.answer("*?", "/\n")?;
            self.run_until_waiting()?;
        }
        self.check_started()
    }

    fn load_as_dos(&mut self, program: &Program) -> Result<()> {
        self.check_fit(program)?;
        self.reach_basic(Baud::Low)?;
        self.answer(">", "")?;
        self.watch.awaited_entry = Some(program.entry);
        if let Hardware::Trs80(computer) = &mut self.hardware {
            computer.start_as_dos(program);
        }
        self.run_until_waiting()
    }

    fn reach_basic(&mut self, baud: Baud) -> Result<()> {
        if self.model() == Model::Trs80Model3 {
            self.answer("CASS?", if baud == Baud::Low { "L" } else { "H" })?;
        }
        self.answer("SIZE?", "\n")
    }

    fn answer(&mut self, prompt: &str, reply: &str) -> Result<()> {
        self.run_until_waiting()
            .map_err(|error| anyhow!("before the ROM's {prompt:?} prompt, {error}"))?;
        let line = self.screen().last_line();
        ensure!(
            line.to_uppercase().contains(prompt),
            "the ROM shows {line:?} in place of {prompt:?}"
        );
        self.type_text(reply)
    }

    fn play(&mut self, signal: &Signal, entry: u16) -> Result<()> {
        self.watch.awaited_entry = Some(entry);
        let save_tape = self.board_mut().deck.tape.replace(Arc::new(signal.clone()));
        let need = self.run_until_need();
        self.board_mut().deck.tape = save_tape;
        ensure!(need? == Need::Key, "the tape ran out before the ROM had read the program");
        Ok(())
    }

    pub(crate) fn check_started(&self) -> Result<()> {
        let line = self.screen().last_line();
        let has_started = self.watch.awaited_entry.is_none();
        ensure!(has_started, "the program did not start; the screen ends with {line:?}");
        Ok(())
    }
}
