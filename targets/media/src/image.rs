//! Tells what a file is from its contents.

use anyhow::{Result, bail, ensure};

use crate::{Baud, Program, Signal, apple, cas, cmd, system, wav};

/// No `.cas` or `.cmd` file for a 64K machine comes near this.
const LARGEST_DIGITAL_FILE: usize = 1 << 20;

#[derive(Clone, Debug)]
pub enum Image {
    Trs80Tape { name: String, baud: Baud, program: Program, signal: Signal },
    Trs80Cmd { program: Program },
    AppleTape { program: Program, signal: Signal },
}

impl Image {
    /// Reads a `.wav`, `.cas` or `.cmd` file and checks every sum in it.
    pub fn read(file: &[u8]) -> Result<Image> {
        ensure!(!file.is_empty(), "the file is empty");
        if file.starts_with(b"RIFF") {
            return Image::from_signal(wav::read(file)?);
        }
        if file.len() <= LARGEST_DIGITAL_FILE {
            if cmd::begins(file) {
                return Ok(Image::Trs80Cmd { program: cmd::read(file)? });
            }
            match cas::read(file) {
                Ok((baud, data)) => return Image::trs80_tape(baud, &data, cas::signal(file, baud)),
                Err(_) if file.iter().all(|&byte| byte == 0x00 || byte == 0x55) => {
                    bail!("the tape is cut off in its leader")
                }
                Err(_) => {}
            }
        }
        bail!("the file is not a tape (.wav or .cas) or a /CMD program")
    }

    pub fn from_signal(signal: Signal) -> Result<Image> {
        // Data of one kind can sound like another's leader, so a sound reading wins.
        let trs80 = cas::decode(&signal);
        let records = apple::records(&signal);
        match (apple::read(&records), trs80) {
            (Ok(program), _) => Ok(Image::AppleTape { program, signal }),
            (Err(error), _) if !records.is_empty() => Err(error),
            (_, Some((baud, data))) => Image::trs80_tape(baud, &data, signal),
            (_, None) => bail!("the sound has no TRS-80 or Apple II leader followed by data"),
        }
    }

    fn trs80_tape(baud: Baud, data: &[u8], signal: Signal) -> Result<Image> {
        let (name, program) = system::read(data)?;
        Ok(Image::Trs80Tape { name, baud, program, signal })
    }

    pub fn program(&self) -> &Program {
        match self {
            Image::Trs80Tape { program, .. }
            | Image::Trs80Cmd { program }
            | Image::AppleTape { program, .. } => program,
        }
    }
}
