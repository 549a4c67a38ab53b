//! What a tape or program file tells about itself.

use std::path::Path;

use anyhow::{Context, Result};
use crc::{CRC_32_ISO_HDLC, Crc};
use rushlight_emulator::Model;
use rushlight_machines::{Machine, Target};
use rushlight_media::Image;

use crate::files;

/// A side of a cassette, recorded in stereo at CD quality.
pub const FILE_LIMIT: usize = 512 << 20;

pub fn read(path: &Path) -> Result<Image> {
    Image::read(&files::read(path, FILE_LIMIT)?).with_context(|| path.display().to_string())
}

fn bytes(image: &Image) -> Vec<u8> {
    image.program().blocks.iter().flat_map(|block| block.bytes.iter().copied()).collect()
}

/// Tells one program from another.
pub fn identity(image: &Image) -> [u8; 4] {
    Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&bytes(image)).to_be_bytes()
}

/// The least machine that runs it. Our start-up code carries the words that it would stop with
/// on a lesser one.
pub fn least_target(image: &Image) -> Target {
    let bytes = bytes(image);
    let says = |words: &str| bytes.windows(words.len()).any(|found| found == words.as_bytes());
    let machine = match Model::for_image(image) {
        Model::Trs80Model1 if !says("NEEDS A MODEL III") => Machine::Trs80,
        Model::Trs80Model1 | Model::Trs80Model3 => Machine::Trs80Model3,
        Model::Apple2Plus if !says("NEEDS AN APPLE IIE") => Machine::Apple2,
        Model::Apple2Plus | Model::Apple2e => Machine::Apple2e,
    };
    let [least, .., most] = Target::RAM_SIZES;
    let stated =
        Target::RAM_SIZES.into_iter().find(|ram_k| says(&format!("NEEDS {ram_k}K OF RAM")));
    let target = Target { machine, ram_k: stated.unwrap_or(least) };
    let loaded = target.smallest_reaching(image.program().end()).map_or(most, |it| it.ram_k);
    Target { machine, ram_k: target.ram_k.max(loaded) }
}

pub fn emulated(machine: Machine) -> Model {
    match machine {
        Machine::Trs80 => Model::Trs80Model1,
        Machine::Trs80Model3 => Model::Trs80Model3,
        Machine::Apple2 => Model::Apple2Plus,
        Machine::Apple2e => Model::Apple2e,
    }
}
