//! Settles the opcodes and the jumps, each of which depends on the other.

use super::code::*;
use super::opcodes::Opcodes;
use crate::ir::Program;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// A door is the call of the kernel that stands before a function which machine code calls. The
/// linker may shorten it, so it counts as too long for a jump to cross.
const DOOR_BYTES: i32 = 256;
/// So many two-byte jumps to one place pay for an entry in the table of `Goto`.
const MANY_JUMPS: usize = 4;
/// A jump is sent by way of another only if that is well within reach.
const SAFE_REACH: i32 = 110;

pub struct Layout {
    pub opcodes: Opcodes,
    /// The bytes of each op.
    pub bytes: Vec<Vec<u8>>,
    offsets: Vec<i32>,
    distances: Vec<i32>,
}

/// `doors` has the functions that machine code calls.
pub fn settle(
    program: &Program,
    ops: &mut Vec<Op>,
    doors: &BTreeSet<Label>,
    labels: &mut Labels,
) -> Result<Layout> {
    loop {
        let layout = Layout::of(program, ops, doors)?;
        let reaching = layout.reach_far(ops, labels);
        if reaching == *ops {
            return Ok(layout);
        }
        *ops = reaching;
    }
}

impl Layout {
    /// Jumps that are out of reach get the wrong bytes.
    pub fn of(program: &Program, ops: &[Op], doors: &BTreeSet<Label>) -> Result<Layout> {
        let shortest = ops.iter().map(|op| vec![0; usize::from(!matches!(op, Op::Label(_)))]);
        let mut layout = Layout {
            opcodes: Opcodes::default(),
            bytes: shortest.collect(),
            offsets: Vec::new(),
            distances: Vec::new(),
        };
        layout.measure(ops, doors);
        for _ in 0..2 {
            layout.opcodes = Opcodes::assign(program, ops, &layout.distances)?;
            let encode = |&op| layout.opcodes.encode(op, 1, false);
            layout.bytes = ops.iter().map(encode).collect();
            // Ops only ever grow, so this ends.
            loop {
                layout.measure(ops, doors);
                let encode = |at: usize| {
                    let is_long = layout.bytes[at].len() > 1;
                    layout.opcodes.encode(ops[at], layout.distances[at], is_long)
                };
                let bytes: Vec<_> = (0..ops.len()).map(encode).collect();
                if bytes == layout.bytes {
                    break;
                }
                layout.bytes = bytes;
            }
        }
        Ok(layout)
    }

    fn measure(&mut self, ops: &[Op], doors: &BTreeSet<Label>) {
        let mut end = 0;
        let mut end_of = |(op, bytes): (&Op, &Vec<u8>)| {
            let has_door = matches!(op, Op::Label(label) if doors.contains(label));
            end += if has_door { DOOR_BYTES } else { bytes.len() as i32 };
            end
        };
        self.offsets = ops.iter().zip(&self.bytes).map(&mut end_of).collect();
        let positions = positions(ops);
        let distance = |(at, op): (usize, &Op)| match op {
            Op::Jump(_, label) => self.offsets[positions[label]] - self.offsets[at],
            _ => 0,
        };
        self.distances = ops.iter().enumerate().map(distance).collect();
    }

    /// The ops, with `Goto` wherever a jump cannot reach or is dearer.
    fn reach_far(&self, ops: &[Op], labels: &mut Labels) -> Vec<Op> {
        let is_far = |at: usize| i8::try_from(self.distances[at]).is_err();
        let is_long_jump = |at: usize| !ops[at].falls_through() && self.bytes[at].len() > 1;
        let mut long_jumps = BTreeMap::<Label, usize>::new();
        for (at, op) in ops.iter().enumerate() {
            match *op {
                Op::Goto(label) => *long_jumps.entry(label).or_default() += MANY_JUMPS,
                Op::Jump(_, label) if is_far(at) || is_long_jump(at) => {
                    *long_jumps.entry(label).or_default() += if is_far(at) { MANY_JUMPS } else { 1 }
                }
                _ => {}
            }
        }
        let mut out: Vec<Vec<Op>> = ops.iter().map(|&op| vec![op]).collect();
        for (at, &op) in ops.iter().enumerate() {
            if let Op::Jump(When::Always, label) = op
                && (is_far(at) || is_long_jump(at))
                && long_jumps[&label] >= MANY_JUMPS
            {
                out[at] = vec![Op::Goto(label)];
            }
        }
        for (at, &op) in ops.iter().enumerate().rev().filter(|&(at, _)| is_far(at)) {
            let Op::Jump(when, label) = op else { continue };
            if when == When::Always {
                continue;
            }
            let goto = |other: usize| {
                let is_near = (self.offsets[other] - self.offsets[at]).abs() <= SAFE_REACH;
                Some((other, out[other].iter().position(|&it| is_near && it == Op::Goto(label))?))
            };
            let fresh = labels.fresh();
            match (at..ops.len()).chain((0..at).rev()).find_map(goto) {
                Some((other, place)) => {
                    out[other].insert(place, Op::Label(fresh));
                    out[at] = vec![Op::Jump(when, fresh)];
                }
                None => {
                    let over = Op::Jump(when.opposite(), fresh);
                    out[at] = vec![over, Op::Goto(label), Op::Label(fresh)];
                }
            }
        }
        out.concat()
    }
}
