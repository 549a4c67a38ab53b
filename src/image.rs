//! What a tape, disk or program file tells about itself.

use std::path::Path;

use anyhow::{Context, Result};
use crc::{CRC_32_ISO_HDLC, Crc};
use rushlight_emulator::Model;
use rushlight_machines::{Machine, Medium, Target, disk};
use rushlight_media::Image;
use rushlight_media::disk::{Disk, Format, Kind};

use crate::files;

/// A side of a cassette, recorded in stereo at CD quality.
pub const FILE_LIMIT: usize = 512 << 20;

pub enum ImageFile {
    /// Or a `.cmd` file.
    Tape(Image),
    Disk(Disk, Format),
}

pub fn read(path: &Path) -> Result<ImageFile> {
    let file = files::read(path, FILE_LIMIT)?;
    let image = match disk::read(&file, &files::extension(path)) {
        Some(disk) => disk.map(|(disk, format)| ImageFile::Disk(disk, format)),
        None => Image::read(&file).map(ImageFile::Tape),
    };
    image.with_context(|| path.display().to_string())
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
    let target = Target { ram_k: stated.unwrap_or(least), ..Target::smallest(machine) };
    let loaded = target.smallest_reaching(image.program().end()).map_or(most, |it| it.ram_k);
    Target { ram_k: target.ram_k.max(loaded), ..target }
}

/// The machine most likely to boot a disk that says nothing about itself.
pub fn target_for_any(kind: Kind) -> Target {
    let machine = Machine::ALL.into_iter().find(|&machine| disk::kind_for(machine) == kind);
    let [.., ram_k] = Target::RAM_SIZES;
    Target { ram_k, medium: Medium::Disk, ..Target::smallest(machine.unwrap_or(Machine::Trs80)) }
}
