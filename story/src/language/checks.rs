//! Errors that can only be seen in the story as a whole.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::declare::within;
use super::source::{Checked, Problem, Span};
use crate::model::{RoutineId, Step};
use crate::usage::Usage;

/// Longer chains of calls could not run, whatever is inlined.
const CHAIN_LIMIT: usize = 100;
const RULE_LIMIT: usize = 4000;
const STEP_LIMIT: usize = 60_000;
const TEXT_LIMIT: usize = 300_000;

impl Compiler<'_> {
    /// No routine may call itself, even through others, so that the stack's depth is known.
    pub fn check_calls(&mut self) {
        let callees = |steps: &[Step]| {
            let used = Usage::of_steps(steps);
            used.calls
                .keys()
                .chain(self.model.performed.iter().filter(|_| used.performs))
                .copied()
                .collect()
        };
        let callees: Vec<Vec<RoutineId>> =
            self.model.routines.iter().map(|it| callees(&it.steps)).collect();
        let mut depths = BTreeMap::new();
        for start in (0..callees.len()).map(RoutineId) {
            let mut path = Vec::new();
            if chain_depth(start, &callees, &mut path, &mut depths).is_none() {
                self.problems.push(self.call_problem(&path));
                return;
            }
        }
        if self.is_classic {
            self.check_start();
        }
    }

    /// Before the first command there is no verb to run.
    fn check_start(&mut self) {
        let mut seen = BTreeSet::new();
        let mut waiting = Vec::from_iter(self.model.hooks.first().copied());
        while let Some(id) = waiting.pop() {
            let used = Usage::of_steps(&self.model.routines[id.0].steps);
            if used.performs {
                let span = self.origins.get(&id).copied().unwrap_or_default();
                let problem = "this reaches `verb stops` at the start, when no verb has been typed";
                return self.problems.push(span.problem(problem));
            }
            waiting.extend(used.calls.into_keys().filter(|&callee| seen.insert(callee)));
        }
    }

    fn call_problem(&self, path: &[RoutineId]) -> Problem {
        let circle = path
            .iter()
            .position(|id| Some(id) == path.last())
            .filter(|&start| start < path.len() - 1);
        let path = &path[circle.unwrap_or(0)..];
        let own =
            path.iter().filter_map(|id| self.origins.get(id)).find(|span| !self.in_library(**span));
        let span = own.copied().unwrap_or_default();
        if circle.is_none() {
            return span
                .problem(format!("calls from here nest past the limit of {CHAIN_LIMIT} deep"));
        }
        let names: Vec<&str> =
            path.iter().map(|id| self.model.routines[id.0].name.as_str()).collect();
        span.problem("this calls itself, which nothing may")
            .help(format!("the circle is: {}", names.join(" > ")))
    }

    /// Refuses at once what the packer would take long to refuse.
    pub fn check_size(&self) -> Checked<()> {
        let (mut steps, mut texts) = (0, BTreeSet::new());
        for routine in &self.model.routines {
            let used = Usage::of_steps(&routine.steps);
            steps += used.size;
            texts.extend(used.texts.into_keys());
        }
        let characters = texts.iter().chain(&self.model.names).map(String::len).sum();
        within(self.origins.len(), RULE_LIMIT, "rules and routines", Span::default())?;
        within(steps, STEP_LIMIT, "steps and conditions", Span::default())?;
        within(characters, TEXT_LIMIT, "characters of text", Span::default())
    }
}

/// `None` if there is a circle or the chain is too long, and then `path` shows it.
fn chain_depth(
    id: RoutineId,
    callees: &[Vec<RoutineId>],
    path: &mut Vec<RoutineId>,
    depths: &mut BTreeMap<RoutineId, usize>,
) -> Option<usize> {
    let is_circle = path.contains(&id);
    path.push(id);
    if is_circle || path.len() + depths.get(&id).unwrap_or(&0) > CHAIN_LIMIT {
        return None;
    }
    if !depths.contains_key(&id) {
        let mut deepest = 0;
        for &callee in &callees[id.0] {
            deepest = deepest.max(chain_depth(callee, callees, path, depths)? + 1);
        }
        depths.insert(id, deepest);
    }
    path.pop();
    Some(depths[&id])
}
