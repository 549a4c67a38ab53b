//! Tells the formats apart, and from tapes and programs. Only WOZ and HFE have a signature.

use super::{Format, dmk, hfe, jv3, plain, woz};
use crate::{cas, cmd, wav};

/// By custom a TRS-80's boot sector begins so, and ours does.
const TRS80_BOOT: &[u8] = &[0x00, 0xFE];
/// How most Apple disks begin, as a /CMD file may too, and how ours does.
const APPLE_BOOTS: [&[u8]; 2] = [&[0x01], &[0x00, 0xA9]];
/// More than 64K takes in /CMD records.
const LARGEST_CMD: usize = 70_000;
const LONGEST_LEADER: usize = 4096;

impl Format {
    /// What the contents say that a file is, if it is a disk at all. The Apple's two orders look
    /// alike, and both give `DosOrder`.
    pub fn of(file: &[u8]) -> Option<Format> {
        let is_apple_size = matches!(plain::DOS.whole_tracks(file), Some(35..=40));
        let is_jv1_size = matches!(plain::JV1.whole_tracks(file), Some(35..=43 | 77 | 80));
        let is_cut_off_apple = (LARGEST_CMD..plain::DOS.size()).contains(&file.len())
            && APPLE_BOOTS.iter().any(|boot| file.starts_with(boot));
        Some(match file {
            _ if woz::begins(file) => Self::Woz,
            _ if hfe::begins(file) => Self::Hfe,
            _ if wav::begins(file) || is_tape(file) => return None,
            _ if dmk::begins(file) => Self::Dmk,
            _ if !is_apple_size && is_program(file) => return None,
            _ if jv3::begins(file) => Self::Jv3,
            _ if file.starts_with(TRS80_BOOT) => Self::Jv1,
            _ if is_apple_size || is_cut_off_apple => Self::DosOrder,
            _ if is_jv1_size => Self::Jv1,
            _ => return None,
        })
    }
}

/// A disk may hold a tape's opening anywhere, so only one at the very start counts.
fn is_tape(file: &[u8]) -> bool {
    let leader = file.iter().take(LONGEST_LEADER).take_while(|&&byte| byte == file[0]).count();
    let opening = &file[..file.len().min(leader + 4)];
    // These open a SYSTEM tape and a BASIC one.
    cas::read(opening).is_ok_and(|(_, data)| matches!(data[..], [0x55 | 0xD3, ..]))
}

fn is_program(file: &[u8]) -> bool {
    cmd::begins(file) && cmd::survey(file).has_entry
}
