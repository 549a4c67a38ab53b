//! Fits a game around the Apple's hi-res page, which lies in the middle of its RAM.
//!
//! As much code as there is room for goes below the page, and the rest follows the story above it.
//! The image leaves the page out, and start-up code moves the upper part into place.

use crate::Part;
use anyhow::Result;
use rushlight_cross::object::{Piece, PieceKind};
use rushlight_roms::narrow::GLYPHS;
use std::ops::Range;

pub const PAGE: Range<u16> = 0x2000..0x4000;

type Linked<'a> = (&'a Piece, Part);

/// As a file of drivers.
pub fn font() -> String {
    let mut source = String::from("; A byte is one column of a glyph.\n\n");
    for (column, name) in ["left", "middle", "right"].into_iter().enumerate() {
        let bytes = Vec::from_iter(GLYPHS.iter().map(|(_, strokes)| strokes[column].to_string()));
        source += &format!("font_{name}: db {}\n", bytes.join(", "));
    }
    source
}

/// Moves the pieces that go below the page to the end of the list, and tells where they start.
/// `measure` gives each piece's size for such a list and start.
pub fn divide<'a>(
    pieces: &mut Vec<Linked<'a>>,
    room: usize,
    measure: impl Fn(&[Linked<'a>], usize) -> Result<Vec<usize>>,
) -> Result<usize> {
    let sized = Vec::from_iter(pieces.iter().copied().zip(measure(pieces, pieces.len())?));
    let runs = Vec::from_iter(sized.split_inclusive(|((piece, _), _)| !may_run_on(piece)));
    // Branches across the page grow, so the first choice may prove too large.
    let mut allowed = room;
    loop {
        let (mut left, mut above, mut below) = (allowed, Vec::new(), Vec::new());
        for run in runs.iter().rev() {
            let size: usize = run.iter().map(|(_, size)| size).sum();
            let sinks = size <= left && run[0].0.0.kind != PieceKind::PagedTable;
            left -= if sinks { size } else { 0 };
            let side = if sinks { &mut below } else { &mut above };
            side.splice(..0, run.iter().map(|(piece, _)| *piece));
        }
        let start = above.len();
        *pieces = [above, below].concat();
        let size: usize = measure(pieces, start)?[start..].iter().sum();
        if size <= room {
            return Ok(start);
        }
        allowed = (allowed - left).saturating_sub(size - room);
    }
}

/// Machine code may fall into the next piece, and p-code knows the distance to it.
fn may_run_on(piece: &Piece) -> bool {
    let last = piece.assembly.lines().next_back().unwrap_or_default();
    let ends = last.split_whitespace().any(|word| ["rts", "jmp"].contains(&word));
    piece.kind == PieceKind::Code && !ends
}
