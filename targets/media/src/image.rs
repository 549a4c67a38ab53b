//! Tells what a file is from its contents.

use anyhow::Result;

use crate::tape::LARGEST_DIGITAL_FILE;
use crate::{Baud, Program, Signal, Survey, Tape, cmd};

#[derive(Clone, Debug)]
pub enum Image {
    Trs80Tape { name: String, baud: Baud, program: Program, signal: Signal },
    Trs80Cmd { program: Program },
    AppleTape { program: Program, signal: Signal },
}

impl Image {
    /// Reads a `.wav`, `.cas` or `.cmd` file and checks every sum in it.
    pub fn read(file: &[u8]) -> Result<Image> {
        Image::checked(Image::survey_cmd(file).map_or_else(|| Tape::read(file)?.survey(), Ok)?)
    }

    pub fn from_signal(signal: Signal) -> Result<Image> {
        Image::checked(Tape::from_signal(signal)?.survey()?)
    }

    /// `None` for a file that does not begin as a `.cmd` file does.
    pub fn survey_cmd(file: &[u8]) -> Option<(Image, Survey)> {
        let is_cmd = file.len() <= LARGEST_DIGITAL_FILE && cmd::begins(file);
        let survey = is_cmd.then(|| cmd::survey(file))?;
        Some((Image::Trs80Cmd { program: survey.program.clone() }, survey))
    }

    fn checked((image, survey): (Image, Survey)) -> Result<Image> {
        survey.check().map(|()| image)
    }

    pub fn program(&self) -> &Program {
        match self {
            Image::Trs80Tape { program, .. }
            | Image::Trs80Cmd { program }
            | Image::AppleTape { program, .. } => program,
        }
    }
}
