//! Simplifies jumps, calls and returns.

use super::Target;
use super::code::*;
use crate::Cpu;
use std::collections::{BTreeMap, BTreeSet};

/// Cleans up one function that shares nothing yet.
pub fn straighten(lines: &mut Vec<Line>) {
    while thread(lines) | prune(lines, &targets(lines.iter())) | skip_less(lines) || pull_up(lines)
    {
    }
}

/// Cleans up the whole program, bringing in tail calls and conditional calls and returns.
pub fn fold(routines: &mut Vec<Routine>, target: &Target) {
    loop {
        let used = targets(routines.iter().flat_map(|routine| &routine.lines));
        let mut changed = false;
        for Routine { lines, .. } in routines.iter_mut() {
            changed |= prune(lines, &used);
        }
        for Routine { lines, .. } in routines.iter_mut() {
            changed |= thread(lines) | shortcut(lines, target.cpu) | skip_less(lines);
        }
        if !changed && !forward(routines, target) {
            return;
        }
    }
}

pub fn targets<'a>(lines: impl Iterator<Item = &'a Line>) -> BTreeSet<Label> {
    lines.flat_map(Line::targets).copied().collect()
}

pub fn positions(lines: &[Line]) -> BTreeMap<Label, usize> {
    let label = |(at, line): (usize, &Line)| match line {
        Line::Label(label) => Some((*label, at)),
        _ => None,
    };
    lines.iter().enumerate().filter_map(label).collect()
}

/// The first line from here on that is not a label.
pub fn first_action(lines: &[Line], from: usize) -> Option<&Line> {
    lines[from..].iter().find(|line| !matches!(line, Line::Label(_)))
}

fn starts_with(lines: &[Line], label: Label) -> bool {
    let mut labels = lines.iter().take_while(|line| matches!(line, Line::Label(_)));
    labels.any(|line| *line == Line::Label(label))
}

/// Sends callers of a routine that only jumps straight on, and drops it.
fn forward(routines: &mut Vec<Routine>, target: &Target) -> bool {
    let found = routines.iter().enumerate().skip(1).find_map(|(at, it)| match it.lines[..] {
        [Line::Label(from), Line::Jump(None, to)] if from != to && !target.is_exported(from) => {
            Some((at, from, to))
        }
        _ => None,
    });
    let Some((at, from, to)) = found else { return false };
    routines.remove(at);
    let lines = routines.iter_mut().flat_map(|routine| &mut routine.lines);
    lines.flat_map(Line::targets_mut).filter(|it| **it == from).for_each(|it| *it = to);
    true
}

/// Sends a jump that lands on a jump to the end of the trail, and gives each spot one name.
fn thread(lines: &mut [Line]) -> bool {
    let mut onward = BTreeMap::new();
    for (at, line) in lines.iter().enumerate().skip(1) {
        let Line::Label(label) = *line else { continue };
        match (&lines[at - 1], first_action(lines, at)) {
            (_, Some(Line::Jump(None, next))) | (Line::Label(next), _) => {
                onward.insert(label, *next)
            }
            _ => None,
        };
    }
    let mut changed = false;
    for target in lines.iter_mut().flat_map(Line::targets_mut) {
        let trail = std::iter::successors(Some(*target), |label| onward.get(label).copied());
        // A trail that goes round in a circle has no end.
        if let Some(end) = trail.take(onward.len() + 1).find(|it| !onward.contains_key(it)) {
            changed |= std::mem::replace(target, end) != end;
        }
    }
    changed
}

/// Drops unused labels and the lines that nothing reaches.
fn prune(lines: &mut Vec<Line>, used: &BTreeSet<Label>) -> bool {
    let length = lines.len();
    let (mut is_first, mut is_reached) = (true, true);
    lines.retain(|line| {
        let is_kept = match line {
            Line::Label(label) => std::mem::take(&mut is_first) || used.contains(label),
            _ => is_reached,
        };
        if is_kept {
            is_reached = line.falls_through();
        }
        is_kept
    });
    lines.len() < length
}

/// Drops a jump to the next line, and turns a branch round a jump into one branch.
fn skip_less(lines: &mut Vec<Line>) -> bool {
    let length = lines.len();
    for at in (0..length).rev() {
        match lines[at..] {
            [Line::Jump(_, label), ..] if starts_with(&lines[at + 1..], label) => {}
            [Line::Jump(Some(_), one), Line::Jump(None, other), ..] if one == other => {}
            [Line::Jump(Some(condition), over), Line::Jump(None, far), ..]
                if starts_with(&lines[at + 2..], over) =>
            {
                lines[at + 1] = Line::Jump(Some(condition.opposite()), far);
            }
            _ => continue,
        }
        lines.remove(at);
    }
    lines.len() < length
}

/// Moves a stretch that nothing falls into to follow a jump to it.
fn pull_up(lines: &mut [Line]) -> bool {
    let positions = positions(lines);
    for at in 0..lines.len() {
        if let Line::Jump(None, label) = lines[at]
            && let Some(&start) = positions.get(&label)
            && start > 0
            && !lines[start - 1].falls_through()
            && let Some(end) = (start..lines.len()).find(|&end| !lines[end].falls_through())
            && !(start..=end).contains(&at)
        {
            if at < start {
                lines[at + 1..=end].rotate_right(end + 1 - start);
            } else {
                lines[start..=at].rotate_left(end + 1 - start);
            }
            return true;
        }
    }
    false
}

/// Moves the test at the top of each loop to its end, and enters the loop by a jump there. That is
/// no longer, and each turn then takes one jump in place of two.
pub fn rotate_loops(lines: &mut Vec<Line>, labels: &mut Labels) {
    for end in (0..lines.len()).rev() {
        let Line::Jump(None, top) = lines[end] else { continue };
        let Some(start) = lines[..end].iter().position(|it| *it == Line::Label(top)) else {
            continue;
        };
        let exit = (start..end).find_map(|at| match lines[at] {
            Line::Jump(Some(condition), out) if starts_with(&lines[end + 1..], out) => {
                Some((at, condition))
            }
            _ => None,
        });
        let has_table = lines[start..end].iter().any(|it| matches!(it, Line::Switch(_)));
        if let (Some((test, condition)), 1.., false) = (exit, start, has_table) {
            let body = labels.fresh();
            lines[test] = Line::Jump(Some(condition.opposite()), body);
            lines[end] = Line::Label(body);
            lines[test + 1..=end].rotate_right(1);
            lines[start..=end].rotate_left(test + 1 - start);
            if lines[start - 1].falls_through() {
                lines.insert(start, Line::Jump(None, top));
            }
        }
    }
}

fn shortcut(lines: &mut Vec<Line>, cpu: Cpu) -> bool {
    let positions = positions(lines);
    let returns: BTreeSet<Label> = (positions.iter())
        .filter(|&(_, &at)| first_action(lines, at) == Some(&Line::Return(None)))
        .map(|(&label, _)| label)
        .collect();
    let mut changed = false;
    for at in (0..lines.len()).rev() {
        let is_last = first_action(lines, at + 1) == Some(&Line::Return(None));
        let (count, shorter) = match lines[at..] {
            [Line::Jump(condition, label), ..] if returns.contains(&label) => {
                (1, vec![Line::Return(condition)])
            }
            [Line::Return(Some(_)), ..] if is_last => (1, vec![]),
            [Line::Call(None, label), ..] if is_last => (1, vec![Line::Jump(None, label)]),
            [Line::Jump(Some(condition), over), Line::Return(None), ..]
                if starts_with(&lines[at + 2..], over) =>
            {
                (2, vec![Line::Return(Some(condition.opposite()))])
            }
            [Line::Return(Some(condition)), Line::Jump(None, label), ..]
                if positions.contains_key(&label) =>
            {
                (2, vec![Line::Jump(Some(condition.opposite()), label), Line::Return(None)])
            }
            [Line::Jump(Some(condition), over), Line::Call(None, label), ..]
                if cpu == Cpu::Z80 && starts_with(&lines[at + 2..], over) =>
            {
                (2, vec![Line::Call(Some(condition.opposite()), label)])
            }
            _ => continue,
        };
        lines.splice(at..at + count, shorter);
        changed = true;
    }
    changed
}
