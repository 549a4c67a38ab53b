//! One game in play: all that the engine remembers, and the calls that drive it.

use crate::command::Command;
use crate::console::Console;
use crate::device::{Device, Outcome};
use crate::dice::Dice;
use crate::grammar::Parse;
use crate::hook::Hook;
use crate::nouns::Nouns;
use crate::pager::Pager;
use crate::rules::Interpreter;
use crate::state::Flag;
use crate::story::Story;
use crate::terminal::{Terminal, typed};
use crate::text::PAIR_DEPTH_LIMIT;
use crate::tokens::Tokens;
use crate::words::Words;

pub const STATE_LIMIT: usize = 4096;
pub const LINE_LIMIT: usize = 128;

/// On a target there is one of these, and each array is only as long as the game needs.
pub struct Game<'a, C> {
    pub(crate) story: Story<'a>,
    pub(crate) console: C,
    /// The variables that are not worth saving, then the save block.
    pub(crate) state: [u8; STATE_LIMIT],
    /// A save block on its way in, or the one that UNDO goes back to.
    pub(crate) spare: [u8; STATE_LIMIT],
    /// What was typed, in capitals, with a zero after it.
    pub(crate) line: [u8; LINE_LIMIT],
    /// The right halves of the text pairs being expanded.
    pub(crate) pending_codes: [u8; PAIR_DEPTH_LIMIT],
    pub(crate) words: Words,
    pub(crate) tokens: Tokens,
    pub(crate) parse: Parse,
    pub(crate) nouns: Nouns,
    pub(crate) command: Command,
    pub(crate) rules: Interpreter,
    pub(crate) dice: Dice,
    /// The one that the player named for SAVE or RESTORE, or 0 if there is no such slot.
    pub(crate) slot: u8,
    pub(crate) outcome: Outcome,
    pub(crate) pager: Pager,
}

impl<'a, C: Console> Game<'a, C> {
    pub fn new(story: Story<'a>, console: C) -> Self {
        Game {
            story,
            console,
            state: [0; STATE_LIMIT],
            spare: [0; STATE_LIMIT],
            line: [0; LINE_LIMIT],
            pending_codes: [0; PAIR_DEPTH_LIMIT],
            words: Words::default(),
            tokens: Tokens::default(),
            parse: Parse::default(),
            nouns: Nouns::default(),
            command: Command::default(),
            rules: Interpreter::default(),
            dice: Dice::default(),
            slot: 0,
            outcome: Outcome::Done,
            pager: Pager::default(),
        }
    }

    pub fn console(&mut self) -> &mut C {
        &mut self.console
    }

    /// Whether the story has ended, and now offers to begin again.
    pub fn is_over(&self) -> bool {
        self.flag(Flag::OVER)
    }

    /// Prints the opening.
    pub fn start(&mut self) {
        if let Some(seed) = self.story.seed {
            self.dice.state = seed;
        }
        if self.is_paged() {
            self.empty_cache();
        }
        self.slot = 1;
        self.restart();
        if self.story.sentences {
            self.forget_spare();
        }
        self.hook(Hook::Start);
    }

    /// Plays a line, less whatever a machine would not have let the player type.
    pub fn submit(&mut self, line: &[u8]) {
        self.line.fill(0);
        let mut length: u8 = 0;
        for &key in line {
            if let Some(character) = typed(key)
                && length != self.story.line_size
            {
                self.line[usize::from(length)] = character.get();
                length += 1;
            }
        }
        self.play_line();
    }

    fn play_line(&mut self) {
        if !self.story.slot_verbs.is_empty() {
            self.take_slot();
        }
        if self.story.sentences {
            self.play_sentences();
        } else {
            self.read_two_words();
            self.hook(Hook::Act);
        }
    }
}

impl<D: Device> Game<'_, Terminal<D>> {
    /// The whole program on a machine.
    pub fn run(&mut self) {
        self.console.clear();
        self.start();
        loop {
            self.console.read_line(&mut self.line, self.story.line_size);
            if self.story.seed.is_none() {
                self.dice.stir(self.console.device.jitter());
            }
            self.play_line();
        }
    }
}
