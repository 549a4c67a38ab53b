//! Text that is read from the disk as it is needed, a page of one sector at a time.

use crate::console::Console;
use crate::device::Outcome;
use crate::disk::SECTOR_SIZE;
use crate::game::Game;
use crate::story::Cursor;

/// Pages are numbered from 1, so that 0 can mark an empty frame.
pub const PAGE_LIMIT: usize = 255;
/// No machine has room for more.
pub const FRAME_LIMIT: usize = 176;

pub(crate) struct Pager {
    frame_count: u8,
    /// The pages in the cache, the latest used first, and the frame that holds each.
    pages: [u8; FRAME_LIMIT],
    frames: [u8; FRAME_LIMIT],
    cache: [u8; FRAME_LIMIT * SECTOR_SIZE],
}

impl Default for Pager {
    fn default() -> Self {
        Pager {
            frame_count: 0,
            pages: [0; FRAME_LIMIT],
            frames: [0; FRAME_LIMIT],
            cache: [0; FRAME_LIMIT * SECTOR_SIZE],
        }
    }
}

/// Tells a page of this game from what another disk has in its place.
pub fn page_sum(page: &[u8]) -> u8 {
    let mut sum: u8 = 0;
    for &byte in page {
        sum = sum.wrapping_add(byte);
    }
    sum
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn is_paged(&self) -> bool {
        !self.story.disk.page_sums.is_empty()
    }

    pub(crate) fn empty_cache(&mut self) {
        self.pager.frame_count = self.console.cache_frames();
        for frame in 0..self.pager.frame_count {
            self.pager.pages[usize::from(frame)] = 0;
            self.pager.frames[usize::from(frame)] = frame;
        }
    }

    pub(crate) fn paged_byte(&mut self, at: Cursor) -> u8 {
        let [offset, page] = at.0.to_le_bytes();
        if page != self.pager.pages[0] {
            self.bring_to_front(page);
        }
        self.pager.cache[usize::from(u16::from_le_bytes([offset, self.pager.frames[0]]))]
    }

    /// A page that is not in the cache takes the frame of the one longest unused.
    fn bring_to_front(&mut self, page: u8) {
        let (mut displaced, mut frame) = (page, 0);
        for place in 0..self.pager.frame_count {
            displaced = core::mem::replace(&mut self.pager.pages[usize::from(place)], displaced);
            frame = core::mem::replace(&mut self.pager.frames[usize::from(place)], frame);
            if displaced == page {
                break;
            }
        }
        self.pager.frames[0] = frame;
        while displaced != page && !self.read_page(page - 1, frame) {
            self.console.wait_for_disk();
        }
    }

    fn read_page(&mut self, index: u8, frame: u8) -> bool {
        let start = usize::from(frame) * SECTOR_SIZE;
        let bytes = &mut self.pager.cache[start..start + SECTOR_SIZE];
        let sector = self.story.disk.first_page + u16::from(index);
        self.console.read_disk(sector, bytes) == Outcome::Done
            && page_sum(bytes) == self.story.disk.page_sums[usize::from(index)]
    }
}
