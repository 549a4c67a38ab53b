//! Disk images, with our label and save slots on them.

use std::sync::OnceLock;

use crc::{CRC_16_IBM_3740, Crc};
use rushlight_engine::format::{HEADER_SIZE, VERSION};
use rushlight_machines::disk::{self, Contents, GameDisk, Slot};
use rushlight_machines::{Footprint, Image, Machine, Medium, Part, Target};
use rushlight_media::disk::{Disk, Format, SECTOR_SIZE, Sector};

use super::patch::{Patch, patches};
use super::{Verdict, mend_save, refusal};

const STAMP: [u8; 4] = [VERSION, 1, 2, 3];
/// The layer of a patch that is for the label. Any other is for the file.
const LABEL: u8 = 3;
const SAVE_SIZE: u16 = 20;

/// The first byte chooses the density, where the format has two, and the rest are patches.
pub fn image(format: Format, input: &[u8]) -> Verdict {
    static SOUND: [[OnceLock<Vec<u8>>; 2]; Format::ALL.len()] =
        [const { [const { OnceLock::new() }; 2] }; _];
    let (&choice, input) = input.split_first().unwrap_or((&0, &[]));
    let choice = usize::from(choice % 2);
    let mut file = SOUND[format as usize][choice].get_or_init(|| sound(format, choice)).clone();
    let (of_label, of_file): (Vec<_>, Vec<_>) = patches(input).partition(|it| it.layer == LABEL);
    of_file.iter().for_each(|patch| patch.apply(&mut file));
    // A file that no longer looks like its format must still be safe to read as one.
    let recognised = disk::read(&file, format.extension()).map(|it| it.map(|(disk, _)| disk));
    match recognised.unwrap_or_else(|| Disk::read(&file, format)) {
        Ok(mut disk) => {
            let verdict = game(&disk);
            forge_label(&mut disk, &of_label);
            game(&disk);
            verdict
        }
        Err(error) => refusal(&error),
    }
}

fn game(disk: &Disk) -> Verdict {
    let mut game = match GameDisk::on(disk) {
        Ok(Some(game)) => game,
        Ok(None) => return Verdict::Refused,
        Err(error) => return refusal(&error),
    };
    let (faults, _slots) = (game.faults(), Vec::from_iter(game.slots()));
    let block = save(game.label.stamp, game.label.save_size);
    if game.put_save(2, &block).is_ok() {
        assert_eq!(game.slot(2), Slot::Saved(block));
        let after = GameDisk::on(&game.disk).unwrap().unwrap();
        assert_eq!(after.faults(), faults, "a save changed the game");
    }
    Verdict::Accepted
}

fn save(stamp: [u8; 4], size: u16) -> Vec<u8> {
    let mut block = stamp.to_vec();
    block.resize(usize::from(size).max(HEADER_SIZE), 7);
    mend_save(&mut block);
    block
}

/// Patches the label, and mends its checksum. `docs/disks.md` has the layout.
fn forge_label(disk: &mut Disk, patches: &[Patch]) {
    let (kind, count) = (disk.kind, u16::from(disk.kind.sectors_per_track()));
    let first = u16::from(kind.tracks() - 1) * count;
    let track = (first..first + count).map(|number| disk::address(kind, number));
    let mut label = Vec::from_iter(track.clone().map(|it| disk.sector(it).unwrap().bytes)).concat();
    patches.iter().for_each(|patch| patch.apply(&mut label));
    label.resize(usize::from(count) * SECTOR_SIZE, 0);
    let word = |at: usize| usize::from(u16::from_le_bytes([label[at], label[at + 1]]));
    let (program_size, page_count, title_size) = (word(25), word(29), word(37));
    let end = 39 + title_size + 1 + program_size.div_ceil(SECTOR_SIZE) + page_count;
    if let Some((covered, [high, low, ..])) = label.split_at_mut_checked(end) {
        [*high, *low] = Crc::<u16>::new(&CRC_16_IBM_3740).checksum(covered).to_be_bytes();
    }
    for (address, &bytes) in track.zip(label.as_chunks().0) {
        *disk.sector_mut(address).unwrap() = Sector { bytes, flaw: None };
    }
}

/// A game so small that it and its first save lie at the start of track 0.
fn sound(format: Format, choice: usize) -> Vec<u8> {
    let machines = Machine::ALL.into_iter().filter(|&it| format.holds(disk::kind_for(it)));
    let machine = machines.cycle().nth(choice).unwrap();
    let target = Target { medium: Medium::Disk, ..Target::smallest(machine) };
    let image = Image {
        target,
        origin: 0x4400,
        bytes: vec![1; 9],
        entry: 0x4400,
        symbols: [].into(),
        code: Vec::new(),
        footprint: Footprint {
            target,
            total: 0,
            free: 0,
            capacity: 0,
            paged: 0,
            over_tape: 0,
            parts: [(Part::Text, 0); 8],
            functions: Vec::new(),
            data: Vec::new(),
            texts: Vec::new(),
        },
        disk: Some(Contents {
            title: "Small".to_owned(),
            stamp: STAMP,
            save_size: SAVE_SIZE,
            copies: [3, 20],
            first_page: 2,
            pages: vec![2; 9],
        }),
    };
    let mut game = GameDisk::new(&image).unwrap();
    game.put_save(1, &save(STAMP, SAVE_SIZE)).unwrap();
    thinned(game.disk.write(format).unwrap(), format, game.disk.kind.tracks().into())
}

/// Bit streams are slow to read, so only the first track and the label's are left in them.
fn thinned(mut file: Vec<u8>, format: Format, tracks: usize) -> Vec<u8> {
    const HFE_TABLE: usize = 512;
    const WOZ_CRC: usize = 8;
    const WOZ_MAP: usize = 88;
    match format {
        Format::Hfe => {
            let table = file[HFE_TABLE..].as_chunks_mut::<4>().0;
            let end = 512 * usize::from(u16::from_le_bytes([table[tracks][0], table[tracks][1]]));
            for (track, [.., low, high]) in table[..=tracks.max(39)].iter_mut().enumerate() {
                let is_kept = track == 0 || track == tracks - 1;
                (*low, *high) = (0, if is_kept { *high / 2 } else { 0 });
            }
            file.truncate(end);
        }
        Format::Woz => {
            // Zero stands for no CRC, so that every patch gets past it.
            file[WOZ_CRC..][..4].fill(0);
            file[WOZ_MAP..][2..4 * (tracks - 1)].fill(0xFF);
        }
        _ => {}
    }
    file
}
