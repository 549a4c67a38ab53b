//! FM and MFM: a track's bytes as cells, each with or without a pulse.
//!
//! Every data bit follows a clock cell. In FM each clock has a pulse. In MFM, only those between
//! two zeros do, so cells can be half as long.

use super::ibm::{DATA_MARKS, Density, FM, Found, ID_MARK, SYNC, TrackByte};
use super::two_turns;
use crate::bits::bits_of;

const CELLS_A_BYTE: usize = 16;
/// Several times what two turns of any real track hold.
const MOST_SECTORS: usize = 128;
/// The clocks that remain in a byte that lacks some.
const FM_MARK_CLOCKS: u8 = 0xC7;
const MFM_SYNC_CLOCKS: u8 = 0x0A;

pub fn encode(density: &Density, bytes: &[TrackByte]) -> Vec<bool> {
    let mut previous = bytes.last().map_or(0, |byte| byte.value);
    let mut cells = Vec::new();
    for &TrackByte { value, lacks_clocks } in bytes {
        let clocks = match (*density == FM, lacks_clocks) {
            (true, false) => 0xFF,
            (true, true) => FM_MARK_CLOCKS,
            (false, false) => !(value | value >> 1 | previous << 7),
            (false, true) => MFM_SYNC_CLOCKS,
        };
        cells.extend(bits_of(&[clocks]).zip(bits_of(&[value])).flat_map(<[bool; 2]>::from));
        previous = value;
    }
    cells
}

/// The sectors in one turn of cells, wherever that turn starts. Most are found twice.
pub fn sectors(density: &Density, cells: &[bool], track: u8, side: u8) -> Vec<Found> {
    let is_fm = *density == FM;
    let mut bytes = Vec::new();
    let mut marks = Vec::new();
    // The last sixteen cells, if the newest is a data bit.
    let (mut clocks, mut value) = (0u8, 0u8);
    let mut count = 0;
    for cell in two_turns(cells) {
        (clocks, value) = (value, clocks << 1 | u8::from(cell));
        count += 1;
        let lacks_clocks = if is_fm {
            clocks == FM_MARK_CLOCKS && (value == ID_MARK || DATA_MARKS.contains(&value))
        } else {
            clocks == MFM_SYNC_CLOCKS && value == SYNC
        };
        if lacks_clocks {
            marks.push(bytes.len() + usize::from(!is_fm));
        }
        if lacks_clocks || count == CELLS_A_BYTE {
            bytes.push(value);
            count = 0;
        }
    }
    let sector_at = |mark| density.sector_at(&bytes[mark..], track, side);
    marks.into_iter().filter_map(sector_at).take(MOST_SECTORS).collect()
}
