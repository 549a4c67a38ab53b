//! The four machines, and what tells them apart.

use std::fmt;
use std::ops::Range;

use anyhow::{Result, ensure};
use rushlight_media::{Baud, Image};
use rushlight_roms::Rom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Trs80Model1,
    Trs80Model3,
    Apple2Plus,
    Apple2e,
}

impl Model {
    pub const ALL: [Model; 4] =
        [Model::Trs80Model1, Model::Trs80Model3, Model::Apple2Plus, Model::Apple2e];

    /// The oldest model that can load the image.
    pub fn for_image(image: &Image) -> Model {
        match image {
            Image::Trs80Tape { baud: Baud::High, .. } => Model::Trs80Model3,
            Image::Trs80Tape { .. } | Image::Trs80Cmd { .. } => Model::Trs80Model1,
            Image::AppleTape { .. } => Model::Apple2Plus,
        }
    }

    pub fn is_apple(self) -> bool {
        matches!(self, Model::Apple2Plus | Model::Apple2e)
    }

    pub fn cycles_per_second(self) -> u64 {
        match self {
            Model::Trs80Model1 => 1_774_080,
            Model::Trs80Model3 => 2_027_520,
            Model::Apple2Plus | Model::Apple2e => 1_020_484,
        }
    }

    pub(crate) fn milliseconds(self, count: u64) -> u64 {
        self.cycles_per_second() * count / 1000
    }

    pub(crate) fn ram(self, kilobytes: usize) -> Range<usize> {
        let start = if self.is_apple() { 0 } else { 0x4000 };
        start..start + kilobytes * 1024
    }

    /// The IIe's ROM begins with 4K that shares its addresses with the slots.
    pub(crate) fn rom(self) -> Range<usize> {
        match self {
            Model::Trs80Model1 => 0..0x3000,
            Model::Trs80Model3 => 0..0x3800,
            Model::Apple2Plus => 0xD000..0x1_0000,
            Model::Apple2e => 0xC000..0x1_0000,
        }
    }

    pub(crate) fn replacement_rom(self) -> &'static Rom {
        match self {
            Model::Trs80Model1 => &rushlight_roms::MODEL_1,
            Model::Trs80Model3 => &rushlight_roms::MODEL_3,
            Model::Apple2Plus => &rushlight_roms::APPLE_2_PLUS,
            Model::Apple2e => &rushlight_roms::APPLE_2E,
        }
    }

    /// The ROM in an owner's dump, which may be padded to the size of the chips or of the ROM space.
    pub(crate) fn rom_in(self, dump: &[u8]) -> Result<&[u8]> {
        let (size, found) = (self.rom().len(), dump.len());
        let padded: &[usize] = match self {
            Model::Trs80Model1 | Model::Trs80Model3 => &[0x4000],
            Model::Apple2Plus => &[0x4000, 0x5000],
            Model::Apple2e => &[],
        };
        ensure!(
            found == size || padded.contains(&found),
            "a ROM for the {self} has {size} bytes, and this file has {found}"
        );
        let rom = if self.is_apple() { &dump[found - size..] } else { &dump[..size] };
        let byte = |address: usize| rom[address - self.rom().start];
        let is_for_this_model = match self {
            Model::Trs80Model1 => byte(0) == 0xF3 && byte(0x0125) != 0x49,
            Model::Trs80Model3 => byte(0) == 0xF3 && byte(0x0125) == 0x49,
            Model::Apple2Plus => byte(0xFBB3) == 0xEA,
            Model::Apple2e => byte(0xFBB3) == 0x06,
        };
        ensure!(is_for_this_model, "the file is not a ROM for the {self}");
        ensure!(
            self != Model::Apple2e || byte(0xFBC0) == 0xEA,
            "the ROM is for a machine with a 65C02, such as the enhanced IIe; use the first IIe ROM"
        );
        Ok(rom)
    }
}

impl fmt::Display for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Model::Trs80Model1 => "TRS-80 Model I",
            Model::Trs80Model3 => "TRS-80 Model III",
            Model::Apple2Plus => "Apple II+",
            Model::Apple2e => "Apple IIe",
        })
    }
}
