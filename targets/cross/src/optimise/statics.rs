//! Drops variables that are never read or never written, and makes private ones local.

use super::dataflow::{self, Analysis};
use super::effects::{Effects, Summary};
use super::{Code, bodies, discard, edit, inline, new_local};
use crate::ir::*;

/// How the whole program uses one static.
#[derive(Clone, Default)]
struct Uses {
    is_read: bool,
    /// Something other than zero may be stored.
    is_changed: bool,
    /// It is reached in some other way than as one whole scalar.
    is_divided: bool,
}

pub fn run(program: &mut Program) {
    let summary = Summary::of(program);
    for (id, uses) in uses(program).into_iter().enumerate() {
        let id = StaticId(id);
        if summary.exposed.contains(&Some(id))
            || matches!(program.statics[id.0].storage, Storage::Table(_))
        {
            continue;
        }
        if !uses.is_read || !uses.is_changed {
            users(program, &summary, id)
                .for_each(|function| edit(function, |code| remove(code, id)));
        } else if !uses.is_divided && is_private(program, &summary, id) {
            users(program, &summary, id).for_each(|function| localise(function, id));
        }
    }
}

fn users<'a>(
    program: &'a mut Program,
    summary: &Summary,
    id: StaticId,
) -> impl Iterator<Item = &'a mut Function> {
    let functions = program.functions.iter_mut().zip(&summary.functions);
    functions.filter_map(move |(function, Effects { reads, writes })| {
        (reads.contains(&Some(id)) || writes.contains(&Some(id))).then_some(function)
    })
}

fn uses(program: &Program) -> Vec<Uses> {
    let mut all = vec![Uses::default(); program.statics.len()];
    let mut note = |at: &Address, width: Width, reads: bool, changes: bool| {
        if let Some(base) = at.base {
            let whole = program.statics[base.0].storage.size() == width.bytes().into();
            all[base.0].is_read |= reads;
            all[base.0].is_changed |= changes;
            all[base.0].is_divided |= !whole || at.index.is_some() || at.offset != 0;
        }
    };
    for body in bodies(program) {
        walk::statements(body, &mut |statement| {
            // A read that only feeds the variable's own next value does not count.
            let mut feeds = None;
            if let Statement::Store(at, value) = statement {
                note(at, value.width(), false, value.known() != Some(0));
                feeds = at.base.filter(|_| statement.inputs().iter().all(|input| input.is_pure()));
            }
            for input in statement.inputs() {
                input.each(&mut |part| {
                    if let Expression::Load(width, at) = part {
                        note(at, *width, at.base != feeds, false);
                    }
                });
            }
        });
    }
    all
}

fn remove(code: &mut Code, id: StaticId) {
    let is_load =
        |part: &Expression| matches!(part, Expression::Load(_, at) if at.base == Some(id));
    inline::isolate(code, &is_load);
    walk::rewrite(code.body, &mut |mut statement, out| match statement {
        Statement::Store(ref at, _) if at.base == Some(id) => {
            statement.for_inputs_mut(|input| discard(input.take(), out));
        }
        Statement::Set(local, load) if is_load(&load) => {
            let zero = Expression::Constant(load.width(), 0);
            discard(load, out);
            out.push(Statement::Set(local, zero));
        }
        _ => out.push(statement),
    });
}

/// Finds any read of a static that the same call of the function has not written.
struct Privacy<'a> {
    id: StaticId,
    summary: &'a Summary,
    is_private: bool,
}

impl Privacy<'_> {
    fn is_touched_by(&self, callee: FunctionId) -> bool {
        self.summary.functions[callee.0].writes.contains(&Some(self.id))
    }
}

impl Analysis for Privacy<'_> {
    /// Whether the static holds what this function wrote.
    type State = bool;

    fn step(&mut self, statement: &mut Statement, is_own: &mut bool) {
        for input in statement.inputs() {
            input.each(&mut |part| match part {
                Expression::Load(_, at) if at.base == Some(self.id) => self.is_private &= *is_own,
                Expression::Call(_, callee, _) => *is_own &= !self.is_touched_by(*callee),
                _ => {}
            });
        }
        match statement {
            Statement::Store(at, _) => *is_own |= at.base == Some(self.id),
            Statement::Call(callee, _) => *is_own &= !self.is_touched_by(*callee),
            _ => {}
        }
    }

    fn merge(&mut self, is_own: &mut bool, other: bool) {
        *is_own &= other;
    }

    fn enter_loop(&mut self, _: Label, body: &mut Vec<Statement>, is_own: &mut bool) {
        walk::calls(body, &mut |callee, _| *is_own &= !self.is_touched_by(callee));
    }
}

fn is_private(program: &mut Program, summary: &Summary, id: StaticId) -> bool {
    let mut privacy = Privacy { id, summary, is_private: true };
    for (function, effects) in program.functions.iter_mut().zip(&summary.functions) {
        if privacy.is_private && effects.reads.contains(&Some(id)) {
            dataflow::run(&mut privacy, function.statements_mut(), false);
        }
    }
    privacy.is_private
}

fn localise(function: &mut Function, id: StaticId) {
    edit(function, |code| {
        let mut local = None;
        let mut local = |width| *local.get_or_insert_with(|| new_local(code.locals, width));
        walk::expressions_mut(code.body, &mut |part| {
            if let Expression::Load(width, at) = part
                && at.base == Some(id)
            {
                *part = Expression::Local(*width, local(*width));
            }
        });
        walk::statements_mut(code.body, &mut |statement| {
            if let Statement::Store(at, value) = statement
                && at.base == Some(id)
            {
                *statement = Statement::Set(local(value.width()), value.take());
            }
        });
    });
}
