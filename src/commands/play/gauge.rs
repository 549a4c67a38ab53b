//! How many bytes a game leaves on a machine. That takes a whole cross-build, so it is worked
//! out on another thread.

use std::thread::{self, JoinHandle};

use anyhow::Result;
use rushlight_machines::{Footprint, Target};

use crate::game::Game;
use crate::wording::count;

pub struct Gauge {
    target: Target,
    working: Option<JoinHandle<Result<Footprint>>>,
    /// Only the newest build waits its turn.
    waiting: Option<Game>,
    last: Option<Footprint>,
}

impl Gauge {
    pub fn new(target: Target) -> Gauge {
        Gauge { target, working: None, waiting: None, last: None }
    }

    pub fn measure(&mut self, game: Game) {
        self.waiting = Some(game);
    }

    /// Moves the work on, and gives the newest build's figure once.
    pub fn reading(&mut self) -> Option<String> {
        let finished = self.working.take_if(|work| work.is_finished());
        if self.working.is_none()
            && let Some(game) = self.waiting.take()
        {
            let target = self.target;
            self.working = Some(thread::spawn(move || Ok(game.lay_out_to_fit(target)?.footprint)));
            return None;
        }
        let measured = finished?.join().ok()?;
        Some(measured.and_then(|it| self.describe(it)).unwrap_or_else(|error| format!("{error:#}")))
    }

    fn describe(&mut self, footprint: Footprint) -> Result<String> {
        let Footprint { target, free, over_tape, .. } = footprint;
        let comparable = self.last.take().filter(|last| last.target == target);
        self.last.insert(footprint).ensure_fits()?;
        let mut words = format!("{} left on a {target}", count(free.unsigned_abs(), "byte"));
        match comparable.map_or(0, |last| free - last.free) {
            0 => {}
            change @ 1.. => words += &format!(" ({change} more)"),
            change => words += &format!(" ({} fewer)", -change),
        }
        if over_tape > 0 {
            words += &format!("; it is {} too big for a tape", count(over_tape, "byte"));
        }
        Ok(words)
    }
}
