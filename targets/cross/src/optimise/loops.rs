//! An iterator steps before the loop's body runs, and so needs a copy of its counter. Moving the
//! step to the end leaves the loop that one would write by hand.

use super::Code;
use super::walk::{self, Usage};
use crate::ir::Expression::Local;
use crate::ir::{Label, Statement};
use crate::optimise::algebra;

pub fn run(code: &mut Code) {
    let usage = Usage::of(code.body, code.locals.len());
    walk::rewrite(code.body, &mut |mut statement, before| {
        if let Statement::Loop(label, body) = &mut statement
            && let Some(position) =
                (0..body.len()).find(|&at| can_wait(*label, body, at, before, &usage))
        {
            body[position..].rotate_left(1);
        }
        before.push(statement);
    });
}

fn can_wait(
    label: Label,
    body: &[Statement],
    at: usize,
    before: &[Statement],
    usage: &Usage,
) -> bool {
    let Statement::Set(counter, step) = &body[at] else { return false };
    let is_counter = |value: &_| matches!(value, Local(_, local) if local == counter);
    let rest = &body[at + 1..];
    algebra::split_sum(step).is_some_and(|(value, _)| is_counter(value))
        && body[..at].iter().any(|earlier| {
            matches!(earlier, Statement::Set(copy, value) if is_counter(value) && walk::reads(rest, *copy) > 0)
        })
        && walk::reads(rest, *counter) + walk::writes(rest, *counter) == 0
        && walk::occurrences(rest, &Statement::Continue(label)) == 0
        // A `break` now skips the step, so the counter must start afresh and die with the loop.
        && walk::reads(body, *counter) == usage.reads[counter.0]
        && before.iter().any(|earlier| matches!(earlier, Statement::Set(local, _) if local == counter))
}
