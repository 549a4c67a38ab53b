//! `rushlight play`

mod expectations;
mod gauge;
mod input;
mod playthrough;
mod record;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use rushlight_machines::{Machine, Target};
use rushlight_story::{Dice, Playable};

use self::input::{Event, Input, PROMPT};
use self::playthrough::{Past, Playthrough};
use self::record::Recording;
use self::watch::{News, Watch};
use crate::game::Game;
use crate::host::Host;
use crate::options::{Hardware, Rules};
use crate::saves::SaveFile;
use crate::{files, report, signals};

const EXAMPLES: &str = "\
Examples:
  rushlight play dawn                              A bundled game
  rushlight play tower.story --watch               See each change as you save it
  rushlight play tower.story --record \"the bell\"   Keep what you play as a test
  rushlight play tower.story --debug               Look inside it, and trace its rules
  rushlight play tower.story --script walk.txt     Print a transcript";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    #[arg(required_unless_present = "record")]
    game: Option<PathBuf>,
    /// Type this file's lines, print the transcript and exit
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The file for SAVE and RESTORE [default: one for this game, in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// When you leave, add what you played to the story as a test
    #[arg(long, value_name = "NAME")]
    record: Option<Option<String>>,
    /// Whenever the story is saved, play it again to the same point and show the bytes left
    #[arg(long, conflicts_with = "script")]
    watch: bool,
    /// Add commands that go anywhere, show and set state, and trace rules: type /help
    #[arg(long, conflicts_with = "record")]
    debug: bool,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten, next_help_heading = "The machine that --watch measures for")]
    hardware: Hardware,
}

/// All that outlasts one build of the game.
struct Sitting {
    arguments: Arguments,
    path: PathBuf,
    dice: Dice,
    is_attended: bool,
    watch: Option<Watch>,
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    // In `play --record tower.story`, what looks like the test's name is the game.
    let path = arguments.game.take().or_else(|| Some(arguments.record.as_mut()?.take()?.into()));
    let path = path.ok_or_else(|| report::usage("name the story to play"))?;
    // First, so that it sees a save that comes during the build.
    let watch = begin_watch(&path, &arguments)?;
    let game = Game::open(&path, arguments.rules)?;
    let recording = match &arguments.record {
        Some(name) => Some(Recording::begin(&path, name.as_deref(), arguments.rules.dice())?),
        None => None,
    };
    // The engine's dice have 16 bits, and a short seed reads well in a test.
    let dice = arguments.rules.dice().unwrap_or_else(|| Dice::Seeded(fastrand::u16(..).into()));
    let is_attended = arguments.script.is_none() && io::stdin().is_terminal();
    let mut sitting = Sitting { arguments, path, dice, is_attended, watch };

    let (past, ending) = sitting.play(game, recording.as_ref())?;
    recording.map_or(Ok(()), |recording| recording.finish(&past, dice))?;
    ending
}

fn begin_watch(path: &Path, arguments: &Arguments) -> Result<Option<Watch>> {
    if !arguments.watch {
        let reason = "is for --watch: to play on an emulated machine, use `boot`";
        return arguments.hardware.refuse(reason).map(|()| None);
    }
    let target = arguments.hardware.or(Target::smallest(Machine::Trs80))?;
    Watch::begin(path, target).map(Some)
}

impl Sitting {
    /// Gives what was played, even if it ends in an error.
    fn play(&mut self, game: Game, recording: Option<&Recording>) -> Result<(Past, Result<()>)> {
        let (mut playable, save_file) = self.build(game)?;
        let mut host = Host::new(save_file, self.is_attended);
        let mut input = match &self.arguments.script {
            Some(path) => Input::script(path)?,
            None if self.is_attended => Input::keyboard()?,
            None => Input::pipe(),
        };
        if let Some(recording) = recording {
            recording.announce();
            host.ignore_earlier_saves();
            signals::hold();
        }
        if let Some(watch) = &self.watch {
            watch.announce();
        }
        if self.arguments.debug && self.is_attended {
            report::note("/help lists the debugger's commands");
        }

        let mut playthrough = Playthrough::start(&playable, host)?;
        loop {
            let next = self.play_build(&mut playthrough, &mut input);
            let mut past = playthrough.into_past();
            match next {
                Ok(Some((rebuilt, save_file))) => {
                    (playable, past.host.save_file) = (rebuilt, save_file)
                }
                ending => return Ok((past, ending.map(drop))),
            }
            playthrough = Playthrough::replay(&playable, &past);
            input.tell(&watch::comparison(&past.turns, playthrough.turns()));
        }
    }

    /// Plays until the player leaves, or there is a new build to go on with.
    fn play_build(
        &mut self,
        playthrough: &mut Playthrough,
        input: &mut Input,
    ) -> Result<Option<(Playable, SaveFile)>> {
        while !signals::has_come() {
            match input.next()? {
                Event::Line(line) => {
                    let line = playthrough.cut_to_fit(line);
                    if !self.is_attended {
                        writeln!(io::stdout(), "{PROMPT}{line}")?;
                    }
                    playthrough.play(&line)?;
                    // A script plays on, as it would on a machine, which has nowhere to leave to.
                    if playthrough.is_given_up() && self.arguments.script.is_none() {
                        break;
                    }
                    if self.watch.is_none() && self.arguments.record.is_none() {
                        playthrough.forget_turns();
                    }
                }
                Event::Lull => match self.watch.as_mut().and_then(Watch::news) {
                    Some(News::Saved) => {
                        let game = Game::open(&self.path, self.arguments.rules);
                        match game.and_then(|game| self.build(game)) {
                            Ok(build) => return Ok(Some(build)),
                            Err(error) => input.tell(&watch::setback(&error)),
                        }
                    }
                    Some(News::Measured(room)) => input.tell(&report::line(room)),
                    None => {}
                },
                Event::End => break,
            }
        }
        Ok(None)
    }

    /// A save file's name follows the layout of the game's state, and so belongs to one build.
    fn build(&mut self, game: Game) -> Result<(Playable, SaveFile)> {
        let mut playable = match self.arguments.debug {
            true => game.blame(Playable::with_debugger(game.as_written()))?,
            false => Playable::plain(game.pack()?),
        };
        let packed = &mut playable.packed;
        packed.dice = self.dice;
        let Arguments { save, script, .. } = &self.arguments;
        let save_file = SaveFile::new(save.as_deref(), game.name(), packed.stamp(), ".sav")?;
        let inputs = [game.sources(), Vec::from_iter(script.clone())].concat();
        for (_, file) in save_file.slots() {
            files::ensure_apart(&file.path, &inputs)?;
        }
        if let Some(watch) = &mut self.watch {
            watch.measure(game);
        }
        Ok((playable, save_file))
    }
}
