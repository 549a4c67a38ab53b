//! Takes a save out of an image, or puts one in. Each gives a sentence that says what was done.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rushlight_machines::Machine;
use rushlight_machines::disk::{GameDisk, Slot};
use rushlight_media::disk::Disk;
use rushlight_media::{Baud, Signal, apple, cas, wav};

use super::Arguments;
use super::subject::{Cassette, Save, Subject};
use crate::report::{refuse_options, usage};
use crate::{files, image};

const USUAL_SLOT: u8 = 1;

pub fn take(arguments: &Arguments, output: &Path) -> Result<String> {
    let Arguments { image, slot, machine, replace, .. } = arguments;
    files::ensure_apart(output, [image])?;
    let subject = Subject::read(image)?;
    let taken = match subject {
        Subject::Disk(disk, _) => from_slot(&disk, slot.unwrap_or(USUAL_SLOT)),
        subject => {
            refuse_options(&[("--slot", slot.is_some())], "is for a disk")?;
            from_file(subject)
        }
    };
    let (block, own_machine) = taken.with_context(|| image.display().to_string())?;

    let is_apple = machine.or(own_machine).is_some_and(Machine::is_apple);
    let cas = || cas::write(&block, Baud::Low);
    let (bytes, reader) = match files::extension(output).as_str() {
        "sav" => {
            refuse_options(&[("--machine", machine.is_some())], "is for a tape, not a .sav file")?;
            (block.clone(), "`play --save`")
        }
        "wav" if is_apple => {
            let mut signal = Signal::default();
            apple::push_record(&mut signal, &block, apple::FIRST_LEADER_SECONDS);
            (wav::write(&signal), "RESTORE on an Apple II")
        }
        "wav" => (wav::write(&cas::signal(&cas(), Baud::Low)), "RESTORE on a TRS-80"),
        "cas" if machine.is_some_and(Machine::is_apple) => {
            return Err(usage("a .cas file is for the TRS-80: an Apple II reads a .wav"));
        }
        "cas" => (cas(), "RESTORE on a TRS-80"),
        _ => return Err(usage(format!("{} must end in .sav, .wav or .cas", output.display()))),
    };
    check_replaceable(output, &bytes, *replace)?;
    files::write(output, &bytes)?;
    Ok(format!("Wrote {}, for {reader}.", output.display()))
}

pub fn put(arguments: &Arguments, input: &Path) -> Result<String> {
    let Arguments { image, slot, replace, .. } = arguments;
    let (name, slot) = (image.display(), slot.unwrap_or(USUAL_SLOT));
    files::ensure_apart(image, [input])?;
    let Subject::Disk(disk, format) = Subject::read(image)? else {
        bail!("{name} is not a disk: --take makes a save file or a save tape");
    };
    let mut game = game_on(&disk).with_context(|| name.to_string())?;
    ensure!(!disk.is_protected, "{name} is write-protected");
    let source = || input.display().to_string();
    let (block, _) = from_file(Subject::read(input)?).with_context(source)?;

    let former = game.slot(slot);
    game.put_save(slot, &block).with_context(source)?;
    ensure!(
        *replace || former == Slot::Empty || former == Slot::Saved(block),
        "slot {slot} of {name} holds another save: choose a free --slot, or add --replace"
    );
    files::write(image, &game.disk.write(format)?)?;
    Ok(format!("Put the save in slot {slot} of {name}, for RESTORE {slot}."))
}

fn game_on(disk: &Disk) -> Result<GameDisk> {
    GameDisk::on(disk)?.context("Rushlight did not make this disk, so it has no slots")
}

/// The save block, and the machine that it comes from.
fn from_slot(disk: &Disk, slot: u8) -> Result<(Vec<u8>, Option<Machine>)> {
    let game = game_on(disk)?;
    match game.slot(slot) {
        Slot::Saved(block) => Ok((block, Some(game.label.target.machine))),
        Slot::Empty => bail!("slot {slot} is empty"),
        Slot::Damaged(reason) => bail!("slot {slot} is damaged: {reason}"),
    }
}

fn from_file(subject: Subject) -> Result<(Vec<u8>, Option<Machine>)> {
    match subject {
        Subject::Save(Save { fault: Some(fault), .. }, _) => bail!(fault),
        Subject::Save(Save { block, .. }, cassette) => Ok((block, cassette.map(Cassette::machine))),
        Subject::Program(..) => bail!("it holds a program, not a saved game"),
        Subject::Disk(..) => bail!("it is a disk: first copy its save to a file, with --take"),
    }
}

/// Even `--replace` does not put a save over a program.
fn check_replaceable(path: &Path, bytes: &[u8], replace: bool) -> Result<()> {
    let former = files::read_if_present(path, image::FILE_LIMIT)?.unwrap_or_default();
    if former.is_empty() || former == bytes {
        return Ok(());
    }
    let name = path.display();
    match Subject::of(&former, &files::extension(path)) {
        Ok(Subject::Program(..) | Subject::Disk(..)) => {
            bail!("{name} holds a program, not a save: choose another name")
        }
        _ if replace => Ok(()),
        _ => bail!("{name} exists and is different: choose another name, or add --replace"),
    }
}
