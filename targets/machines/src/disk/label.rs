//! The last track, which says what is on the disk. The game itself reads only the stamp.
//!
//! It holds a sum of each of the game's sectors, so that damage can be placed even in a format
//! that has no checksums.

use anyhow::{Context, Result, ensure};
use crc::{CRC_8_SMBUS, CRC_16_IBM_3740, Crc};
use rushlight_engine::format::{SLOTS, STAMP_SIZE};
use rushlight_media::disk::{Disk, Kind, SECTOR_SIZE};

use super::{kind_for, load, sectors_for, store};
use crate::{Machine, Medium, Target};

const MAGIC: &[u8] = b"RUSHLIGHT";
const VERSION: u16 = 1;
const WORDS: usize = 13;
const HEAD_SIZE: usize = STAMP_SIZE + MAGIC.len() + 2 * WORDS;
const TITLE_LIMIT: usize = 100;
const LABEL_SUM: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);
pub const SECTOR_SUM: Crc<u8> = Crc::<u8>::new(&CRC_8_SMBUS);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub title: String,
    /// The bytes that start every save of this game.
    pub stamp: [u8; STAMP_SIZE],
    pub target: Target,
    /// The program follows the boot sector.
    pub origin: u16,
    pub entry: u16,
    pub program_size: u16,
    pub first_page: u16,
    pub page_count: u16,
    pub save_size: u16,
    /// Where each copy of slot 1 starts.
    pub copies: [u16; 2],
    /// One for each of [`Label::game_sectors`].
    pub sums: Vec<u8>,
}

fn first_sector(kind: Kind) -> u16 {
    u16::from(kind.tracks() - 1) * u16::from(kind.sectors_per_track())
}

/// Whether these areas, each a first sector and a count, are clear of each other and of the end.
/// Otherwise a save could be written over the game.
fn lie_apart(areas: &[(u16, u32)], end: u16) -> bool {
    let mut areas = Vec::from_iter(areas.iter().copied().filter(|&(_, count)| count > 0));
    areas.sort();
    areas.push((end, 0));
    areas.is_sorted_by(|&(first, count), &(next, _)| u32::from(first) + count <= next.into())
}

impl Label {
    /// The boot sector, the program and the pages.
    pub fn game_sectors(&self) -> impl Iterator<Item = u16> + use<> {
        let program = 0..=sectors_for(self.program_size.into());
        program.chain((self.first_page..=u16::MAX).take(self.page_count.into()))
    }

    pub(super) fn write(&self, disk: &mut Disk) {
        let Target { machine, ram_k, wide, .. } = self.target;
        let title = &self.title[..self.title.floor_char_boundary(TITLE_LIMIT)];
        let words: [u16; WORDS] = [
            VERSION,
            machine as u16,
            ram_k.into(),
            wide.into(),
            self.origin,
            self.entry,
            self.program_size,
            self.first_page,
            self.page_count,
            self.save_size,
            self.copies[0],
            self.copies[1],
            title.len() as u16,
        ];
        let words = words.map(u16::to_le_bytes);
        let mut bytes =
            [&self.stamp, MAGIC, words.as_flattened(), title.as_bytes(), &self.sums].concat();
        bytes.extend(LABEL_SUM.checksum(&bytes).to_be_bytes());
        store(disk, first_sector(disk.kind), &bytes);
    }

    /// `None` for a disk that is not one of ours.
    pub(super) fn read(disk: &Disk) -> Result<Option<Label>> {
        let first = first_sector(disk.kind);
        let place = super::address(disk.kind, first);
        let head = disk.sector(place).map_or([0; SECTOR_SIZE], |sector| sector.bytes);
        if !head[STAMP_SIZE..].starts_with(MAGIC) {
            return Ok(None);
        }
        let word = |index: usize| {
            let at = STAMP_SIZE + MAGIC.len() + 2 * index;
            u16::from_le_bytes([head[at], head[at + 1]])
        };
        let [version, machine, ram_k, wide, origin, entry, rest @ ..]: [u16; WORDS] =
            std::array::from_fn(word);
        let [program_size, first_page, page_count, save_size, copies @ .., title_size] = rest;
        let title_end = HEAD_SIZE + usize::from(title_size);
        let end =
            title_end + 1 + usize::from(sectors_for(program_size.into())) + usize::from(page_count);

        let damaged = || format!("the disk's label, from {place}, is damaged");
        let bytes = load(disk, first, end + 2).with_context(damaged)?;
        ensure!(LABEL_SUM.checksum(&bytes) == 0, damaged());
        ensure!(version == VERSION, "the disk is from a later version of Rushlight");
        let machine = *Machine::ALL.get(usize::from(machine)).with_context(damaged)?;
        let ram_k = Target::RAM_SIZES.into_iter().find(|&size| u16::from(size) == ram_k);
        let saves = u32::from(SLOTS) * u32::from(sectors_for(save_size.into()));
        let program = (0, 1 + u32::from(sectors_for(program_size.into())));
        let areas =
            [program, (first_page, page_count.into()), (copies[0], saves), (copies[1], saves)];
        ensure!(kind_for(machine) == disk.kind && lie_apart(&areas, first), damaged());
        Ok(Some(Label {
            title: String::from_utf8_lossy(&bytes[HEAD_SIZE..title_end]).into_owned(),
            stamp: std::array::from_fn(|index| head[index]),
            target: Target {
                machine,
                ram_k: ram_k.with_context(damaged)?,
                medium: Medium::Disk,
                wide: wide != 0,
            },
            origin,
            entry,
            program_size,
            first_page,
            page_count,
            save_size,
            copies,
            sums: bytes[title_end..end].to_vec(),
        }))
    }
}
