//! Ends a turn on the host that would run on for ever, or for an age.
//!
//! The engine cannot be told to stop. So its console counts what a turn does, and unwinds from
//! there to [`within_limit`].

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Result, anyhow};

/// Many minutes of any machine's time. The web page's `engine.js` has the same two numbers.
const MOST_STEPS: u32 = 10_000_000;
const STEPS_FOR_A_CHARACTER: u32 = 5;

/// What one turn has used.
#[derive(Default)]
pub struct Patience {
    steps: u32,
}

struct Exhausted;

impl Patience {
    pub fn count_step(&mut self) {
        self.count(1);
    }

    pub fn count_character(&mut self) {
        self.count(STEPS_FOR_A_CHARACTER);
    }

    fn count(&mut self, steps: u32) {
        self.steps += steps;
        if self.steps > MOST_STEPS {
            panic::resume_unwind(Box::new(Exhausted));
        }
    }
}

/// Runs a turn whose console has a [`Patience`].
pub fn within_limit<T>(turn: impl FnOnce() -> T) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(turn)).map_err(|cause| match cause.is::<Exhausted>() {
        true => anyhow!("the rules run on without end"),
        false => panic::resume_unwind(cause),
    })
}
