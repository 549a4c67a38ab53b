//! Lets the routines' own variables share a few bytes of the state.
//!
//! Fewer variables also mean that more of the instructions on them fold into one byte.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use rushlight_engine::Op;

use super::program::{Code, Instruction};
use crate::model::{Model, Variable};

/// For each local of one routine, which of the shared bytes it has.
pub type Slots = BTreeMap<Variable, usize>;

/// Drops the stores to locals that are never read.
pub fn prune(model: &Model, code: &mut Code) {
    let read: BTreeSet<Variable> = code.instructions.iter().filter_map(Instruction::read).collect();
    code.instructions.retain(|instruction| {
        instruction.variable().is_none_or(|it| !model.is_local(it) || read.contains(&it))
    });
}

/// `callees` gives the places in `routines` that an instruction may call.
pub fn allocate(
    model: &Model,
    routines: &[Code],
    callees: &impl Fn(&Instruction) -> Vec<usize>,
) -> Vec<Slots> {
    let mut allocator = Allocator { model, routines, callees, done: BTreeMap::new() };
    for routine in 0..routines.len() {
        allocator.spoiled_by(routine);
    }
    allocator.done.into_values().map(|(slots, _)| slots).collect()
}

struct Allocator<'a, F> {
    model: &'a Model,
    routines: &'a [Code],
    callees: &'a F,
    /// Each routine's slots, and all those that a call of it may change.
    done: BTreeMap<usize, (Slots, BTreeSet<usize>)>,
}

impl<F: Fn(&Instruction) -> Vec<usize>> Allocator<'_, F> {
    fn spoiled_by(&mut self, routine: usize) -> BTreeSet<usize> {
        if let Some((_, spoiled)) = self.done.get(&routine) {
            return spoiled.clone();
        }
        let code = &self.routines[routine].instructions;
        // For each instruction, the slots that are taken while it runs.
        let mut taken: Vec<BTreeSet<usize>> = Vec::new();
        for instruction in code {
            let callees = (self.callees)(instruction).into_iter();
            taken.push(callees.flat_map(|callee| self.spoiled_by(callee)).collect());
        }
        let mut slots = Slots::new();
        for (variable, life) in lives(code).into_iter().filter(|it| self.model.is_local(it.0)) {
            let busy: BTreeSet<usize> = taken[life.clone()].iter().flatten().copied().collect();
            let slot = (0..busy.len()).find(|slot| !busy.contains(slot)).unwrap_or(busy.len());
            for taken in &mut taken[life] {
                taken.insert(slot);
            }
            slots.insert(variable, slot);
        }
        let spoiled: BTreeSet<usize> = taken.into_iter().flatten().collect();
        self.done.insert(routine, (slots, spoiled.clone()));
        spoiled
    }
}

/// From each variable's first mention to its last, or to the end of any loop that it came into.
fn lives(code: &[Instruction]) -> BTreeMap<Variable, RangeInclusive<usize>> {
    let mut lives: BTreeMap<Variable, RangeInclusive<usize>> = BTreeMap::new();
    let mut labels = BTreeMap::new();
    for (at, instruction) in code.iter().enumerate() {
        if let Some(variable) = instruction.variable() {
            let start = lives.get(&variable).map_or(at, |life| *life.start());
            lives.insert(variable, start..=at);
        }
        match instruction {
            Instruction::Label(label) => drop(labels.insert(label, at)),
            Instruction::Jump(Op::Back, top) => {
                for life in lives.values_mut().filter(|life| life.contains(&labels[top])) {
                    *life = *life.start()..=at;
                }
            }
            _ => {}
        }
    }
    lives
}
