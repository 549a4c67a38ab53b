//! Finds one case among many by halving them, where a scan would be slow.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::model::{Model, Operand, RoutineId, Step, Test, Thing, Variable};
use crate::usage::Usage;

/// A test of the noun takes one instruction, so a longer scan than this is halved.
const LONGEST_NOUN_SCAN: usize = 10;

pub type Case = (Thing, Vec<Step>);

/// The cases are in order. `scan` chooses among no more than `longest` of them.
pub fn by_halves(
    variable: Variable,
    cases: &[Case],
    longest: usize,
    scan: &impl Fn(&[Case]) -> Vec<Step>,
) -> Vec<Step> {
    if cases.len() <= longest {
        return scan(cases);
    }
    let (low, high) = cases.split_at(cases.len() / 2);
    let is_low = Test::Below(variable.into(), high[0].0.into());
    let [low, high] = [low, high].map(|half| by_halves(variable, half, longest, scan));
    vec![Step::If(is_low, low, high)]
}

/// Sorts each run of a verb's lines by their nouns, and halves the long ones. The order of lines
/// for different nouns cannot matter, unless one of them changes the noun.
pub fn halve_noun_scans(model: &mut Model) {
    if model.nested {
        return;
    }
    let changers = noun_changers(model);
    for routine in &mut model.routines {
        let steps = &mut routine.steps;
        let mut run: BTreeMap<Thing, Vec<Step>> = BTreeMap::new();
        for step in mem::take(steps) {
            match for_noun(&step).filter(|(_, lines)| !changes_noun(lines, &changers)) {
                Some((noun, lines)) => run.entry(noun).or_default().extend(lines),
                None => steps.extend(choose(mem::take(&mut run)).into_iter().chain([step])),
            }
        }
        steps.extend(choose(run));
    }
}

fn changes_noun(steps: &[Step], changers: &BTreeSet<RoutineId>) -> bool {
    let used = Usage::of_steps(steps);
    used.variables_assigned.contains(&Variable::WORD)
        || used.performs
        || used.calls.keys().any(|callee| changers.contains(callee))
}

fn noun_changers(model: &Model) -> BTreeSet<RoutineId> {
    let routines = (0..).map(RoutineId).zip(&model.routines);
    let direct = routines.filter(|(_, routine)| changes_noun(&routine.steps, &BTreeSet::new()));
    model.with_callers(direct.map(|(id, _)| id).collect())
}

fn for_noun(step: &Step) -> Option<Case> {
    let Step::If(test, then, otherwise) = step else { return None };
    let tests = if let Test::All(tests) = test { tests } else { std::slice::from_ref(test) };
    let (&Test::Word(Operand::Thing(noun)), others) = tests.split_first()? else { return None };
    let lines = match others {
        [] => then.clone(),
        _ => vec![Step::when(Test::All(others.to_vec()), then.clone())],
    };
    otherwise.is_empty().then_some((noun, lines))
}

fn choose(cases: BTreeMap<Thing, Vec<Step>>) -> Vec<Step> {
    let case = |(noun, lines): &Case| Step::when(Test::Word((*noun).into()), lines.clone());
    let scan = |cases: &[Case]| cases.iter().map(case).collect();
    by_halves(Variable::WORD, &Vec::from_iter(cases), LONGEST_NOUN_SCAN, &scan)
}
