//! Makes the Z80's commonest calls with `rst`, which takes one byte and not three.
//!
//! The TRS-80's ROM sends each `rst` on to a vector in RAM, where start-up code puts a jump.

use crate::Part;
use crate::board::Board;
use crate::memory::Slot;
use rushlight_cross::object::{Object, Piece};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const VECTOR_SIZE: usize = 3;
/// With fewer calls than this, the few bytes saved are not worth the slower call.
const LEAST_CALLS: usize = 3;

/// The object with its calls shortened, and the label for each vector that it uses. The vectors
/// become the first slot, and take only the room that the other slots leave.
pub fn shorten_calls(
    object: &Object,
    board: &Board,
    slots: &mut Vec<Slot>,
) -> (Object, Vec<String>) {
    let needs_near = slots.iter().filter(|slot| slot.near || slot.zeroed);
    let room = board.near.len().saturating_sub(needs_near.map(|slot| usize::from(slot.size)).sum());
    let mut counts = BTreeMap::new();
    let lines = object.pieces.iter().flat_map(|piece| piece.assembly.lines());
    lines.filter_map(callee).for_each(|label| *counts.entry(label).or_insert(0) += 1);
    let mut labels: Vec<&str> =
        counts.keys().copied().filter(|label| counts[label] >= LEAST_CALLS).collect();
    labels.sort_by_key(|label| Reverse(counts[label]));
    labels.truncate(board.restart_vectors.min(room / VECTOR_SIZE));
    slots.insert(
        0,
        Slot {
            name: "restart vectors".into(),
            label: "link.vectors".into(),
            part: Part::Engine,
            size: (labels.len() * VECTOR_SIZE) as u16,
            near: true,
            zeroed: false,
        },
    );

    let shorten = |line: &str| match labels.iter().position(|&label| callee(line) == Some(label)) {
        Some(vector) => format!("\trst {}\n", 8 * (vector + 1)),
        None => format!("{line}\n"),
    };
    let rewrite = |piece: &Piece| Piece {
        assembly: piece.assembly.lines().map(shorten).collect(),
        ..piece.clone()
    };
    let object = Object { pieces: object.pieces.iter().map(rewrite).collect(), ..object.clone() };
    (object, labels.into_iter().map(str::to_owned).collect())
}

/// Tells start-up code where each vector goes.
pub fn definitions(board: &Board, labels: &[String]) -> String {
    let label = |vector: usize| labels.get(vector).map_or("0", String::as_str);
    let targets = (0..board.restart_vectors)
        .map(|vector| format!("link.vector{vector} = {}\n", label(vector)));
    format!("link.vectors_size = {}\n{}", labels.len() * VECTOR_SIZE, targets.collect::<String>())
}

/// Only a back end begins a line with a tab, so nothing written by hand changes its length.
fn callee(line: &str) -> Option<&str> {
    line.strip_prefix("\tcall ").filter(|operand| !operand.contains(','))
}
