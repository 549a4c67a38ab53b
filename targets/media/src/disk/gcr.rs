//! An Apple II track as the bits that pass the head, one every four cycles.
//!
//! Each sector is an address field and a data field, with runs of sync bytes between. Every byte
//! on the disk, a *nibble*, has its high bit set, which is how the controller frames it.

use std::array;

use super::{Address, Disk, Flaw, Kind, SECTOR_SIZE, Sector, two_turns};
use crate::bits::bits_of;

/// The nibble for each six-bit value.
pub const NIBBLES: [u8; 64] = [
    0x96, 0x97, 0x9A, 0x9B, 0x9D, 0x9E, 0x9F, 0xA6, 0xA7, 0xAB, 0xAC, 0xAD, 0xAE, 0xAF, 0xB2, 0xB3,
    0xB4, 0xB5, 0xB6, 0xB7, 0xB9, 0xBA, 0xBB, 0xBC, 0xBD, 0xBE, 0xBF, 0xCB, 0xCD, 0xCE, 0xCF, 0xD3,
    0xD6, 0xD7, 0xD9, 0xDA, 0xDB, 0xDC, 0xDD, 0xDE, 0xDF, 0xE5, 0xE6, 0xE7, 0xE9, 0xEA, 0xEB, 0xEC,
    0xED, 0xEE, 0xEF, 0xF2, 0xF3, 0xF4, 0xF5, 0xF6, 0xF7, 0xF9, 0xFA, 0xFB, 0xFC, 0xFD, 0xFE, 0xFF,
];
pub const ADDRESS_PROLOGUE: [u8; 3] = [0xD5, 0xAA, 0x96];
pub const DATA_PROLOGUE: [u8; 3] = [0xD5, 0xAA, 0xAD];
pub const EPILOGUE: [u8; 3] = [0xDE, 0xAA, 0xEB];
/// The values that gather the low two bits of a sector's bytes, three bytes to each.
const LOW_VALUES: usize = 86;
/// Those, the high six bits of each byte, and a checksum.
pub const DATA_NIBBLES: usize = LOW_VALUES + SECTOR_SIZE + 1;
const VOLUME: u8 = 254;

// These gaps make a track of 51,024 bits, which is one turn at 300 rpm.
const SYNCS_BEFORE_TRACK: usize = 40;
const SYNCS_BEFORE_DATA: usize = 6;
const SYNCS_AFTER_DATA: usize = 20;
/// In nibbles after an address field. A data field further on belongs to another sector.
const FURTHEST_DATA: usize = 48;

/// The 6-and-2 coding of a sector, without prologue or epilogue.
pub fn encode(bytes: &[u8; SECTOR_SIZE]) -> [u8; DATA_NIBBLES] {
    let mut values = [0; DATA_NIBBLES];
    for (index, &byte) in bytes.iter().enumerate() {
        values[index % LOW_VALUES] |= low_bits_swapped(byte) << (index / LOW_VALUES * 2);
        values[LOW_VALUES + index] = byte >> 2;
    }
    let mut previous = 0;
    values.map(|value| NIBBLES[usize::from(value ^ std::mem::replace(&mut previous, value))])
}

/// The reverse of [`encode`]. A nibble outside the table or a wrong checksum is a flaw.
pub fn decode(nibbles: &[u8; DATA_NIBBLES]) -> Sector {
    let mut is_legal = true;
    let mut sum = 0;
    let values = nibbles.map(|nibble| {
        match NIBBLES.binary_search(&nibble) {
            Ok(value) => sum ^= value as u8,
            Err(_) => is_legal = false,
        }
        sum
    });
    let bytes = array::from_fn(|index| {
        let low = values[index % LOW_VALUES] >> (index / LOW_VALUES * 2);
        values[LOW_VALUES + index] << 2 | low_bits_swapped(low)
    });
    Sector::checked(bytes, is_legal && sum == 0)
}

fn low_bits_swapped(byte: u8) -> u8 {
    (byte & 1) << 1 | byte >> 1 & 1
}

/// One turn of a track. Flaws do not change its length. A track past the last is all sync bytes.
pub fn track_bits(disk: &Disk, track: u8) -> Vec<bool> {
    let mut stream: Vec<bool> = syncs(SYNCS_BEFORE_TRACK).collect();
    for address in Kind::Apple.addresses_on(track) {
        let sector = disk.sector(address).unwrap_or(&Sector::MISSING);
        let mut data = encode(&sector.bytes);
        if sector.flaw == Some(Flaw::BadData) {
            let checksum = &mut data[DATA_NIBBLES - 1];
            *checksum = NIBBLES[usize::from(*checksum == NIBBLES[0])];
        }
        let numbers = [VOLUME, track, address.sector, VOLUME ^ track ^ address.sector];
        let numbers = numbers.map(|number| [number >> 1 | 0xAA, number | 0xAA]);
        for (prologue, body, gap) in [
            (ADDRESS_PROLOGUE, numbers.as_flattened(), SYNCS_BEFORE_DATA),
            (DATA_PROLOGUE, &data[..], SYNCS_AFTER_DATA),
        ] {
            let mut field = [&prologue, body, &EPILOGUE].concat();
            if sector.flaw == Some(Flaw::Missing) {
                field.fill(0xFF);
            }
            stream.extend(bits_of(&field).chain(syncs(gap)));
        }
    }
    stream
}

fn syncs(count: usize) -> impl Iterator<Item = bool> {
    (0..count).flat_map(|_| bits_of(&[0xFF]).chain([false, false]))
}

/// Replaces a track's sectors with what one turn of bits holds, wherever that turn starts.
pub fn read_track(disk: &mut Disk, track: u8, stream: &[bool]) {
    for address in Kind::Apple.addresses_on(track) {
        if let Some(sector) = disk.sector_mut(address) {
            *sector = Sector::MISSING;
        }
    }
    let nibbles = nibbles(stream);
    for start in 0..nibbles.len() {
        if let Some((address, rest)) = address_field(&nibbles[start..])
            && address.track == track
        {
            disk.keep_better(address, data_field(rest).unwrap_or(Sector::WITHOUT_DATA));
        }
    }
}

fn nibbles(stream: &[bool]) -> Vec<u8> {
    let mut latch = 0;
    let shift_in = |bit| {
        latch = latch << 1 | u8::from(bit);
        (latch >= 0x80).then(|| std::mem::take(&mut latch))
    };
    two_turns(stream).filter_map(shift_in).collect()
}

fn address_field(nibbles: &[u8]) -> Option<(Address, &[u8])> {
    let (pairs, rest) = nibbles.strip_prefix(&ADDRESS_PROLOGUE)?.split_first_chunk::<8>()?;
    let [volume, track, sector, checksum] =
        array::from_fn(|index| (pairs[2 * index] << 1 | 1) & pairs[2 * index + 1]);
    (volume ^ track ^ sector == checksum).then_some((Address { track, sector }, rest))
}

fn data_field(nibbles: &[u8]) -> Option<Sector> {
    let mut near = nibbles.windows(DATA_PROLOGUE.len()).take(FURTHEST_DATA);
    let start = near.position(|three| three == DATA_PROLOGUE || three == ADDRESS_PROLOGUE)?;
    let (data, rest) = nibbles[start..].strip_prefix(&DATA_PROLOGUE)?.split_first_chunk()?;
    let sector = decode(data);
    // A write ends within the epilogue's last byte, so that one proves nothing.
    let is_closed = rest.starts_with(&EPILOGUE[..2]);
    Some(Sector::checked(sector.bytes, sector.flaw.is_none() && is_closed))
}
