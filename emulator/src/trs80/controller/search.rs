//! The wait for an address field, which verifies a move of the head or begins a transfer.

use rushlight_media::disk::Flaw;

use super::status::NOT_FOUND;
use super::{Command, Controller, Next, Phase};
use crate::bay::Bay;

impl Controller {
    pub(super) fn search_after(&mut self, settles: bool, now: u64) -> Next {
        self.index_pulses = 0;
        let settling = if self.is_wd1771() { 20 } else { 30 };
        (Phase::BeginningSearch, now + if settles { self.model.milliseconds(settling) } else { 1 })
    }

    pub(super) fn search_on(&self, now: u64) -> Next {
        let (landmark, due) = self.drive.next_landmark(now);
        (Phase::Passing(landmark), due)
    }

    /// Only index pulses end a search, so with no disk it goes on for ever.
    pub(super) fn count_turn(&mut self, bay: &Bay, now: u64) -> Next {
        self.index_pulses += u8::from(self.drive.is_turning(bay, now));
        let limit = if self.is_wd1771() { 2 } else { 5 };
        if self.index_pulses == limit { self.finish(NOT_FOUND) } else { self.search_on(now) }
    }

    pub(super) fn read_address(&mut self, number: u8, bay: &Bay, now: u64) -> Next {
        let sector = self.drive.sector(number, bay, now).filter(|sector| {
            sector.flaw != Some(Flaw::Missing) && self.drive.address(number).track == self.track
        });
        match (sector, self.command) {
            (Some(_), Command::Seek | Command::Step) => self.finish(0),
            (Some(sector), _) if self.wants_sector(number) => self.begin_sector(sector, now),
            _ => self.search_on(now),
        }
    }
}
