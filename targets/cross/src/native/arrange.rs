//! Orders the routines, and settles what depends on distances.

use super::Target;
use super::code::*;
use super::jumps;
use super::layout;
use super::trace::Tracer;
use crate::Cpu;
use std::collections::BTreeMap;

/// How far a short jump certainly reaches, from its start, either way.
pub const SHORT_REACH: usize = 125;

pub fn arrange(routines: &mut Vec<Routine>, target: &Target, labels: &mut Labels, shortens: bool) {
    routines.iter_mut().for_each(|routine| gather_arms(&mut routine.lines, target));
    if shortens {
        routines.iter_mut().for_each(|routine| jumps::rotate_loops(&mut routine.lines, labels));
        layout::lay_out(routines, target);
    }
    for Routine { lines, .. } in routines.iter_mut() {
        while let Some((at, far)) =
            (0..lines.len()).find_map(|at| Some((at, out_of_reach(lines, at, target)?)))
        {
            add_long_jump(lines, at, far, labels.fresh());
        }
    }
    if shortens && target.cpu == Cpu::Mos6502 {
        borrow_returns(routines, target, labels);
        branch_always(routines, target);
    }
}

fn narrow_entries(line: &Line) -> Option<&[Label]> {
    let Line::Switch(entries) = line else { return None };
    (!is_wide(entries.len())).then_some(entries)
}

/// Brings the arms of each switch up behind its table, the smallest first, so that the most of
/// them are within its reach.
fn gather_arms(lines: &mut Vec<Line>, target: &Target) {
    let mut rest: Vec<_> =
        lines.split_inclusive(|line| !line.falls_through()).map(<[Line]>::to_vec).rev().collect();
    lines.clear();
    while let Some(stretch) = rest.pop() {
        lines.extend_from_slice(&stretch);
        let Some(entries) = stretch.last().and_then(narrow_entries) else { continue };
        let arms_in = |stretch: &[Line]| {
            stretch
                .iter()
                .filter(|it| matches!(it, Line::Label(it) if entries.contains(it)))
                .count()
        };
        let is_arm =
            |it: &mut Vec<Line>| arms_in(it) > 0 && !matches!(it.last(), Some(Line::Switch(_)));
        let mut arms: Vec<_> = rest.extract_if(.., is_arm).collect();
        let size = |arm: &[Line]| arm.iter().map(|line| target.size(line)).sum::<u16>();
        arms.sort_by_key(|arm| usize::from(size(arm)) / arms_in(arm));
        lines.extend(arms.concat());
    }
}

/// An upper bound on the offset of each line, and of the end.
fn offsets(lines: &[Line], target: &Target) -> Vec<usize> {
    let measure = |size: &dyn Fn(usize) -> u16| -> Vec<usize> {
        let ends = (0..lines.len()).scan(0, |total, at| {
            *total += usize::from(size(at));
            Some(*total)
        });
        [0].into_iter().chain(ends).collect()
    };
    let positions = jumps::positions(lines);
    let tighten = |bound: Vec<usize>| {
        measure(&|at| {
            let to = lines[at].targets().first().and_then(|label| positions.get(label));
            let is_short = to.is_some_and(|&to| bound[to].abs_diff(bound[at]) <= SHORT_REACH);
            if is_short { target.size(&lines[at]) } else { target.longest_size(&lines[at]) }
        })
    };
    tighten(tighten(tighten(measure(&|at| target.longest_size(&lines[at])))))
}

/// The first label of the switch at this line that a one-byte forward distance cannot reach.
fn out_of_reach(lines: &[Line], at: usize, target: &Target) -> Option<Label> {
    let entries = narrow_entries(&lines[at])?;
    let (positions, offsets) = (jumps::positions(lines), offsets(lines, target));
    let is_reached = |label: &Label| {
        positions.get(label).is_some_and(|&to| to > at && offsets[to] - offsets[at] <= 257)
    };
    entries.iter().copied().find(|label| !is_reached(label))
}

fn add_long_jump(lines: &mut Vec<Line>, at: usize, far: Label, near: Label) {
    lines[at].targets_mut().iter_mut().filter(|it| **it == far).for_each(|it| *it = near);
    lines.splice(at + 1..at + 1, [Line::Label(near), Line::Jump(None, far)]);
}

/// Every line of the program, and for each the routine and line that it is.
pub fn flatten(routines: &[Routine]) -> (Vec<Line>, Vec<(usize, usize)>) {
    let routines = routines.iter().enumerate();
    let lines = routines.flat_map(|(id, routine)| {
        routine.lines.iter().enumerate().map(move |(at, line)| (line.clone(), (id, at)))
    });
    lines.unzip()
}

/// The 6502 has no conditional return, but it can branch to any `rts` nearby.
fn borrow_returns(routines: &mut [Routine], target: &Target, labels: &mut Labels) {
    let (lines, spots) = flatten(routines);
    let offsets = offsets(&lines, target);
    let returns: Vec<_> = (0..lines.len()).filter(|&at| lines[at] == Line::Return(None)).collect();
    let mut borrowed = BTreeMap::new();
    for (at, line) in lines.iter().enumerate() {
        if let Line::Return(condition @ Some(_)) = *line
            && let Some(&to) =
                returns.iter().find(|&&to| offsets[to].abs_diff(offsets[at]) <= SHORT_REACH)
        {
            let label = *borrowed.entry(spots[to]).or_insert_with(|| labels.fresh());
            routines[spots[at].0].lines[spots[at].1] = Line::Jump(condition, label);
        }
    }
    for ((id, at), label) in borrowed.into_iter().rev() {
        routines[id].lines.insert(at, Line::Label(label));
    }
}

/// The 6502 has no short jump, but a branch on a flag that is known is as good. For each line of
/// the program that is such a jump, this gives a condition that is sure to hold.
pub fn sure_conditions(routines: &[Routine], target: &Target) -> Vec<Option<Condition>> {
    let (lines, _) = flatten(routines);
    if target.cpu != Cpu::Mos6502 {
        return vec![None; lines.len()];
    }
    let known = Tracer::new(&lines, target).trace(|_, instruction, knowledge| {
        knowledge.apply(instruction, target.processor.flags_changed(instruction));
    });
    let sure = lines.iter().zip(known).map(|(line, knowledge)| {
        let knowledge = knowledge.filter(|_| matches!(line, Line::Jump(None, _)))?;
        Condition::ALL.into_iter().find(|&it| knowledge.holds(it))
    });
    sure.collect()
}

/// Each jump that shrinks may bring others within reach.
fn branch_always(routines: &mut [Routine], target: &Target) {
    let sure = sure_conditions(routines, target);
    for _ in 0..3 {
        let (lines, spots) = flatten(routines);
        let (offsets, positions) = (offsets(&lines, target), jumps::positions(&lines));
        for (at, line) in lines.iter().enumerate() {
            if let Line::Jump(None, label) = *line
                && let Some(&to) = positions.get(&label)
                && offsets[to].abs_diff(offsets[at]) <= SHORT_REACH
            {
                routines[spots[at].0].lines[spots[at].1] = Line::Jump(sure[at], label);
            }
        }
    }
}
