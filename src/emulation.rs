//! The emulated machine that runs what we build.

use anyhow::Result;
use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_machines::{Baud, Format, Image, Machine, Target, export, quickest};

/// With our own ROM, unless a dump is given.
pub fn switch_on(target: Target, rom: Option<&[u8]>) -> Result<Emulator> {
    let model = match target.machine {
        Machine::Trs80 => Model::Trs80Model1,
        Machine::Trs80Model3 => Model::Trs80Model3,
        Machine::Apple2 => Model::Apple2Plus,
        Machine::Apple2e => Model::Apple2e,
    };
    Emulator::new(model, target.ram_k.into(), rom)
}

/// The tape that `export` would write.
pub fn tape(image: &Image, baud: Baud, name: &str) -> Result<rushlight_media::Image> {
    let format =
        if image.target.machine.is_apple() { Format::Wav(baud) } else { Format::Cas(baud) };
    rushlight_media::Image::read(&export(&quickest(image, format)?, format, name)?)
}
