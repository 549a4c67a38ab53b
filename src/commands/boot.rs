//! `rushlight boot`

use std::fs;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use rushlight_emulator::Machine;
use rushlight_machines::disk::GameDisk;
use rushlight_machines::{Medium, Target};
use rushlight_media::Image;
use rushlight_media::disk::{self, Disk};

use crate::display::picture::{Picture, USUAL_SIZE};
use crate::display::{terminal, window};
use crate::game::{self, Game};
use crate::image::ImageFile;
use crate::keeper::Keeper;
use crate::options::{Hardware, Rules, Speed};
use crate::profile::Profiler;
use crate::report::{self, refuse_options};
use crate::saves::SaveFile;
use crate::session::Session;
use crate::{emulation, files, image, script};

const ROM_LIMIT: usize = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  rushlight boot tower.story              On a 16K TRS-80; Ctrl-Q leaves
  rushlight boot cloak --machine apple2   A bundled game, on an Apple II+
  rushlight boot tower.dsk --terminal     An exported disk, without a window";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, the name of a bundled game, or a tape, disk or .cmd image
    #[arg(value_name = "GAME or IMAGE", default_value = game::FIRST)]
    subject: PathBuf,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    hardware: Hardware,
    /// Show the screen in the terminal, not in a window
    #[arg(long)]
    terminal: bool,
    /// Type this file's lines, print the transcript and exit
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// After the script, show how long its turns took, and in which rules and functions
    #[arg(long, requires = "script")]
    profile: bool,
    /// Write the last screen, as the window draws it
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Boot the game from a disk [default: only if it is too big for a tape]
    #[arg(long, conflicts_with = "baud")]
    disk: bool,
    /// Where SAVE goes: a .wav tape, or with a game on disk a file as for `play` [default: one
    /// for this game, in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// A dump of the machine's own ROM, to use in place of ours
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    #[command(flatten)]
    speed: Speed,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    pub fn bundled(options: Options) -> Arguments {
        Arguments { subject: game::FIRST.into(), options }
    }

    /// `inputs` are the files of the game or the image.
    fn check_outputs(&self, keeper: &Keeper, mut inputs: Vec<PathBuf>) -> Result<()> {
        let Options { script, screenshot, rom, .. } = &self.options;
        inputs.extend(script.iter().chain(rom).cloned());
        let mut outputs = Vec::from_iter(screenshot.clone().map(|path| (path, Some("png"))));
        match keeper {
            Keeper::Tape(file) => outputs.push((file.path.clone(), Some("wav"))),
            Keeper::Slots(files, _) => outputs.extend(files.slots().map(|it| (it.1.path, None))),
            Keeper::Image(..) => {}
        }
        for (path, extension) in outputs {
            files::ensure_apart(&path, &inputs)?;
            extension.map_or(Ok(()), |it| files::ensure_extension(&path, it))?;
            inputs.push(path);
        }
        Ok(())
    }

    fn prepare(&self) -> Result<Loadable> {
        let Options { hardware, speed, rules, profile, disk, .. } = self.options;
        if game::is_named(&self.subject) {
            return self.prepare_game();
        }
        let image = image::read(&self.subject)?;
        let reason = "is for a game: an image is already built";
        rules.refuse(reason)?;
        let given = [
            ("--baud", speed.baud.is_some()),
            ("--profile", profile),
            ("--disk", disk),
            ("--screen", hardware.screen.is_some()),
        ];
        refuse_options(&given, reason)?;
        match image {
            ImageFile::Tape(tape) => {
                let (name, target) =
                    (files::stem(&self.subject), hardware.or(image::least_target(&tape))?);
                let keeper = self.save_tape(&name, &image::identity(&tape), target)?;
                let (source, inputs) = (Source::Tape(tape), vec![self.subject.clone()]);
                Ok(Loadable { name, target, source, inputs, keeper, profiler: None })
            }
            ImageFile::Disk(disk, format) => {
                refuse_options(
                    &[("--save", self.options.save.is_some())],
                    "is not for a disk image, which holds its own saves",
                )?;
                self.prepare_disk(disk, format).with_context(|| self.subject.display().to_string())
            }
        }
    }

    fn prepare_disk(&self, mut disk: Disk, format: disk::Format) -> Result<Loadable> {
        let game = GameDisk::on(&disk)?;
        if let Some(fault) = game.iter().flat_map(GameDisk::faults).next() {
            bail!("the disk is damaged: {fault}");
        }
        // Writing another's disk back would lose whatever our readers pass over.
        disk.is_protected |=
            game.is_none() || fs::metadata(&self.subject)?.permissions().readonly();
        let label = game.map(|game| game.label);
        let usual = label.as_ref().map_or(image::target_for_any(disk.kind), |label| label.target);
        let target = self.options.hardware.or(usual)?;
        Ok(Loadable {
            name: files::stem(&self.subject),
            target,
            source: Source::Disk(disk, label.map(|label| label.entry)),
            inputs: vec![self.subject.clone()],
            keeper: Keeper::Image(self.subject.clone(), format),
            profiler: None,
        })
    }

    fn prepare_game(&self) -> Result<Loadable> {
        let Options { hardware, speed, rules, disk, .. } = self.options;
        let (target, baud) = speed.with(hardware)?;
        let game = Game::open(&self.subject, rules)?;
        let medium = if disk { Medium::Disk } else { Medium::Tape };
        let linked = game.blame(game.lay_out_to_fit(Target { medium, ..target })?.link())?;
        let (name, target) = (game.name().to_owned(), linked.target);
        let (source, keeper) = if target.medium == Medium::Disk {
            let disk = game.blame(GameDisk::new(&linked))?;
            let files =
                SaveFile::new(self.options.save.as_deref(), &name, &disk.label.stamp, ".sav")?;
            (Source::Disk(disk.disk.clone(), Some(linked.entry)), Keeper::Slots(files, disk))
        } else {
            let tape = emulation::tape(&linked, baud, &name)?;
            (Source::Tape(tape), self.save_tape(&name, game.pack()?.stamp(), target)?)
        };
        let rules = self.options.profile.then(|| game.rule_code(&linked)).transpose()?;
        let profiler = rules.map(|rules| Profiler { image: linked, rules });
        Ok(Loadable { name, target, source, inputs: game.sources(), keeper, profiler })
    }

    fn save_tape(&self, name: &str, identity: &[u8], target: Target) -> Result<Keeper> {
        let ending = if target.machine.is_apple() { "-apple2.wav" } else { "-trs80.wav" };
        SaveFile::new(self.options.save.as_deref(), name, identity, ending).map(Keeper::Tape)
    }

    fn switch_on(&self, target: Target) -> Result<Machine> {
        let Some(path) = &self.options.rom else { return emulation::switch_on(target, None) };
        let dump = files::read(path, ROM_LIMIT)?;
        emulation::switch_on(target, Some(&dump)).with_context(|| path.display().to_string())
    }
}

enum Source {
    Tape(Image),
    /// With its program's entry, if the disk is one of ours.
    Disk(Disk, Option<u16>),
}

struct Loadable {
    name: String,
    target: Target,
    source: Source,
    inputs: Vec<PathBuf>,
    keeper: Keeper,
    profiler: Option<Profiler>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = &arguments.options;
    let Loadable { name, target, source, inputs, keeper, profiler } = arguments.prepare()?;
    arguments.check_outputs(&keeper, inputs)?;
    let commands =
        options.script.as_deref().map(|path| script::read(path, script::typable)).transpose()?;

    let mut machine = arguments.switch_on(target)?;
    let loaded = match source {
        Source::Tape(tape) => machine.load(&tape),
        Source::Disk(disk, entry) => machine.boot(disk, entry),
    };
    loaded.with_context(|| arguments.subject.display().to_string())?;
    if commands.is_none() {
        report::note(format!("saves go to {}", keeper.path().display()));
    }
    let mut session = Session::new(machine, keeper);
    if let Some(profiler) = &profiler {
        session.start_profile(profiler)?;
    }
    let outcome = match commands {
        Some(commands) => session.follow(commands.into_iter().map(Ok), false),
        None => attend(&mut session, &format!("{name} on a {target}"), options.terminal),
    };
    if let Some(path) = &options.screenshot {
        files::write(path, &Picture::draw(&session.view(), true, USUAL_SIZE).png()?)?;
    }
    session.report_warnings();
    outcome?;
    if let Some(profiler) = &profiler {
        session.print_profile(profiler)?;
    }
    Ok(())
}

/// Uses the best that there is: a window, the terminal, or plain lines in and out.
fn attend(session: &mut Session, title: &str, wants_terminal: bool) -> Result<()> {
    if !wants_terminal && let Some(window) = window::open(&report::plain(title)) {
        window::run(window, session)?;
    } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
        terminal::run(session)?;
    } else {
        session.follow(script::standard_input(script::typable), true)?;
    }
    session.switch_off()
}
