//! Writes out a loop with a known count, if that is no larger.

use super::Code;
use super::inline::cost;
use crate::ir::Expression::Constant;
use crate::ir::{Expression, Statement, algebra, walk};

pub fn run(code: &mut Code) {
    walk::rewrite(code.body, &mut |statement, before| {
        before.push(unrolled(&statement, before).unwrap_or(statement));
    });
}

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
