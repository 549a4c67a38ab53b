//! The status register. Some bits mean one thing after a move of the head, and another after a
//! transfer.

use super::seek::{LOAD_HEAD, VERIFY};
use super::{Command, Controller};
use crate::bay::Bay;

pub const BUSY: u8 = 1 << 0;
const INDEX: u8 = 1 << 1;
const BYTE_DUE: u8 = 1 << 1;
const TRACK_0: u8 = 1 << 2;
pub const LOST_DATA: u8 = 1 << 2;
pub const CRC_ERROR: u8 = 1 << 3;
pub const NOT_FOUND: u8 = 1 << 4;
const HEAD_LOADED: u8 = 1 << 5;
pub const DIRECTORY_MARK: u8 = 1 << 5;
pub const PROTECTED: u8 = 1 << 6;
const NOT_READY: u8 = 1 << 7;

impl Controller {
    pub(super) fn status(&self, bay: &Bay, now: u64) -> u8 {
        let bit = |bit: u8, is_set: bool| if is_set { bit } else { 0 };
        let signals = match self.command {
            Command::Read | Command::Write => bit(BYTE_DUE, self.is_byte_due),
            Command::Seek | Command::Step => {
                bit(INDEX, self.drive.sees_index(bay, now))
                    | bit(TRACK_0, self.drive.is_at_track_0(now))
                    | bit(HEAD_LOADED, self.flags & (LOAD_HEAD | VERIFY) != 0)
                    | bit(PROTECTED, self.drive.is_protected(bay, now))
            }
        };
        self.errors
            | signals
            | bit(BUSY, self.is_busy())
            | bit(NOT_READY, !self.drive.is_ready(now))
    }
}
