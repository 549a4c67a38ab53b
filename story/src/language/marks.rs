//! Marks: how a copy of a game tells the host what it is doing, with no help from the engine.
//!
//! A mark is printed like any text, and the host takes it out again. It is a number between two
//! characters that no story can print.

use crate::model::Step;

const EDGE: char = '^';

pub fn mark(number: usize) -> String {
    format!("{EDGE}{number}{EDGE}")
}

/// A mark that tells nothing, but is a step that the simplifier must keep.
pub fn blank() -> Step {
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
}

impl Sieve {
    pub fn sift(&mut self, character: u8) -> Printed {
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
