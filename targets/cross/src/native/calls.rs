//! Removes calls that are longer than what they call, and makes calls that shorten jumps.

use super::code::*;
use super::jumps;
use super::target::Selector;
use super::z80::Z80;
use super::{Convention, Target};
use crate::Cpu;
use std::collections::{BTreeMap, BTreeSet};

/// With fewer jumps back than this, a loop is shorter as it stands.
const MANY_JUMPS: usize = 6;

/// Replaces each call of a routine that is no longer than the call.
pub fn inline_tiny(lines: &mut Vec<Line>, callees: &[Routine], target: &Target) {
    for callee in callees {
        if let [Line::Label(label), body @ .., Line::Return(None)] = &callee.lines[..]
            && body.iter().all(|line| matches!(line, Line::Do(..) | Line::Call(..)))
            && let call = Line::Call(None, *label)
            && body.iter().map(|line| target.size(line)).sum::<u16>() <= target.size(&call)
        {
            let expand = |line: Line| if line == call { body.to_vec() } else { vec![line] };
            *lines = std::mem::take(lines).into_iter().flat_map(expand).collect();
        }
    }
}

/// Makes the body of an interpreter's loop a subroutine. Each jump back to the top becomes a
/// return, and a call before such a jump becomes a tail call.
pub fn call_loop_body(lines: &mut Vec<Line>, own: &Convention, cpu: Cpu, labels: &mut Labels) {
    let mut counts = BTreeMap::new();
    for line in lines.iter() {
        if let Line::Jump(None, label) = line {
            *counts.entry(*label).or_insert(0) += 1;
        }
    }
    let positions = jumps::positions(lines);
    let busy = positions.iter().filter(|(label, _)| counts.get(label) >= Some(&MANY_JUMPS));
    let Some((&top, &start)) = busy.max_by_key(|(label, _)| counts[label]) else { return };
    let (before, body) = (reached(lines, 0, start), reached(lines, start + 1, start));
    let Some(leave) = leave_from_body(own, cpu) else { return };
    let needs_label =
        |&at: &usize| !matches!(lines[at], Line::Jump(..)) && lines[at].targets().contains(&top);
    if !before.is_disjoint(&body) || body.iter().any(needs_label) {
        return;
    }
    let inner = labels.fresh();
    let rewrite = |(at, line): (usize, Line)| match line {
        _ if at == start => {
            let falls_in = start > 0 && body.contains(&(start - 1));
            let head = [line, Line::Call(None, inner), Line::Jump(None, top), Line::Label(inner)];
            falls_in.then_some(Line::Return(None)).into_iter().chain(head).collect()
        }
        _ if !body.contains(&at) => vec![line],
        Line::Jump(condition, label) if label == top => vec![Line::Return(condition)],
        Line::Return(None) => leave.clone(),
        _ => vec![line],
    };
    *lines = std::mem::take(lines).into_iter().enumerate().flat_map(rewrite).collect();
}

/// Drops the body's own return address and returns, keeping the function's results.
fn leave_from_body(own: &Convention, cpu: Cpu) -> Option<Vec<Line>> {
    let is_spare = |operand: &Operand| operand.registers() & (own.results | !own.changes) == 0;
    let (pop, y) = (Operation::Pop.on(ACCUMULATOR), Operand::Register(Register::Y));
    let instructions = match cpu {
        Cpu::Z80 => {
            let pairs = Z80.pushable().iter().filter(|&&it| it != ACCUMULATOR);
            vec![Operation::Pop.on(pairs.copied().find(is_spare)?)]
        }
        Cpu::Mos6502 if own.tests_result || own.results == Register::A.bit() => {
            let y = Some(y).filter(is_spare)?;
            vec![
                Operation::Move.with(y, ACCUMULATOR),
                pop,
                pop,
                Operation::Move.with(ACCUMULATOR, y),
            ]
        }
        Cpu::Mos6502 if is_spare(&ACCUMULATOR) && own.results & Register::Zero.bit() == 0 => {
            vec![pop, pop]
        }
        Cpu::Mos6502 => return None,
    };
    let lines = instructions.into_iter().map(|it| Line::Do(it, Pace::Cold));
    Some(lines.chain([Line::Return(None)]).collect())
}

/// The lines that can run after `from` without passing `barrier`.
fn reached(lines: &[Line], from: usize, barrier: usize) -> BTreeSet<usize> {
    let positions = jumps::positions(lines);
    let (mut pending, mut seen) = (vec![from], BTreeSet::new());
    while let Some(at) = pending.pop() {
        if at != barrier && seen.insert(at) {
            pending.extend(lines[at].targets().iter().filter_map(|label| positions.get(label)));
            pending.extend(lines[at].falls_through().then_some(at + 1));
        }
    }
    seen
}
