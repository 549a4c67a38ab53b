//! Follows constants, copies and ranges through locals, and decides the tests that they settle.

use super::Code;
use super::dataflow::{self, Analysis};
use crate::ir::Expression::{self, *};
use crate::ir::{Comparison, Label, LocalId, Statement, algebra, walk};
use std::collections::BTreeMap;

struct Propagation {
    rotates_loops: bool,
}

#[derive(Clone, Default)]
struct Known {
    copies: BTreeMap<LocalId, Expression>,
    /// The least and the greatest value.
    ranges: BTreeMap<LocalId, (u16, u16)>,
}

pub fn run(code: &mut Code, rotates_loops: bool) {
    dataflow::run(&mut Propagation { rotates_loops }, code.body, Known::default());
}

impl Known {
    fn forget(&mut self, local: LocalId) {
        self.ranges.remove(&local);
        self.copies.retain(|copy, value| *copy != local && !value.reads_local(local));
    }

    fn range(&self, value: &Expression) -> (u16, u16) {
        let ones = algebra::all_ones(value.width());
        match value {
            Constant(_, number) => return (*number, *number),
            Local(_, local) if let Some(range) = self.ranges.get(local) => return *range,
            Widen(byte) => return self.range(byte),
            _ => {}
        }
        if let Some((inner, added)) = algebra::split_sum(value) {
            let (low, high) = self.range(inner);
            let [low, high] = [low, high].map(|end| end.wrapping_add(added) & ones);
            if low <= high {
                return (low, high);
            }
        }
        (0, algebra::maximum(value))
    }

    fn decide(
        &self,
        comparison: Comparison,
        left: &Expression,
        right: &Expression,
    ) -> Option<bool> {
        let ((a, b), (c, d)) = (self.range(left), self.range(right));
        let extremes = [(a, d), (b, c)].map(|(x, y)| comparison.holds(x, y));
        let is_settled = match comparison {
            Comparison::Equal | Comparison::NotEqual => b < c || d < a || (a, c) == (d, b),
            _ => extremes[0] == extremes[1],
        };
        (is_settled && left.is_pure() && right.is_pure()).then_some(extremes[0])
    }

    fn apply(&self, value: &mut Expression) {
        value.each_mut(&mut |part| {
            algebra::simplify_node(part);
            match part {
                Local(_, local) if let Some(copy) = self.copies.get(local) => *part = copy.clone(),
                Compare(comparison, left, right) => {
                    if let Some(outcome) = self.decide(*comparison, left, right) {
                        *part = algebra::truth(outcome);
                    }
                }
                _ => {}
            }
        });
    }

    fn restrict(&mut self, value: &Expression, comparison: Comparison, limit: (u16, u16)) {
        let Local(_, local) = value else { return };
        let (low, high) = self.range(value);
        let (low, high) = match comparison {
            Comparison::Equal => (low.max(limit.0), high.min(limit.1)),
            Comparison::NotEqual if limit == (low, low) => (low.saturating_add(1), high),
            Comparison::NotEqual if limit == (high, high) => (low, high.saturating_sub(1)),
            Comparison::NotEqual => return,
            Comparison::Less => (low, high.min(limit.1.saturating_sub(1))),
            Comparison::LessOrEqual => (low, high.min(limit.1)),
            Comparison::Greater => (low.max(limit.0.saturating_add(1)), high),
            Comparison::GreaterOrEqual => (low.max(limit.0), high),
        };
        if low <= high {
            self.ranges.insert(*local, (low, high));
        }
    }

    fn learn(&mut self, condition: &Expression) {
        match condition {
            And(left, right) => [left, right].into_iter().for_each(|side| self.learn(side)),
            Compare(comparison, left, right) => self.restrict(left, *comparison, self.range(right)),
            Not(flag) => self.restrict(flag, Comparison::Equal, (0, 0)),
            flag => self.restrict(flag, Comparison::NotEqual, (0, 0)),
        }
    }
}

fn is_copy(value: &Expression) -> bool {
    match value {
        Widen(byte) => is_copy(byte),
        _ => value.is_fixed() || matches!(value, Local(..)),
    }
}

impl Analysis for Propagation {
    type State = Known;

    fn step(&mut self, statement: &mut Statement, known: &mut Known) {
        statement.for_inputs_mut(|input| known.apply(input));
        match statement {
            Statement::Store(address, _) => *address = algebra::address(address.clone()),
            Statement::If(flag @ Local(..), ..) => {
                if let Some(outcome) =
                    known.decide(Comparison::NotEqual, flag, &algebra::truth(false))
                {
                    *flag = algebra::truth(outcome);
                }
            }
            Statement::Set(local, value) => {
                let range = known.range(value);
                known.forget(*local);
                if is_copy(value) && !value.reads_local(*local) {
                    known.copies.insert(*local, value.clone());
                }
                if range != (0, algebra::all_ones(value.width())) {
                    known.ranges.insert(*local, range);
                }
            }
            _ => {}
        }
    }

    fn merge(&mut self, known: &mut Known, other: Known) {
        known.copies.retain(|local, value| other.copies.get(local) == Some(value));
        known.ranges.retain(|local, range| {
            let theirs = other.ranges.get(local);
            theirs.map(|theirs| *range = (range.0.min(theirs.0), range.1.max(theirs.1))).is_some()
        });
    }

    fn enter_loop(&mut self, label: Label, body: &mut Vec<Statement>, known: &mut Known) {
        // A test that is sure to pass the first time costs one jump less at the end of the loop.
        if self.rotates_loops
            && let [Statement::If(test, _, otherwise), _, ..] = &body[..]
            && otherwise.is_empty()
            && !matches!(body.last(), Some(Statement::If(_, exit, _)) if !walk::completes(exit))
            && walk::occurrences(body, &Statement::Continue(label)) == 0
        {
            let mut first = test.clone();
            known.apply(&mut first);
            if first.known() == Some(0) {
                body.rotate_left(1);
            }
        }
        walk::statements(body, &mut |statement| {
            if let Statement::Set(local, _) = statement {
                known.forget(*local);
            }
        });
    }

    fn assume(&mut self, condition: &Expression, holds: bool, known: &mut Known) {
        known.learn(&if holds { condition.clone() } else { algebra::not(condition.clone()) });
    }
}
