//! The routines that the engine calls. All that the parser says, it says through one of these.

use crate::console::Console;
use crate::game::Game;
use crate::world::Thing;

/// Each is the routine with its number. A two-word game has only the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Start,
    /// Does the action, once for each of its nouns.
    Act,
    EndTurn,
    /// Comes before `Act` when there are several nouns.
    Label,
    EmptyLine,
    LineTooLong,
    UnknownWord,
    NothingToCorrect,
    NothingToRepeat,
    NoVerb,
    NotUnderstood,
    NotHere,
    /// A pronoun stands for nothing yet.
    NoMeaning,
    OnlyOne,
    /// ALL came to nothing.
    NothingSuits,
    /// Is given the thing that the player left unsaid.
    Guess,
    /// Ends a question that began with the player's own words.
    AskWhat,
    AskWhich,
    /// As `AskWhich`, when the player's word cannot be echoed.
    AskWhichOne,
    /// Each is given one of the things to choose from.
    Choice,
    LastChoice,
}

impl<C: Console> Game<'_, C> {
    /// Runs a routine that the host has added to the hooks, and tells whether it stopped.
    pub fn run_routine(&mut self, routine: u8, given: Thing) -> bool {
        self.set_subject(given);
        self.run_rules(routine)
    }

    pub(crate) fn hook(&mut self, hook: Hook) {
        self.run_rules(hook as u8);
    }

    pub(crate) fn hook_on(&mut self, hook: Hook, thing: Thing) {
        self.set_subject(thing);
        self.hook(hook);
    }

    /// Says why the line can go no further.
    pub(crate) fn refuse(&mut self, hook: Hook) -> bool {
        self.hook(hook);
        false
    }
}
