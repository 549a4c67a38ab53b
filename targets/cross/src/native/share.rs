//! Keeps one copy of each sequence that recurs, wherever that saves bytes.
//!
//! Copies of an ending jump to the one that is kept. Other copies call it, as a new routine.

use super::Target;
use super::code::*;
use super::jumps;
use crate::repeats::{self, Repeat, Spot};
use std::collections::BTreeMap;

const CALL_BYTES: i32 = 3;
/// The layout brings most jumps within short reach.
const JUMP_BYTES: i32 = 2;
/// Hot code is not slowed by a jump for the sake of a shorter ending than this.
const LEAST_HOT_ENDING: i32 = 8;

pub fn share(routines: &mut Vec<Routine>, target: &Target, labels: &mut Labels) {
    for routine in routines.iter_mut() {
        while join_before_label(&mut routine.lines, labels) {
            jumps::straighten(&mut routine.lines);
        }
    }
    loop {
        jumps::fold(routines, target);
        let Some(best) = best_repeat(routines, target) else { return };
        factor(routines, &best, labels.fresh());
    }
}

/// When a jump and the line before its label follow the same line, moves the label up past it.
fn join_before_label(lines: &mut Vec<Line>, labels: &mut Labels) -> bool {
    let positions = jumps::positions(lines);
    for at in 1..lines.len() {
        if let Line::Jump(None, label) = &lines[at]
            && let Some(before) = positions.get(label).and_then(|start| start.checked_sub(1))
            && before != at - 1
            && matches!(lines[before], Line::Do(..) | Line::Call(..))
            && cold(&lines[before]) == cold(&lines[at - 1])
        {
            let label = labels.fresh();
            lines[at - 1] = Line::Jump(None, label);
            lines.insert(before, Line::Label(label));
            return true;
        }
    }
    false
}

fn cold(line: &Line) -> Line {
    match line {
        Line::Do(instruction, _) => Line::Do(*instruction, Pace::Cold),
        other => other.clone(),
    }
}

fn best_repeat(routines: &[Routine], target: &Target) -> Option<Repeat> {
    let mut numbers = BTreeMap::new();
    let mut kind = |line: &Line| {
        let next = numbers.len();
        let can_share = !matches!(line, Line::Label(_) | Line::Pick | Line::Switch(_));
        can_share.then(|| *numbers.entry(cold(line)).or_insert(next))
    };
    let kinds: Vec<_> =
        routines.iter().map(|it| it.lines.iter().map(&mut kind).collect()).collect();
    repeats::best(&kinds, |starts, length| appraise(routines, starts, length, target))
}

fn appraise(
    routines: &[Routine],
    mut starts: Vec<Spot>,
    length: usize,
    target: &Target,
) -> Option<Repeat> {
    let copy = |(id, at): Spot| &routines[id].lines[at..at + length];
    let lines = copy(starts[0]);
    let size: i32 = lines.iter().map(|line| likely_size(line, target)).sum();
    let is_ending = !lines[length - 1].falls_through();
    if length == 1 && is_ending || size <= 2 || !is_ending && !can_be_called(lines, target) {
        return None;
    }
    let is_hot = |spot| copy(spot).iter().any(|line| matches!(line, Line::Do(_, Pace::Hot)));
    starts.retain(|&spot| is_ending && size >= LEAST_HOT_ENDING || !is_hot(spot));
    repeats::drop_overlaps(&mut starts, length);
    let count = starts.len() as i32;
    let returns = |&(id, at): &Spot| {
        jumps::first_action(&routines[id].lines, at + length) == Some(&Line::Return(None))
    };
    let (saving, kept) = if is_ending {
        ((count - 1) * (size - JUMP_BYTES), starts.last().copied())
    } else if let Some(kept) = starts.iter().copied().find(returns) {
        ((count - 1) * (size - CALL_BYTES), Some(kept))
    } else {
        let ending = i32::from(!matches!(lines[length - 1], Line::Call(None, _)));
        (count * (size - CALL_BYTES) - size - ending, None)
    };
    Some(Repeat { saving, length, starts, kept })
}

fn likely_size(line: &Line, target: &Target) -> i32 {
    match line {
        Line::Jump(None, Label::Function(_) | Label::Helper(_)) => 3,
        _ => target.size(line).into(),
    }
}

/// It must not jump, nor reach past its own return address on the stack.
fn can_be_called(lines: &[Line], target: &Target) -> bool {
    let mut depth = 0;
    let stays = lines.iter().all(|line| {
        depth += target.stack_change(line);
        depth >= 0 && matches!(line, Line::Do(..) | Line::Call(..))
    });
    stays && depth == 0
}

fn factor(routines: &mut Vec<Routine>, repeat: &Repeat, label: Label) {
    let (id, at) = repeat.starts[0];
    let lines = routines[id].lines[at..at + repeat.length].to_vec();
    let is_ending = !lines[repeat.length - 1].falls_through();
    let transfer = if is_ending { Line::Jump(None, label) } else { Line::Call(None, label) };
    let all = routines.iter_mut().map(|routine| &mut routine.lines).collect();
    repeat.replace(all, Line::Label(label), transfer);
    if repeat.kept.is_none() {
        let name = format!("{} (shared)", routines[id].name.trim_end_matches(" (shared)"));
        let lines = [vec![Line::Label(label)], lines, vec![Line::Return(None)]].concat();
        routines.push(Routine { name, lines });
    }
}
