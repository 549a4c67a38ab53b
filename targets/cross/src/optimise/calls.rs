//! Drops constant and unused parameters and results, and merges identical functions.

use super::callers::Callers;
use super::{discard, edit, inline};
use crate::ir::*;

pub fn run(program: &mut Program) {
    let mut callers = Callers::of(program);
    for id in (0..program.functions.len()).rev().map(FunctionId) {
        if program.functions[id.0].body.is_some() && id != program.entry {
            for parameter in (0..program.functions[id.0].parameters).rev() {
                drop_parameter(program, &callers, id, parameter);
            }
            drop_result(program, &callers, id);
            merge(program, &mut callers, id);
        }
    }
}

fn drop_parameter(program: &mut Program, callers: &Callers, id: FunctionId, position: usize) {
    let calls = callers.arguments(program, id).into_iter();
    let mut given: Vec<_> = calls.map(|arguments| &arguments[position]).collect();
    let is_pure = given.iter().all(|argument| argument.is_pure());
    given.dedup();
    let constant = match given[..] {
        [only] if only.is_fixed() => Some(only.clone()),
        _ => None,
    };
    let function = &mut program.functions[id.0];
    let Some(body) = &mut function.body else { return };
    match constant {
        Some(value) => body.insert(0, Statement::Set(LocalId(position), value)),
        None if is_pure && walk::reads(body, LocalId(position)) == 0 => {}
        None => return,
    }
    function.parameters -= 1;
    let last = function.parameters;
    function.locals[position..=last].rotate_left(1);
    walk::locals_mut(body, &mut |local| {
        if (position..=last).contains(&local.0) {
            local.0 = if local.0 == position { last } else { local.0 - 1 };
        }
    });
    callers.change_arguments(program, id, |arguments| drop(arguments.remove(position)));
}

fn drop_result(program: &mut Program, callers: &Callers, id: FunctionId) {
    let function = &program.functions[id.0];
    if function.result.is_none() {
        return;
    }
    let mut returned = Vec::new();
    walk::statements(function.statements(), &mut |statement| {
        if let Statement::Return(value) = statement {
            returned.extend(value.clone());
        }
    });
    returned.dedup();
    let is_call =
        |part: &Expression| matches!(part, Expression::Call(_, callee, _) if *callee == id);
    let mut is_used = false;
    for caller in callers.functions(program, id) {
        walk::expressions(caller.statements(), &mut |part| is_used |= is_call(part));
    }
    match &returned[..] {
        _ if !is_used => {}
        [constant] if constant.is_fixed() => {
            for caller in callers.ids(id) {
                edit(&mut program.functions[caller.0], |code| {
                    inline::isolate(code, &is_call);
                    walk::rewrite(code.body, &mut |statement, out| match statement {
                        Statement::Set(local, call) if is_call(&call) => {
                            discard(call, out);
                            out.push(Statement::Set(local, constant.clone()));
                        }
                        _ => out.push(statement),
                    });
                });
            }
        }
        _ => return,
    }
    let function = &mut program.functions[id.0];
    function.result = None;
    edit(function, |code| {
        walk::rewrite(code.body, &mut |mut statement, out| {
            if let Statement::Return(value) = &mut statement {
                value.take().into_iter().for_each(|value| discard(value, out));
            }
            out.push(statement);
        });
    });
}

fn merge(program: &mut Program, callers: &mut Callers, id: FunctionId) {
    let this = &program.functions[id.0];
    let twin = program.functions[..id.0].iter().position(|other| {
        (other.parameters, other.result, &other.locals, &other.body)
            == (this.parameters, this.result, &this.locals, &this.body)
    });
    let Some(twin) = twin.map(FunctionId).filter(|_| !program.keeps_apart) else { return };
    program.functions[twin.0].is_hot |= program.functions[id.0].is_hot;
    program.functions[twin.0].is_hottest |= program.functions[id.0].is_hottest;
    callers.redirect(program, id, twin);
}
