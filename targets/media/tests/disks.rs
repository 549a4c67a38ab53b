//! The disk formats: round trips, other tools' habits, and damage.

use fastrand::Rng;
use rushlight_media::disk::{Address, Disk, Flaw, Format, Kind, Sector};

const KINDS: [Kind; 3] = [Kind::Model1, Kind::Model3, Kind::Apple];

fn cases() -> impl Iterator<Item = (Kind, Format)> {
    let all = KINDS.into_iter().flat_map(|kind| Format::ALL.map(|format| (kind, format)));
    all.filter(|&(kind, format)| format.holds(kind))
}

fn is_plain(format: Format) -> bool {
    matches!(format, Format::Jv1 | Format::DosOrder | Format::ProdosOrder)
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

#[test]
fn every_format_round_trips_and_is_recognised() {
    for (kind, format) in cases() {
        for seed in 0..4 {
            let mut rng = Rng::with_seed(seed);
            let mut disk = random_disk(kind, &mut rng);
            let mut expected = disk.clone();
            for address in kind.addresses() {
                if rng.u64(..30) < seed {
                    let flaw = if rng.bool() { Flaw::Missing } else { Flaw::BadData };
                    spoil(&mut disk, address, flaw);
                    expected.sector_mut(address).unwrap().bytes =
                        disk.sector(address).unwrap().bytes;
                }
            }
            disk.is_protected = seed % 2 == 1;
            let expected = if is_plain(format) { &expected } else { &disk };
            let file = disk.write(format).unwrap();
            assert!(Disk::read(&file, format).unwrap() == *expected, "{kind}, {format:?}, {seed}");
            let looks = if format == Format::ProdosOrder { Format::DosOrder } else { format };
            assert_eq!(Format::of(&file), Some(looks), "{kind}, {seed}");
        }
    }
}
