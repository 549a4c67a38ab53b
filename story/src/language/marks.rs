//! Marks: how a copy of a game tells the host what it is doing, with no help from the engine.
//!
//! A mark is printed like any text, and the host takes it out again. It is a number between two
//! characters that no story can print.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};

use crate::model::Step;

const EDGE: char = '^';
/// No turn prints this many characters and marks unless it is stuck in a loop.
const LONGEST_TURN: usize = 2_000_000;

pub fn mark(number: usize) -> String {
    format!("{EDGE}{number}{EDGE}")
}

/// A mark that says only that the rules are still running.
pub fn tick() -> Step {
    Step::Say(format!("{EDGE}{EDGE}"))
}

pub fn unmarked(text: &str) -> String {
    text.split(EDGE).step_by(2).collect()
}

pub enum Printed {
    Character(u8),
    Mark(usize),
    Nothing,
}

/// Tells a game's marks from its text.
#[derive(Default)]
pub struct Sieve {
    /// The digits so far of the mark that is being printed.
    digits: Option<String>,
    this_turn: usize,
}

struct Endless;

impl Sieve {
    pub fn begin_turn(&mut self) {
        *self = Sieve::default();
    }

    /// The engine cannot be told to stop, so this unwinds to [`within_limit`] if a turn has no end.
    pub fn sift(&mut self, character: u8) -> Printed {
        self.this_turn += 1;
        if self.this_turn > LONGEST_TURN {
            panic::resume_unwind(Box::new(Endless));
        }
        match (char::from(character), &mut self.digits) {
            (EDGE, None) => self.digits = Some(String::new()),
            (EDGE, digits) => {
                let number = digits.take().and_then(|digits| digits.parse().ok());
                return number.map_or(Printed::Nothing, Printed::Mark);
            }
            (digit, Some(digits)) => digits.push(digit),
            (_, None) => return Printed::Character(character),
        }
        Printed::Nothing
    }
}

/// Runs a turn whose output goes through a [`Sieve`].
pub fn within_limit<T>(turn: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(turn)).map_err(|cause| match cause.is::<Endless>() {
        true => anyhow!("the rules run on without end"),
        false => panic::resume_unwind(cause),
    })
}

/// Visits each step, however deep, and then those within it.
pub fn change_each(steps: &mut [Step], change: &mut impl FnMut(&mut Step)) {
    for step in steps {
        change(step);
        match step {
            Step::If(_, then, otherwise) => {
                change_each(then, change);
                change_each(otherwise, change);
            }
            Step::Each(_, _, body) | Step::Block(_, body) => change_each(body, change),
            _ => {}
        }
    }
}
