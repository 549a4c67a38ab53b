//! A `.wav` or `.cas` file as the records on it, whether they are a program or data.

use anyhow::{Result, bail, ensure};

use crate::{Baud, Image, Record, Signal, Survey, apple, cas, system, wav};

/// No `.cas` or `.cmd` file for a 64K machine comes near this.
pub(crate) const LARGEST_DIGITAL_FILE: usize = 1 << 20;
/// The noise of a deck that stops makes no more bytes than this.
const STRAY_LIMIT: usize = 8;

#[derive(Clone, Debug)]
pub struct Tape {
    pub signal: Signal,
    /// `None` for an Apple's tape.
    pub baud: Option<Baud>,
    /// At least one, and on a TRS-80's tape no more.
    records: Vec<Record>,
}

impl Tape {
    pub fn read(file: &[u8]) -> Result<Tape> {
        ensure!(!file.is_empty(), "the file is empty");
        if wav::begins(file) {
            return Tape::from_signal(wav::read(file)?);
        }
        if file.len() <= LARGEST_DIGITAL_FILE {
            if let Ok((baud, bytes)) = cas::read(file) {
                let records = vec![Record { bytes, ..Record::default() }];
                return Ok(Tape { signal: cas::signal(file, baud), baud: Some(baud), records });
            }
            let is_leader = file.iter().all(|&byte| byte == 0x00 || byte == 0x55);
            ensure!(!is_leader, "the tape is cut off in its leader");
        }
        bail!("the file is not a tape (.wav or .cas), a disk or a /CMD program")
    }

    pub fn from_signal(signal: Signal) -> Result<Tape> {
        // An Apple's data can sound like a TRS-80's leader, but not the other way about.
        let records = apple::records(&signal);
        if !records.is_empty() {
            return Ok(Tape { signal, baud: None, records });
        }
        match cas::decode(&signal) {
            Some((baud, record)) => Ok(Tape { signal, baud: Some(baud), records: vec![record] }),
            None => bail!("the sound has no TRS-80 or Apple II leader followed by data"),
        }
    }

    /// The first record, if it does not begin a program.
    pub fn data(&self) -> Option<&Record> {
        let first = &self.records[0];
        let begins_program = if self.baud.is_some() { system::begins } else { apple::begins };
        (!begins_program(&first.bytes)).then_some(first)
    }

    /// Data carries no length, and stray bytes may follow it. These are what it could be, longest
    /// first.
    pub fn readings(&self) -> impl Iterator<Item = &[u8]> {
        let bytes = self.records[0].unbroken();
        let lengths = (bytes.len().saturating_sub(STRAY_LIMIT)..=bytes.len()).rev();
        let readings = lengths.map(|length| &bytes[..length]);
        readings.filter_map(|it| if self.baud.is_some() { Some(it) } else { apple::checked(it) })
    }

    /// The program, whether it is sound or not.
    pub fn survey(self) -> Result<(Image, Survey)> {
        ensure!(self.data().is_none(), "the tape holds data, such as a saved game, and no program");
        let Tape { signal, baud, records } = self;
        let Some(baud) = baud else {
            let survey = apple::survey(&records)?;
            return Ok((Image::AppleTape { program: survey.program.clone(), signal }, survey));
        };
        let (name, survey) = system::survey(&records[0])?;
        // These ROMs leave no margin for a tape that is both worn and off speed, so they are
        // played a fresh copy of its bits.
        let signal = cas::signal(&cas::write(&records[0].bytes, baud), baud);
        Ok((Image::Trs80Tape { name, baud, program: survey.program.clone(), signal }, survey))
    }
}
