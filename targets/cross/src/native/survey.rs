//! What must be known about the whole program before any function is lowered.

use super::Outside;
use crate::ir::{Address, Expression, FunctionId, Program, Statement, StaticId, walk};
use std::collections::BTreeSet;

pub struct Survey {
    /// For each function: whether callers only ever test its result, so that it can be a flag.
    answers_in_flags: Vec<bool>,
    /// For each static: how many times the code names it.
    mentions: Vec<usize>,
    /// The statics that the hottest functions name.
    hottest: BTreeSet<StaticId>,
    /// For each function: the statics that it may change. `None` stands for any of them.
    changes: Vec<BTreeSet<Option<StaticId>>>,
}

impl Survey {
    pub fn of(program: &Program, outside: &Outside) -> Survey {
        let count = program.functions.len();
        let mut survey = Survey {
            answers_in_flags: (program.functions.iter())
                .map(|function| function.body.is_some() && function.result.is_some())
                .collect(),
            mentions: vec![0; program.statics.len()],
            hottest: hottest_statics(program),
            changes: vec![BTreeSet::new(); count],
        };
        for callee in outside.functions.values().flat_map(|reach| reach.calls.keys()) {
            survey.answers_in_flags[callee.0] = false;
        }
        loop {
            let before = (survey.answers_in_flags.clone(), survey.changes.clone());
            survey.mentions.fill(0);
            for (owner, function) in program.functions.iter().enumerate() {
                match &function.body {
                    Some(body) => {
                        walk::statements(body, &mut |statement| survey.statement(owner, statement))
                    }
                    None => survey.changes[owner] = BTreeSet::from([None]),
                }
            }
            if before.0 == survey.answers_in_flags && before.1 == survey.changes {
                return survey;
            }
        }
    }

    /// The arithmetic routines come after the surveyed functions, and never do.
    pub fn answers_in_flags(&self, function: FunctionId) -> bool {
        self.answers_in_flags.get(function.0) == Some(&true)
    }

    /// The arithmetic routines' variable comes after the surveyed ones.
    pub fn mentions(&self, id: usize) -> usize {
        self.mentions.get(id).copied().unwrap_or(1)
    }

    pub fn is_hottest(&self, id: usize) -> bool {
        self.hottest.contains(&StaticId(id))
    }

    /// Whether working out `later` may change what `earlier` reads.
    pub fn disturbs(&self, later: &Expression, earlier: &Expression) -> bool {
        later.contains(&|call| {
            let Expression::Call(_, function, _) = call else { return false };
            let changes = &self.changes[function.0];
            earlier.contains(&|load| match load {
                Expression::Load(_, Address { base: None, .. }) => !changes.is_empty(),
                Expression::Load(_, Address { base, .. }) => {
                    changes.contains(base) || changes.contains(&None)
                }
                _ => false,
            })
        })
    }

    fn statement(&mut self, owner: usize, statement: &Statement) {
        match statement {
            Statement::Set(_, value) | Statement::Switch { value, .. } => {
                self.expression(owner, value, false);
            }
            Statement::Store(address, value) => {
                self.changes[owner].insert(address.base);
                self.mention(address);
                address.index.iter().for_each(|index| self.expression(owner, index, false));
                self.expression(owner, value, false);
            }
            Statement::Call(function, arguments) => {
                self.call(owner, *function);
                arguments.iter().for_each(|argument| self.expression(owner, argument, false));
            }
            Statement::If(condition, ..) => self.expression(owner, condition, true),
            Statement::Return(Some(value)) => {
                self.expression(owner, value, self.answers_in_flags[owner]);
            }
            _ => {}
        }
    }

    fn expression(&mut self, owner: usize, expression: &Expression, is_tested: bool) {
        match expression {
            Expression::Call(_, function, _) => {
                self.answers_in_flags[function.0] &= is_tested;
                self.call(owner, *function);
            }
            Expression::Load(_, address) | Expression::AddressOf(address) => self.mention(address),
            _ => {}
        }
        let tests = matches!(expression, Expression::And(..) | Expression::Or(..))
            || is_tested && matches!(expression, Expression::Not(_));
        expression.for_inputs(|operand| self.expression(owner, operand, tests));
    }

    fn call(&mut self, owner: usize, function: FunctionId) {
        let changes = self.changes[function.0].clone();
        self.changes[owner].extend(changes);
    }

    fn mention(&mut self, address: &Address) {
        if let Some(base) = address.base {
            self.mentions[base.0] += 1;
        }
    }
}

fn hottest_statics(program: &Program) -> BTreeSet<StaticId> {
    let mut statics = BTreeSet::new();
    let hottest = program.functions.iter().filter(|function| function.is_hottest);
    for body in hottest.flat_map(|function| &function.body) {
        walk::expressions(body, &mut |expression| {
            if let Expression::Load(_, address) = expression {
                statics.extend(address.base);
            }
        });
    }
    statics
}
