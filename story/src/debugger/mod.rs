//! Plays a game with commands that look into it and change it. `docs/debugging.md` lists them.
//!
//! The debugger plays a copy of the game, which `chart` makes: one that prints marks as its rules
//! run, and from which the simplifier has taken no flag or variable. Its save block is the game's.

mod chart;
mod commands;
mod settings;
mod trace;

use anyhow::{Context, Result};
use rushlight_engine::{Console, Game};

pub(crate) use self::chart::{Chart, Detail, Event, conditions, keep_everything};
pub(crate) use self::settings::{Named, Setting, Slot};
use self::trace::Tracer;
use crate::patience::within_limit;
use crate::{Dice, Model, Packed, Packing, pack};

/// A line that starts with this is the debugger's.
const SIGN: char = '/';

/// A game that is ready to play on the host, with or without the debugger.
pub struct Playable {
    pub packed: Packed,
    chart: Option<Chart>,
}

impl Playable {
    pub fn plain(packed: Packed) -> Playable {
        Playable { packed, chart: None }
    }

    /// `game` is as it was written.
    pub fn with_debugger(game: &Model) -> Result<Playable> {
        let (model, chart) = Chart::of(game)?;
        let packed =
            pack(&model, Packing::for_host(Dice::default())).context("with the debugger")?;
        Ok(Playable { packed, chart: Some(chart) })
    }

    /// Whether the line is for the debugger, and so need not be one that a machine could type.
    pub fn takes(&self, line: &str) -> bool {
        self.chart.is_some() && line.starts_with(SIGN)
    }
}

/// The engine, behind the debugger if the game has one.
pub struct Runner<'a, C> {
    game: Game<'a, Tracer<'a, C>>,
    playable: &'a Playable,
}

impl<'a, C: Console> Runner<'a, C> {
    pub fn new(playable: &'a Playable, console: C) -> Self {
        let tracer = Tracer::new(console, &playable.packed, playable.chart.as_ref());
        Runner { game: Game::new(playable.packed.story(), tracer), playable }
    }

    pub fn console(&mut self) -> &mut C {
        &mut self.game.console().console
    }

    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    pub fn start(&mut self) -> Result<()> {
        self.turn(|runner| runner.game.start())
    }

    pub fn submit(&mut self, line: &str) -> Result<()> {
        let Some(chart) = &self.playable.chart else {
            return self.turn(|runner| runner.game.submit(line.as_bytes()));
        };
        let before = Vec::from_iter(chart.settings.iter().map(|it| self.read(it.slot)));
        self.turn(|runner| match line.strip_prefix(SIGN) {
            Some(command) => runner.obey(chart, command),
            None => runner.game.submit(line.as_bytes()),
        })?;
        // The debugger's other commands say for themselves what they change.
        if line.starts_with(SIGN) && !line.starts_with("/do") {
            return Ok(());
        }
        for (setting, was) in chart.settings.iter().zip(before) {
            let now = self.read(setting.slot);
            if now != was && setting.is_shown {
                let change = format!("now {} (was {})", setting.claim(now), setting.word(was));
                self.game.console().trace(Detail::Usual, &change);
            }
        }
        Ok(())
    }

    /// Fails if the turn has no end. The debugger only says so, since it is there to find out why.
    fn turn(&mut self, play: impl FnOnce(&mut Self)) -> Result<()> {
        self.game.console().begin_turn();
        let outcome = within_limit(|| play(self));
        self.game.console().end_turn();
        if let (Err(error), Some(_)) = (&outcome, &self.playable.chart) {
            self.tell(&format!("Stopped: {error}."));
            return Ok(());
        }
        outcome
    }

    fn tell(&mut self, lines: &str) {
        self.game.console().tell(lines);
    }
}
