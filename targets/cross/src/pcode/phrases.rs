//! Keeps one copy of each run of ops that recurs, wherever that saves bytes.
//!
//! Copies of an ending jump to the one that is kept. Other copies call it, as a new routine.

use super::code::*;
use super::opcodes::Opcodes;

/// A table entry, and what its opcode would have saved elsewhere.
const ENTRY_BYTES: i32 = 4;

/// A routine, and an op in it.
type Spot = (usize, usize);

#[derive(Default)]
struct Repeat {
    saving: i32,
    length: usize,
    starts: Vec<Spot>,
}

pub fn share(routines: &mut Vec<Routine>, opcodes: &Opcodes, labels: &mut Labels) {
    loop {
        let all = routines.iter().enumerate();
        let spots: Vec<_> =
            all.flat_map(|(id, it)| (0..it.ops.len()).map(move |at| (id, at))).collect();
        let mut finder = Finder { routines, opcodes, best: Repeat::default() };
        finder.extend(&spots, 0);
        let best = finder.best;
        if best.saving <= 0 {
            return;
        }
        factor(routines, &best, labels.fresh());
    }
}

struct Finder<'a> {
    routines: &'a [Routine],
    opcodes: &'a Opcodes,
    best: Repeat,
}

impl Finder<'_> {
    /// Splits spots that begin with the same ops into groups that agree on one more.
    fn extend(&mut self, starts: &[Spot], length: usize) {
        let next = |&(id, at): &Spot| Some((*self.routines[id].ops.get(at + length)?, (id, at)));
        let mut sorted: Vec<_> = starts.iter().filter_map(next).collect();
        sorted.sort_unstable();
        for group in sorted.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() > 1) {
            let starts: Vec<_> = group.iter().map(|member| member.1).collect();
            let last = group[0].0;
            if last.target().is_none() || !last.falls_through() {
                self.consider(starts.clone(), length + 1);
            }
            if last.falls_through() {
                self.extend(&starts, length + 1);
            }
        }
    }

    fn consider(&mut self, mut starts: Vec<Spot>, length: usize) {
        starts.dedup_by(|next, last| next.0 == last.0 && next.1 < last.1 + length);
        let (id, at) = starts[0];
        let ops = &self.routines[id].ops[at..at + length];
        let size: i32 = ops.iter().map(|&op| self.opcodes.likely_size(op)).sum();
        let count = starts.len() as i32;
        let saving = match ops[length - 1] {
            _ if length == 1 && !ops[0].falls_through() => return,
            Op::Return | Op::Jump(..) => {
                ((count - 1) * (size - 1) - ENTRY_BYTES).max((count - 1) * (size - 2) - 1)
            }
            _ if ops.iter().any(|op| op.target().is_some()) => return,
            _ => count * (size - 1) - (size + 1) - ENTRY_BYTES,
        };
        if saving > self.best.saving {
            self.best = Repeat { saving, length, starts };
        }
    }
}

fn factor(routines: &mut Vec<Routine>, repeat: &Repeat, label: Label) {
    let (id, at) = repeat.starts[0];
    let ops = routines[id].ops[at..at + repeat.length].to_vec();
    let is_ending = !ops[repeat.length - 1].falls_through();
    let kept = repeat.starts.last().filter(|_| is_ending);
    for &(id, at) in repeat.starts.iter().rev() {
        if kept == Some(&(id, at)) {
            routines[id].ops.insert(at, Op::Label(label));
        } else {
            let transfer = if is_ending { Op::Jump(When::Always, label) } else { Op::Call(label) };
            routines[id].ops.splice(at..at + repeat.length, [transfer]);
        }
    }
    if !is_ending {
        let ops = [vec![Op::Label(label)], ops, vec![Op::Return]].concat();
        routines.push(Routine { name: "shared phrases".into(), ops });
    }
}
