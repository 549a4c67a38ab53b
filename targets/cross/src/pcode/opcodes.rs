//! Shares out the 256 opcodes for one build.
//!
//! Every op is a class and a byte of operand, and each class has a run of opcodes. The first of the
//! run takes its operand from the next byte, and the others stand for the operands 1, 2, 3...
//! Variables and tables are in order of use, so the commonest ops take one byte.

use super::code::*;
use crate::ir::{Program, StaticId, Storage};
use anyhow::{Result, ensure};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const OPCODES: usize = 256;

/// In the order in which the kernel tries them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Load,
    Native,
    Constant,
    Store,
    Jump(When),
    Increment,
    Call,
    Index,
    Put,
    Goto,
}

#[derive(Default)]
pub struct Opcodes {
    /// How many opcodes each class has.
    pub runs: BTreeMap<Class, usize>,
    /// They must lie together and in this order.
    pub variables: Vec<StaticId>,
    /// What the operands of `Native`, `Call`, `Goto` and `Index` stand for. `Put` shares the last.
    pub tables: BTreeMap<Class, Vec<Op>>,
    offsets: BTreeMap<StaticId, u16>,
}

impl Opcodes {
    /// `distances` has the operand of each jump.
    pub fn assign(program: &Program, ops: &[Op], distances: &[i32]) -> Result<Opcodes> {
        let mut opcodes = Opcodes::default();
        let size = |id: StaticId| match program.statics[id.0].storage {
            Storage::Variable { size } => size,
            Storage::Table(_) => unreachable!("a table is reached by its index"),
        };
        let cells = ops.iter().filter_map(|op| match op.variable()? {
            Variable::Cell(id, _) => Some(id),
            Variable::Local(_) => None,
        });
        opcodes.variables = commonest_first(cells, |id, uses| 16 * uses / usize::from(size(id)));
        let mut end = 0;
        for &id in &opcodes.variables {
            opcodes.offsets.insert(id, end);
            end += size(id);
        }
        ensure!(end < 256, "the p-code has too many variables");

        let entries = ops.iter().filter_map(|&op| table_entry(op));
        for (class, entry) in commonest_first(entries, |_, uses| uses) {
            opcodes.tables.entry(class).or_default().push(entry);
        }
        ensure!(opcodes.tables.values().all(|it| it.len() < 256), "a p-code table is too long");

        let mut uses: BTreeMap<Class, [usize; OPCODES]> = BTreeMap::new();
        for (&op, &distance) in ops.iter().zip(distances) {
            if let Some((class, operand)) = opcodes.split(op, distance) {
                uses.entry(class).or_insert([0; OPCODES])[usize::from(operand)] += 1;
            }
        }
        opcodes.runs = uses.keys().copied().zip(best_runs(uses.values())).collect();
        Ok(opcodes)
    }

    /// A label has no class, and neither has an op that was made after the opcodes were assigned.
    fn split(&self, op: Op, distance: i32) -> Option<(Class, u8)> {
        let operand = match (op, op.variable(), table_entry(op)) {
            (Op::Push(Value::Constant(number)), ..) => number.wrapping_add(1),
            (Op::Jump(..), ..) => distance.clamp(-128, 127) as u8,
            (_, Some(Variable::Cell(id, offset)), _) => (self.offsets[&id] + offset + 1) as u8,
            (_, _, Some((class, entry))) => {
                self.tables.get(&class)?.iter().position(|&other| other == entry)? as u8 + 1
            }
            _ => return None,
        };
        let class = match op {
            Op::Push(Value::Constant(_)) => Class::Constant,
            Op::Push(_) => Class::Load,
            Op::Store(_) => Class::Store,
            Op::Increment(_) => Class::Increment,
            Op::Jump(when, _) => Class::Jump(when),
            Op::Put(_) => Class::Put,
            _ => table_entry(op)?.0,
        };
        Some((class, operand))
    }

    /// `is_long` asks for two bytes even where one would do.
    pub fn encode(&self, op: Op, distance: i32, is_long: bool) -> Vec<u8> {
        let Some((class, operand)) = self.split(op, distance) else { return Vec::new() };
        let first = self.runs.range(..class).map(|(_, run)| run).sum::<usize>() as u8;
        if !is_long && (1..self.runs[&class]).contains(&operand.into()) {
            vec![first + operand]
        } else {
            vec![first, operand]
        }
    }

    pub fn likely_size(&self, op: Op) -> i32 {
        self.encode(op, 0, false).len().max(1) as i32
    }
}

fn table_entry(op: Op) -> Option<(Class, Op)> {
    match op {
        Op::Native(_) | Op::Drop | Op::Return => Some((Class::Native, op)),
        Op::Call(_) => Some((Class::Call, op)),
        Op::Goto(_) => Some((Class::Goto, op)),
        Op::Index(array) | Op::Put(array) => Some((Class::Index, Op::Index(array))),
        _ => None,
    }
}

pub fn commonest_first<T: Copy + Ord>(
    items: impl Iterator<Item = T>,
    weight: impl Fn(T, usize) -> usize,
) -> Vec<T> {
    let mut uses = BTreeMap::new();
    items.for_each(|item| *uses.entry(item).or_default() += 1);
    let mut items: Vec<_> = uses.keys().copied().collect();
    items.sort_by_key(|item| Reverse(weight(*item, uses[item])));
    items
}

/// The length of each class's run that makes the most ops one byte long, given how often each
/// operand is used.
fn best_runs<'a>(classes: impl Iterator<Item = &'a [usize; OPCODES]>) -> Vec<usize> {
    // For each number of opcodes spent so far: the most bytes saved, and the runs that save them.
    let mut best: BTreeMap<usize, (usize, Vec<usize>)> = [(0, (0, Vec::new()))].into();
    for uses in classes {
        let (mut saving, mut choices) = (0, vec![(1, 0)]);
        for operand in (1..OPCODES - 1).filter(|&operand| uses[operand] > 0) {
            saving += uses[operand];
            choices.push((operand + 1, saving));
        }
        let extended = |spent: usize| {
            let ways = choices.iter().filter_map(|&(run, saving)| {
                let (saved, runs) = best.get(&spent.checked_sub(run)?)?;
                Some((saved + saving, run, runs))
            });
            let (saved, run, runs) = ways.max_by_key(|way| way.0)?;
            Some((spent, (saved, [&runs[..], &[run]].concat())))
        };
        best = (1..=OPCODES).filter_map(extended).collect();
    }
    best.into_values().max_by_key(|(saved, _)| *saved).unwrap_or_default().1
}
