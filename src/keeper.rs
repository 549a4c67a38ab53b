//! Keeps what an emulated machine saves, so that it is there next time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rushlight_emulator::Machine;
use rushlight_machines::disk::GameDisk;
use rushlight_media::disk::{Disk, Format};
use rushlight_media::wav;

use crate::saves::SaveFile;
use crate::{files, report};

pub enum Keeper {
    Tape(SaveFile),
    /// The disk is a file, and saves are written into it.
    Image(PathBuf, Format),
    /// The disk was made for this run, and its slots are the files that `play` uses.
    Slots(SaveFile, GameDisk),
}

impl Keeper {
    pub fn path(&self) -> &Path {
        match self {
            Keeper::Tape(file) | Keeper::Slots(file, _) => &file.path,
            Keeper::Image(path, _) => path,
        }
    }

    /// Gives the machine what was saved before. What cannot be read is no reason not to play.
    pub fn supply(&mut self, machine: &mut Machine) {
        match self {
            Keeper::Tape(file) => {
                let mut insert = || {
                    let Some(bytes) = file.read()? else { return Ok(()) };
                    let signal = wav::read(&bytes).with_context(|| file.path.display().to_string());
                    signal.map(|signal| machine.insert_save_tape(signal))
                };
                if let Err(error) = insert() {
                    report::note(error.context("there is no save tape in the deck"));
                }
            }
            Keeper::Slots(files, game) => {
                for (slot, file) in files.slots() {
                    let put = |block: Option<Vec<u8>>| {
                        let put = block.map_or(Ok(()), |block| game.put_save(slot, &block));
                        put.with_context(|| file.path.display().to_string())
                    };
                    if let Err(error) = file.read().and_then(put) {
                        report::note(error.context(format!("slot {slot} is empty")));
                    }
                }
                machine.change_disk(Some(game.disk.clone()));
            }
            Keeper::Image(..) => {}
        }
    }

    /// The file that was written, or `None` if nothing has been saved since the last call.
    pub fn keep(&mut self, machine: &mut Machine) -> Option<Result<PathBuf>> {
        match self {
            Keeper::Tape(file) => {
                let written = file.write(&wav::write(&machine.take_recording()?));
                Some(written.map(|()| file.path.clone()))
            }
            Keeper::Image(path, format) => {
                let bytes = machine.take_written_disk()?.write(*format);
                Some(bytes.and_then(|bytes| files::write(path, &bytes)).map(|()| path.clone()))
            }
            Keeper::Slots(files, game) => {
                keep_slots(files, game, machine.take_written_disk()?).transpose()
            }
        }
    }

    pub fn advice(&self) -> &'static str {
        match self {
            Keeper::Tape(_) => "SAVE GAME and RESTORE use a tape that is ready in the deck.",
            _ => "SAVE and RESTORE use the disk. Add a number for another slot: SAVE 2.",
        }
    }
}

/// Writes only the slots that differ from their files.
fn keep_slots(files: &SaveFile, kept: &mut GameDisk, disk: Disk) -> Result<Option<PathBuf>> {
    let fresh = GameDisk { disk, label: kept.label.clone() };
    let former = Vec::from_iter(kept.saves());
    let mut written = None;
    for (slot, block) in fresh.saves().filter(|save| !former.contains(save)) {
        let file = files.slot(slot);
        file.write(&block)?;
        kept.put_save(slot, &block)?;
        written = Some(file.path);
    }
    Ok(written)
}
