//! DMK: the bytes of each track, gaps and all, after a table that points to its ID marks.
//! David Keil designed it, and the manual of the xtrs emulator describes it.

use std::iter::repeat_n;

use anyhow::{Context, Result, ensure};

use super::ibm::{self, Density, FM, Found, MFM};
use super::{Disk, MOST_TRACKS};

const HEADER_SIZE: usize = 16;
const PROTECTED: u8 = 0xFF;
const WRITABLE: u8 = 0x00;
const ONE_SIDE: u8 = 0x10;
/// Otherwise they are stored twice, to take as much room as they take time.
const FM_BYTES_ONCE: u8 = 0x40;
/// Every byte is stored once, and a pointer's density says nothing.
const IGNORE_DENSITY: u8 = 0x80;

/// With its table.
const TRACK_SIZE: usize = 0x1900;
const TABLE_SIZE: usize = 128;
const POINTER_OFFSET: u16 = 0x3FFF;
const POINTER_MFM: u16 = 0x8000;
/// In bytes, from an ID mark to beyond the end of its data.
const SECTOR_SPAN: usize = 320;

struct Header {
    is_protected: bool,
    tracks: u8,
    track_size: usize,
    flags: u8,
}

fn header(file: &[u8]) -> Option<Header> {
    let [protection, tracks, low, high, flags, ref unused @ ..] =
        *file.first_chunk::<HEADER_SIZE>()?;
    let track_size = usize::from(u16::from_le_bytes([low, high]));
    let is_sound = matches!(protection, PROTECTED | WRITABLE)
        && (1..=MOST_TRACKS).contains(&tracks)
        && (TABLE_SIZE + SECTOR_SPAN..=usize::from(POINTER_OFFSET) + 1).contains(&track_size)
        && flags & !(ONE_SIDE | FM_BYTES_ONCE | IGNORE_DENSITY) == 0
        && unused.iter().all(|&byte| byte == 0);
    is_sound.then_some(Header { is_protected: protection == PROTECTED, tracks, track_size, flags })
}

pub fn begins(file: &[u8]) -> bool {
    header(file).is_some()
}

pub fn read(file: &[u8]) -> Result<Disk> {
    let header = header(file).context("the file does not begin with a sound DMK header")?;
    let sides = if header.flags & ONE_SIDE == 0 { 2 } else { 1 };
    let mut records = file[HEADER_SIZE..].chunks_exact(header.track_size);
    let mut sectors = Vec::new();
    for track in 0..header.tracks {
        for side in 0..sides {
            let record =
                records.next().with_context(|| format!("the image is cut off at track {track}"))?;
            sectors.extend(read_track(record, header.flags, track, side)?);
        }
    }
    ibm::assemble(sectors, header.is_protected)
}

fn read_track(record: &[u8], flags: u8, track: u8, side: u8) -> Result<Vec<Found>> {
    let (table, ring) = record.split_at(TABLE_SIZE);
    let pointers = table.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    let mut sectors = Vec::new();
    for pointer in pointers.filter(|&pointer| pointer != 0) {
        let offset = usize::from(pointer & POINTER_OFFSET);
        ensure!(
            (TABLE_SIZE..record.len()).contains(&offset),
            "the table of track {track} is damaged: it points outside the track"
        );
        let (densities, copies): (&[Density], _) = match pointer & POINTER_MFM {
            _ if flags & IGNORE_DENSITY != 0 => (&[FM, MFM], 1),
            POINTER_MFM => (&[MFM], 1),
            _ => (&[FM], if flags & FM_BYTES_ONCE == 0 { 2 } else { 1 }),
        };
        let from_mark = record[offset..].iter().chain(ring).step_by(copies);
        let bytes: Vec<u8> = from_mark.take(SECTOR_SPAN).copied().collect();
        sectors.extend(densities.iter().find_map(|density| density.sector_at(&bytes, track, side)));
    }
    Ok(sectors)
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let density = Density::of(disk);
    let (copies, pointer_density) = if *density == MFM { (1, POINTER_MFM) } else { (2, 0) };
    let [low, high] = (TRACK_SIZE as u16).to_le_bytes();
    let protection = if disk.is_protected { PROTECTED } else { WRITABLE };
    let mut file = vec![protection, disk.kind.tracks(), low, high, ONE_SIDE];
    file.resize(HEADER_SIZE, 0);
    for number in 0..disk.kind.tracks() {
        let track = density.track(disk, number);
        let pointers =
            track.ids.iter().map(|id| (TABLE_SIZE + id * copies) as u16 | pointer_density);
        let start = file.len();
        file.extend(pointers.flat_map(u16::to_le_bytes));
        file.resize(start + TABLE_SIZE, 0);
        file.extend(track.bytes.iter().flat_map(|byte| repeat_n(byte.value, copies)));
        file.resize(start + TRACK_SIZE, density.gap_byte);
    }
    file
}
