//! Reads an input as a list of edits, so that a few bytes can stand for a large file.
//!
//! ```text
//! how  place-low place-high  count  bytes
//! ```

use std::iter::from_fn;

pub struct Patch<'a> {
    /// Which of a target's files it is for, such as a tape's bytes or their sound.
    pub layer: u8,
    action: u8,
    is_from_end: bool,
    place: usize,
    bytes: &'a [u8],
}

pub fn patches(mut input: &[u8]) -> impl Iterator<Item = Patch<'_>> {
    from_fn(move || {
        let (&[how, low, high, count], rest) = input.split_first_chunk()?;
        let bytes;
        (bytes, input) = rest.split_at(rest.len().min(usize::from(count % 32)));
        // Small places are the likeliest, since headers and tables are there.
        let reach = [1 << 6, 1 << 9, 1 << 12, 1 << 16][usize::from(how >> 4 & 3)];
        let place = usize::from(u16::from_le_bytes([low, high])) % reach;
        Some(Patch { layer: how >> 6, action: how & 7, is_from_end: how & 8 != 0, place, bytes })
    })
}

impl Patch<'_> {
    pub fn apply(&self, file: &mut Vec<u8>) {
        let place = self.place % (file.len() + 1);
        let start = if self.is_from_end { file.len() - place } else { place };
        let end = file.len().min(start + self.bytes.len());
        match self.action {
            0..=4 => file[start..end].copy_from_slice(&self.bytes[..end - start]),
            5 => drop(file.splice(start..start, self.bytes.iter().copied())),
            6 => drop(file.drain(start..end)),
            _ => file.truncate(start),
        }
    }
}

pub fn patched(file: &[u8], input: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    patches(input).for_each(|patch| patch.apply(&mut file));
    file
}

/// For each choice of sound file, that file as it is and with a few edits of each kind.
pub fn seeds(choices: u8) -> Vec<Vec<u8>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut seed = |choice, edits| {
        let mut edit = |_| [random.u8(..), random.u8(..), random.u8(..), 1, random.u8(..)];
        Vec::from_iter([choice].into_iter().chain((0..edits).flat_map(&mut edit)))
    };
    let all = (0..choices).flat_map(|choice| [0, 1, 1, 1, 2, 2, 3, 4].map(|edits| (choice, edits)));
    all.map(|(choice, edits)| seed(choice, edits)).collect()
}
