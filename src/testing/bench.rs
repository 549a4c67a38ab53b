//! An emulated machine as a stage for tests.

use anyhow::{Context, Result};
use rushlight_emulator::Machine;
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{Baud, Image, Medium, Target, lay_out_to_fit};
use rushlight_story::{Case, Cued, Dice, Model, Outcome, Probe, Stage, Tester};

use super::difference::letters;
use crate::{emulation, report};

/// Builds and loads each image once, however many tests play it.
pub struct Bench<'a> {
    game: &'a Model,
    target: Target,
    cued: Option<Cued>,
    /// By the dice that are built in, and whether it is the cued copy.
    loaded: Vec<((Dice, bool), Loaded)>,
}

#[derive(Clone)]
struct Loaded {
    machine: Machine,
    /// The address of the engine's state.
    state: u16,
    target: Target,
}

impl<'a> Bench<'a> {
    pub fn new(game: &'a Model, target: Target) -> Bench<'a> {
        Bench { game, target, cued: None, loaded: Vec::new() }
    }

    pub fn run(&mut self, tester: &Tester, case: &Case) -> Result<Outcome> {
        if case.has_probes() && self.cued.is_none() {
            self.cued = Some(tester.cued()?);
        }
        let cued = self.cued.as_ref().filter(|_| case.has_probes());
        let key = (case.dice, cued.is_some());
        let index = self.loaded.iter().position(|it| it.0 == key).unwrap_or(self.loaded.len());
        if index == self.loaded.len() {
            let image = match cued {
                Some(cued) => link_in_enough_ram(&cued.model, self.target, case.dice)?,
                None => lay_out_to_fit(self.game, self.target, case.dice)?.link()?,
            };
            let is_known = |(_, other): &(_, Loaded)| other.target == image.target;
            if image.target != self.target && !self.loaded.iter().any(is_known) {
                let subject = if cued.is_some() { "with its tests, the game" } else { "the game" };
                report::note(format!("{subject} needs a {}", image.target));
            }
            self.loaded.push((key, load(&image, &self.game.title)?));
        }
        let Loaded { machine, state, .. } = self.loaded[index].1.clone();
        Ok(tester.run_on(&mut Emulated { machine, state, cued, heard: 0 }, case))
    }
}

/// Tests take room that the game itself does not need.
fn link_in_enough_ram(model: &Model, target: Target, dice: Dice) -> Result<Image> {
    let link = |ram_k| lay_out_to_fit(model, Target { ram_k, ..target }, dice)?.link();
    let larger = Target::RAM_SIZES.into_iter().filter(|&ram_k| ram_k > target.ram_k);
    larger.fold(link(target.ram_k), |linked, ram_k| linked.or_else(|_| link(ram_k)))
}

fn load(image: &Image, name: &str) -> Result<Loaded> {
    let target = image.target;
    let mut machine = emulation::switch_on(target, None)?;
    if target.medium == Medium::Disk {
        machine.boot(GameDisk::new(image)?.disk, Some(image.entry))?;
    } else {
        machine.load(&emulation::tape(image, Baud::Low, name)?)?;
    }
    let state = image.variable("state").context("the image does not say where its state is")?;
    Ok(Loaded { machine, state, target })
}

#[derive(Clone)]
struct Emulated<'a> {
    machine: Machine,
    state: u16,
    cued: Option<&'a Cued>,
    /// How much of the machine's transcript has been handed on.
    heard: usize,
}

impl Emulated<'_> {
    fn fresh_lines(&mut self) -> String {
        let transcript = self.machine.transcript();
        let fresh = transcript.get(self.heard..).unwrap_or_default().into();
        self.heard = transcript.len();
        fresh
    }

    fn cued(&self) -> Result<&Cued> {
        self.cued.context("this image has no probes")
    }
}

impl Stage for Emulated<'_> {
    fn begin(&mut self) -> Result<String> {
        self.machine.run_script("")?;
        Ok(self.fresh_lines())
    }

    fn answer(&mut self, command: &str) -> Result<String> {
        self.machine.submit(command)?;
        let lines = self.fresh_lines();
        let echo_and_reply = lines.trim_start().split_once('\n');
        Ok(echo_and_reply.map_or("", |(_, reply)| reply).into())
    }

    fn arrange(&mut self, probe: Probe) -> Result<String> {
        for (position, value) in self.cued()?.cue(probe) {
            self.machine.poke(self.state + position, value);
        }
        self.answer("")
    }

    /// Asks a copy of the machine, since the empty line would end a question of the parser's.
    fn holds(&mut self, probe: Probe) -> Result<bool> {
        let mut copy = self.clone();
        copy.arrange(probe)?;
        Ok(copy.machine.peek(self.state + self.cued()?.answer_at()) != 0)
    }

    fn comparable(&self, text: &str) -> String {
        letters(text)
    }
}
