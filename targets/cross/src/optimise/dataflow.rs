//! Carries knowledge forwards along every path through a function.

use crate::ir::{Expression, Label, Statement};
use std::collections::BTreeMap;

pub trait Analysis {
    type State: Clone;

    /// Covers the statement's inputs and its own effect, but not the lists inside it.
    fn step(&mut self, statement: &mut Statement, state: &mut Self::State);

    fn merge(&mut self, state: &mut Self::State, other: Self::State);

    /// Must make the state true of every turn of the loop, as the body is visited only once.
    fn enter_loop(&mut self, _label: Label, _body: &mut Vec<Statement>, _state: &mut Self::State) {}

    fn assume(&mut self, _condition: &Expression, _holds: bool, _state: &mut Self::State) {}
}

pub fn run<A: Analysis>(analysis: &mut A, body: &mut [Statement], state: A::State) {
    Walker { analysis, breaks: BTreeMap::new() }.list(body, state);
}

struct Walker<'a, A: Analysis> {
    analysis: &'a mut A,
    breaks: BTreeMap<Label, Vec<A::State>>,
}

impl<A: Analysis> Walker<'_, A> {
    /// Gives the state at the end, if the end is reached. Dead code is visited with a stale one.
    fn list(&mut self, body: &mut [Statement], mut state: A::State) -> Option<A::State> {
        let mut is_reached = true;
        for statement in body {
            self.analysis.step(statement, &mut state);
            let ends: Vec<_> = match statement {
                Statement::Set(..) | Statement::Store(..) | Statement::Call(..) => continue,
                Statement::Continue(_) | Statement::Return(_) => Vec::new(),
                Statement::Break(label) => {
                    self.breaks.entry(*label).or_default().push(state.clone());
                    Vec::new()
                }
                Statement::If(condition, then, otherwise) => {
                    let branches = [(true, then), (false, otherwise)].map(|(holds, branch)| {
                        let mut state = state.clone();
                        self.analysis.assume(condition, holds, &mut state);
                        self.list(branch, state)
                    });
                    branches.into_iter().flatten().collect()
                }
                Statement::Switch { .. } => {
                    let arms = statement.lists_mut().into_iter();
                    arms.filter_map(|arm| self.list(arm, state.clone())).collect()
                }
                Statement::Block(label, inner) => {
                    let end = self.list(inner, state.clone());
                    self.breaks.remove(label).into_iter().flatten().chain(end).collect()
                }
                Statement::Loop(label, inner) => {
                    self.analysis.enter_loop(*label, inner, &mut state);
                    self.list(inner, state.clone());
                    self.breaks.remove(label).unwrap_or_default()
                }
            };
            let mut ends = ends.into_iter();
            match ends.next() {
                Some(first) => state = first,
                None => is_reached = false,
            }
            ends.for_each(|other| self.analysis.merge(&mut state, other));
        }
        is_reached.then_some(state)
    }
}
