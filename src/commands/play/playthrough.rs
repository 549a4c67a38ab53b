//! One build of a game, played from its start.

use anyhow::{Context, Result};
use rushlight_engine::Console;
use rushlight_story::{Playable, Runner};

use crate::host::{Host, Reply};
use crate::script;

pub struct Playthrough<'a> {
    engine: Runner<'a, Host>,
    game: &'a Playable,
    turns: Vec<Turn>,
}

pub struct Turn {
    /// The opening has none.
    pub line: Option<String>,
    pub reply: Reply,
    pub is_over: bool,
}

/// What is left of a playthrough without its game, which is enough to repeat it on another.
pub struct Past {
    pub host: Host,
    pub turns: Vec<Turn>,
}

impl Turn {
    /// A game ends alike whether it is won, lost or given up, and only the last means to leave.
    pub fn gives_up(&self) -> bool {
        let line = self.line.as_deref().unwrap_or_default();
        let mut words =
            line.split(|it: char| !it.is_ascii_alphabetic()).filter(|it| !it.is_empty());
        self.is_over && words.next_back().is_some_and(|it| "QUIT".starts_with(&it.to_uppercase()))
    }
}

impl<'a> Playthrough<'a> {
    /// Prints the opening.
    pub fn start(game: &'a Playable, host: Host) -> Result<Self> {
        let mut playthrough = Playthrough::open(game, host);
        playthrough.engine.console().outcome()?;
        Ok(playthrough)
    }

    /// Comes to the same point unseen, and touches no file on the way.
    pub fn replay(game: &'a Playable, past: &Past) -> Self {
        let mut playthrough = Playthrough::open(game, past.host.for_replay());
        for line in past.turns.iter().filter_map(|turn| turn.line.as_deref()) {
            playthrough.answer(line);
        }
        playthrough.engine.console().end_replay();
        playthrough
    }

    fn open(game: &'a Playable, host: Host) -> Self {
        let engine = Runner::new(game, host);
        let mut playthrough = Playthrough { engine, game, turns: Vec::new() };
        let outcome = playthrough.engine.start().context("at the start");
        playthrough.end_turn(None, outcome);
        playthrough
    }

    /// As much of the line as a machine would let the player type.
    pub fn cut_to_fit(&self, line: String) -> String {
        if self.game.takes(&line) {
            return line;
        }
        let mut line = script::typable(&line);
        line.truncate(self.game.packed.story().line_size.into());
        line
    }

    pub fn play(&mut self, line: &str) -> Result<()> {
        self.answer(line);
        self.engine.console().outcome()
    }

    /// Every line comes through here, and all that answers it goes to the host, so that a
    /// playthrough can be repeated unseen on another build.
    fn answer(&mut self, line: &str) {
        let outcome = self.engine.submit(line).with_context(|| format!("after `{line}`"));
        self.end_turn(Some(line), outcome);
    }

    fn end_turn(&mut self, line: Option<&str>, outcome: Result<()>) {
        let host = self.engine.console();
        let reply = host.take_reply();
        if let Err(error) = outcome {
            host.end_panel();
            host.fail(error);
        }
        self.turns.push(Turn { line: line.map(Into::into), reply, is_over: self.engine.is_over() });
    }

    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    /// For a game that will not be played again, and may go on for very long.
    pub fn forget_turns(&mut self) {
        self.turns.clear();
    }

    pub fn is_given_up(&self) -> bool {
        self.turns.last().is_some_and(Turn::gives_up)
    }

    pub fn into_past(mut self) -> Past {
        Past { host: self.engine.console().for_replay(), turns: self.turns }
    }
}
