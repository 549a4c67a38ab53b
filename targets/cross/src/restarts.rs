//! Makes the Z80's commonest calls with `rst`, which takes one byte and not three.

use crate::object::{Object, Piece};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// With fewer calls than this, the few bytes saved are not worth the slower call.
const LEAST_CALLS: usize = 3;

/// The object with its calls shortened, and the labels that `rst 8`, `rst 16` and so on must reach.
pub fn shorten_calls(object: &Object, most: usize) -> (Object, Vec<String>) {
    let mut counts = BTreeMap::new();
    let lines = object.pieces.iter().flat_map(|piece| piece.assembly.lines());
    lines.filter_map(callee).for_each(|label| *counts.entry(label).or_insert(0) += 1);
    let mut labels: Vec<&str> =
        counts.keys().copied().filter(|label| counts[label] >= LEAST_CALLS).collect();
    labels.sort_by_key(|label| Reverse(counts[label]));
    labels.truncate(most);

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

/// Only a back end begins a line with a tab, so nothing written by hand changes its length. A
/// comment marks a call in hot code, which cannot spare the time.
fn callee(line: &str) -> Option<&str> {
    line.strip_prefix("\tcall ").filter(|operand| !operand.contains([',', ';']))
}
