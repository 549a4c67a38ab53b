//! The IBM track layout that the WD1771 and WD1793 use, for JV3, DMK and HFE files to share.
//!
//! Each sector is an ID field and a data field. A field is a run of zeros, a mark, its contents
//! and a CRC. A controller finds fields by bytes that lack some clock pulses: in single density
//! (FM) the mark itself, and in double density (MFM) three bytes before it.

use std::iter::repeat_n;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use crc::{CRC_16_IBM_3740, Crc};

use super::{Address, Disk, Flaw, Kind, SECTOR_SIZE, Sector};

const CRC: Crc<u16> = Crc::<u16>::new(&CRC_16_IBM_3740);
pub const ID_MARK: u8 = 0xFE;
const DATA_MARK: u8 = 0xFB;
/// A DOS flags its directory with one of the others.
pub const DATA_MARKS: RangeInclusive<u8> = 0xF8..=DATA_MARK;
pub const SYNC: u8 = 0xA1;
/// A sector holds 128 bytes, doubled this many times.
const SIZE_CODE: u8 = 1;
const LARGEST_SIZE_CODE: u8 = 3;
/// Readers look no further: no kind of disk uses a later track.
pub const TRACKS_USED: usize = 40;

/// Lengths are in bytes.
#[derive(PartialEq)]
pub struct Density {
    pub kind: Kind,
    pub gap_byte: u8,
    turn: usize,
    gap_before_track: usize,
    gap_before_data: usize,
    gap_after_data: usize,
    zeros: usize,
    syncs: &'static [u8],
    /// How long after an ID field a controller waits for the data mark.
    furthest_data: usize,
}

pub const FM: Density = Density {
    kind: Kind::Model1,
    gap_byte: 0xFF,
    turn: 3125,
    gap_before_track: 24,
    gap_before_data: 11,
    gap_after_data: 18,
    zeros: 6,
    syncs: &[],
    furthest_data: 30,
};

pub const MFM: Density = Density {
    kind: Kind::Model3,
    gap_byte: 0x4E,
    turn: 6250,
    gap_before_track: 32,
    gap_before_data: 22,
    gap_after_data: 24,
    zeros: 12,
    syncs: &[SYNC; 3],
    furthest_data: 43,
};

#[derive(Clone, Copy)]
pub struct TrackByte {
    pub value: u8,
    pub lacks_clocks: bool,
}

pub struct Track {
    pub bytes: Vec<TrackByte>,
    /// Where each ID mark is.
    pub ids: Vec<usize>,
}

/// A sector with a sound ID field, which may or may not belong on one of our disks.
pub struct Found {
    pub kind: Kind,
    /// Where the head was.
    pub track: u8,
    pub side: u8,
    pub address: Address,
    pub size: usize,
    pub sector: Sector,
}

impl Density {
    pub fn of(disk: &Disk) -> &'static Density {
        if disk.kind == MFM.kind { &MFM } else { &FM }
    }

    /// One turn, from the index hole. A track past the last is all gap.
    pub fn track(&self, disk: &Disk, track: u8) -> Track {
        let mut bytes: Vec<TrackByte> = self.gap(self.gap_before_track).collect();
        let mut ids = Vec::new();
        for address in disk.kind.addresses_on(track) {
            let sector = disk.sector(address).unwrap_or(&Sector::MISSING);
            let mut fields = self.field(ID_MARK, &[track, 0, address.sector, SIZE_CODE], true);
            fields.extend(self.gap(self.gap_before_data));
            fields.extend(self.field(DATA_MARK, &sector.bytes, sector.flaw.is_none()));
            if sector.flaw == Some(Flaw::Missing) {
                bytes.extend(self.gap(fields.len()));
            } else {
                ids.push(bytes.len() + self.zeros + self.syncs.len());
                bytes.extend(fields);
            }
            bytes.extend(self.gap(self.gap_after_data));
        }
        bytes.extend(self.gap(self.turn - bytes.len()));
        Track { bytes, ids }
    }

    fn gap(&self, length: usize) -> impl Iterator<Item = TrackByte> + use<> {
        repeat_n(TrackByte { value: self.gap_byte, lacks_clocks: false }, length)
    }

    fn field(&self, mark: u8, contents: &[u8], is_sound: bool) -> Vec<TrackByte> {
        let covered = [self.syncs, &[mark], contents].concat();
        let crc = if is_sound { CRC.checksum(&covered) } else { !CRC.checksum(&covered) };
        let special = self.zeros..self.zeros + self.syncs.len().max(1);
        let values = repeat_n(0, self.zeros).chain(covered).chain(crc.to_be_bytes());
        (values.enumerate())
            .map(|(index, value)| TrackByte { value, lacks_clocks: special.contains(&index) })
            .collect()
    }

    /// The sector whose ID mark these bytes begin with.
    pub fn sector_at(&self, bytes: &[u8], track: u8, side: u8) -> Option<Found> {
        let (id, rest) = bytes.split_first_chunk::<7>()?;
        let [mark, id_track, _, id_sector, size_code, ..] = *id;
        (mark == ID_MARK && size_code <= LARGEST_SIZE_CODE && self.passes_crc(id)).then(|| Found {
            kind: self.kind,
            track,
            side,
            address: Address { track: id_track, sector: id_sector },
            size: 128 << size_code,
            sector: self.data_field(rest).unwrap_or(Sector::WITHOUT_DATA),
        })
    }

    fn data_field(&self, bytes: &[u8]) -> Option<Sector> {
        let before_mark = *self.syncs.last().unwrap_or(&0);
        let is_mark = |pair: &[u8]| pair[0] == before_mark && DATA_MARKS.contains(&pair[1]);
        let mark = bytes.windows(2).take(self.furthest_data).position(is_mark)? + 1;
        let field = bytes[mark..].get(..1 + SECTOR_SIZE + 2)?;
        Some(Sector::checked(*field[1..].first_chunk()?, self.passes_crc(field)))
    }

    /// Bytes that end with their own CRC leave no remainder.
    fn passes_crc(&self, field: &[u8]) -> bool {
        CRC.checksum(&[self.syncs, field].concat()) == 0
    }
}

/// The disk that these sectors make, if they have the geometry of one of ours.
pub fn assemble(sectors: Vec<Found>, is_protected: bool) -> Result<Disk> {
    let kind = sectors.first().context("the image has no sectors that a TRS-80 can read")?.kind;
    let mut disk = Disk { is_protected, ..Disk::unformatted(kind) };
    for found in sectors.into_iter().filter(|found| found.track < kind.tracks()) {
        let Found { track, address, size, .. } = found;
        ensure!(
            found.side == 0,
            "track {track} has sectors on a second side: only one is supported"
        );
        ensure!(found.kind == kind, "the disk mixes single and double density, at track {track}");
        ensure!(address.track == track, "track {track} has a sector marked as {address}");
        ensure!(
            size == SECTOR_SIZE,
            "{address} holds {size} bytes: only {SECTOR_SIZE} is supported"
        );
        ensure!(
            disk.sector(address).is_some(),
            "the image has {address}, but a {kind} has sectors {} to {}",
            kind.first_sector(),
            kind.first_sector() + kind.sectors_per_track() - 1
        );
        disk.keep_better(address, found.sector);
    }
    Ok(disk)
}
