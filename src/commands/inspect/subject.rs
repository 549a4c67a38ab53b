//! Any file that `inspect` takes, read as far as it can be.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rushlight_engine::format::{STATE_LIMIT, VERSION};
use rushlight_machines::disk::is_sound_save;
use rushlight_machines::{Machine, disk};
use rushlight_media::disk::{Disk, Format};
use rushlight_media::{Baud, Image, Survey, Tape, wav};

use crate::{files, image};

pub enum Subject {
    /// With no cassette, it is a `.cmd` file.
    Program(Image, Survey, Option<Cassette>),
    Disk(Disk, Format),
    /// With no cassette, it is a file of `play`'s.
    Save(Save, Option<Cassette>),
}

#[derive(Clone, Copy)]
pub struct Cassette {
    pub extension: &'static str,
    /// `None` for an Apple's.
    pub baud: Option<Baud>,
    pub seconds: f64,
}

pub struct Save {
    pub block: Vec<u8>,
    pub fault: Option<String>,
}

impl Subject {
    pub fn read(path: &Path) -> Result<Subject> {
        let file = files::read(path, image::FILE_LIMIT)?;
        Subject::of(&file, &files::extension(path)).with_context(|| path.display().to_string())
    }

    pub fn of(file: &[u8], extension: &str) -> Result<Subject> {
        // A save begins as a .cmd file does, so only its name tells that a damaged one is a save.
        let is_named_save =
            extension == "sav" && file.len() <= STATE_LIMIT && file.starts_with(&[VERSION]);
        if is_named_save || is_sound_save(file) && extension != "cmd" {
            let fault = (!is_sound_save(file)).then(|| "the save fails its checksum".to_owned());
            return Ok(Subject::Save(Save { block: file.to_vec(), fault }, None));
        }
        if let Some(disk) = disk::read(file, extension) {
            return disk.map(|(disk, format)| Subject::Disk(disk, format));
        }
        if let Some((image, survey)) = Image::survey_cmd(file) {
            return Ok(Subject::Program(image, survey, None));
        }
        let tape = Tape::read(file);
        ensure!(tape.is_ok() || extension != "sav", "the file is not a saved game");
        Subject::on_tape(tape?, if wav::begins(file) { "wav" } else { "cas" })
    }

    fn on_tape(tape: Tape, extension: &'static str) -> Result<Subject> {
        let cassette =
            Some(Cassette { extension, baud: tape.baud, seconds: tape.signal.sounding_seconds() });
        let Some(record) = tape.data() else {
            return tape.survey().map(|(image, survey)| Subject::Program(image, survey, cassette));
        };
        let at = record.at(0);
        ensure!(
            record.bytes.starts_with(&[VERSION]),
            "the tape's first block is neither a program nor a saved game{at}"
        );
        let save = match tape.readings().find(|block| is_sound_save(block)) {
            Some(block) => Save { block: block.to_vec(), fault: None },
            None => Save {
                block: record.bytes.clone(),
                fault: Some(format!("the save's block is cut off or fails its checksum{at}")),
            },
        };
        Ok(Subject::Save(save, cassette))
    }
}

impl Cassette {
    /// The oldest that reads it.
    pub fn machine(self) -> Machine {
        match self.baud {
            Some(Baud::Low) => Machine::Trs80,
            Some(Baud::High) => Machine::Trs80Model3,
            None => Machine::Apple2,
        }
    }
}
