//! WOZ: an Apple II disk as bit streams. See <https://applesaucefdc.com/woz/reference2/>.
//!
//! A header with a CRC is followed by named chunks: `INFO`, `TMAP`, which gives the stream under
//! the head at each quarter of a track, and `TRKS`, the streams. `FLUX` is a second map, for streams
//! that hold the times between ones. MAME keeps each track that it has written so.

use anyhow::{Context, Result, bail, ensure};
use crc::{CRC_32_ISO_HDLC, Crc};

use super::{Disk, Kind, gcr, number_at};
use crate::bits::{bits_of, byte_of};

const CRC: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);
/// Shows up a transfer that changed line ends or dropped high bits.
const GUARD: &[u8] = b"\xFF\n\r\n";
const HEADER_SIZE: usize = 12;
const INFO_SIZE: usize = 60;
const FIVE_INCH: u8 = 1;
const QUARTER_TRACKS: usize = 160;
const NO_STREAM: u8 = 0xFF;
const BLOCK_SIZE: usize = 512;
const FIRST_STREAM_BLOCK: usize = 3;
const ENTRY_SIZE: usize = 8;
/// Version 1 gives each stream a record of one size, with its bit count near the end.
const RECORD_SIZE: usize = 6656;
const RECORD_BIT_COUNT: usize = 6648;
const BITS_IN_A_TURN: usize = 51_000;
const MOST_BITS: usize = 4 * BITS_IN_A_TURN;

pub fn begins(file: &[u8]) -> bool {
    file.starts_with(b"WOZ1") || file.starts_with(b"WOZ2")
}

pub fn read(file: &[u8]) -> Result<Disk> {
    ensure!(begins(file), "the file does not begin as a WOZ 1 or WOZ 2 image does");
    let crc = number_at::<4>(file, 8).context("the image is cut off in its header")?;
    ensure!(file[4..].starts_with(GUARD), "the image's header is damaged, as by a text transfer");
    let &[_, size, protected, ..] = chunk(file, "INFO")? else {
        bail!("the image's INFO chunk is cut off")
    };
    ensure!(size == FIVE_INCH, "the image is not of a 5.25-inch disk");
    let map = chunk(file, "TMAP")?;
    ensure!(map.len() >= QUARTER_TRACKS, "the image's TMAP chunk is cut off");
    let streams = chunk(file, "TRKS")?;
    let flux_map = chunk(file, "FLUX").unwrap_or_default();

    let mut disk = Disk { is_protected: protected == 1, ..Disk::unformatted(Kind::Apple) };
    for track in 0..Kind::Apple.tracks() {
        let centre = 4 * usize::from(track);
        let flux = flux_map.get(centre).filter(|&&index| index != NO_STREAM);
        let index = *flux.unwrap_or(&map[centre]);
        if index != NO_STREAM {
            let unit = if flux.is_some() { 1 } else { 8 };
            let (bytes, count) = stream(file, streams, index.into(), unit)
                .with_context(|| format!("the image is cut off at track {track}"))?;
            ensure!(count <= MOST_BITS, "track {track} has {count} bits, too many for one turn");
            let stream = match flux {
                Some(_) => bits_from_flux(bytes),
                None => bits_of(bytes).take(count).collect(),
            };
            gcr::read_track(&mut disk, track, &stream);
        }
    }
    // Zero stands for no CRC. A flawed sector accounts for a wrong one, and says more.
    ensure!(
        crc == 0
            || crc == CRC.checksum(&file[HEADER_SIZE..]) as usize
            || disk.flaws().next().is_some(),
        "the image fails its CRC, though every sector passes its own checksum"
    );
    Ok(disk)
}

/// As much of it as the file has.
fn chunk<'a>(file: &'a [u8], name: &str) -> Result<&'a [u8]> {
    let mut rest = &file[HEADER_SIZE..];
    while let Some(size) = number_at::<4>(rest, 4) {
        let (body, next) = rest[8..].split_at(size.min(rest.len() - 8));
        if rest.starts_with(name.as_bytes()) {
            return Ok(body);
        }
        rest = next;
    }
    bail!("the image has no {name} chunk")
}

/// Each byte is a time, and 255 runs on into the next. The turn's length gives their scale.
fn bits_from_flux(times: &[u8]) -> Vec<bool> {
    let sum = |times: &[u8]| times.iter().map(|&time| f64::from(time)).sum::<f64>();
    let cell = sum(times) / BITS_IN_A_TURN as f64;
    let gaps = times.split_inclusive(|&time| time != 255);
    let cells = gaps.map(|gap| (sum(gap) / cell).round() as usize);
    cells.flat_map(|count| (1..=count).map(move |place| place == count)).collect()
}

/// Its bytes, and how many of its bits or times count. A byte holds `unit` of those.
fn stream<'a>(
    file: &'a [u8],
    streams: &'a [u8],
    index: usize,
    unit: usize,
) -> Option<(&'a [u8], usize)> {
    let (bytes, count) = if file.starts_with(b"WOZ1") {
        let record = streams.chunks_exact(RECORD_SIZE).nth(index)?;
        (record, number_at::<2>(record, RECORD_BIT_COUNT)?)
    } else {
        let entry = streams.chunks_exact(ENTRY_SIZE).nth(index)?;
        (file.get(number_at::<2>(entry, 0)? * BLOCK_SIZE..)?, number_at::<4>(entry, 4)?)
    };
    Some((bytes.get(..count.div_ceil(unit))?, count))
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let mut map = vec![NO_STREAM; QUARTER_TRACKS];
    let mut entries = Vec::new();
    let mut streams = Vec::new();
    let mut most_blocks = 0;
    for track in 0..disk.kind.tracks() {
        // A track can also be read from a quarter-track to either side.
        let centre = 4 * usize::from(track);
        map[centre.saturating_sub(1)..=centre + 1].fill(track);

        let stream = gcr::track_bits(disk, track);
        let blocks = stream.len().div_ceil(8 * BLOCK_SIZE) as u16;
        most_blocks = most_blocks.max(blocks);
        entries.extend(((FIRST_STREAM_BLOCK + streams.len() / BLOCK_SIZE) as u16).to_le_bytes());
        entries.extend(blocks.to_le_bytes());
        entries.extend((stream.len() as u32).to_le_bytes());
        streams.extend(stream.chunks(8).map(byte_of));
        streams.resize(streams.len().next_multiple_of(BLOCK_SIZE), 0);
    }
    entries.resize(QUARTER_TRACKS * ENTRY_SIZE, 0);
    entries.extend(streams);

    let chunks = [(b"INFO", info(disk, most_blocks)), (b"TMAP", map), (b"TRKS", entries)]
        .map(|(name, body)| [&name[..], &(body.len() as u32).to_le_bytes(), &body].concat())
        .concat();
    [b"WOZ2", GUARD, &CRC.checksum(&chunks).to_le_bytes(), &chunks].concat()
}

fn info(disk: &Disk, most_blocks: u16) -> Vec<u8> {
    let (version, is_synchronised, is_cleaned) = (2, 0, 1);
    let (sides, boots_16_sectors, eighths_of_a_microsecond_a_bit) = (1, 1, 32);
    let machines_and_ram_unstated = [0; 4];
    let mut info = vec![version, FIVE_INCH, disk.is_protected.into(), is_synchronised, is_cleaned];
    info.extend(format!("{:32}", "Rushlight").bytes());
    info.extend([sides, boots_16_sectors, eighths_of_a_microsecond_a_bit]);
    info.extend(machines_and_ram_unstated);
    info.extend(most_blocks.to_le_bytes());
    info.resize(INFO_SIZE, 0);
    info
}
