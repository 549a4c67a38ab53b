//! Lowers a switch to comparisons, jump tables or both.

use super::Lowering;
use crate::ir::{Arm, Comparison, Expression, Operator, Statement};
use crate::native::code::{Pace, is_wide};
use crate::native::graph::{BlockId, Byte, Exit};

/// Twice an entry's number must fit in a byte.
const LONGEST_TABLE: usize = 128;
/// With more runs than this and no table, the comparisons go by halves.
const LONGEST_CHAIN: usize = 20;
/// With this many arms, each runs too seldom to be hot.
const MANY_ARMS: usize = 8;
const COMPARISON_BYTES: usize = 4;
/// The call, and a share of the routine that it calls.
const TABLE_OVERHEAD: usize = 8;

/// Consecutive values that go to one block.
#[derive(Clone, Copy)]
struct Run {
    first: u8,
    last: u8,
    block: BlockId,
}

impl Lowering<'_> {
    pub(super) fn switch(&mut self, value: &Expression, arms: &[Arm], rest: Option<&[Statement]>) {
        let value = self.byte(value);
        let value = Byte::Part(self.spill_byte(value));
        let bodies: Vec<_> = arms.iter().map(|arm| &arm.body[..]).chain(rest).collect();
        let blocks: Vec<_> = bodies.iter().map(|_| self.block()).collect();
        let mut runs: Vec<Run> = Vec::new();
        for number in 0..=u8::MAX {
            let arm = arms.iter().position(|arm| arm.values.contains(&number));
            let Some(&block) = blocks.get(arm.unwrap_or(arms.len())) else { continue };
            match runs.last_mut() {
                Some(run) if run.block == block => run.last = number,
                _ => runs.push(Run { first: number, last: number, block }),
            }
        }
        self.dispatch(&value, &runs);
        let end = self.block();
        let outer = self.pace;
        if arms.len() >= MANY_ARMS {
            self.pace = Pace::Cold;
        }
        for (body, block) in bodies.into_iter().zip(blocks) {
            self.resume(block);
            self.statements(body);
            self.leave(Exit::Jump(end));
        }
        self.pace = outer;
        self.resume(end);
    }

    /// The value is certain to be in one of the runs.
    fn dispatch(&mut self, value: &Byte, runs: &[Run]) {
        let (first, second, last) = match *runs {
            [] => return,
            [only] => return self.leave(Exit::Jump(only.block)),
            [first, second, ..] => (first, second, runs[runs.len() - 1]),
        };
        let mut peel = |comparison, number, block, others: &[Run]| {
            let next = self.block();
            self.compare_bytes(comparison, value.clone(), Byte::number(number), [block, next]);
            self.resume(next);
            self.dispatch(value, others);
        };
        let but_last = &runs[..runs.len() - 1];
        let has_table_before_last = (1..=2).any(|dropped| {
            let rest = &runs[..runs.len() - dropped];
            rest.len() > 1 && (suits_table(rest) || suits_table(&rest[1..]))
        });
        if suits_table(runs) {
            self.table(value, runs);
        } else if has_table_before_last {
            peel(Comparison::GreaterOrEqual, last.first, last.block, but_last);
        } else if second.first == second.last
            && runs.get(2).is_some_and(|third| third.block == first.block)
            && !suits_table(&runs[1..])
        {
            let joined = Run { first: first.first, ..runs[2] };
            peel(Comparison::Equal, second.first, second.block, &[&[joined], &runs[3..]].concat());
        } else if runs.len() > LONGEST_CHAIN && !suits_table(&runs[1..]) {
            let (lower, upper) = runs.split_at(runs.len() / 2);
            let halves = [self.block(), self.block()];
            let middle = Byte::number(upper[0].first);
            self.compare_bytes(Comparison::Less, value.clone(), middle, halves);
            for (block, half) in halves.into_iter().zip([lower, upper]) {
                self.resume(block);
                self.dispatch(value, half);
            }
        } else if first.first == first.last {
            peel(Comparison::Equal, first.first, first.block, &runs[1..]);
        } else {
            peel(Comparison::LessOrEqual, first.last, first.block, &runs[1..]);
        }
    }

    fn table(&mut self, value: &Byte, runs: &[Run]) {
        // Up to two unused entries cost no more than a subtraction.
        let start = if runs[0].first > 2 { runs[0].first } else { 0 };
        let mut entries = Vec::new();
        for run in runs {
            entries.resize(usize::from(run.last - start) + 1, run.block);
        }
        let entry = self.byte_operation(Operator::Subtract, value.clone(), Byte::number(start));
        self.leave(Exit::Switch(entry, entries));
    }
}

fn suits_table(runs: &[Run]) -> bool {
    let entries = usize::from(runs[runs.len() - 1].last - runs[0].first) + 1;
    let bytes = if is_wide(entries + 2) { 2 * entries } else { entries };
    entries + 2 <= LONGEST_TABLE && bytes + TABLE_OVERHEAD < (runs.len() - 1) * COMPARISON_BYTES
}
