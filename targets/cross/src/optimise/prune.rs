//! Drops what is never reached, and numbers the rest in order of appearance.

use super::effects::callees_first;
use super::{Code, bodies_mut, edit};
use crate::ir::{FunctionId, Label, LocalId, Program, StaticId, walk};

/// Hands out new numbers in the order that the old ones are first met.
#[derive(Default)]
struct Numbering {
    old: Vec<usize>,
    new: Vec<Option<usize>>,
}

impl Numbering {
    fn get(&mut self, old: usize) -> usize {
        if old >= self.new.len() {
            self.new.resize(old + 1, None);
        }
        *self.new[old].get_or_insert_with(|| {
            self.old.push(old);
            self.old.len() - 1
        })
    }

    fn select<T>(&self, items: &mut Vec<T>) {
        let mut all: Vec<_> = items.drain(..).map(Some).collect();
        items.extend(self.old.iter().filter_map(|&old| all[old].take()));
    }
}

pub fn run(program: &mut Program) {
    let mut functions = Numbering::default();
    for id in callees_first(program) {
        functions.get(id.0);
    }
    functions.select(&mut program.functions);
    program.entry = FunctionId(functions.get(program.entry.0));
    let mut statics = Numbering::default();
    for body in bodies_mut(program) {
        walk::calls_mut(body, &mut |callee, _| *callee = FunctionId(functions.get(callee.0)));
        walk::addresses_mut(body, &mut |at| {
            at.base = at.base.map(|base| StaticId(statics.get(base.0)))
        });
    }
    statics.select(&mut program.statics);
    program.functions.iter_mut().for_each(|function| edit(function, renumber));
}

pub(super) fn renumber(code: &mut Code) {
    let (mut locals, mut labels) = (Numbering::default(), Numbering::default());
    for parameter in 0..code.parameters {
        locals.get(parameter);
    }
    walk::locals_mut(code.body, &mut |local| *local = LocalId(locals.get(local.0)));
    locals.select(code.locals);
    walk::labels_mut(code.body, &mut |label| *label = Label(labels.get(label.0)));
}
