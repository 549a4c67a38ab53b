//! HFE: each track as evenly spaced samples of the read signal, for HxC and Gotek drives.
//! See HxC's "SDCard HxC Floppy Emulator HFE File format".
//!
//! The file is in blocks: a header, a table of tracks, then the tracks. Half of each track block
//! belongs to each side, even on a one-sided disk. Samples are packed low bit first.

use std::iter::repeat_n;

use anyhow::{Context, Result, ensure};

use super::ibm::{self, Density, FM, Found, MFM};
use super::{Disk, cells, number_at};
use crate::bits::{bits_of, byte_of};

const SIGNATURE: &[u8] = b"HXCPICFE";
/// This version has commands among the samples.
const SIGNATURE_3: &[u8] = b"HXCHFEV3";
const BLOCK_SIZE: usize = 512;
const HALF_BLOCK: usize = BLOCK_SIZE / 2;
const UNUSED: u8 = 0xFF;
const TABLE_BLOCK: u16 = 1;
/// The last few are unformatted. With fewer, floptool takes the disk for a double-stepped one and
/// refuses it.
const TRACKS_WRITTEN: u8 = 43;

// Places in the header.
const TRACKS: usize = 9;
const SIDES: usize = 10;
const RATE: usize = 12;
const TABLE: usize = 18;
const WRITE_ALLOWED: usize = 20;

/// Half the samples in a millisecond. By custom FM has the same rate, and two samples a cell.
const USUAL_RATE: u16 = 250;
const RPM: u16 = 300;
const ENCODING_MFM: u8 = 0;
const ENCODING_FM: u8 = 2;
const SHUGART_INTERFACE: u8 = 7;

// Version 3's commands, high bit first.
const FIRST_COMMAND: u8 = 0xF0;
const SET_RATE: u8 = 0xF2;
const SKIP_SAMPLES: u8 = 0xF3;
const NOISE: u8 = 0xF4;

pub fn begins(file: &[u8]) -> bool {
    file.starts_with(SIGNATURE) || file.starts_with(SIGNATURE_3)
}

pub fn read(file: &[u8]) -> Result<Disk> {
    ensure!(begins(file), "the file does not begin as an HFE image does");
    let header = file.get(..BLOCK_SIZE).context("the image is cut off in its header")?;
    let word = |place: usize| usize::from(u16::from_le_bytes([header[place], header[place + 1]]));
    let sides = header[SIDES];
    ensure!(matches!(sides, 1 | 2), "the image's header is damaged: it gives {sides} sides");
    let table = file.get(word(TABLE) * BLOCK_SIZE..).unwrap_or_default();
    let mut sectors = Vec::new();
    for track in (0..header[TRACKS]).take(ibm::TRACKS_USED) {
        for side in 0..sides {
            let bytes = side_bytes(file, table, track, side)
                .with_context(|| format!("the image is cut off at track {track}"))?;
            let samples = samples(&bytes, file.starts_with(SIGNATURE_3));
            sectors.extend(read_track(&samples, word(RATE), track, side));
        }
    }
    ibm::assemble(sectors, header[WRITE_ALLOWED] == 0)
}

fn side_bytes(file: &[u8], table: &[u8], track: u8, side: u8) -> Option<Vec<u8>> {
    let entry = 4 * usize::from(track);
    let start = number_at::<2>(table, entry)? * BLOCK_SIZE + usize::from(side) * HALF_BLOCK;
    let length = number_at::<2>(table, entry + 2)? / 2;
    let byte = |index| file.get(start + index / HALF_BLOCK * BLOCK_SIZE + index % HALF_BLOCK);
    (0..length).map(|index| byte(index).copied()).collect()
}

fn samples(bytes: &[u8], has_commands: bool) -> Vec<bool> {
    let mut bytes = bytes.iter().map(|byte| byte.reverse_bits());
    let mut samples = Vec::new();
    let mut skip = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            SET_RATE if has_commands => drop(bytes.next()),
            SKIP_SAMPLES if has_commands => skip = bytes.next().map_or(0, usize::from),
            FIRST_COMMAND.. if has_commands && byte != NOISE => {}
            _ => samples.extend(bits_of(&[byte]).skip(std::mem::take(&mut skip))),
        }
    }
    samples
}

/// Tools leave the header's encoding unset, so the samples decide. MFM goes first, because its
/// data can pass for FM marks and not the other way about.
fn read_track(samples: &[bool], rate: usize, track: u8, side: u8) -> Vec<Found> {
    let read = |density: &Density| {
        let width = samples_a_cell(density, rate);
        let mut cells = Vec::new();
        for interval in samples.split_inclusive(|&sample| sample) {
            let count = ((interval.len() + width / 2) / width).max(1);
            cells.extend(repeat_n(false, count - 1).chain(interval.last().copied()));
        }
        cells::sectors(density, &cells, track, side)
    };
    let sectors = read(&MFM);
    if sectors.is_empty() { read(&FM) } else { sectors }
}

fn samples_a_cell(density: &Density, rate: usize) -> usize {
    let own_rate = usize::from(if *density == FM { USUAL_RATE / 2 } else { USUAL_RATE });
    ((rate + own_rate / 2) / own_rate).max(1)
}

pub fn write(disk: &Disk) -> Vec<u8> {
    let density = Density::of(disk);
    let width = samples_a_cell(density, USUAL_RATE.into());
    let mut table = Vec::new();
    let mut tracks = Vec::new();
    for track in 0..TRACKS_WRITTEN {
        let cells = cells::encode(density, &density.track(disk, track).bytes);
        let widen = |cell| repeat_n(false, width - 1).chain([cell]);
        let samples: Vec<bool> = cells.into_iter().flat_map(widen).collect();
        let bytes: Vec<u8> = samples.chunks(8).map(byte_of).map(u8::reverse_bits).collect();
        table.extend((TABLE_BLOCK + 1 + (tracks.len() / BLOCK_SIZE) as u16).to_le_bytes());
        table.extend((2 * bytes.len() as u16).to_le_bytes());
        for half in bytes.chunks(HALF_BLOCK) {
            // Evenly spaced pulses, which hold no sectors, fill the other side.
            tracks.extend(half.iter().copied().chain(repeat_n(0xAA, BLOCK_SIZE - half.len())));
        }
    }
    table.resize(BLOCK_SIZE, UNUSED);
    [header(disk), table, tracks].concat()
}

fn header(disk: &Disk) -> Vec<u8> {
    let (revision, sides, reserved) = (0, 1, 1);
    let encoding = if disk.kind == FM.kind { ENCODING_FM } else { ENCODING_MFM };
    let mut header = SIGNATURE.to_vec();
    header.extend([revision, TRACKS_WRITTEN, sides, encoding]);
    header.extend(USUAL_RATE.to_le_bytes());
    header.extend(RPM.to_le_bytes());
    header.extend([SHUGART_INTERFACE, reserved]);
    header.extend(TABLE_BLOCK.to_le_bytes());
    header.push(if disk.is_protected { 0x00 } else { 0xFF });
    // What follows, left so, asks for single steps and for no other encoding on track 0.
    header.resize(BLOCK_SIZE, UNUSED);
    header
}
