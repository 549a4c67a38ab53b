//! Files as other tools write them.

use super::*;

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
