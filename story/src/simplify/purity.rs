//! Which tests and routines only ask, and so may be dropped or moved.

use std::collections::BTreeSet;

use crate::model::{Model, RoutineId, Step, Test};

/// If the steps do nothing but stop when a pure test holds, that test.
pub fn question<'a>(steps: &'a [Step], questions: &BTreeSet<RoutineId>) -> Option<&'a Test> {
    let [Step::If(test, then, none)] = steps else { return None };
    (*then == [Step::Stop] && none.is_empty() && is_pure(test, questions)).then_some(test)
}

/// The routines that are only a `question`.
pub fn questions(model: &Model) -> BTreeSet<RoutineId> {
    let mut questions = BTreeSet::new();
    loop {
        let count = questions.len();
        for (id, routine) in (0..).map(RoutineId).zip(&model.routines) {
            questions.extend(question(&routine.steps, &questions).map(|_| id));
        }
        if questions.len() == count {
            return questions;
        }
    }
}

/// Whether leaving the test out would change nothing but its answer. A roll of the dice changes
/// all later ones.
pub fn is_pure(test: &Test, questions: &BTreeSet<RoutineId>) -> bool {
    match test {
        Test::Not(test) => is_pure(test, questions),
        Test::All(tests) | Test::Any(tests) => tests.iter().all(|it| is_pure(it, questions)),
        Test::Stops(call) => questions.contains(&call.routine),
        Test::Chance(_) | Test::PerformStops(_) | Test::Word(_) => false,
        Test::SaysExits(_) | Test::SaysFor(..) => false,
        Test::Saves | Test::Restores | Test::Undoes => false,
        Test::Same(..) | Test::Below(..) | Test::Equals(..) | Test::AtMost(..) => true,
        Test::In(..) | Test::CarriedOrHere(_) | Test::Holds(..) | Test::Within(..) => true,
        Test::InSight(_) | Test::Visible(_) | Test::Reachable(_) => true,
        Test::HasTrait(..) | Test::HasState(..) | Test::Flag(_) | Test::WordMatched => true,
    }
}
