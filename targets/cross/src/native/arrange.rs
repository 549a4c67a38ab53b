//! Orders the routines, and settles what depends on distances.

use super::Target;
use super::code::*;
use super::jumps;
use super::knowledge::Knowledge;
use crate::Cpu;
use std::collections::BTreeMap;

/// How far a short jump certainly reaches, from its start, either way.
const SHORT_REACH: usize = 125;

pub fn arrange(routines: &mut Vec<Routine>, target: &Target, labels: &mut Labels, shortens: bool) {
    routines.iter_mut().for_each(|routine| gather_arms(&mut routine.lines, target));
    let mut chains = chain(std::mem::take(routines));
    if shortens {
        shorten_jumps(&mut chains, target);
    }
    *routines = chains.concat();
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

/// Joins routines into chains in which each falls into the next, in place of jumping to it.
fn chain(routines: Vec<Routine>) -> Vec<Vec<Routine>> {
    let mut chains: Vec<_> = routines.into_iter().map(|routine| vec![routine]).collect();
    for may_reorder in [false, true] {
        while let Some((from, at, to)) = find_link(&chains, may_reorder) {
            let lines = &mut chains[from].last_mut().expect("no chain is empty").lines;
            let start = stretch_start(lines, at);
            lines[start..].rotate_left(at + 1 - start);
            lines.pop();
            let mut follower = std::mem::take(&mut chains[to]);
            chains[from].append(&mut follower);
            chains.remove(to);
        }
    }
    chains
}

fn stretch_start(lines: &[Line], at: usize) -> usize {
    (0..at).rfind(|&before| !lines[before].falls_through()).map_or(0, |before| before + 1)
}

/// A chain, a jump that can be its last line, and the other chain that the jump goes to.
fn find_link(chains: &[Vec<Routine>], may_reorder: bool) -> Option<(usize, usize, usize)> {
    chains.iter().enumerate().find_map(|(from, chain)| {
        let lines = &chain.last()?.lines;
        let can_end =
            |&at: &usize| at + 1 == lines.len() || may_reorder && stretch_start(lines, at) > 0;
        (0..lines.len()).rev().filter(can_end).find_map(|at| {
            let Line::Jump(None, label) = lines[at] else { return None };
            let to = chains.iter().position(|other| other[0].label() == label)?;
            (to != from).then_some((from, at, to))
        })
    })
}

/// Moves each chain to wherever the most jumps between chains come within short reach.
fn shorten_jumps(chains: &mut Vec<Vec<Routine>>, target: &Target) {
    let (mut sizes, mut spots, mut jumps) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (id, chain) in chains.iter().enumerate() {
        let mut offset = 0;
        for line in chain.iter().flat_map(|routine| &routine.lines) {
            match line {
                Line::Label(label) => drop(spots.insert(*label, (id, offset))),
                Line::Jump(_, label) => {
                    jumps.push(((id, offset), *label, target.longest_size(line) - 2));
                }
                _ => {}
            }
            offset += usize::from(target.size(line));
        }
        sizes.push(offset);
    }
    let jumps: Vec<_> = (jumps.into_iter())
        .filter_map(|(from, label, penalty)| Some((from, *spots.get(&label)?, penalty)))
        .filter(|(from, to, _)| from.0 != to.0)
        .collect();
    let cost = |order: &[usize]| -> u16 {
        let mut starts = vec![0; order.len()];
        order.windows(2).for_each(|pair| starts[pair[1]] = starts[pair[0]] + sizes[pair[0]]);
        let address = |(id, offset): (usize, usize)| starts[id] + offset;
        let long = jumps.iter().filter(|it| address(it.0).abs_diff(address(it.1)) > SHORT_REACH);
        long.map(|jump| jump.2).sum()
    };
    let mut order: Vec<usize> = (0..chains.len()).collect();
    for id in (0..2).flat_map(|_| 0..chains.len()) {
        order.retain(|&other| other != id);
        let placed = (0..=order.len()).map(|at| [&order[..at], &[id], &order[at..]].concat());
        order = placed.rev().min_by_key(|order| cost(order)).unwrap_or_default();
    }
    *chains = order.into_iter().map(|id| std::mem::take(&mut chains[id])).collect();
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
    let longest = measure(&|at| target.longest_size(&lines[at]));
    let positions = jumps::positions(lines);
    measure(&|at| {
        let to = lines[at].targets().first().and_then(|label| positions.get(label));
        let is_short = to.is_some_and(|&to| longest[to].abs_diff(longest[at]) <= SHORT_REACH);
        if is_short { target.size(&lines[at]) } else { target.longest_size(&lines[at]) }
    })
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
fn flatten(routines: &[Routine]) -> (Vec<Line>, Vec<(usize, usize)>) {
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

/// The 6502 has no short jump, but a branch on a flag that is known is as good.
fn branch_always(routines: &mut [Routine], target: &Target) {
    let (lines, spots) = flatten(routines);
    let (offsets, positions) = (offsets(&lines, target), jumps::positions(&lines));
    let mut knowledge = Knowledge::default();
    for (at, line) in lines.iter().enumerate() {
        match *line {
            Line::Do(it, _) => knowledge.apply(it, target.processor.flags_changed(it)),
            Line::Jump(Some(condition), _) | Line::Return(Some(condition)) => {
                knowledge = knowledge.assuming(condition.opposite());
            }
            Line::Jump(None, label) => {
                let is_near = |&to: &usize| offsets[to].abs_diff(offsets[at]) <= SHORT_REACH;
                let known = Condition::ALL.into_iter().find(|&it| knowledge.holds(it));
                let condition = known.filter(|_| positions.get(&label).is_some_and(is_near));
                routines[spots[at].0].lines[spots[at].1] = Line::Jump(condition, label);
            }
            _ => knowledge = Knowledge::default(),
        }
    }
}
