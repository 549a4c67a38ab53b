//! Puts steps into the shape that reads best, without changing what they do.

use crate::flat::{is_direction, no_noun};
use crate::model::{Step, Test};

/// The steps with what is always so decided, a test within a test joined to it, and nothing after
/// a step that leaves.
pub fn settled(steps: &[Step]) -> Vec<Step> {
    let mut kept = Vec::new();
    for step in steps {
        if Step::leave(&kept[kept.len().saturating_sub(1)..]) {
            break;
        }
        match step {
            Step::If(test, then, otherwise) => {
                kept.extend(branch(tidy(test), settled(then), settled(otherwise)));
            }
            Step::Each(variable, among, body) => {
                kept.push(Step::Each(*variable, among.clone(), settled(body)));
            }
            _ => kept.push(step.clone()),
        }
    }
    kept
}

fn branch(test: Test, then: Vec<Step>, otherwise: Vec<Step>) -> Vec<Step> {
    match (&then[..], &otherwise[..]) {
        _ if test == Test::ALWAYS => then,
        _ if test == Test::NEVER => otherwise,
        ([], [_, ..]) => vec![Step::when(!test, otherwise)],
        ([Step::If(inner, then, none)], [])
            if none.is_empty() && !matches!(inner, Test::Stops(_)) =>
        {
            vec![Step::when(tidy(&Test::All(vec![test, inner.clone()])), then.clone())]
        }
        _ => vec![Step::If(test, then, otherwise)],
    }
}

/// The same test with no list inside a list of its own kind, and no part that is always so.
fn tidy(test: &Test) -> Test {
    let one_or = |mut parts: Vec<Test>, list: fn(Vec<Test>) -> Test| match parts.len() {
        1 => parts.remove(0),
        _ => list(parts),
    };
    match test {
        Test::Not(test) => !tidy(test),
        Test::Holds(_, 0) => Test::ALWAYS,
        Test::All(parts) => {
            let spread = |part| if let Test::All(parts) = part { parts } else { vec![part] };
            let mut parts: Vec<Test> = parts.iter().map(tidy).flat_map(spread).collect();
            if parts.contains(&is_direction()) {
                parts.retain(|part| *part != !no_noun());
            }
            if parts.contains(&Test::NEVER) { Test::NEVER } else { one_or(parts, Test::All) }
        }
        Test::Any(parts) => {
            let spread = |part| if let Test::Any(parts) = part { parts } else { vec![part] };
            let parts: Vec<Test> = parts.iter().map(tidy).flat_map(spread).collect();
            if parts.contains(&Test::ALWAYS) { Test::ALWAYS } else { one_or(parts, Test::Any) }
        }
        test => test.clone(),
    }
}
