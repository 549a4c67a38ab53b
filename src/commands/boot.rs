//! `rushlight boot`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use rushlight_emulator::Machine;
use rushlight_machines::{Format, Target, export};
use rushlight_media::Image;

use crate::display::picture::{Picture, USUAL_SIZE};
use crate::display::{terminal, window};
use crate::game::{self, Game};
use crate::options::{Hardware, Rules, Speed};
use crate::report::{self, refuse_options, usage};
use crate::saves::SaveFile;
use crate::session::Session;
use crate::{files, image, script};

const ROM_LIMIT: usize = 1 << 20;

#[derive(Args)]
pub struct Arguments {
    /// A game file, the name of a bundled game, or a .wav, .cas or .cmd image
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
    /// After the script, show how long its turns took and in which functions
    #[arg(long, requires = "script")]
    profile: bool,
    /// Write the last screen, as the window draws it
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The tape for SAVE and RESTORE [default: one for this game, in your data folder]
    #[arg(long, value_name = "FILE.wav")]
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

    fn check_outputs(&self, save_file: &SaveFile) -> Result<()> {
        let Options { script, screenshot, rom, .. } = &self.options;
        let outputs = [(Some(&save_file.path), "wav"), (screenshot.as_ref(), "png")];
        for (path, extension) in outputs {
            let Some(path) = path else { continue };
            files::ensure_apart(path, [Some(&*self.subject), script.as_deref(), rom.as_deref()])?;
            if files::extension(path) != extension {
                return Err(usage(format!("{} must end in .{extension}", path.display())));
            }
        }
        Ok(())
    }

    fn prepare(&self) -> Result<Loadable> {
        let Options { hardware, speed, rules, profile, .. } = self.options;
        if !game::is_named(&self.subject) {
            let image = image::read(&self.subject)?;
            let reason = "is for a game: an image is already built";
            rules.refuse(reason)?;
            refuse_options(&[("--baud", speed.baud.is_some()), ("--profile", profile)], reason)?;
            return Ok(Loadable {
                name: files::stem(&self.subject),
                identity: image::identity(&image).into(),
                target: hardware.or(image::least_target(&image)),
                image,
                linked: None,
            });
        }
        let (target, baud) = speed.with(hardware)?;
        let game = Game::open(&self.subject, rules)?;
        let format = if target.machine.is_apple() { Format::Wav(baud) } else { Format::Cas(baud) };
        let linked = game.build(target)?;
        Ok(Loadable {
            name: game.name().to_owned(),
            identity: game.pack()?.stamp().into(),
            target,
            image: Image::read(&export(&linked, format, game.name())?)?,
            linked: Some(linked),
        })
    }

    fn switch_on(&self, target: Target) -> Result<Machine> {
        let (model, ram_k) = (image::emulated(target.machine), target.ram_k.into());
        let Some(path) = &self.options.rom else { return Machine::new(model, ram_k, None) };
        let dump = files::read(path, ROM_LIMIT)?;
        Machine::new(model, ram_k, Some(&dump)).with_context(|| path.display().to_string())
    }
}

struct Loadable {
    name: String,
    /// Keeps its saves apart from those of any other game.
    identity: Vec<u8>,
    target: Target,
    image: Image,
    /// Knows where the functions are, if the game was built here.
    linked: Option<rushlight_machines::Image>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let options = &arguments.options;
    let Loadable { name, identity, target, image, linked } = arguments.prepare()?;
    let ending = if target.machine.is_apple() { "-apple2.wav" } else { "-trs80.wav" };
    let save_file = SaveFile::new(options.save.as_deref(), &name, &identity, ending)?;
    arguments.check_outputs(&save_file)?;
    let commands = options.script.as_deref().map(script::read).transpose()?;

    let mut machine = arguments.switch_on(target)?;
    machine.load(&image).with_context(|| arguments.subject.display().to_string())?;
    if commands.is_none() {
        report::note(format!("the save tape is {}", save_file.path.display()));
    }
    let mut session = Session::new(machine, save_file);
    if options.profile {
        session.start_profile()?;
    }
    let outcome = match commands {
        Some(commands) => session.follow(commands, false),
        None => attend(&mut session, &format!("{name} on a {target}"), options.terminal),
    };
    if let Some(path) = &options.screenshot {
        files::write(path, &Picture::draw(&session.view(), true, USUAL_SIZE).png()?)?;
    }
    outcome?;
    if let Some(linked) = linked.filter(|_| options.profile) {
        session.print_profile(&linked)?;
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
        session.follow(script::standard_input(), true)?;
    }
    session.switch_off()
}
