//! A game's disk: the boot sector, the program, the paged text, the saves and the label.
//!
//! `docs/disks.md` gives the layout. Sectors are numbered from 0 as the drivers number them.

mod label;
mod saves;

use anyhow::{Context, Result, bail, ensure};
use rushlight_cross::asm;
use rushlight_engine::format::STAMP_SIZE;
use rushlight_media::disk::{Address, Disk, Flaw, Format, Kind, SECTOR_SIZE, Sector};

pub use self::label::Label;
use self::label::SECTOR_SUM;
pub use self::saves::{Slot, is_sound_save};
use crate::assembly::define;
use crate::board::Board;
use crate::{Image, Machine};

const FIRST_PROGRAM_SECTOR: u16 = 1;

/// What goes on a disk besides the program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub title: String,
    pub stamp: [u8; STAMP_SIZE],
    pub save_size: u16,
    pub copies: [u16; 2],
    pub first_page: u16,
    pub pages: Vec<u8>,
}

/// A disk with one of our games on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameDisk {
    pub disk: Disk,
    pub label: Label,
}

pub fn kind_for(machine: Machine) -> Kind {
    match machine {
        Machine::Trs80 => Kind::Model1,
        Machine::Trs80Model3 => Kind::Model3,
        Machine::Apple2 | Machine::Apple2e => Kind::Apple,
    }
}

/// Where the drivers and loaders look for a numbered sector.
pub fn address(kind: Kind, number: u16) -> Address {
    let count = u16::from(kind.sectors_per_track());
    let (track, place) = ((number / count) as u8, (number % count) as u8);
    let sector = match kind {
        // Decoding one sector takes as long as the next takes to pass.
        Kind::Apple => place * 2 % 16 + place / 8,
        Kind::Model1 | Kind::Model3 => kind.first_sector() + place,
    };
    Address { track, sector }
}

impl GameDisk {
    pub fn new(image: &Image) -> Result<GameDisk> {
        let contents = image.disk.as_ref().context("the game was built for a tape")?;
        let Contents { title, stamp, save_size, copies, first_page, pages } = contents.clone();
        let program_end = FIRST_PROGRAM_SECTOR + sectors_for(image.bytes.len());
        let excess = usize::from(program_end.saturating_sub(first_page)) * SECTOR_SIZE;
        ensure!(excess == 0, "the game is {excess} bytes too big for the disk");

        let mut disk = Disk::blank(kind_for(image.target.machine));
        store(&mut disk, 0, &boot_sector(image)?);
        store(&mut disk, FIRST_PROGRAM_SECTOR, &image.bytes);
        store(&mut disk, first_page, &pages);
        let mut label = Label {
            title,
            stamp,
            target: image.target,
            origin: image.origin,
            entry: image.entry,
            program_size: image.bytes.len() as u16,
            first_page,
            page_count: sectors_for(pages.len()),
            save_size,
            copies,
            sums: Vec::new(),
        };
        label.sums = label.game_sectors().map(|it| sum(&disk, it)).collect::<Result<_>>()?;
        label.write(&mut disk);
        Ok(GameDisk { disk, label })
    }

    /// `None` for a disk that is not one of ours.
    pub fn on(disk: &Disk) -> Result<Option<GameDisk>> {
        Ok(Label::read(disk)?.map(|label| GameDisk { disk: disk.clone(), label }))
    }

    /// A line for each damaged sector of the program or its text.
    pub fn faults(&self) -> Vec<String> {
        let check = |(number, &expected)| match sum(&self.disk, number) {
            Ok(found) if found == expected => None,
            Ok(_) => Some(format!("{} has been changed", address(self.disk.kind, number))),
            Err(error) => Some(error.to_string()),
        };
        self.label.game_sectors().zip(&self.label.sums).filter_map(check).collect()
    }
}

/// Reads any disk, given the file's extension. An Apple disk's order shows only in what it holds,
/// so the extension decides only where the disk is not a sound one of ours.
pub fn read(file: &[u8], extension: &str) -> Option<Result<(Disk, Format)>> {
    let orders = match Format::of(file)? {
        Format::DosOrder if extension == "po" => vec![Format::ProdosOrder, Format::DosOrder],
        Format::DosOrder => vec![Format::DosOrder, Format::ProdosOrder],
        format => vec![format],
    };
    let readings = orders.into_iter().map(|format| Ok((Disk::read(file, format)?, format)));
    let fault_count = |reading: &Result<(Disk, Format)>| {
        let game = reading.as_ref().ok().and_then(|(disk, _)| GameDisk::on(disk).ok()?);
        game.map_or(usize::MAX, |game| game.faults().len())
    };
    readings.min_by_key(fault_count)
}

fn boot_sector(image: &Image) -> Result<Vec<u8>> {
    let board = Board::of(image.target);
    let values = [
        ("model_3", usize::from(image.target.machine == Machine::Trs80Model3)),
        ("origin", image.origin.into()),
        ("entry", image.entry.into()),
        ("first_sector", FIRST_PROGRAM_SECTOR.into()),
        ("sectors", sectors_for(image.bytes.len()).into()),
    ];
    let bytes = asm::assemble(board.cpu, &(define(&values) + board.loader))?.bytes;
    ensure!(bytes.len() <= SECTOR_SIZE, "the loader is longer than a sector");
    Ok(bytes)
}

fn sectors_for(size: usize) -> u16 {
    size.div_ceil(SECTOR_SIZE) as u16
}

fn sum(disk: &Disk, number: u16) -> Result<u8> {
    Ok(SECTOR_SUM.checksum(&load(disk, number, SECTOR_SIZE)?))
}

fn store(disk: &mut Disk, first: u16, bytes: &[u8]) {
    for (number, part) in (first..).zip(bytes.chunks(SECTOR_SIZE)) {
        let mut sector = Sector { bytes: [0; SECTOR_SIZE], flaw: None };
        sector.bytes[..part.len()].copy_from_slice(part);
        let place = disk.sector_mut(address(disk.kind, number));
        *place.expect("the label was checked against the disk's size") = sector;
    }
}

fn load(disk: &Disk, first: u16, size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for number in (first..=u16::MAX).take(sectors_for(size).into()) {
        let address = address(disk.kind, number);
        match disk.sector(address) {
            Some(Sector { flaw: None, bytes: part }) => bytes.extend(part),
            Some(Sector { flaw: Some(Flaw::BadData), .. }) => bail!("{address} has a bad checksum"),
            _ => bail!("{address} is missing"),
        }
    }
    bytes.truncate(size);
    Ok(bytes)
}
