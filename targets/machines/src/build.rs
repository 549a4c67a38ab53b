//! From a game to an image: packs the story, compiles the engine for it, and links the two.

use crate::disk::{self, Contents};
use crate::heat::{hot_functions, hottest_count, mark_hottest};
use crate::link::{Layout, Linker, Payload};
use crate::{Footprint, Image, Item, Medium, Part, Target};
use anyhow::Result;
use rushlight_cross::ir::{self, Program};
use rushlight_cross::pcode::{self, Choice};
use rushlight_cross::request::{Binding, Request};
use rushlight_cross::{front, optimise};
use rushlight_story::{Dice, DiskPlan, Model, Packed, Packing, RuleCode, Storage, pack};

/// In how many steps the hot functions are given up.
const STEPS: usize = 6;
/// Giving them all up never makes this much room.
const MOST_GAIN: isize = 2000;
/// Keeping some of them never makes this much more room than keeping none.
const MOST_LUCK: isize = 256;
/// In a game that fits anyway, a smaller saving is not worth the time that p-code takes.
const LEAST_GAIN: usize = 48;
/// More than the code, drivers and stack of any game on tape.
const MOST_CODE: usize = 8000;

/// A game that does not fit is an error.
pub fn build(model: &Model, target: Target, dice: Dice) -> Result<Image> {
    lay_out(model, target, dice)?.link()
}

/// A larger and slower image, in which each function keeps its code to itself, for profiling.
/// On a disk it is paged.
pub fn build_apart(model: &Model, target: Target, dice: Dice) -> Result<Image> {
    let job = Job::new(model, target, dice, target.medium == Medium::Disk)?;
    job.compile(&job.translate()?, &hot_functions(), Style::Apart)?.link()
}

/// Where each rule is in an image that was built from this game.
pub fn rule_code(model: &Model, image: &Image, dice: Dice) -> Result<Vec<RuleCode>> {
    Job::new(model, image.target, dice, image.footprint.paged > 0)?.packed.rule_code(model)
}

/// Works whether or not the game fits.
pub fn measure(model: &Model, target: Target, dice: Dice) -> Result<Footprint> {
    Ok(lay_out(model, target, dice)?.footprint)
}

/// Whether the game fits on a tape with so much to spare that there is no need to compile it.
pub fn surely_fits(model: &Model, target: Target, dice: Dice) -> Result<bool> {
    if target.medium == Medium::Disk || target.wide {
        return Ok(false);
    }
    // What cannot be packed for a tape may yet go on a disk.
    let Ok(job) = Job::new(model, target, dice, false) else {
        return Ok(false);
    };
    let Some(room) = target.ram_end().checked_sub(job.story_end() + MOST_CODE) else {
        return Ok(false);
    };
    let program = job.translate()?;
    let sizes = program.statics.iter().map(|it| match &it.storage {
        ir::Storage::Variable { size } => usize::from(*size),
        ir::Storage::Table(bytes) => bytes.len(),
    });
    Ok(sizes.sum::<usize>() <= room)
}

/// Moves a game that is too big for a tape to a disk.
pub fn lay_out_to_fit(model: &Model, target: Target, dice: Dice) -> Result<Layout> {
    let over_tape = match lay_out(model, target, dice) {
        Ok(first) if first.footprint.free >= 0 => return Ok(first),
        first if target.medium == Medium::Disk => return first,
        Ok(first) => first.footprint.free.unsigned_abs(),
        // With its text, it may be past what the machine can address, and so have no measure.
        Err(_) => 0,
    };
    let on_disk = Target { medium: Medium::Disk, ..target };
    let mut paged = Job::new(model, on_disk, dice, true)?.fastest_that_fits()?;
    paged.footprint.over_tape = over_tape;
    Ok(paged)
}

/// On a disk, the text is paged if the game does not fit otherwise.
fn lay_out(model: &Model, target: Target, dice: Dice) -> Result<Layout> {
    let all_in_ram = Job::new(model, target, dice, false);
    if target.medium == Medium::Tape {
        return all_in_ram?.fastest_that_fits();
    }
    if let Ok(job) = all_in_ram
        && job.story_end() < target.ram_end()
        && let Ok(Some(layout)) = job.fastest_if_any_fits()
    {
        return Ok(layout);
    }
    Job::new(model, target, dice, true)?.fastest_that_fits()
}

/// Which functions may be inlined into which.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// None, so that a profile can tell them apart.
    Apart,
    /// Any, since all will be machine code.
    Native,
    /// Hot and cold ones stay apart, so that the cold ones can be p-code.
    Mixed,
}

/// One game for one target, which may be compiled in several ways.
struct Job {
    linker: Linker,
    title: String,
    packed: Packed,
}

impl Job {
    fn new(model: &Model, target: Target, dice: Dice, is_paged: bool) -> Result<Job> {
        let linker = Linker::new(target)?;
        let kind = disk::kind_for(target.machine);
        let (tracks, sectors_per_track) = (kind.tracks().into(), kind.sectors_per_track().into());
        let storage = match target.medium {
            Medium::Tape => Storage::Tape,
            Medium::Disk => Storage::Disk(DiskPlan { tracks, sectors_per_track, is_paged }),
        };
        let lower_case = target.shows_lower_case();
        let packed =
            pack(model, Packing { origin: linker.story_origin, lower_case, dice, storage })?;
        Ok(Job { linker, title: model.title.clone(), packed })
    }

    /// The engine with this game's tables, before any optimisation.
    fn translate(&self) -> Result<Program> {
        let mut bindings = bindings(&self.packed, Binding::Memory);
        let screen = Binding::Constant(format!("{:?}", self.linker.board.screen));
        bindings.push(("console.screen".to_owned(), screen));
        front::translate(&Request {
            sources: rushlight_engine::SOURCES,
            root: "Game<Terminal<Drivers>>",
            entry: "run",
            bindings,
            hot: &hot_functions(),
        })
    }

    fn story_end(&self) -> usize {
        usize::from(self.linker.story_origin) + self.packed.bytes.len()
    }

    /// If nothing fits, the result is the one that comes closest.
    fn fastest_that_fits(&self) -> Result<Layout> {
        let engine = self.translate()?;
        self.make_room(&engine, self.smallest(&engine, &hot_functions())?)
    }

    /// Quicker when nothing fits, since it need not find what comes closest.
    fn fastest_if_any_fits(&self) -> Result<Option<Layout>> {
        let engine = self.translate()?;
        let fastest = self.smallest(&engine, &hot_functions())?;
        if (-MOST_GAIN..-MOST_LUCK).contains(&fastest.footprint.free)
            && self.smallest(&engine, &[])?.footprint.free < -MOST_LUCK
        {
            return Ok(None);
        }
        Ok(Some(self.make_room(&engine, fastest)?).filter(|layout| layout.footprint.free >= 0))
    }

    /// Gives up speed until the game fits, starting with the least hot functions.
    fn make_room(&self, engine: &Program, fastest: Layout) -> Result<Layout> {
        let (mut closest, hot) = (fastest, hot_functions());
        if closest.footprint.free < -MOST_GAIN {
            return Ok(closest);
        }
        for step in (0..STEPS).rev() {
            if closest.footprint.free >= 0 {
                break;
            }
            let hot = &hot[..hot.len() * step / STEPS];
            // Without p-code, the result stays the same until some of the hottest are given up.
            if hot.len() < hottest_count() {
                closest = roomier(closest, self.smallest(engine, hot)?);
            } else if let Ok(mixed) = self.compile(engine, hot, Style::Mixed) {
                closest = roomier(closest, mixed);
            }
        }
        Ok(closest)
    }

    /// Uses p-code for what is not hot, if that pays for its kernel.
    fn smallest(&self, engine: &Program, hot: &[&str]) -> Result<Layout> {
        let (native, mixed) = std::thread::scope(|scope| {
            let native = scope.spawn(|| self.compile(engine, hot, Style::Native));
            let mixed = self.compile(engine, hot, Style::Mixed);
            (native.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), mixed)
        });
        // A program that is past the limits of p-code can still be machine code.
        let Ok(mixed) = mixed else { return native };
        let native = native?;
        let gains_little = mixed.footprint.resident() + LEAST_GAIN > native.footprint.resident();
        Ok(if gains_little && native.footprint.free >= 0 { native } else { roomier(native, mixed) })
    }

    fn compile(&self, engine: &Program, hot: &[&str], style: Style) -> Result<Layout> {
        let board = self.linker.board;
        let mut program = engine.clone();
        for function in &mut program.functions {
            function.is_hot &= hot.contains(&function.source_name());
        }
        program.keeps_apart = style == Style::Apart;
        if !program.keeps_apart {
            mark_hottest(&mut program, board.cpu);
        }
        if style == Style::Native {
            program.functions.iter_mut().for_each(|function| function.is_hot = true);
        }
        optimise::optimise(&mut program);
        let as_pcode =
            if style == Style::Mixed { pcode::worthwhile(&program) } else { Choice::new() };
        let object = pcode::generate(&program, &as_pcode, board.cpu, board.environment())?;
        self.linker.lay_out(payload(&self.title, &self.packed), &object)
    }
}

fn roomier(one: Layout, other: Layout) -> Layout {
    let room = |Layout { footprint, .. }: &Layout| {
        footprint.free.saturating_add_unsigned(footprint.total - footprint.resident())
    };
    if room(&other) > room(&one) { other } else { one }
}

/// What a game fixes in the engine, given where its packed bytes are.
pub(crate) fn bindings(packed: &Packed, bytes: Binding) -> Vec<(String, Binding)> {
    let game = packed.bindings();
    let mut bindings = vec![
        ("story".to_owned(), Binding::Constant(game.story)),
        ("story.bytes".to_owned(), bytes),
    ];
    let lengths = game.lengths.into_iter();
    bindings.extend(lengths.map(|(path, length)| (path.to_owned(), Binding::Length(length))));
    bindings
}

fn payload(title: &str, packed: &Packed) -> Payload {
    let story = packed.story();
    let disk = story.disk.is_used().then(|| Contents {
        title: title.to_owned(),
        stamp: std::array::from_fn(|index| story.initial[index]),
        save_size: story.initial.len() as u16,
        copies: [story.disk.first_copies, story.disk.second_copies],
        first_page: story.disk.first_page,
        pages: packed.pages.clone(),
    });
    let data = packed.parts.iter().map(|&(part, size)| {
        let part = Part::from(part);
        Item { name: format!("packed {}", part.name()), part, size }
    });
    let text = |(name, size)| Item { name, part: Part::Text, size };
    let texts = packed.texts.iter().cloned().map(text).collect();
    Payload { bytes: packed.bytes.clone(), data: data.collect(), texts, disk }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Baud, Format, Machine, export};
    use rushlight_emulator::{Machine as Emulator, Model as Computer};
    use rushlight_story::Quirks;
    use std::{fs, path::Path};

    #[test]
    fn the_fullest_engine_is_well_within_the_room_that_is_allowed_for_it() {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/stories/sentences.story");
        let model = rushlight_story::read(&path, &fs::read(&path).unwrap(), Quirks::default());
        let model = model.unwrap();
        for machine in [Machine::Trs80Model3, Machine::Apple2e] {
            let parts = measure(&model, Target::smallest(machine), Dice::Timed).unwrap().parts;
            let is_code = |part| matches!(part, Part::Engine | Part::Drivers | Part::Stack);
            let code: usize = parts.iter().filter(|it| is_code(it.0)).map(|it| it.1).sum();
            assert!(code < MOST_CODE * 9 / 10, "{machine}: {code}");
        }
    }

    #[test]
    fn a_game_that_is_a_little_too_big_trades_speed_for_room_and_can_still_be_won() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/cloak.story");
        let model = rushlight_story::read(&path, &fs::read(&path).unwrap(), Quirks::default());
        let (model, script) =
            (model.unwrap(), fs::read_to_string(path.with_extension("walkthrough")));
        for (machine, computer) in
            [(Machine::Trs80, Computer::Trs80Model1), (Machine::Apple2, Computer::Apple2Plus)]
        {
            let mut job =
                Job::new(&model, Target::smallest(machine), Dice::Seeded(1), false).unwrap();
            let free = job.fastest_that_fits().unwrap().footprint.free;
            job.packed.bytes.extend(vec![0; free.unsigned_abs()]);
            // Where the tables fall changes their padding, and so the room.
            let engine = job.translate().unwrap();
            while job.smallest(&engine, &hot_functions()).unwrap().footprint.free >= 0 {
                job.packed.bytes.extend([0; 60]);
            }

            let image = job.fastest_that_fits().unwrap().link().unwrap();
            assert!(image.footprint.functions.iter().any(|item| item.name == "p-code kernel"));
            let tape = export(&image, Format::Wav(Baud::Low), "full").unwrap();
            let mut emulator = Emulator::new(computer, 16, None).unwrap();
            emulator.load(&rushlight_media::Image::read(&tape).unwrap()).unwrap();
            let played = emulator.run_script(script.as_ref().unwrap()).unwrap();
            assert!(played.text.to_uppercase().contains("YOU HAVE WON"), "{computer:?}");
        }
    }
}
