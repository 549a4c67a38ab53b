//! Drops and shortens instructions whose values are already at hand.
//!
//! The emitter does the same, but it knows nothing at the top of a loop or of a function, and
//! forgets all memory at a call. This pass sees the whole program.

use super::code::*;
use super::knowledge::Knowledge;
use super::trace::Tracer;
use super::{Convention, Target, calls, tidy};
use std::collections::BTreeMap;

/// A value that fewer of a switch's arms load is not worth the time that all would then take.
const LEAST_LOADS: usize = 3;

/// The entry comes first, and each routine before those that it calls.
pub fn reuse(routines: &mut [Routine], target: &Target, conventions: &mut [Convention]) {
    let mut live = Vec::new();
    for routine in routines.iter_mut() {
        let id = routine.function();
        let live_after = |lines: &[Line]| tidy::live_after(lines, target, conventions, id);
        let after = live_after(&routine.lines);
        load_before_switches(&mut routine.lines, &after, conventions[id.0].changes, target);
        live.extend(live_after(&routine.lines));
    }
    let lines: Vec<_> = routines.iter().flat_map(|routine| routine.lines.clone()).collect();
    let mut tracer = Tracer::new(&lines, target);
    for (label, damage) in &mut tracer.damage {
        if let Label::Function(id) = label {
            // From now on a function must keep whatever it happens to keep, apart from the flags.
            conventions[id.0].changes &= damage.registers | FLAGS;
            damage.registers = conventions[id.0].changes;
        }
    }
    let improve = |at: usize, it, known: &mut Knowledge| improve(it, known, live[at], target);
    let known = tracer.trace(|at, instruction, knowledge| _ = improve(at, instruction, knowledge));
    let mut known = known.into_iter().enumerate();
    for routine in routines.iter_mut() {
        routine.lines.retain_mut(|line| match (line, known.next()) {
            (Line::Do(instruction, _), Some((at, Some(mut knowledge)))) => {
                improve(at, *instruction, &mut knowledge).map(|it| *instruction = it).is_some()
            }
            _ => true,
        });
    }
    for at in (0..routines.len()).rev() {
        let ([.., routine], callees) = routines.split_at_mut(at + 1) else { continue };
        let id = routine.function();
        calls::inline_tiny(&mut routine.lines, callees, target);
        conventions[id.0].also_reads = tidy::read_at_entry(&routine.lines, target, conventions, id);
        tidy::tidy(&mut routine.lines, target, conventions, id);
    }
}

/// What is to stand in the instruction's place, if anything must.
fn improve(
    instruction: Instruction,
    knowledge: &mut Knowledge,
    live: Registers,
    target: &Target,
) -> Option<Instruction> {
    let processor = target.processor;
    let flags = processor.flags_changed(instruction);
    let needed = flags & live;
    let gives_flags = match instruction.operation {
        Operation::SetCarry | Operation::ClearCarry => needed & Register::Zero.bit() == 0,
        _ => {
            needed == 0
                || needed == Register::Zero.bit() && knowledge.has_tested(instruction.target)
        }
    };
    if gives_flags && knowledge.is_redundant(instruction) {
        return None;
    }
    let choices = [instruction, processor.cheapest(instruction, knowledge)];
    let best = choices.into_iter().min_by_key(|&it| processor.size(target, it))?;
    knowledge.apply(instruction, processor.flags_changed(best));
    Some(best)
}

/// Loads each register, just before a wide switch jumps, with the value that most arms want there.
fn load_before_switches(
    lines: &mut Vec<Line>,
    live: &[Registers],
    own: Registers,
    target: &Target,
) {
    let positions = super::jumps::positions(lines);
    let mut loads = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let Line::Switch(entries) = line else { continue };
        if !is_wide(entries.len()) {
            continue;
        }
        let mut counts = BTreeMap::new();
        for (_, &start) in positions.iter().filter(|(label, _)| entries.contains(label)) {
            for load in first_loads(&lines[start..], target) {
                *counts.entry(load).or_insert(0) += 1;
            }
        }
        let mut ranking: Vec<_> = counts.into_iter().filter(|it| it.1 >= LEAST_LOADS).collect();
        ranking.sort_by_key(|(_, count)| usize::MAX - count);
        let mut taken = live[at - 1] | !own;
        for (load, _) in ranking {
            if load.writes() & taken == 0 {
                taken |= load.writes();
                loads.push((at, load));
            }
        }
    }
    loads.into_iter().rev().for_each(|(at, load)| lines.insert(at, Line::Do(load, Pace::Hot)));
}

/// The loads with which these lines first change each register.
fn first_loads(lines: &[Line], target: &Target) -> Vec<Instruction> {
    let (mut loads, mut changed) = (Vec::new(), 0);
    for line in lines.iter().skip_while(|line| matches!(line, Line::Label(_))) {
        let Line::Do(instruction, _) = line else { break };
        if let (Operation::Move, Operand::Register(register), source) =
            (instruction.operation, instruction.target, instruction.source)
            && matches!(source, Operand::Cell(_) | Operand::Byte(_) | Operand::Register(_))
            && (register.bit() | source.registers()) & changed == 0
        {
            loads.push(*instruction);
        }
        changed |= target.changes(line);
    }
    loads
}
