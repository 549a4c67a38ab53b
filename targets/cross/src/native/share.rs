//! Keeps one copy of each sequence that recurs, wherever that saves bytes.
//!
//! Copies of an ending jump to the one that is kept. Other copies call it, as a new routine.

use super::Target;
use super::code::*;
use super::jumps;
use std::collections::BTreeMap;

const CALL_BYTES: i32 = 3;
/// The layout brings most jumps within short reach.
const JUMP_BYTES: i32 = 2;
/// Hot code is not slowed by a jump for the sake of a shorter ending than this.
const LEAST_HOT_ENDING: i32 = 8;

/// A routine, and a line in it.
type Spot = (usize, usize);

#[derive(Default)]
struct Repeat {
    saving: i32,
    length: usize,
    starts: Vec<Spot>,
    /// The copy that stays where it is, if there is no new routine.
    kept: Option<Spot>,
}

pub fn share(routines: &mut Vec<Routine>, target: &Target, labels: &mut Labels) {
    for routine in routines.iter_mut() {
        while join_before_label(&mut routine.lines, labels) {
            jumps::straighten(&mut routine.lines);
        }
    }
    loop {
        jumps::fold(routines, target);
        let best = Finder::new(routines, target).best();
        if best.saving <= 0 {
            return;
        }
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

struct Finder<'a> {
    routines: &'a [Routine],
    target: &'a Target,
    /// A number for each line, the same for lines that are alike, or `None` if it cannot be shared.
    kinds: Vec<Vec<Option<usize>>>,
    best: Repeat,
}

impl<'a> Finder<'a> {
    fn new(routines: &'a [Routine], target: &'a Target) -> Self {
        let mut numbers = BTreeMap::new();
        let mut kind = |line: &Line| {
            let next = numbers.len();
            let can_share = !matches!(line, Line::Label(_) | Line::Pick | Line::Switch(_));
            can_share.then(|| *numbers.entry(cold(line)).or_insert(next))
        };
        let kinds = routines.iter().map(|it| it.lines.iter().map(&mut kind).collect()).collect();
        Finder { routines, target, kinds, best: Repeat::default() }
    }

    fn best(mut self) -> Repeat {
        let routines = self.routines.iter().enumerate();
        let spots = routines.flat_map(|(id, it)| (0..it.lines.len()).map(move |at| (id, at)));
        self.extend(&spots.collect::<Vec<_>>(), 0);
        self.best
    }

    /// Splits spots that begin with the same lines into groups that agree on one more.
    fn extend(&mut self, starts: &[Spot], length: usize) {
        let kind = |&(id, at): &Spot| Some(((*self.kinds[id].get(at + length)?)?, (id, at)));
        let mut sorted: Vec<_> = starts.iter().filter_map(kind).collect();
        sorted.sort_unstable();
        for group in sorted.chunk_by(|one, other| one.0 == other.0).filter(|it| it.len() > 1) {
            let starts: Vec<_> = group.iter().map(|member| member.1).collect();
            self.consider(&starts, length + 1);
            self.extend(&starts, length + 1);
        }
    }

    fn consider(&mut self, starts: &[Spot], length: usize) {
        let routines = self.routines;
        let copy = |(id, at): Spot| &routines[id].lines[at..at + length];
        let lines = copy(starts[0]);
        let size: i32 = lines.iter().map(|line| self.likely_size(line)).sum();
        let is_ending = !lines[length - 1].falls_through();
        if length == 1 && is_ending || size <= 2 || !is_ending && !self.can_be_called(lines) {
            return;
        }
        let is_hot = |spot| copy(spot).iter().any(|line| matches!(line, Line::Do(_, Pace::Hot)));
        let mut starts = starts.to_vec();
        starts.retain(|&spot| is_ending && size >= LEAST_HOT_ENDING || !is_hot(spot));
        starts.dedup_by(|next, last| next.0 == last.0 && next.1 < last.1 + length);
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
        if saving > self.best.saving {
            self.best = Repeat { saving, length, starts, kept };
        }
    }

    fn likely_size(&self, line: &Line) -> i32 {
        match line {
            Line::Jump(None, Label::Function(_) | Label::Helper(_)) => 3,
            _ => self.target.size(line).into(),
        }
    }

    /// It must not jump, nor reach past its own return address on the stack.
    fn can_be_called(&self, lines: &[Line]) -> bool {
        let mut depth = 0;
        let stays = lines.iter().all(|line| {
            depth += self.target.stack_change(line);
            depth >= 0 && matches!(line, Line::Do(..) | Line::Call(..))
        });
        stays && depth == 0
    }
}

fn factor(routines: &mut Vec<Routine>, repeat: &Repeat, label: Label) {
    let (id, at) = repeat.starts[0];
    let lines = routines[id].lines[at..at + repeat.length].to_vec();
    let is_ending = !lines[repeat.length - 1].falls_through();
    for &(id, at) in repeat.starts.iter().rev() {
        if repeat.kept == Some((id, at)) {
            routines[id].lines.insert(at, Line::Label(label));
        } else {
            let transfer =
                if is_ending { Line::Jump(None, label) } else { Line::Call(None, label) };
            routines[id].lines.splice(at..at + repeat.length, [transfer]);
        }
    }
    if repeat.kept.is_none() {
        let name = format!("{} (shared)", routines[id].name.trim_end_matches(" (shared)"));
        let lines = [vec![Line::Label(label)], lines, vec![Line::Return(None)]].concat();
        routines.push(Routine { name, lines });
    }
}
