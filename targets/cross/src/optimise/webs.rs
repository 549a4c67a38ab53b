//! Splits each local into the parts that no value passes between. After that, counting a local's
//! reads and writes says all that the other passes need to know.

use super::dataflow::{self, Analysis};
use super::{Code, new_local};
use crate::ir::{Expression, Label, LocalId, Statement, walk};
use std::ops::Range;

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
    if original.len() == usage.writes.len() {
        return;
    }
    let mut webs = Webs { parent: (0..original.len()).map(LocalId).collect(), original };
    let entry = (0..code.parameters).map(|id| (LocalId(id), LocalId(id)));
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

/// Where the writes of one local are among those that reach a point.
fn writes_of(reaching: &[(LocalId, LocalId)], local: LocalId) -> Range<usize> {
    reaching.partition_point(|it| it.0 < local)..reaching.partition_point(|it| it.0 <= local)
}

impl Analysis for Webs {
    /// The writes that reach a point, each after its original local, in order.
    type State = Vec<(LocalId, LocalId)>;

    fn step(&mut self, statement: &mut Statement, reaching: &mut Self::State) {
        statement.for_inputs_mut(|input| {
            input.each_mut(&mut |part| {
                let Expression::Local(_, local) = part else { return };
                let writes = &reaching[writes_of(reaching, *local)];
                // The lowest is kept so that a parameter stays one.
                *local = writes.iter().map(|it| self.root(it.1)).min().unwrap_or(*local);
                for &(_, write) in writes {
                    let root = self.root(write);
                    self.parent[root.0] = *local;
                }
            });
        });
        if let Some((original, write)) = self.written(statement) {
            reaching.splice(writes_of(reaching, original), [(original, write)]);
        }
    }

    fn merge(&mut self, reaching: &mut Self::State, other: Self::State) {
        if *reaching != other {
            reaching.extend(other);
            reaching.sort();
            reaching.dedup();
        }
    }

    fn enter_loop(&mut self, _: Label, body: &mut Vec<Statement>, reaching: &mut Self::State) {
        let mut inside = Vec::new();
        walk::statements(body, &mut |statement| inside.extend(self.written(statement)));
        self.merge(reaching, inside);
    }
}
