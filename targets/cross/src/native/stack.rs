//! Finds the deepest that the stack can go, by following every path through the finished code.

use super::Target;
use super::code::*;
use super::jumps;
use std::collections::{BTreeMap, BTreeSet};

const RETURN_ADDRESS: i32 = 2;

pub fn deepest(routines: &[Routine], target: &Target, driver_stack: u16) -> u16 {
    let lines: Vec<_> = routines.iter().flat_map(|routine| routine.lines.clone()).collect();
    let walker = Walker { positions: jumps::positions(&lines), lines, target, driver_stack };
    walker.depth_from(0, &mut BTreeMap::new()) as u16
}

struct Walker<'a> {
    lines: Vec<Line>,
    positions: BTreeMap<Label, usize>,
    target: &'a Target,
    driver_stack: u16,
}

impl Walker<'_> {
    /// For a driver or a p-code function.
    fn depth_of_foreign(&self, label: Label, known: &mut BTreeMap<usize, i32>) -> i32 {
        let mut functions = self.target.outside.functions.iter();
        let Some((_, reach)) = functions.find(|(id, _)| Label::Function(**id) == label) else {
            return self.driver_stack.into();
        };
        let depths = reach.calls.iter().map(|(&callee, &depth)| {
            let start = self.positions.get(&Label::Function(callee));
            i32::from(depth)
                + start.map_or(self.driver_stack.into(), |&at| self.depth_from(at, known))
        });
        depths.fold(reach.stack.into(), i32::max)
    }

    fn depth_from(&self, start: usize, known: &mut BTreeMap<usize, i32>) -> i32 {
        if let Some(&depth) = known.get(&start) {
            return depth;
        }
        let (mut pending, mut seen, mut deepest) = (vec![(start, 0)], BTreeSet::new(), 0);
        while let Some((at, depth)) = pending.pop() {
            if !seen.insert((at, depth)) {
                continue;
            }
            let line = &self.lines[at];
            let depth = depth + self.target.stack_change(line);
            // The routine behind a switch drops its return address before it calls anything.
            let own = if matches!(line, Line::Switch(_)) { RETURN_ADDRESS } else { 0 };
            deepest = deepest.max(depth + own);
            let is_call = matches!(line, Line::Call(..));
            for label in line.targets() {
                let beyond = match (self.positions.get(label), label) {
                    (Some(&callee), _) if is_call => self.depth_from(callee, known),
                    (Some(&next), _) => {
                        pending.push((next, depth));
                        0
                    }
                    (None, Label::Helper(_)) => 0,
                    (None, _) => self.depth_of_foreign(*label, known),
                };
                deepest = deepest.max(depth + beyond + if is_call { RETURN_ADDRESS } else { 0 });
            }
            if line.falls_through() {
                pending.push((at + 1, depth));
            }
        }
        known.insert(start, deepest);
        deepest
    }
}
