//! A damaged or foreign file gets its cause.

use super::*;

fn error(file: &[u8]) -> String {
    Disk::read(file, Format::of(file).expect("a disk")).map(drop).unwrap_err().to_string()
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
