//! The disk formats: round trips, other tools' habits, and damage.

use fastrand::Rng;
use rushlight_media::disk::{Address, Disk, Flaw, Format, Kind, Sector, gcr};
use rushlight_media::{Baud, Program, cas, cmd};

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

fn sample(kind: Kind, format: Format) -> (Disk, Vec<u8>) {
    let disk = random_disk(kind, &mut Rng::with_seed(7));
    let file = disk.write(format).unwrap();
    (disk, file)
}

/// As a bare `.dsk` is read.
fn read(file: &[u8]) -> Disk {
    Disk::read(file, Format::of(file).expect("a disk")).unwrap()
}

fn error(file: &[u8]) -> String {
    Disk::read(file, Format::of(file).expect("a disk")).map(drop).unwrap_err().to_string()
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
fn a_changed_byte_spoils_only_its_sector() {
    let spoiled = |kind, format, place: &dyn Fn(&[u8]) -> usize| {
        let (_, mut file) = sample(kind, format);
        let place = place(&file);
        file[place] ^= 0x0A;
        flaws(&read(&file))
    };
    for kind in [Kind::Model1, Kind::Model3] {
        let third = kind.first_sector() + 2;
        let in_id = spoiled(kind, Format::Dmk, &|file| dmk_id(file, 5, 2) + 2);
        assert_eq!(in_id, [(5, third, Flaw::Missing)]);
        let in_data = spoiled(kind, Format::Dmk, &|file| dmk_id(file, 5, 2) + 200);
        assert_eq!(in_data, [(5, third, Flaw::BadData)]);
        let in_samples = spoiled(kind, Format::Hfe, &|_| 1024 + 5 * HFE_TRACK + 1024 + 10);
        assert_eq!(in_samples, [(5, kind.first_sector(), Flaw::BadData)]);
    }
    let in_woz = |offset| spoiled(Kind::Apple, Format::Woz, &|_| 1536 + 5 * WOZ_TRACK + offset);
    assert_eq!(in_woz(51), [(5, 0, Flaw::Missing)]);
    assert_eq!(in_woz(600), [(5, 1, Flaw::BadData)]);
}

#[test]
fn damage_to_the_structure_is_named() {
    let (_, mut woz) = sample(Kind::Apple, Format::Woz);
    woz[22] = 1;
    assert!(error(&woz).contains("fails its CRC"));
    woz[8..12].fill(0);
    assert!(read(&woz).is_protected);
    woz[256 + 8 * 2 + 6] = 4;
    assert!(error(&woz).contains("track 2 has 313168 bits"));

    let (_, mut dmk) = sample(Kind::Model3, Format::Dmk);
    dmk[dmk_track(9) + 1] = 0xBF;
    assert!(error(&dmk).contains("the table of track 9 is damaged"));
}

#[test]
fn a_cut_off_image_says_where_it_ends() {
    for (kind, format, length, place) in [
        (Kind::Model1, Format::Jv1, 2560 * 3 + 600, "at track 3, sector 2"),
        (Kind::Model1, Format::Jv3, 100, "in its table of sectors"),
        (Kind::Model3, Format::Jv3, JV3_CONTENTS + 256 * 20, "at track 1, sector 3"),
        (Kind::Model1, Format::Dmk, dmk_track(7) + 1, "at track 7"),
        (Kind::Model3, Format::Hfe, 100, "in its header"),
        (Kind::Model3, Format::Hfe, 1024 + 7 * HFE_TRACK, "at track 7"),
        (Kind::Apple, Format::DosOrder, 4096 * 20 + 300, "at track 20, sector 13"),
        (Kind::Apple, Format::Woz, 1536 + 7 * WOZ_TRACK, "at track 7"),
    ] {
        let mut disk = random_disk(kind, &mut Rng::with_seed(3));
        let boot: &[u8] = if kind == Kind::Apple { &[0x01, 0xA5] } else { &[0x00, 0xFE] };
        let first = kind.addresses().next().unwrap();
        disk.sector_mut(first).unwrap().bytes[..2].copy_from_slice(boot);
        let file = disk.write(format).unwrap();
        assert_eq!(error(&file[..length]), format!("the image is cut off {place}"), "{format:?}");
    }
}

#[test]
fn other_geometry_is_refused() {
    for (place, value, message) in [
        (1, 12, "track 1, sector 12, but a single-density TRS-80 disk has sectors 0 to 9"),
        (2, 0x10, "track 1 has sectors on a second side"),
        (2, 0x80, "mixes single and double density, at track 1"),
        (2, 0x01, "track 1, sector 0 holds 128 bytes"),
    ] {
        let (_, mut file) = sample(Kind::Model1, Format::Jv3);
        file[3 * 10 + place] = value;
        assert!(error(&file).contains(message), "{}", error(&file));
    }
    let (_, mut double_stepped) = sample(Kind::Model3, Format::Hfe);
    double_stepped.copy_within(512..516, 516);
    assert_eq!(error(&double_stepped), "track 1 has a sector marked as track 0, sector 1");
    let refusal = Disk::blank(Kind::Model3).write(Format::Jv1).unwrap_err();
    assert_eq!(refusal.to_string(), "a .jv1 file cannot hold a double-density TRS-80 disk");
}

#[test]
fn more_or_fewer_tracks_are_accepted() {
    for (kind, format, track_size) in
        [(Kind::Model1, Format::Jv1, 2560), (Kind::Apple, Format::DosOrder, 4096)]
    {
        let (disk, mut file) = sample(kind, format);
        file.resize(40 * track_size, 0xE5);
        assert!(read(&file) == disk);
    }
    let (disk, mut dmk) = sample(Kind::Model3, Format::Dmk);
    dmk[1] = 42;
    dmk.resize(dmk_track(42), 0);
    assert!(read(&dmk) == disk);
    dmk[1] = 39;
    let last_track: Vec<_> = (1..=18).map(|sector| (39, sector, Flaw::Missing)).collect();
    assert_eq!(flaws(&read(&dmk[..dmk_track(39)])), last_track);
}

#[test]
fn jv3_may_have_interleave_other_marks_and_free_entries() {
    let (disk, _) = sample(Kind::Model1, Format::Jv3);
    let mut addresses: Vec<Address> = disk.kind.addresses().collect();
    Rng::with_seed(4).shuffle(&mut addresses);
    let (mut file, mut contents) = (vec![0xFF, 0xFF, 0xFC], vec![0; 512]);
    for address in addresses {
        file.extend([address.track, address.sector, address.track % 4 * 0x20]);
        contents.extend(disk.sector(address).unwrap().bytes);
    }
    file.resize(JV3_CONTENTS, 0xFF);
    assert!(read(&[file, contents].concat()) == disk);
}

#[test]
fn dmk_may_have_single_bytes_other_marks_and_an_empty_side() {
    let (disk, ours) = sample(Kind::Model1, Format::Dmk);
    let crc = crc::Crc::<u16>::new(&crc::CRC_16_IBM_3740);
    for flags in [0x40, 0x80] {
        let mut file = vec![0, 35, 0x00, 0x0D, flags];
        file.resize(16, 0);
        for track in 0..35 {
            let doubled = &ours[dmk_track(track) + 128..dmk_track(track + 1)];
            let mut record = vec![0; 128];
            record.extend(doubled.iter().step_by(2));
            for place in 0..10 {
                let id = (dmk_id(&ours, track, place) - dmk_track(track) - 128) / 2 + 128;
                record[2 * place..][..2].copy_from_slice(&(id as u16).to_le_bytes());
                let (field, rest) = record[id + 24..].split_at_mut(257);
                field[0] = 0xF8 + place as u8 % 4;
                rest[..2].copy_from_slice(&crc.checksum(field).to_be_bytes());
            }
            record.resize(2 * 0x0D00, 0);
            file.extend(record);
        }
        assert!(read(&file) == disk);
    }
}

#[test]
fn hfe_may_have_commands_an_empty_side_and_no_stated_encoding() {
    for kind in [Kind::Model1, Kind::Model3] {
        let (disk, mut file) = sample(kind, Format::Hfe);
        file[..8].copy_from_slice(b"HXCHFEV3");
        file[10..12].copy_from_slice(&[2, 0xFF]);
        for track in file[1024..].chunks_mut(HFE_TRACK) {
            // Amid the first sector's data, set the rate, idle, and give one byte in two parts.
            let side = track.chunks(256).step_by(2).flatten();
            let mut side: Vec<u8> = side.map(|byte| byte.reverse_bits()).collect();
            let (high, low) = (side[500] >> 5, side[500] & 0x1F);
            side.splice(500..=500, [0xF2, 72, 0xF0, 0xF3, 5, high, 0xF3, 3, low]);
            for (place, byte) in track.chunks_mut(256).step_by(2).flatten().zip(side) {
                *place = byte.reverse_bits();
            }
        }
        assert!(read(&file) == disk);
    }
}

#[test]
fn a_woz_track_that_is_kept_as_flux_is_read() {
    let (disk, mut woz) = sample(Kind::Apple, Format::Woz);
    let bits = gcr::track_bits(&disk, 34);
    let times = Vec::from_iter(bits.split_inclusive(|&bit| bit).map(|gap| 26 * gap.len() as u8));
    woz.truncate(1536 + 34 * WOZ_TRACK);
    woz.extend(&times);
    let size = woz.len() as u32 - 256;
    woz[8..12].fill(0);
    woz[88 + 4 * 34] = 0xFF;
    woz[252..256].copy_from_slice(&size.to_le_bytes());
    woz[256 + 8 * 34 + 4..][..4].copy_from_slice(&(times.len() as u32).to_le_bytes());
    woz.extend(b"FLUX\xA0\0\0\0");
    woz.extend((0..160).map(|quarter| if quarter == 4 * 34 { 34 } else { 0xFF }));
    assert!(read(&woz) == disk);
}

#[test]
fn woz_1_is_read() {
    let (disk, ours) = sample(Kind::Apple, Format::Woz);
    let mut file =
        [b"WOZ1\xFF\n\r\n\0\0\0\0", &ours[12..252], &(35u32 * 6656).to_le_bytes()].concat();
    for track in ours[1536..].chunks(WOZ_TRACK) {
        file.extend(&track[..6646]);
        file.extend([6378, 51_024, 0xFFFF, 0, 0].into_iter().flat_map(u16::to_le_bytes));
    }
    assert!(read(&file) == disk);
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

#[test]
fn mangled_files_never_panic() {
    let mut rng = Rng::with_seed(6);
    for (kind, format) in cases() {
        let (_, sound) = sample(kind, format);
        for _ in 0..25 {
            let mut file = sound.clone();
            for _ in 0..rng.usize(1..8) {
                // Mostly in the headers and tables.
                let reach = rng.choice([24, 300, 700, 9000, file.len()]).unwrap();
                let any = rng.u8(..);
                file[rng.usize(..reach)] = rng.choice([0, 1, 0xFF, any]).unwrap();
            }
            let longest = rng.choice([30, 2000, file.len(), usize::MAX, usize::MAX]).unwrap();
            file.truncate(rng.usize(..longest));
            for format in [Some(format), Format::of(&file), rng.choice(Format::ALL)] {
                if let Some(Ok(disk)) = format.map(|format| Disk::read(&file, format)) {
                    assert!(format.unwrap().holds(disk.kind));
                }
            }
        }
    }
}

#[cfg(feature = "floptool")]
mod floptool {
    use std::fs;
    use std::process::Command;

    use super::*;

    fn name(format: Format) -> &'static str {
        match format {
            Format::DosOrder => "a2_16sect_dos",
            Format::ProdosOrder => "a2_16sect_prodos",
            _ => format.extension(),
        }
    }

    fn convert(file: &[u8], from: Format, to: &str) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let [input, output] = ["input", "output"].map(|name| folder.path().join(name));
        fs::write(&input, file).unwrap();
        let mut command = Command::new("floptool");
        command.args(["flopconvert", name(from), to]).args([&input, &output]);
        let result = command.output().expect("floptool is installed");
        assert!(result.status.success(), "{from:?} to {to}: {result:?}");
        fs::read(output).unwrap()
    }

    #[test]
    fn reads_our_files_and_we_read_its_conversions() {
        use Format::*;
        for (kind, from, to) in [
            (Kind::Apple, Woz, DosOrder),
            (Kind::Apple, Woz, ProdosOrder),
            (Kind::Apple, DosOrder, Woz),
            (Kind::Apple, ProdosOrder, Woz),
            (Kind::Model1, Hfe, Jv1),
            (Kind::Model1, Dmk, Jv1),
            (Kind::Model1, Jv3, Jv1),
            (Kind::Model1, Jv1, Jv3),
        ] {
            let (disk, file) = sample(kind, from);
            let converted = convert(&file, from, name(to));
            assert!(Disk::read(&converted, to).unwrap() == disk, "{from:?} to {to:?}");
        }
    }

    /// Its JV3 writer drops sector 18, but a Color Computer's bare sectors have our geometry.
    #[test]
    fn reads_our_double_density_files() {
        for format in [Format::Hfe, Format::Dmk, Format::Jv3] {
            let (disk, file) = sample(Kind::Model3, format);
            let sectors = disk.kind.addresses().map(|address| disk.sector(address).unwrap());
            let expected: Vec<u8> = sectors.flat_map(|sector| sector.bytes).collect();
            assert!(convert(&file, format, "coco_rawdsk") == expected, "{format:?}");
        }
    }
}
