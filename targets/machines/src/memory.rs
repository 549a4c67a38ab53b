//! Finds a place for each variable, taking RAM that a tape could load into only as a last resort.

use crate::Part;
use crate::board::Board;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::ops::Range;

pub struct Slot {
    pub name: String,
    pub label: String,
    pub part: Part,
    pub size: u16,
    /// Near slots lie together and in order.
    pub near: bool,
    pub zeroed: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    At(u16),
    /// This far past the end of the image.
    AfterImage(usize),
}

pub struct Memory {
    pub places: Vec<(Slot, Place)>,
    /// Start-up code zeroes this much from the start of the near RAM and of the low RAM.
    pub near_used: u16,
    pub low_zeroed: u16,
    /// Bytes of start-up code that no variable covers.
    pub bare_start_up: u16,
    pub after_image: usize,
}

impl Memory {
    /// The start-up code runs from the board's origin to `start_up_end`.
    pub fn arrange(board: &Board, start_up_end: u16, mut slots: Vec<Slot>) -> Result<Memory> {
        let (mut near, mut low) = (board.near.clone(), board.low.clone());
        let mut places = Vec::new();

        for slot in slots.extract_if(.., |slot| slot.near) {
            let address = take(&mut near, slot.size).context("there are too many variables")?;
            places.push((slot, Place::At(address)));
        }
        let mut take_spare = |size| take(&mut near, size).or_else(|| take(&mut low, size));
        for slot in slots.extract_if(.., |slot| slot.zeroed) {
            let address = take_spare(slot.size).context("there are too many variables")?;
            places.push((slot, Place::At(address)));
        }
        let low_zeroed = low.start - board.low.start;
        ensure!(low_zeroed < 256, "there are too many variables");

        let sizes: Vec<u16> = slots.iter().map(|slot| slot.size).collect();
        let overlaid = fullest_choice(&sizes, start_up_end - board.overlay_floor);
        let mut overlay = start_up_end;
        let mut after_image = 0;
        for (index, slot) in slots.into_iter().enumerate() {
            let size = slot.size;
            let place = if overlaid.contains(&index) {
                overlay -= size;
                Place::At(overlay)
            } else if let Some(address) = take(&mut near, size).or_else(|| take(&mut low, size)) {
                Place::At(address)
            } else {
                after_image += usize::from(size);
                Place::AfterImage(after_image - usize::from(size))
            };
            places.push((slot, place));
        }

        Ok(Memory {
            places,
            near_used: near.start - board.near.start,
            low_zeroed,
            bare_start_up: overlay.saturating_sub(board.origin),
            after_image,
        })
    }
}

fn take(room: &mut Range<u16>, size: u16) -> Option<u16> {
    let address = room.start;
    room.start = address.checked_add(size).filter(|end| *end <= room.end)?;
    Some(address)
}

/// The indexes of the sizes that together come closest to filling the room.
fn fullest_choice(sizes: &[u16], room: u16) -> Vec<usize> {
    let mut ways = BTreeMap::from([(0_u16, Vec::new())]);
    for (index, size) in sizes.iter().enumerate() {
        for (total, mut way) in ways.clone() {
            if let Some(total) = total.checked_add(*size).filter(|total| *total <= room) {
                way.push(index);
                ways.entry(total).or_insert(way);
            }
        }
    }
    ways.into_values().next_back().unwrap_or_default()
}
