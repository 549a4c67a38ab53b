//! One build of a game, played from its start.

use anyhow::Result;
use rushlight_story::Packed;

use crate::host::Host;

pub struct Playthrough<'a> {
    engine: rushlight_engine::Game<'a, Host>,
    line_size: usize,
}

impl<'a> Playthrough<'a> {
    /// Prints the opening.
    pub fn start(packed: &'a Packed, host: Host) -> Result<Self> {
        let story = packed.story();
        let mut engine = rushlight_engine::Game::new(story, host);
        engine.start();
        engine.console().end_turn()?;
        Ok(Playthrough { engine, line_size: story.line_size.into() })
    }

    /// As much of the line as a machine would let the player type.
    pub fn cut_to_fit(&self, mut line: String) -> String {
        line.truncate(self.line_size);
        line
    }

    /// Every line comes through here, and all that answers it goes to the host, so that a
    /// playthrough can be repeated unseen on another build.
    pub fn play(&mut self, line: &str) -> Result<()> {
        self.engine.submit(line.as_bytes());
        self.engine.console().end_turn()
    }

    pub fn is_over(&self) -> bool {
        self.engine.is_over()
    }
}
