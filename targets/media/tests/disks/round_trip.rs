//! What is written is read back, and known for what it is.

use rushlight_media::{Baud, Program, cas, cmd};

use super::*;

fn is_plain(format: Format) -> bool {
    matches!(format, Format::Jv1 | Format::DosOrder | Format::ProdosOrder)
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

#[test]
fn six_and_two_gives_the_known_nibbles() {
    let nibbles = gcr::encode(&std::array::from_fn(|index| index as u8));
    assert_eq!(nibbles[..6], [0x9D, 0xE6, 0xFF, 0xE6, 0xFF, 0xE6]);
    assert_eq!(nibbles[339..], [0x96, 0x96, 0x96, 0xFF]);
}

#[test]
fn an_apple_track_is_read_wherever_it_starts() {
    let mut rng = Rng::with_seed(2);
    let mut disk = random_disk(Kind::Apple, &mut rng);
    spoil(&mut disk, Address { track: 3, sector: 0 }, Flaw::BadData);
    spoil(&mut disk, Address { track: 3, sector: 1 }, Flaw::Missing);
    let mut bits = gcr::track_bits(&disk, 3);
    assert_eq!(bits.len(), gcr::track_bits(&disk, 4).len());
    for _ in 0..100 {
        bits.rotate_left(rng.usize(..50_000));
        let mut copy = disk.clone();
        gcr::read_track(&mut copy, 3, &bits);
        assert!(copy == disk);
    }
}

#[test]
fn tapes_and_programs_are_not_disks() {
    let mut rng = Rng::with_seed(5);
    for length in [1, 30, 2560, 16_000, 48_000] {
        for highest in [0, 20, 255] {
            let mut program = Program::default();
            program.push(0x4000, &(0..length).map(|_| rng.u8(..=highest)).collect::<Vec<_>>());
            let records = [&[0x55][..], &cmd::write(&program)].concat();
            let tapes = [Baud::Low, Baud::High].map(|baud| cas::write(&records, baud));
            let sound = [b"RIFF", &records[..]].concat();
            for mut file in tapes.into_iter().chain([cmd::write(&program), sound]) {
                assert_eq!(Format::of(&file), None);
                assert_eq!(Format::of(&file[..file.len() / 2]), None);
                // Even when padded to the size of a JV1.
                file.resize(89_600, 0);
                assert_eq!(Format::of(&file), None);
            }
        }
    }
}
