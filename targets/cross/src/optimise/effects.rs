//! What each function and expression may read and write.

use super::bodies;
use crate::ir::*;
use std::collections::BTreeSet;

/// A static, or `None` for the machine.
type Region = Option<StaticId>;

#[derive(Clone, Default)]
pub struct Effects {
    pub reads: BTreeSet<Region>,
    pub writes: BTreeSet<Region>,
}

impl Effects {
    /// Whether it matters which of the two comes first.
    pub fn conflicts(&self, other: &Effects) -> bool {
        !self.writes.is_disjoint(&other.reads)
            || !self.writes.is_disjoint(&other.writes)
            || !self.reads.is_disjoint(&other.writes)
    }
}

pub struct Summary {
    /// What a pointer can reach: the statics whose address is taken.
    pub exposed: BTreeSet<Region>,
    pub functions: Vec<Effects>,
}

/// Every function that the entry reaches, each after all that it calls.
pub fn callees_first(program: &Program) -> Vec<FunctionId> {
    fn visit(program: &Program, id: FunctionId, seen: &mut [bool], order: &mut Vec<FunctionId>) {
        if !std::mem::replace(&mut seen[id.0], true) {
            let body = program.functions[id.0].statements();
            walk::calls(body, &mut |callee, _| visit(program, callee, seen, order));
            order.push(id);
        }
    }
    let mut order = Vec::new();
    visit(program, program.entry, &mut vec![false; program.functions.len()], &mut order);
    order
}

impl Summary {
    pub fn of(program: &Program) -> Summary {
        let mut exposed = BTreeSet::new();
        for body in bodies(program) {
            walk::expressions(body, &mut |part| {
                if let Expression::AddressOf(Address { base: Some(base), .. }) = part {
                    exposed.insert(Some(*base));
                }
            });
        }
        let functions = vec![Effects::default(); program.functions.len()];
        let mut summary = Summary { exposed, functions };
        for id in callees_first(program) {
            let function = &program.functions[id.0];
            summary.functions[id.0] = match &function.body {
                Some(body) => summary.of_body(body),
                None if function.locals.contains(&Width::Word) => {
                    let writes = summary.exposed.iter().copied().chain([None]).collect();
                    Effects { reads: summary.exposed.clone(), writes }
                }
                None => Effects { reads: BTreeSet::new(), writes: BTreeSet::from([None]) },
            };
        }
        summary
    }

    fn touch(&self, address: &Address, regions: &mut BTreeSet<Region>) {
        match address.base {
            Some(_) => regions.extend([address.base]),
            None => regions.extend(&self.exposed),
        }
    }

    fn call(&self, callee: FunctionId, effects: &mut Effects) {
        effects.reads.extend(&self.functions[callee.0].reads);
        effects.writes.extend(&self.functions[callee.0].writes);
    }

    /// Adds the effects of one node, without those of its operands.
    pub fn add_node(&self, node: &Expression, effects: &mut Effects) {
        match node {
            Expression::Load(_, address) => self.touch(address, &mut effects.reads),
            Expression::Call(_, callee, _) => self.call(*callee, effects),
            _ => {}
        }
    }

    /// Adds the effects of one statement, without those of its inputs and lists.
    pub fn add_statement(&self, statement: &Statement, effects: &mut Effects) {
        match statement {
            Statement::Store(address, _) => self.touch(address, &mut effects.writes),
            Statement::Call(callee, _) => self.call(*callee, effects),
            _ => {}
        }
    }

    pub fn of_body(&self, body: &[Statement]) -> Effects {
        let mut effects = Effects::default();
        walk::statements(body, &mut |statement| {
            statement.for_inputs(|input| input.each(&mut |node| self.add_node(node, &mut effects)));
            self.add_statement(statement, &mut effects);
        });
        effects
    }
}
