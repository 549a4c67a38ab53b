//! Takes out of a game's routines whatever cannot happen in it, and joins what is left.
//!
//! This is how a game comes to carry only the parts of the library that it uses: with nothing
//! wearable, nothing is ever worn, and every test for that goes.

mod conditions;
mod inline;
mod merge_traits;
mod purity;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use self::merge_traits::merge_traits;
use self::purity::questions;
use crate::halving::halve_noun_scans;
use crate::model::{Flag, Model, Operand, Routine, RoutineId, State, Step, Variable};
use crate::usage::Usage;

/// Each round can only shrink the game, so stopping early would be safe.
const MOST_ROUNDS: usize = 40;

pub fn simplify(model: &mut Model) {
    halve_noun_scans(model);
    merge_traits(model);
    model.written = Some((model.routines.clone(), model.traits.clone()));
    shrink(model, true);
}

/// The game as it would be if no routine had been merged into another.
pub fn kept_apart(model: &Model) -> Model {
    let mut apart = model.clone();
    if let Some(written) = apart.written.take() {
        (apart.routines, apart.traits) = written;
        shrink(&mut apart, false);
    }
    apart
}

fn shrink(model: &mut Model, merges: bool) {
    for _ in 0..MOST_ROUNDS {
        let usage = Usage::of(model);
        let questions = questions(model);
        let mut uses: Vec<_> = model.routines.iter().map(|it| Usage::of_steps(&it.steps)).collect();
        let mut changed = false;
        for &id in usage.calls.keys() {
            let steps = mem::take(&mut model.routines[id.0].steps);
            let mut simpler = Simplifier {
                model,
                usage: &usage,
                uses: &uses,
                questions: &questions,
                within: id,
                given: None,
                merges,
            }
            .steps(&steps);
            drop_last(&mut simpler, &Step::Return);
            changed |= simpler != steps;
            let routine = &mut model.routines[id.0];
            uses[id.0] = Usage::of_steps(&simpler);
            let is_read = |it: &Variable| uses[id.0].variables_read.contains(it);
            changed |= routine.parameter.take_if(|parameter| !is_read(parameter)).is_some();
            routine.steps = simpler;
        }
        if !changed {
            break;
        }
    }
    let texts = Usage::of(model).texts;
    for routine in &mut model.routines {
        join_texts(&mut routine.steps, &texts);
    }
}

struct Simplifier<'a> {
    model: &'a Model,
    usage: &'a Usage,
    /// What each routine uses, apart from those that it calls.
    uses: &'a [Usage],
    questions: &'a BTreeSet<RoutineId>,
    within: RoutineId,
    /// While a routine is inlined: its parameter, and what that stands for.
    given: Option<(Variable, Operand)>,
    merges: bool,
}

/// What the whole game is known to do.
impl Simplifier<'_> {
    fn routine(&self, id: RoutineId) -> &Routine {
        &self.model.routines[id.0]
    }

    /// The engine reads or writes it too.
    fn is_shared(&self, variable: Variable) -> bool {
        let last = if self.model.nested { Variable::ADVERB } else { Variable::WORD };
        let pronouns = self.model.grammar.as_ref().map_or(0..0, |it| it.it.0..it.it.0 + 3);
        variable <= last || pronouns.contains(&variable.0)
    }

    fn is_read(&self, variable: Variable) -> bool {
        self.is_shared(variable) || self.usage.variables_read.contains(&variable)
    }

    fn is_engines(&self, flag: Flag) -> bool {
        flag <= if self.model.nested { Flag::INTERRUPTED } else { Flag::OVER }
    }

    fn flag_matters(&self, flag: Flag) -> bool {
        self.usage.flags_read.contains(&flag) && self.usage.flags_set.contains(&flag)
    }

    fn can_hold(&self, state: State) -> bool {
        self.usage.states_set.contains(&state)
            || !self.model.states[usize::from(state.0)].is_empty()
    }

    fn state_matters(&self, state: State) -> bool {
        self.can_hold(state) && (state == State::SHUT || self.usage.states_read.contains(&state))
    }
}

/// Drops the step where it comes last, in the list or in a branch at its end.
fn drop_last(steps: &mut Vec<Step>, needless: &Step) {
    steps.pop_if(|last| last == needless);
    match steps.last_mut() {
        Some(Step::If(_, then, otherwise)) => {
            drop_last(then, needless);
            drop_last(otherwise, needless);
        }
        Some(Step::Block(_, body)) => drop_last(body, needless),
        _ => {}
    }
}

/// Joins neighbouring texts, unless that would store a shared one twice.
fn join_texts(steps: &mut Vec<Step>, uses: &BTreeMap<String, usize>) {
    let is_own = |text: &String| text.len() <= 1 || uses.get(text).is_none_or(|&count| count == 1);
    steps.dedup_by(|next, kept| match (kept, next) {
        (Step::Say(first), Step::Say(second)) if is_own(first) && is_own(second) => {
            *first += second;
            true
        }
        _ => false,
    });
    steps.iter_mut().flat_map(inner_lists).for_each(|inner| join_texts(inner, uses));
}

/// The lists of steps that lie directly within this one.
fn inner_lists(step: &mut Step) -> Vec<&mut Vec<Step>> {
    match step {
        Step::If(_, then, otherwise) => vec![then, otherwise],
        Step::Each(_, _, body) | Step::Block(_, body) => vec![body],
        _ => Vec::new(),
    }
}
