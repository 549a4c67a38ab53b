//! Works out beforehand what a condition asks about traits, since those never change.
//!
//! `it is a container or it is a supporter` becomes one test of a new trait. Conditions are what
//! loops and the parser ask of every thing, so this is where a row of bits pays.

use std::collections::BTreeSet;

use crate::model::{Model, Step, Test, Thing, Trait, Value};

pub fn merge_traits(model: &mut Model) {
    let Model { routines, traits, names, .. } = model;
    for routine in routines {
        if let (Some(parameter), [Step::If(test, then, _)]) =
            (routine.parameter, &mut routine.steps[..])
            && *then == [Step::Stop]
        {
            Merger { traits, names: names.len(), subject: parameter.into() }.merge(test);
        }
    }
}

struct Merger<'a> {
    traits: &'a mut Vec<Vec<Thing>>,
    names: usize,
    subject: Value,
}

impl Merger<'_> {
    fn merge(&mut self, test: &mut Test) {
        let (tests, kind): (_, fn(_) -> _) = match test {
            Test::Not(test) => return self.merge(test),
            Test::All(tests) => (tests, Test::All),
            Test::Any(tests) => (tests, Test::Any),
            _ => return,
        };
        let is_fixed = |test: &&Test| self.answer(test, Thing::NOTHING).is_some();
        let fixed = tests.iter().take_while(is_fixed).count();
        if let Some(merged) = self.as_one(&kind(tests[..fixed].to_vec())) {
            tests.splice(..fixed, [merged]);
        }
    }

    /// With one trait or none in play, the simplifier does as well unaided.
    fn as_one(&mut self, test: &Test) -> Option<Test> {
        let mut asked = BTreeSet::new();
        traits_in(test, &mut asked);
        asked.retain(|which| !self.traits[usize::from(which.0)].is_empty());
        let which = Trait(u8::try_from(self.traits.len()).ok().filter(|_| asked.len() > 1)?);
        // Nothing has no traits, so the row marks the things that differ from it.
        let usual = self.answer(test, Thing::NOTHING);
        let everything = (0..self.names).map(|number| Thing(number as u8));
        let others = everything.filter(|&thing| self.answer(test, thing) != usual).collect();
        self.traits.push(others);
        let merged = Test::HasTrait(self.subject.clone(), which);
        Some(if usual? { !merged } else { merged })
    }

    /// `None` if the test asks about more than the subject's traits.
    fn answer(&self, test: &Test, thing: Thing) -> Option<bool> {
        let answers = |tests: &[Test]| -> Option<Vec<bool>> {
            tests.iter().map(|test| self.answer(test, thing)).collect()
        };
        match test {
            Test::HasTrait(value, which) if *value == self.subject => {
                Some(self.traits[usize::from(which.0)].contains(&thing))
            }
            Test::Not(test) => Some(!self.answer(test, thing)?),
            Test::All(tests) => Some(!answers(tests)?.contains(&false)),
            Test::Any(tests) => Some(answers(tests)?.contains(&true)),
            _ => None,
        }
    }
}

fn traits_in(test: &Test, found: &mut BTreeSet<Trait>) {
    match test {
        Test::HasTrait(_, which) => found.extend([*which]),
        Test::Not(test) => traits_in(test, found),
        Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|it| traits_in(it, found)),
        _ => {}
    }
}
