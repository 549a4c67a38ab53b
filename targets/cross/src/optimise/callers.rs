//! Which functions call each, so that a pass need not search the whole program for a call.

use crate::ir::{Expression, Function, FunctionId, Program, walk};
use std::collections::BTreeSet;

/// It may name a caller whose calls have since gone.
pub struct Callers(Vec<BTreeSet<FunctionId>>);

impl Callers {
    pub fn of(program: &Program) -> Callers {
        let mut callers = vec![BTreeSet::new(); program.functions.len()];
        for (caller, function) in program.functions.iter().enumerate() {
            walk::calls(function.statements(), &mut |callee, _| {
                callers[callee.0].insert(FunctionId(caller));
            });
        }
        Callers(callers)
    }

    pub fn ids(&self, callee: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.0[callee.0].iter().copied()
    }

    pub fn functions<'a>(
        &self,
        program: &'a Program,
        callee: FunctionId,
    ) -> impl Iterator<Item = &'a Function> {
        self.ids(callee).map(|caller| &program.functions[caller.0])
    }

    /// The arguments of every call.
    pub fn arguments<'a>(&self, program: &'a Program, callee: FunctionId) -> Vec<&'a [Expression]> {
        let mut all = Vec::new();
        for caller in self.functions(program, callee) {
            walk::calls(caller.statements(), &mut |called, arguments| {
                all.extend((called == callee).then_some(arguments));
            });
        }
        all
    }

    pub fn change_arguments(
        &self,
        program: &mut Program,
        callee: FunctionId,
        change: impl Fn(&mut Vec<Expression>),
    ) {
        for caller in self.ids(callee) {
            walk::calls_mut(program.functions[caller.0].statements_mut(), &mut |called, given| {
                if *called == callee {
                    change(given);
                }
            });
        }
    }

    /// Makes every call of one function a call of the other.
    pub fn redirect(&mut self, program: &mut Program, from: FunctionId, to: FunctionId) {
        for caller in std::mem::take(&mut self.0[from.0]) {
            walk::calls_mut(program.functions[caller.0].statements_mut(), &mut |called, _| {
                *called = if *called == from { to } else { *called };
            });
            self.0[to.0].insert(caller);
        }
    }
}
