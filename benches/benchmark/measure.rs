//! Builds each game, loads it on our emulator and plays it.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

use anyhow::{Context, Result, ensure};
use rushlight_emulator::{Machine as Emulator, Model as Computer};
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{
    Baud, Footprint, Format, Image, Machine, Medium, Target, build, export, load_seconds, page,
    quickest,
};
use rushlight_story::Dice;

use crate::games::{ADVENTURELAND, Game, LARGE};
use crate::share;
use crate::support::says;

/// Long enough for either machine's drive to stop.
const THINKING_SECONDS: u64 = 5;
const AS_PAGES: [&str; 5] = ["cloak", "dawn", LARGE, ADVENTURELAND, "mmsadv02"];

pub struct Results<'a> {
    pub runs: Vec<Run<'a>>,
    /// The bytes of each web page.
    pub pages: Vec<(&'a str, usize)>,
}

/// One game on one target.
pub struct Run<'a> {
    pub game: &'a Game,
    pub footprint: Footprint,
    /// The RAM that is not the game's own data. It is worked out for Adventureland alone.
    pub our_share: Option<usize>,
    pub load_seconds: f64,
    /// Cycles, from the fewest to the most.
    turns: Vec<u64>,
    turns_that_read: Vec<u64>,
}

impl<'a> Results<'a> {
    pub fn of(games: &'a [Game]) -> Result<Results<'a>> {
        let jobs = games.iter().flat_map(|game| game.targets.iter().map(move |&it| (game, it)));
        let jobs = Mutex::new(jobs.enumerate());
        let work = || {
            let taken = std::iter::from_fn(|| jobs.lock().unwrap().next());
            Vec::from_iter(taken.map(|(order, (game, target))| {
                (order, Run::new(game, target).with_context(|| format!("{}, {target}", game.name)))
            }))
        };
        let mut runs = thread::scope(|scope| {
            let cores = thread::available_parallelism().map_or(1, NonZero::get);
            let workers = Vec::from_iter((0..cores).map(|_| scope.spawn(work)));
            Vec::from_iter(workers.into_iter().flat_map(|worker| worker.join().unwrap()))
        });
        runs.sort_by_key(|(order, _)| *order);
        let runs = runs.into_iter().map(|(_, run)| run).collect::<Result<_>>()?;
        let pages = games.iter().filter(|game| AS_PAGES.contains(&game.name.as_str()));
        let pages = pages.map(|game| Ok((&*game.name, page(&game.model, Dice::default())?.len())));
        Ok(Results { runs, pages: pages.collect::<Result<_>>()? })
    }

    pub fn find(&self, name: &str, target: Target) -> Option<&Run<'a>> {
        self.runs.iter().find(|run| run.game.name == name && run.footprint.target == target)
    }
}

impl Run<'_> {
    fn new(game: &Game, target: Target) -> Result<Run<'_>> {
        let image = build(&game.model, target, Dice::default())?;
        let load_seconds = match target.medium {
            Medium::Tape => {
                let tape = Format::Wav(baud(target));
                load_seconds(&quickest(&image, tape)?, tape).context("no tape")?
            }
            Medium::Disk => seconds(target, start(&image)?.cycles()),
        };
        let footprint = image.footprint;
        let our_share = (game.name == ADVENTURELAND).then(|| share::ours(&game.model, &footprint));

        let mut emulator = start(&build(&game.model, target, game.dice)?)?;
        let (mut turns, mut turns_that_read) = (Vec::new(), Vec::new());
        for line in game.script.lines() {
            if footprint.paged > 0 {
                emulator.run(THINKING_SECONDS * emulator.model().cycles_per_second())?;
            }
            let reads = emulator.sectors_read().len();
            let cycles = emulator.submit(line)?;
            turns.push(cycles);
            turns_that_read.extend((emulator.sectors_read().len() > reads).then_some(cycles));
        }
        if let Some(ending) = game.ending {
            ensure!(says(&emulator.transcript(), ending), "the script never reaches {ending:?}");
        }
        turns.sort_unstable();
        turns_that_read.sort_unstable();
        let our_share = our_share.transpose()?;
        Ok(Run { game, footprint, our_share, load_seconds, turns, turns_that_read })
    }

    pub fn median_turn(&self) -> u64 {
        percentile(&self.turns, 50)
    }

    /// The 95th percentile.
    pub fn slow_turn(&self) -> u64 {
        percentile(&self.turns, 95)
    }

    pub fn median_turn_that_reads(&self) -> Option<u64> {
        (!self.turns_that_read.is_empty()).then(|| percentile(&self.turns_that_read, 50))
    }

    pub fn seconds(&self, cycles: u64) -> f64 {
        seconds(self.footprint.target, cycles)
    }
}

/// By nearest rank.
fn percentile(sorted: &[u64], percent: usize) -> u64 {
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

fn computer(target: Target) -> Computer {
    Computer::ALL[target.machine as usize]
}

fn seconds(target: Target, cycles: u64) -> f64 {
    cycles as f64 / computer(target).cycles_per_second() as f64
}

fn baud(target: Target) -> Baud {
    if target.machine == Machine::Trs80Model3 { Baud::High } else { Baud::Low }
}

/// Switches a machine on and takes it to the game's first wait for a key.
fn start(image: &Image) -> Result<Emulator> {
    let target = image.target;
    let mut emulator = Emulator::new(computer(target), target.ram_k.into(), None)?;
    if target.medium == Medium::Disk {
        emulator.boot(GameDisk::new(image)?.disk, Some(image.entry))?;
    } else {
        let format = if target.machine.is_apple() { Format::Wav } else { Format::Cas };
        let tape = export(image, format(baud(target)), "game")?;
        emulator.load(&rushlight_media::Image::read(&tape)?)?;
    }
    Ok(emulator)
}
