//! Finds what machine code each p-code function can call, and how deep the stack is by then.

use super::code::*;
use crate::native::Reach;
use std::collections::{BTreeMap, BTreeSet};

/// A routine keeps its caller's place, and each op is a subroutine.
const FRAME_BYTES: u16 = 4;
/// An op may call a subroutine of its own.
const KERNEL_BYTES: u16 = FRAME_BYTES + 2;

pub struct Walker<'a> {
    ops: &'a [Op],
    positions: BTreeMap<Label, usize>,
    successors: Vec<Vec<usize>>,
    known: BTreeMap<Label, Reach>,
}

impl<'a> Walker<'a> {
    pub fn new(ops: &'a [Op]) -> Self {
        let (positions, successors) = (positions(ops), successors(ops));
        Walker { ops, positions, successors, known: BTreeMap::new() }
    }

    pub fn reach(&mut self, routine: Label) -> Reach {
        if let Some(reach) = self.known.get(&routine) {
            return reach.clone();
        }
        let mut reach = Reach { stack: KERNEL_BYTES, calls: BTreeMap::new() };
        let (mut pending, mut seen) = (vec![self.positions[&routine]], BTreeSet::new());
        while let Some(at) = pending.pop() {
            pending.extend(self.successors[at].iter().filter(|&&next| seen.insert(next)));
            let inner = match self.ops[at] {
                Op::Native(callee) => Reach { stack: 0, calls: [(callee, 0)].into() },
                Op::Call(callee) => self.reach(callee),
                _ => continue,
            };
            reach.stack = reach.stack.max(FRAME_BYTES + inner.stack);
            for (callee, depth) in inner.calls {
                let deepest = reach.calls.entry(callee).or_default();
                *deepest = (FRAME_BYTES + depth).max(*deepest);
            }
        }
        self.known.insert(routine, reach.clone());
        reach
    }
}
