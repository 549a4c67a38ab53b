//! JV3: a table of sectors, then their contents in the same order.
//! See <https://www.tim-mann.org/trs80/dskspec.html>.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::ibm::{self, Found};
use super::{Address, Disk, Flaw, Kind, MOST_TRACKS, Sector};

/// Each entry is a track, a sector and flags.
const TABLE_SIZE: usize = 2901 * 3;
/// In place of a track.
const FREE: u8 = 0xFF;
/// These follow the table.
const WRITABLE: u8 = 0xFF;
const PROTECTED: u8 = 0x00;

const DOUBLE_DENSITY: u8 = 0x80;
const SECOND_SIDE: u8 = 0x10;
const BAD_CRC: u8 = 0x08;
const NOT_IBM: u8 = 0x04;
const SIZE: u8 = 0x03;
const SIZES: [usize; 4] = [256, 128, 1024, 512];
/// A free entry keeps its room among the contents.
const FREE_SIZES: [usize; 4] = [512, 1024, 128, 256];

/// There is no signature, but little else looks like a table of different sectors.
pub fn begins(file: &[u8]) -> bool {
    let entries = file[..file.len().min(TABLE_SIZE)].as_chunks().0;
    let used = entries.iter().filter(|&&[track, sector, _]| (track, sector) != (FREE, FREE));
    let is_likely = |&&[track, sector, _]: &&[u8; 3]| track < MOST_TRACKS && sector < 32;
    let likely = used.clone().filter(is_likely).collect::<HashSet<_>>().len();
    // Track 0 comes first, unless the disk lacks it. Then the table's unused end must show.
    let has_a_known_end = file.first() == Some(&0) || file.get(TABLE_SIZE - 3) == Some(&FREE);
    has_a_known_end && likely >= 8 && likely * 10 >= used.count() * 9
}

pub fn read(file: &[u8]) -> Result<Disk> {
    let (header, mut rest) = (file.split_at_checked(TABLE_SIZE + 1))
        .context("the image is cut off in its table of sectors")?;
    let mut sectors = Vec::new();
    for &[track, sector, flags] in header.as_chunks().0 {
        if track == FREE {
            rest = rest.get(FREE_SIZES[usize::from(flags & SIZE)]..).unwrap_or_default();
            continue;
        }
        let address = Address { track, sector };
        let size = SIZES[usize::from(flags & SIZE)];
        ensure!(flags & NOT_IBM == 0, "{address} is not of a standard length");
        ensure!(rest.len() >= size, "the image is cut off at {address}");
        let contents =
            rest.first_chunk().map(|&bytes| Sector::checked(bytes, flags & BAD_CRC == 0));
        rest = &rest[size..];
        sectors.push(Found {
            kind: if flags & DOUBLE_DENSITY == 0 { Kind::Model1 } else { Kind::Model3 },
            track,
            side: u8::from(flags & SECOND_SIDE != 0),
            address,
            size,
            sector: contents.unwrap_or(Sector::WITHOUT_DATA),
        });
    }
    ibm::assemble(sectors, header[TABLE_SIZE] == PROTECTED)
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let density = if disk.kind == Kind::Model3 { DOUBLE_DENSITY } else { 0 };
    let mut file = Vec::new();
    let mut contents = Vec::new();
    for (address, sector) in disk.kind.addresses().zip(&disk.sectors) {
        let flags = match sector.flaw {
            None => density,
            Some(Flaw::BadData) => density | BAD_CRC,
            Some(Flaw::Missing) => continue,
        };
        file.extend([address.track, address.sector, flags]);
        contents.extend(sector.bytes);
    }
    file.resize(TABLE_SIZE, FREE);
    file.push(if disk.is_protected { PROTECTED } else { WRITABLE });
    file.append(&mut contents);
    file
}
