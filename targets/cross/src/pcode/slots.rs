//! Gives locals their cells. Those that are never alive at the same time share one.

use super::Unit;
use super::code::*;
use super::lower::Lowered;
use crate::ir::{
    Address, Expression, FunctionId, Statement, Static, StaticId, Storage, Width, walk,
};
use crate::object::FRAMES;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

type Locals = BTreeSet<usize>;

#[derive(Default)]
pub struct Slots {
    /// The cells for bytes, then those for words.
    cells: [Vec<StaticId>; 2],
    /// For each function: the cells that it or its callees use.
    used: BTreeMap<FunctionId, BTreeSet<StaticId>>,
}

impl Slots {
    /// Finishes the function, if it is p-code, and all that it calls.
    pub fn assign(
        &mut self,
        unit: &mut Unit,
        functions: &mut BTreeMap<FunctionId, Lowered>,
        id: FunctionId,
    ) {
        if self.used.contains_key(&id) {
            return;
        }
        let mut used = BTreeSet::new();
        for callee in callees(unit.source.functions[id.0].statements()) {
            self.assign(unit, functions, callee);
            used.extend(&self.used[&callee]);
        }
        if let Some(function) = functions.get_mut(&id) {
            let cells = self.choose(unit, function);
            rename(unit, function, &cells);
            used.extend(cells.into_values());
        }
        self.used.insert(id, used);
    }

    fn choose(&mut self, unit: &mut Unit, function: &Lowered) -> BTreeMap<usize, StaticId> {
        let count = function.locals.len();
        let mut uses = vec![0; count];
        let mut rivals = vec![Locals::new(); count];
        let mut barred = vec![BTreeSet::<StaticId>::new(); count];
        for (&op, mut live) in function.ops.iter().zip(liveness(function)) {
            let (reads, writes) = accesses(function, op);
            reads.iter().chain(&writes).for_each(|&local| uses[local] += 1);
            if let Some(written) = writes {
                rivals[written].extend(&live);
                live.iter().for_each(|&other| rivals[other].extend([written]));
            }
            let called = match op {
                Op::Call(Label::Function(callee)) => vec![callee],
                // A helper is not among the functions that have been finished, but its callees are.
                Op::Native(callee) => callees(unit.program.functions[callee.0].statements()),
                Op::Fragment(number) => callees(from_ref(&function.fragments[number])),
                _ => continue,
            };
            live.extend(reads);
            for cells in called.iter().filter_map(|callee| self.used.get(callee)) {
                live.iter().for_each(|&local| barred[local].extend(cells));
            }
        }
        let mut locals: Vec<_> = (0..count).filter(|&local| uses[local] > 0).collect();
        locals.sort_by_key(|&local| Reverse(uses[local]));
        let mut chosen = BTreeMap::new();
        for local in locals {
            barred[local].extend(rivals[local].iter().filter_map(|rival| chosen.get(rival)));
            chosen.insert(local, self.cell(unit, function.locals[local], &barred[local]));
        }
        chosen
    }

    fn cell(&mut self, unit: &mut Unit, width: Width, barred: &BTreeSet<StaticId>) -> StaticId {
        let cells = &mut self.cells[width as usize];
        cells.iter().copied().find(|cell| !barred.contains(cell)).unwrap_or_else(|| {
            let cell = StaticId(unit.program.statics.len());
            let storage = Storage::Variable { size: width.bytes() };
            unit.program.statics.push(Static { name: FRAMES.into(), storage });
            cells.push(cell);
            cell
        })
    }
}

pub fn callees(body: &[Statement]) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    walk::calls(body, &mut |callee, _| callees.push(callee));
    callees
}

/// The locals that an op reads, and the one that it writes.
fn accesses(function: &Lowered, op: Op) -> (Vec<usize>, Option<usize>) {
    match (op, op.variable()) {
        (Op::Fragment(number), _) => {
            let (fragment, mut reads) = (&function.fragments[number], Vec::new());
            fragment.for_inputs(|input| input.each_local(&mut |local| reads.push(local.0)));
            (reads, if let Statement::Set(local, _) = fragment { Some(local.0) } else { None })
        }
        (Op::Store(_), Some(Variable::Local(local))) => (Vec::new(), Some(local)),
        (Op::Increment(_), Some(Variable::Local(local))) => (vec![local], Some(local)),
        (_, Some(Variable::Local(local))) => (vec![local], None),
        _ => (Vec::new(), None),
    }
}

/// For each op: the locals whose values are needed after it.
pub fn liveness(function: &Lowered) -> Vec<Locals> {
    let successors = successors(&function.ops);
    let accesses: Vec<_> = function.ops.iter().map(|&op| accesses(function, op)).collect();
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (at, after) in successors.iter().enumerate() {
        after.iter().for_each(|&next| predecessors[next].push(at));
    }
    let mut live = vec![Locals::new(); successors.len()];
    let reads = accesses.iter().enumerate();
    let mut pending: Vec<_> =
        reads.flat_map(|(at, (reads, _))| reads.iter().map(move |&local| (at, local))).collect();
    while let Some((at, local)) = pending.pop() {
        for &before in &predecessors[at] {
            if live[before].insert(local) && accesses[before].1 != Some(local) {
                pending.push((before, local));
            }
        }
    }
    live
}

fn rename(unit: &mut Unit, function: &mut Lowered, cells: &BTreeMap<usize, StaticId>) {
    let address = |local: usize| Address::start_of(cells[&local]);
    for op in &mut function.ops {
        if let Some(variable) = op.variable_mut()
            && let Variable::Local(local) = *variable
        {
            *variable = Variable::Cell(cells[&local], 0);
        }
        if let Op::Fragment(number) = *op {
            let mut fragment = match function.fragments[number].clone() {
                Statement::Set(local, value) => Statement::Store(address(local.0), value),
                other => other,
            };
            walk::expressions_mut(std::slice::from_mut(&mut fragment), &mut |part| {
                if let Expression::Local(width, local) = *part {
                    *part = Expression::Load(width, address(local.0));
                }
            });
            *op = Op::Native(unit.helper(0, fragment));
        }
    }
}
