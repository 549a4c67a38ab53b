//! Splits each local into the parts that no value passes between. After that, counting a local's
//! reads and writes says all that the other passes need to know.

use super::dataflow::{self, Analysis};
use super::{Code, new_local, walk};
use crate::ir::{Expression, Label, LocalId, Statement};
use std::collections::{BTreeMap, BTreeSet};

/// Each write first gets a local of its own. A read then unites all the writes that reach it.
struct Webs {
    original: Vec<LocalId>,
    parent: Vec<LocalId>,
}

pub fn run(code: &mut Code) {
    let usage = walk::Usage::of(code.body, code.locals.len());
    let mut original: Vec<_> = (0..code.locals.len()).map(LocalId).collect();
    walk::statements_mut(code.body, &mut |statement| {
        if let Statement::Set(local, value) = statement
            && usage.writes[local.0] + usize::from(local.0 < code.parameters) > 1
        {
            original.push(*local);
            *local = new_local(code.locals, value.width());
        }
    });
    let mut webs = Webs { parent: (0..original.len()).map(LocalId).collect(), original };
    let entry = (0..code.parameters).map(|id| (LocalId(id), BTreeSet::from([LocalId(id)])));
    dataflow::run(&mut webs, code.body, entry.collect());
    walk::locals_mut(code.body, &mut |local| *local = webs.root(*local));
}

impl Webs {
    fn root(&self, mut local: LocalId) -> LocalId {
        while self.parent[local.0] != local {
            local = self.parent[local.0];
        }
        local
    }

    fn written(&self, statement: &Statement) -> Option<(LocalId, LocalId)> {
        let Statement::Set(local, _) = statement else { return None };
        (self.original[local.0] != *local).then_some((self.original[local.0], *local))
    }
}

impl Analysis for Webs {
    type State = BTreeMap<LocalId, BTreeSet<LocalId>>;

    fn step(&mut self, statement: &mut Statement, state: &mut Self::State) {
        for input in statement.inputs_mut() {
            input.each_mut(&mut |part| {
                if let Expression::Local(_, local) = part
                    && let Some(writes) = state.get(local)
                {
                    let roots: BTreeSet<_> = writes.iter().map(|write| self.root(*write)).collect();
                    // The lowest is kept so that a parameter stays one.
                    *local = roots.first().copied().unwrap_or(*local);
                    roots.iter().for_each(|root| self.parent[root.0] = *local);
                }
            });
        }
        if let Some((original, write)) = self.written(statement) {
            state.insert(original, BTreeSet::from([write]));
        }
    }

    fn merge(&mut self, state: &mut Self::State, other: Self::State) {
        for (local, writes) in other {
            state.entry(local).or_default().extend(writes);
        }
    }

    fn enter_loop(&mut self, _: Label, body: &mut Vec<Statement>, state: &mut Self::State) {
        walk::statements(body, &mut |statement| {
            if let Some((original, write)) = self.written(statement) {
                state.entry(original).or_default().insert(write);
            }
        });
    }
}
