//! The disk formats. This file has the sample disks that the others share.

mod damage;
mod floptool;
mod other_tools;
mod round_trip;

use fastrand::Rng;
use rushlight_media::disk::{Address, Disk, Flaw, Format, Kind, Sector, gcr};

const KINDS: [Kind; 3] = [Kind::Model1, Kind::Model3, Kind::Apple];

fn cases() -> impl Iterator<Item = (Kind, Format)> {
    let all = KINDS.into_iter().flat_map(|kind| Format::ALL.map(|format| (kind, format)));
    all.filter(|&(kind, format)| format.holds(kind))
}

/// Noise, and runs of the bytes that mean something on a track.
fn random_disk(kind: Kind, rng: &mut Rng) -> Disk {
    let mut disk = Disk::blank(kind);
    for address in kind.addresses() {
        let bytes = &mut disk.sector_mut(address).unwrap().bytes;
        rng.fill(bytes);
        if rng.u8(..4) == 0 {
            bytes.fill_with(|| rng.choice([0x00, 0xA1, 0xFB, 0xFE, 0xFF, 0xD5, 0xAA]).unwrap());
        }
    }
    disk
}

fn spoil(disk: &mut Disk, address: Address, flaw: Flaw) {
    let sector = disk.sector_mut(address).unwrap();
    let bytes = if flaw == Flaw::Missing { [0; 256] } else { sector.bytes };
    *sector = Sector { bytes, flaw: Some(flaw) };
}

fn sample(kind: Kind, format: Format) -> (Disk, Vec<u8>) {
    let disk = random_disk(kind, &mut Rng::with_seed(7));
    let file = disk.write(format).unwrap();
    (disk, file)
}

/// As a bare `.dsk` is read.
fn read(file: &[u8]) -> Disk {
    Disk::read(file, Format::of(file).expect("a disk")).unwrap()
}

fn flaws(disk: &Disk) -> Vec<(u8, u8, Flaw)> {
    disk.flaws().map(|(address, flaw)| (address.track, address.sector, flaw)).collect()
}

// Where things are in the files that we write.
const JV3_CONTENTS: usize = 8704;
const DMK_TRACK: usize = 0x1900;
const HFE_TRACK: usize = 49 * 512;
const WOZ_TRACK: usize = 13 * 512;

fn dmk_track(track: usize) -> usize {
    16 + track * DMK_TRACK
}

fn dmk_id(file: &[u8], track: usize, place: usize) -> usize {
    let pointer = &file[dmk_track(track) + 2 * place..];
    dmk_track(track) + usize::from(u16::from_le_bytes([pointer[0], pointer[1] & 0x3F]))
}
