//! Removes and shortens one function's instructions, by which registers are read later.

use super::code::*;
use super::jumps;
use super::{Convention, Target};
use crate::ir::FunctionId;
use std::collections::BTreeMap;

pub fn tidy(lines: &mut Vec<Line>, target: &Target, conventions: &[Convention], id: FunctionId) {
    let tidier = Tidier::new(target, conventions, id);
    loop {
        jumps::straighten(lines);
        if !tidier.remove_dead(lines) && !tidier.shorten(lines) {
            return;
        }
    }
}

/// The registers whose values are wanted after each line.
pub fn live_after(
    lines: &[Line],
    target: &Target,
    conventions: &[Convention],
    id: FunctionId,
) -> Vec<Registers> {
    Tidier::new(target, conventions, id).live_after(lines)
}

pub fn read_at_entry(
    lines: &[Line],
    target: &Target,
    conventions: &[Convention],
    id: FunctionId,
) -> Registers {
    Tidier { target, conventions, at_return: conventions[id.0].results }.live_after(lines)[0]
}

struct Tidier<'a> {
    target: &'a Target,
    conventions: &'a [Convention],
    at_return: Registers,
}

impl<'a> Tidier<'a> {
    fn new(target: &'a Target, conventions: &'a [Convention], id: FunctionId) -> Self {
        let own = &conventions[id.0];
        Tidier { target, conventions, at_return: own.results | !own.changes }
    }

    /// The registers that a line reads, and those that it overwrites.
    fn effects(&self, line: &Line) -> (Registers, Registers) {
        let processor = self.target.processor;
        let helper = |helper| (processor.helper(helper).reads, processor.helper(helper).changes);
        match line {
            Line::Do(it, _) => (it.reads(), self.target.changes(line)),
            Line::Call(_, Label::Function(id)) => {
                let Convention { parameters, also_reads, changes, .. } = &self.conventions[id.0];
                let homes = parameters.iter().map(|&home| home_registers(home));
                (homes.fold(*also_reads, |all, home| all | home), *changes)
            }
            Line::Call(_, Label::Helper(called)) => helper(*called),
            Line::Switch(entries) if is_wide(entries.len()) => {
                (Register::H.bit() | Register::L.bit(), 0)
            }
            Line::Switch(_) | Line::Pick => helper(Helper::Switch),
            Line::Jump(Some(condition), _) => (condition.flag.bit(), 0),
            Line::CountDown(_) => (Register::B.bit(), 0),
            Line::Return(_) => (self.at_return, 0),
            _ => (0, 0),
        }
    }

    fn live_after(&self, lines: &[Line]) -> Vec<Registers> {
        let mut at_labels: BTreeMap<Label, Registers> = BTreeMap::new();
        let mut after = vec![0; lines.len()];
        loop {
            let (mut live, mut changed) = (0, false);
            for (line, after) in lines.iter().zip(&mut after).rev() {
                let next = if line.falls_through() { live } else { 0 };
                let jumps = line.targets().iter().filter(|_| !matches!(line, Line::Call(..)));
                *after = jumps.filter_map(|it| at_labels.get(it)).fold(next, |all, it| all | it);
                let (reads, writes) = self.effects(line);
                live = *after & !writes | reads;
                if let Line::Label(label) = line {
                    changed |= at_labels.insert(*label, live) != Some(live);
                }
            }
            if !changed {
                return after;
            }
        }
    }

    fn remove_dead(&self, lines: &mut Vec<Line>) -> bool {
        let length = lines.len();
        let mut after = self.live_after(lines).into_iter();
        lines.retain(|line| {
            let live = after.next().unwrap_or_default();
            !matches!(line, Line::Do(it, _) if it.is_pure() && self.effects(line).1 & live == 0)
        });
        lines.len() < length
    }

    /// Works backwards, because a replacement leaves what is live before it as it was.
    fn shorten(&self, lines: &mut Vec<Line>) -> bool {
        let after = self.live_after(lines);
        let (mut end, mut changed) = (lines.len(), false);
        while end > 0 {
            let Some((count, shorter)) =
                self.target.processor.shorten(&lines[..end], after[end - 1])
            else {
                end -= 1;
                continue;
            };
            lines.splice(end - count..end, shorter);
            end -= count;
            changed = true;
        }
        changed
    }
}
