//! Rearranges counted loops.

use super::Code;
use super::inline::cost;
use crate::ir::Expression::{Constant, Local};
use crate::ir::walk::{self, Usage};
use crate::ir::{Expression, Label, Statement, algebra};

pub fn run(code: &mut Code) {
    let usage = Usage::of(code.body, code.locals.len());
    walk::rewrite(code.body, &mut |mut statement, before| {
        if let Statement::Loop(label, body) = &mut statement
            && let Some(position) =
                (0..body.len()).find(|&at| can_wait(*label, body, at, before, &usage))
        {
            body[position..].rotate_left(1);
        }
        match unrolled(&statement, before) {
            Some(straight) => before.push(straight),
            None => before.push(statement),
        }
    });
}

/// A loop with a known count, written out, if that is no larger.
fn unrolled(repeat: &Statement, before: &[Statement]) -> Option<Statement> {
    const MOST_TURNS: usize = 4;
    let Statement::Loop(label, body) = repeat else { return None };
    let [work @ .., Statement::Set(counter, step), Statement::If(test, exit, otherwise)] =
        &body[..]
    else {
        return None;
    };
    let start =
        before.iter().rfind(|earlier| walk::writes(std::slice::from_ref(earlier), *counter) > 0)?;
    let Statement::Set(_, value @ Constant(..)) = start else { return None };
    let is_simple = otherwise.is_empty()
        && !walk::completes(exit)
        && walk::writes(work, *counter) + walk::label_count(work) == 0
        && walk::occurrences(body, &Statement::Continue(*label)) == 0;
    let (mut value, mut straight) = (value.clone(), Vec::new());
    for _ in (0..MOST_TURNS).filter(|_| is_simple) {
        let mut turn = work.to_vec();
        walk::expressions_mut(&mut turn, &mut |part| part.replace_local(*counter, &value));
        straight.extend(turn);
        let evaluate = |expression: &Expression, value: &_| {
            let mut result = expression.clone();
            result.replace_local(*counter, value);
            algebra::simplify(&mut result);
            result.is_fixed().then_some(result)
        };
        value = evaluate(step, &value)?;
        let is_last = evaluate(test, &value)?.known()? != 0;
        straight.push(Statement::Set(*counter, value.clone()));
        if is_last {
            walk::simplify(&mut straight);
            straight.extend(exit.iter().cloned());
            return (cost(&straight) <= cost(body) + 4)
                .then_some(Statement::Block(*label, straight));
        }
    }
    None
}

/// An iterator steps before the loop's body runs, and so needs a copy of its counter. Moving the
/// step to the end leaves the loop that one would write by hand.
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
