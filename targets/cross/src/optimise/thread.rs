//! Where each path through a statement sets a local for the next statement to look at, moves the
//! looking into the paths. This is what turns an inlined `bool` or `Option` into plain jumps.

use super::Code;
use crate::ir::Statement::{self, *};
use crate::ir::walk::{self, Usage};
use crate::ir::{Expression, Label, LocalId};
use std::mem::take;

pub fn run(code: &mut Code) {
    let usage = Usage::of(code.body, code.locals.len());
    Threader { usage, labels: walk::label_count(code.body) }.list(code.body);
}

struct Threader {
    usage: Usage,
    labels: usize,
}

/// Visits each list at a point from which control goes straight to the end of `statement`.
fn exits(statement: &mut Statement, visit: &mut dyn FnMut(&mut Vec<Statement>)) {
    let (falls_out, label) = match statement {
        Block(label, _) => (true, Some(*label)),
        Loop(label, _) => (false, Some(*label)),
        _ => (true, None),
    };
    for list in statement.lists_mut() {
        if falls_out {
            ends(list, visit);
        }
        if let Some(label) = label {
            walk::rewrite(list, &mut |statement, out| {
                if statement == Break(label) {
                    ends(out, visit);
                }
                out.push(statement);
            });
        }
    }
}

fn ends(list: &mut Vec<Statement>, visit: &mut dyn FnMut(&mut Vec<Statement>)) {
    match list.last_mut() {
        Some(last) if last.has_lists() && !is_guard(last) => exits(last, visit),
        Some(Break(_) | Continue(_) | Return(_)) => {}
        _ => visit(list),
    }
}

fn is_guard(statement: &Statement) -> bool {
    matches!(statement, If(_, then, otherwise) if otherwise.is_empty() && !walk::completes(then))
}

/// What the straight code at the end of a list leaves in the local.
fn last_value(list: &[Statement], local: LocalId) -> Option<&Expression> {
    let mut straight = list.iter().rev().take_while(|statement| !statement.has_lists());
    straight.find_map(|statement| match statement {
        Set(written, value) if *written == local => Some(value),
        _ => None,
    })
}

fn only_local(test: &Expression) -> Option<LocalId> {
    let mut locals = Vec::new();
    test.each_local(&mut |local| locals.push(local));
    locals.dedup();
    if locals.len() == 1 && test.needs_only_locals() { locals.pop() } else { None }
}

impl Threader {
    fn list(&mut self, body: &mut Vec<Statement>) {
        for mut statement in take(body) {
            statement.for_lists_mut(|inner| self.list(inner));
            let Some(previous) = body.last_mut().filter(|last| last.has_lists()) else {
                body.push(statement);
                continue;
            };
            self.split(previous, &mut statement);
            match &mut statement {
                Return(Some(Expression::Local(_, local))) | Set(_, Expression::Local(_, local))
                    if self.is_handed_over(previous, *local) =>
                {
                    exits(previous, &mut |list| list.push(statement.clone()));
                }
                If(test, ..) if self.is_decided(previous, test) => {
                    *previous = self.thread(previous.clone(), statement);
                }
                _ => body.push(statement),
            }
        }
    }

    /// Peels off the first part of `a && b` or `a || b`, if that part can be threaded.
    fn split(&self, previous: &mut Statement, statement: &mut Statement) {
        let If(test, then, otherwise) = statement else { return };
        let mut first = &*test;
        while let Expression::And(left, _) | Expression::Or(left, _) = first {
            first = left;
        }
        if first == test || !self.is_decided(previous, first) {
            return;
        }
        // The branch that both parts lead to is repeated, so it must be no more than a jump.
        let is_cheap =
            |list: &[Statement]| matches!(list, [] | [Break(_) | Continue(_) | Return(None)]);
        match test.clone() {
            Expression::And(left, right) if is_cheap(otherwise) => {
                (*test, *then) = (*left, vec![If(*right, take(then), otherwise.clone())]);
            }
            Expression::Or(left, right) if is_cheap(then) => {
                (*test, *otherwise) = (*left, vec![If(*right, then.clone(), take(otherwise))]);
            }
            _ => return,
        }
        self.split(previous, statement);
    }

    /// Whether setting the local is the last act of every path, and nothing else reads it.
    fn is_handed_over(&self, previous: &mut Statement, local: LocalId) -> bool {
        let mut all = self.usage.reads[local.0] == 1;
        exits(previous, &mut |list| all &= last_value(list, local).is_some());
        all
    }

    /// Whether copying the test into each path leaves no more tests than there were.
    fn is_decided(&self, previous: &mut Statement, test: &Expression) -> bool {
        let Some(local) = only_local(test) else { return false };
        let is_flag = self.usage.reads[local.0] == 1;
        let (mut decided, mut open) = (0, 0);
        exits(previous, &mut |list| match last_value(list, local) {
            Some(Expression::Constant(..)) => decided += 1,
            Some(
                Expression::Compare(..)
                | Expression::And(..)
                | Expression::Or(..)
                | Expression::Not(_),
            ) if is_flag => decided += 1,
            _ => open += 1,
        });
        decided > 0 && open <= 1
    }

    fn thread(&mut self, mut previous: Statement, branch: Statement) -> Statement {
        let If(test, mut then, otherwise) = branch else { return branch };
        let [yes, no, end] = [0, 1, 2].map(|offset| Label(self.labels + offset));
        self.labels += 3;
        exits(&mut previous, &mut |list| {
            list.push(If(test.clone(), vec![Break(yes)], vec![Break(no)]))
        });
        then.insert(0, Block(yes, vec![previous]));
        then.push(Break(end));
        Block(end, [Block(no, then)].into_iter().chain(otherwise).collect())
    }
}
