//! `rushlight export`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use rushlight_machines::disk::{GameDisk, kind_for};
use rushlight_machines::{
    Footprint, Format, Image, Machine, Medium, Target, export, instructions, quickest,
};
use rushlight_media::disk::{self, Kind};

use crate::game::Game;
use crate::options::{Hardware, Rules, Speed};
use crate::report::{plain, refuse_options, usage};
use crate::{files, image};

const EXTENSIONS: &str = ".wav, .cas, .cmd, .jv1, .jv3, .dmk, .hfe, .dsk, .do, .po, .woz or .html";

const EXAMPLES: &str = "\
Examples:
  rushlight export tower.story -o tower.wav            A tape for a TRS-80
  rushlight export tower.story -o tower.dsk            A disk for an Apple II
  rushlight export dawn -o dawn.wav --machine apple2   A tape for an Apple II
  rushlight export tower.story -o tower.html           A page that plays in a browser";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A game file, or the name of a bundled game
    game: PathBuf,
    /// The file to write. TRS-80: .cas, .wav, .cmd, .jv1, .jv3, .dmk or .hfe. Apple II: .wav,
    /// .dsk, .do, .po or .woz. A web page: .html
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    speed: Speed,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let Arguments { output, speed, .. } = &arguments;
    let game = Game::open(&arguments.game, arguments.rules)?;
    files::ensure_apart(output, game.sources())?;
    let extension = files::extension(output);
    if ["html", "htm"].contains(&extension.as_str()) {
        return export_page(&game, &arguments);
    }
    let (target, baud) = speed.with(arguments.hardware)?;
    if speed.baud.is_some() && !["wav", "cas"].contains(&extension.as_str()) {
        return Err(usage(format!("--baud is for tapes, not for a .{extension} file")));
    }
    let format = match extension.as_str() {
        "wav" => Format::Wav(baud),
        "cas" => Format::Cas(baud),
        "cmd" => Format::Cmd,
        _ => return export_disk(&game, &arguments, &extension),
    };
    let image = quickest(&game.build(target)?, format)?;
    files::write(output, &export(&image, format, game.name())?)?;
    announce(output, &image, &instructions(&image, format, game.name()))
}

fn export_page(game: &Game, arguments: &Arguments) -> Result<()> {
    let Arguments { output, hardware, speed, .. } = arguments;
    let reason = "is for a tape or a disk: a web page runs in the browser";
    hardware.refuse(reason)?;
    refuse_options(&[("--baud", speed.baud.is_some())], reason)?;
    let page = game.page()?;
    files::write(output, page.as_bytes())?;
    let (path, size) = (plain(&output.to_string_lossy()), page.len());
    let steps = "Open it in a browser. It needs no other file and no network.";
    Ok(writeln!(io::stdout(), "Wrote {path} for a browser: {size} bytes.\n{steps}")?)
}

fn export_disk(game: &Game, arguments: &Arguments, extension: &str) -> Result<()> {
    let Arguments { output, hardware, .. } = arguments;
    let is_named = |format: &disk::Format| format.extension() == extension;
    let format = match (extension, hardware.machine) {
        ("dsk", Some(Machine::Trs80)) => disk::Format::Jv1,
        ("dsk", Some(Machine::Trs80Model3)) => disk::Format::Jv3,
        ("dsk", _) => disk::Format::DosOrder,
        _ => disk::Format::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| usage(format!("{} must end in {EXTENSIONS}", output.display())))?,
    };
    let usual = if format.holds(Kind::Apple) { Machine::Apple2 } else { Machine::Trs80 };
    let target = hardware.or(Target { medium: Medium::Disk, ..Target::smallest(usual) })?;
    let kind = kind_for(target.machine);
    if !format.holds(kind) {
        let machine = target.machine;
        return Err(usage(format!(
            "the {machine} boots a {kind}, which a .{extension} file cannot hold"
        )));
    }

    let image = game.build(target)?;
    let mut disk = game.blame(GameDisk::new(&image))?;
    let kept = keep_saves(output, &mut disk).with_context(|| {
        format!("{} is left as it is (move it, or choose another name)", output.display())
    })?;
    files::write(output, &disk.disk.write(format)?)?;
    let kept = match &kept[..] {
        [] => String::new(),
        [slot] => format!("Kept the saved game in slot {slot}.\n"),
        slots => format!("Kept the saved games in slots {}.\n", slots.join(", ")),
    };
    let then = if target.machine.is_apple() { "type PR#6" } else { "press Reset" };
    announce(
        output,
        &image,
        &format!("{kept}Put it in the first drive, and switch on or {then}.\n"),
    )
}

/// Copies the saves of the disk that is about to be replaced, and gives their slots.
fn keep_saves(path: &Path, new: &mut GameDisk) -> Result<Vec<String>> {
    let file = files::read_if_present(path, image::FILE_LIMIT)?.unwrap_or_default();
    let former = rushlight_machines::disk::read(&file, &files::extension(path)).transpose();
    let former = former.and_then(|disk| disk.map_or(Ok(None), |(disk, _)| GameDisk::on(&disk)));
    let Some(former) = former.context("it may hold saved games")? else { return Ok(Vec::new()) };
    let keep = |(slot, block): (u8, Vec<u8>)| {
        let title = &former.label.title;
        new.put_save(slot, &block).ok().with_context(|| {
            format!("it holds saves of {title}, which this game could not restore")
        })?;
        Ok(slot.to_string())
    };
    former.saves().map(keep).collect()
}

fn announce(output: &Path, image: &Image, steps: &str) -> Result<()> {
    let Footprint { target, total, free, paged, .. } = &image.footprint;
    let path = plain(&output.to_string_lossy());
    let figures = match paged {
        0 => format!("{total} bytes of RAM used, {free} free"),
        _ => format!(
            "{} bytes stay in RAM, and {paged} are read as needed",
            image.footprint.resident()
        ),
    };
    let monitor =
        if target.wide { "Use a monochrome monitor: colour smears the letters.\n" } else { "" };
    Ok(write!(io::stdout(), "Wrote {path} for a {target}: {figures}.\n{steps}{monitor}")?)
}
