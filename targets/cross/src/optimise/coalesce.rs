//! Gives two locals one name when a copy hands a value from one to the other.

use super::Code;
use crate::ir::Expression::Local;
use crate::ir::LocalId;
use crate::ir::Statement::{self, Set};
use crate::ir::walk::{self, Usage};

pub fn run(code: &mut Code) {
    let usage = Usage::of(code.body, code.locals.len());
    let mut mentions: Vec<_> = usage.reads.iter().zip(&usage.writes).map(|(a, b)| a + b).collect();
    list(code.body, &mut mentions, code.parameters, true);
}

fn mentioned(body: &[Statement], local: LocalId) -> usize {
    walk::reads(body, local) + walk::writes(body, local)
}

fn list(body: &mut Vec<Statement>, mentions: &mut [usize], parameters: usize, is_outermost: bool) {
    for position in (0..body.len()).rev() {
        for inner in body[position].lists_mut() {
            list(inner, mentions, parameters, false);
        }
        let Set(to, Local(_, from)) = body[position] else { continue };
        if to == from || to.0 < parameters && from.0 < parameters {
            continue;
        }
        let (before, after) = (&body[..position], &body[position + 1..]);
        let starts_here = match before.iter().find(|s| mentioned(std::slice::from_ref(s), from) > 0)
        {
            _ if from.0 < parameters => is_outermost,
            Some(Set(first, value)) => *first == from && !value.reads_local(from),
            _ => false,
        };
        // The first ends where the second begins.
        let succeeds = || {
            starts_here
                && to.0 >= parameters
                && mentioned(before, from) + 1 == mentions[from.0]
                && mentioned(after, to) + 1 == mentions[to.0]
        };
        // The first is a temporary that is only read while the second still equals it.
        let shadows = || {
            let unchanged =
                after.iter().take_while(|s| walk::writes(std::slice::from_ref(s), to) == 0);
            matches!(before.last(), Some(Set(first, _)) if *first == from)
                && from.0 >= parameters
                && walk::reads(&after[..unchanged.count()], from) + 2 == mentions[from.0]
        };
        let (old, new) = match () {
            () if succeeds() => (to, from),
            () if shadows() => (from, to),
            () => continue,
        };
        body.remove(position);
        walk::locals_mut(body, &mut |local| *local = if *local == old { new } else { *local });
        mentions[new.0] = mentions[new.0] + mentions[old.0] - 2;
    }
}
