//! Makes two functions of one that only tests its argument, one for each outcome.
//!
//! A caller that has just compared something then branches to the right one, and no `bool` is made.

use super::{bodies, bodies_mut, inline};
use crate::ir::Expression::*;
use crate::ir::*;

/// The most that the function may cost, for each call that would have had to make a `bool`.
const GAIN_A_CALL: usize = 12;
const LEAST_CALLS: usize = 3;
const ARGUMENT: LocalId = LocalId(0);

pub fn run(program: &mut Program) {
    for id in (0..program.functions.len()).map(FunctionId) {
        if !is_worth_splitting(program, id) {
            continue;
        }
        let [yes, no] = [true, false].map(|holds| {
            let mut half = program.functions[id.0].clone();
            half.name = format!("{}.{holds}", half.name);
            half.parameters = 0;
            half.body
                .get_or_insert_default()
                .insert(0, Statement::Set(ARGUMENT, algebra::truth(holds)));
            program.functions.push(half);
            vec![Statement::Call(FunctionId(program.functions.len() - 1), Vec::new())]
        });
        for body in bodies_mut(program) {
            walk::statements_mut(body, &mut |statement| {
                if let Statement::Call(callee, arguments) = statement
                    && *callee == id
                {
                    *statement = Statement::If(arguments[0].take(), yes.clone(), no.clone());
                }
            });
        }
    }
}

fn is_worth_splitting(program: &Program, id: FunctionId) -> bool {
    let function = &program.functions[id.0];
    let (Some(body), 1, None) = (&function.body, function.parameters, function.result) else {
        return false;
    };
    let mut tests = 0;
    walk::statements(body, &mut |statement| {
        if let Statement::If(condition, ..) = statement {
            tests += tests_in(condition);
        }
    });
    if function.locals[0] != Width::Byte || tests != walk::reads(body, ARGUMENT) {
        return false;
    }
    let mut gainers = 0;
    for caller in bodies(program) {
        walk::calls(caller, &mut |callee, arguments| {
            gainers +=
                usize::from(callee == id && matches!(arguments, [Compare(..) | And(..) | Or(..)]));
        });
    }
    gainers >= LEAST_CALLS && inline::cost(body) <= gainers * GAIN_A_CALL
}

/// How many times the condition asks whether the argument is zero.
fn tests_in(condition: &Expression) -> usize {
    match condition {
        Local(_, ARGUMENT) => 1,
        Not(inner) => tests_in(inner),
        And(left, right) | Or(left, right) => tests_in(left) + tests_in(right),
        _ => 0,
    }
}
