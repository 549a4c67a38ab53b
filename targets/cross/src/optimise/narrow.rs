//! Uses bytes for locals, parameters and results that never exceed one.

use super::callers::Callers;
use crate::ir::Expression::{Call, Compare, Local, LowByte};
use crate::ir::algebra::{fits_byte, low_byte, widen};
use crate::ir::*;

pub fn run(program: &mut Program) {
    let callers = Callers::of(program);
    for id in (0..program.functions.len()).rev().map(FunctionId) {
        for local in (0..program.functions[id.0].locals.len()).map(LocalId) {
            if is_narrow(program, &callers, id, local) {
                narrow_local(program, &callers, id, local);
            }
        }
        narrow_result(program, &callers, id);
    }
}

fn is_narrow(program: &Program, callers: &Callers, id: FunctionId, local: LocalId) -> bool {
    let function = &program.functions[id.0];
    let (Some(body), Width::Word) = (&function.body, function.locals[local.0]) else {
        return false;
    };
    let mut truncated = 0;
    walk::expressions(body, &mut |part| {
        truncated +=
            usize::from(matches!(part, LowByte(word) if **word == Local(Width::Word, local)));
    });
    let mut wide = walk::count(
        body,
        |s| matches!(s, Statement::Set(to, value) if *to == local && !fits_byte(value)),
    );
    if local.0 < function.parameters {
        let calls = callers.arguments(program, id);
        wide += calls.iter().filter(|arguments| !fits_byte(&arguments[local.0])).count();
    }
    wide == walk::count(body, |statement| steps_within_byte(statement, local))
        || truncated == walk::reads(body, local)
}

/// Whether this is a loop whose test keeps its one step of the counter from leaving a byte.
fn steps_within_byte(statement: &Statement, counter: LocalId) -> bool {
    let Statement::Loop(_, body) = statement else { return false };
    let [Statement::If(Compare(comparison, left, limit), exit, _), rest @ ..] = &body[..] else {
        return false;
    };
    let step = match (comparison, limit.known()) {
        (Comparison::GreaterOrEqual, _) if fits_byte(limit) => 1,
        (Comparison::LessOrEqual, _)
        | (Comparison::Equal, Some(0))
        | (Comparison::Less, Some(1..)) => u16::MAX,
        _ => return false,
    };
    let value = Local(Width::Word, counter);
    **left == value
        && !walk::completes(exit)
        && walk::writes(body, counter) == 1
        && rest.contains(&Statement::Set(counter, algebra::plus(value, step)))
}

fn narrow_local(program: &mut Program, callers: &Callers, id: FunctionId, local: LocalId) {
    let function = &mut program.functions[id.0];
    function.locals[local.0] = Width::Byte;
    let body = function.statements_mut();
    walk::statements_mut(body, &mut |statement| {
        for input in statement.inputs_mut() {
            input.replace_local(local, &widen(Local(Width::Byte, local)));
            algebra::simplify(input);
        }
        if let Statement::Set(written, value) = statement
            && *written == local
        {
            *value = low_byte(value.take());
        }
    });
    if local.0 < function.parameters {
        callers.change_arguments(program, id, |arguments| {
            arguments[local.0] = low_byte(arguments[local.0].take());
        });
    }
}

fn narrow_result(program: &mut Program, callers: &Callers, id: FunctionId) {
    let function = &mut program.functions[id.0];
    let (Some(body), Some(Width::Word)) = (&mut function.body, function.result) else { return };
    if walk::count(body, |s| matches!(s, Statement::Return(Some(value)) if !fits_byte(value))) > 0 {
        return;
    }
    function.result = Some(Width::Byte);
    walk::statements_mut(body, &mut |statement| {
        if let Statement::Return(Some(value)) = statement {
            *value = low_byte(value.take());
        }
    });
    for caller in callers.ids(id) {
        walk::expressions_mut(program.functions[caller.0].statements_mut(), &mut |part| {
            if let Call(width, callee, _) = part
                && *callee == id
            {
                *width = Width::Byte;
                *part = widen(part.take());
            }
        });
    }
}
