//! Where a game's label, saves and paged text lie on its disk.
//!
//! They are laid from the last track down, each on tracks of its own, so that a write that goes
//! wrong can harm only one copy of the saves. The program has the tracks from the first up.

use anyhow::{Context, Result, ensure};
use rushlight_engine::Disk;
use rushlight_engine::format::{PAGE_LIMIT, SECTOR_SIZE, SLOTS, page_sum};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DiskPlan {
    pub tracks: u16,
    pub sectors_per_track: u16,
    /// The text stays on the disk until it is needed.
    pub is_paged: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Tables {
    places: Disk<'static>,
    page_sums: Vec<u8>,
}

impl Tables {
    pub fn for_engine(&self) -> Disk<'_> {
        Disk { page_sums: &self.page_sums, ..self.places }
    }
}

/// `pages` is a whole number of sectors.
pub fn lay_out(plan: DiskPlan, save_size: usize, pages: &[u8]) -> Result<Tables> {
    let limit = PAGE_LIMIT * SECTOR_SIZE;
    ensure!(pages.len() <= limit, "the text packs to {} bytes; the limit is {limit}", pages.len());
    let sectors_per_save = save_size.div_ceil(SECTOR_SIZE) as u8;
    let saves = u16::from(SLOTS) * u16::from(sectors_per_save);
    let mut track = plan.tracks;
    let mut take = |sectors: u16| {
        let first = track.checked_sub(sectors.div_ceil(plan.sectors_per_track));
        track = first.context("the game's text and saves are too big for the disk")?;
        anyhow::Ok(track * plan.sectors_per_track)
    };
    let places = Disk {
        label: take(1)?,
        first_copies: take(saves)?,
        second_copies: take(saves)?,
        first_page: take((pages.len() / SECTOR_SIZE) as u16)?,
        sectors_per_save,
        page_sums: &[],
    };
    Ok(Tables { places, page_sums: pages.chunks(SECTOR_SIZE).map(page_sum).collect() })
}
