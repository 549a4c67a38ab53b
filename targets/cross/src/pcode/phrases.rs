//! Keeps one copy of each run of ops that recurs, wherever that saves bytes.
//!
//! Copies of an ending jump to the one that is kept. Other copies call it, as a new routine.

use super::code::*;
use super::opcodes::Opcodes;
use crate::repeats::{self, Repeat, Spot};

/// A table entry, and what its opcode would have saved elsewhere.
const ENTRY_BYTES: i32 = 4;

pub fn share(routines: &mut Vec<Routine>, opcodes: &Opcodes, labels: &mut Labels) {
    while let Some(repeat) = best_repeat(routines, opcodes) {
        factor(routines, &repeat, labels.fresh());
    }
}

fn best_repeat(routines: &[Routine], opcodes: &Opcodes) -> Option<Repeat> {
    let kinds: Vec<_> =
        routines.iter().map(|it| it.ops.iter().copied().map(Some).collect()).collect();
    repeats::best(&kinds, |starts, length| {
        let (id, at) = starts[0];
        appraise(&routines[id].ops[at..at + length], starts, opcodes)
    })
}

fn appraise(ops: &[Op], mut starts: Vec<Spot>, opcodes: &Opcodes) -> Option<Repeat> {
    let (last, others) = ops.split_last()?;
    let is_ending = !last.falls_through();
    // A phrase that is called must come back.
    let suits =
        if is_ending { !others.is_empty() } else { ops.iter().all(|op| op.target().is_none()) };
    if !suits || !others.iter().all(|op| op.falls_through()) {
        return None;
    }
    repeats::drop_overlaps(&mut starts, ops.len());
    let size: i32 = ops.iter().map(|&op| opcodes.likely_size(op)).sum();
    let count = starts.len() as i32;
    let saving = if is_ending {
        ((count - 1) * (size - 1) - ENTRY_BYTES).max((count - 1) * (size - 2) - 1)
    } else {
        count * (size - 1) - (size + 1) - ENTRY_BYTES
    };
    let kept = starts.last().copied().filter(|_| is_ending);
    Some(Repeat { saving, length: ops.len(), starts, kept })
}

fn factor(routines: &mut Vec<Routine>, repeat: &Repeat, label: Label) {
    let (id, at) = repeat.starts[0];
    let ops = routines[id].ops[at..at + repeat.length].to_vec();
    let is_ending = repeat.kept.is_some();
    let transfer = if is_ending { Op::Jump(When::Always, label) } else { Op::Call(label) };
    repeat.replace(routines.iter_mut().map(|it| &mut it.ops).collect(), Op::Label(label), transfer);
    if !is_ending {
        let ops = [vec![Op::Label(label)], ops, vec![Op::Return]].concat();
        routines.push(Routine { name: "shared phrases".into(), ops });
    }
}
