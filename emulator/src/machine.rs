//! The verbs that every model answers to.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use fastrand::Rng;
use rushlight_media::Signal;

use crate::apple2::{self, Apple2};
use crate::board::{Board, Computer};
use crate::profile::Profile;
use crate::trs80::{self, Trs80};
use crate::typist::ENTER;
use crate::watch::Watch;
use crate::{Model, Screen};

/// A program that works for longer than this without asking for a key has hung.
const LONGEST_WORK_SECONDS: u64 = 120;
/// The same while the tape runs: longer than a side of a C-90.
const LONGEST_TAPE_SECONDS: u64 = 50 * 60;

#[derive(Clone)]
pub(crate) enum Hardware {
    Trs80(Box<Trs80>),
    Apple2(Box<Apple2>),
}

#[derive(Clone)]
pub struct Machine {
    pub(crate) hardware: Hardware,
    pub(crate) watch: Watch,
    rom: Arc<[u8]>,
    crash: Option<String>,
}

/// Why a program has stopped making progress.
#[derive(PartialEq, Eq)]
pub(crate) enum Need {
    Key,
    Tape,
}

impl Machine {
    /// A machine that has just been switched on, with our ROM or an owner's dump of the genuine one.
    pub fn new(model: Model, ram_kilobytes: usize, rom_dump: Option<&[u8]>) -> Result<Machine> {
        ensure!(
            matches!(ram_kilobytes, 16 | 32 | 48),
            "the {model} takes 16, 32 or 48K of RAM, not {ram_kilobytes}K"
        );
        let (rom, rom_entries) = match rom_dump {
            Some(dump) => (model.rom_in(dump)?, None),
            None => {
                let ours = model.replacement_rom();
                (&ours.bytes[..], Some(&ours.entries[..]))
            }
        };
        let board = Board::new(model, model.ram(ram_kilobytes), rom, Rng::with_seed(1978));
        let watch = Watch { rom_entries, ..Watch::default() };
        Ok(Machine { hardware: Hardware::new(board), watch, rom: rom.into(), crash: None })
    }

    /// Switches off and on again. Only the tape in the deck and the disk in the drive are kept.
    pub fn power_cycle(&mut self) {
        let old = self.hardware.computer_mut().board_mut();
        let mut board = Board::new(old.model, old.ram.clone(), &self.rom, old.noise.fork());
        (board.deck.tape, board.deck.fresh) = (old.deck.tape.take(), old.deck.fresh.take());
        board.bay = std::mem::take(&mut old.bay);
        self.hardware = Hardware::new(board);
        (self.crash, self.watch.awaited_entry) = (None, None);
    }

    pub fn press_reset(&mut self) {
        self.crash = None;
        self.hardware.computer_mut().press_reset();
    }

    pub(crate) fn board(&self) -> &Board {
        match &self.hardware {
            Hardware::Trs80(computer) => computer.board(),
            Hardware::Apple2(computer) => computer.board(),
        }
    }

    pub(crate) fn board_mut(&mut self) -> &mut Board {
        self.hardware.computer_mut().board_mut()
    }

    pub fn model(&self) -> Model {
        self.board().model
    }

    /// Cycles since power-on.
    pub fn cycles(&self) -> u64 {
        self.board().clock
    }

    /// Runs for this many cycles, and to the end of the last instruction. After a crash, every
    /// call gives the same error.
    pub fn run(&mut self, cycles: u64) -> Result<()> {
        if self.crash.is_none() {
            let until = self.cycles().saturating_add(cycles);
            let outcome = match &mut self.hardware {
                Hardware::Trs80(computer) => self.watch.run(computer.as_mut(), until),
                Hardware::Apple2(computer) => self.watch.run(computer.as_mut(), until),
            };
            self.crash = outcome.err().map(|error| error.to_string());
        }
        self.crash.as_ref().map_or(Ok(()), |crash| Err(anyhow!("the program crashed: {crash}")))
    }

    /// Runs until every queued key has been typed and the program waits for another. If the
    /// program listens to a tape that is missing or has run out, a key is pressed to get it out.
    pub fn run_until_waiting(&mut self) -> Result<()> {
        if self.run_until_need()? == Need::Tape {
            self.type_character(' ')?;
            self.run(self.model().milliseconds(500))?;
            ensure!(
                self.run_until_need()? == Need::Key,
                "the program waits for a tape that is missing or has run out, and no key stops it"
            );
        }
        Ok(())
    }

    pub(crate) fn run_until_need(&mut self) -> Result<Need> {
        // Both in hundredths of a second.
        let (mut work, mut tape) = (0, 0);
        while work < LONGEST_WORK_SECONDS * 100 && tape < LONGEST_TAPE_SECONDS * 100 {
            let keys_left = self.board().typist.keys_left();
            self.run(self.model().milliseconds(10))?;
            if self.is_waiting_for_key() {
                return Ok(Need::Key);
            } else if self.is_waiting_for_tape() {
                return Ok(Need::Tape);
            } else if self.is_tape_moving() {
                tape += 1;
            } else if self.board().typist.keys_left() < keys_left {
                work = 0;
            } else {
                work += 1;
            }
        }
        bail!(
            "the program never asks for a key; its screen ends with {:?}",
            self.screen().last_line()
        )
    }

    /// Queues a key. `\n` is Enter, `\x08` the left arrow (rub-out), and `\x1b` Break or Esc.
    /// The key goes down when the program waits for one, or at once if it waits for a tape.
    pub fn type_character(&mut self, character: char) -> Result<()> {
        let key = self.key_for(character)?;
        if self.is_waiting_for_tape() {
            self.board_mut().typist.interrupt_with(key);
        } else {
            self.board_mut().typist.queue(key);
        }
        Ok(())
    }

    /// Queues all of the text, or none of it.
    pub fn type_text(&mut self, text: &str) -> Result<()> {
        self.check_typable(text)?;
        text.chars().try_for_each(|character| self.type_character(character))
    }

    pub(crate) fn check_typable(&self, text: &str) -> Result<()> {
        text.chars().try_for_each(|character| self.key_for(character).map(drop))
    }

    fn key_for(&self, character: char) -> Result<u8> {
        let model = self.model();
        let key = u8::try_from(character).ok().and_then(|code| match code {
            b'\n' => Some(ENTER),
            _ if model.is_apple() => apple2::key_for(model, code),
            _ => trs80::key_for(code),
        });
        key.ok_or_else(|| anyhow!("the {model} has no key for {character:?}"))
    }

    /// Every queued key has been typed, and the program does nothing but look for another.
    pub fn is_waiting_for_key(&self) -> bool {
        self.board().typist.is_idle(self.cycles())
    }

    /// The program listens to a tape that is missing or has run out.
    pub fn is_waiting_for_tape(&self) -> bool {
        self.board().deck.is_silent(self.cycles())
    }

    /// The deck is playing or recording.
    pub fn is_tape_moving(&self) -> bool {
        self.board().deck.is_moving(self.cycles())
    }

    /// Puts in the tape that a restore will hear. A save records over it.
    pub fn insert_save_tape(&mut self, signal: Signal) {
        let deck = &mut self.board_mut().deck;
        deck.stop();
        deck.tape = Some(Arc::new(signal));
    }

    /// A copy of each finished recording, once. The tape itself stays in the deck.
    pub fn take_recording(&mut self) -> Option<Signal> {
        self.board_mut().deck.fresh.take().map(Arc::unwrap_or_clone)
    }

    pub fn screen(&self) -> Screen {
        self.board().page.screen(&self.board().memory[..])
    }

    /// A byte of RAM, ROM or screen memory.
    pub fn peek(&self, address: u16) -> u8 {
        self.board().peek(address)
    }

    /// Changes a byte of RAM, as a debugger would.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.board_mut().write_ram(address, value);
    }

    /// From the read that last saw Enter to the first read of the wait that followed.
    pub fn last_turn_cycles(&self) -> u64 {
        self.board().typist.last_turn
    }

    /// How many bytes of RAM, apart from the screen, have been read, written or executed since
    /// the program's entry.
    pub fn touched_ram(&self) -> usize {
        self.board().touched.iter().filter(|&&touched| touched).count()
    }

    /// Counts the touched RAM afresh from now.
    pub fn forget_touched_ram(&mut self) {
        self.board_mut().touched.fill(false);
    }

    /// Starts counting, from zero, the cycles that turns spend at each address. `interpreted` is
    /// where the program keeps code for an interpreter of its own.
    pub fn start_profile(&mut self, interpreted: std::ops::Range<usize>) {
        self.watch.profile = Some(Profile::new(interpreted));
    }

    /// Cycles by the address of the instruction, or nothing before [`Machine::start_profile`].
    pub fn profile(&self) -> &[u64] {
        self.watch.profile.as_ref().map_or(&[], |profile| &profile.cycles)
    }

    /// The same cycles, by the address of the interpreted byte that had been read last.
    pub fn interpreted_profile(&self) -> &[u64] {
        self.watch.profile.as_ref().map_or(&[], |profile| &profile.interpreted_cycles)
    }
}

impl Hardware {
    fn new(board: Board) -> Hardware {
        match board.model.is_apple() {
            true => Hardware::Apple2(Box::new(Apple2::new(board))),
            false => Hardware::Trs80(Box::new(Trs80::new(board))),
        }
    }

    fn computer_mut(&mut self) -> &mut dyn Computer {
        match self {
            Hardware::Trs80(computer) => computer.as_mut(),
            Hardware::Apple2(computer) => computer.as_mut(),
        }
    }
}
