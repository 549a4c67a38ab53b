//! Folds loads from tables, and tests a table's index in place of its entry. That is how an
//! interpreter keeps only the operations that its table of opcodes names.

use crate::ir::Expression::{Compare, Constant, Load, Local};
use crate::ir::*;

/// The entries that a load of a byte can find, and the byte that chooses between them.
fn lookup<'a>(statics: &'a [Static], load: &Expression) -> Option<(&'a [u8], Expression)> {
    let Load(Width::Byte, Address { base, offset, index: Some(index) }) = load else { return None };
    let Storage::Table(bytes) = &statics[(*base)?.0].storage else { return None };
    let entries = bytes.get(usize::from(*offset)..)?;
    let entries = &entries[..entries.len().min(usize::from(algebra::maximum(index)) + 1)];
    (1..=0x100).contains(&entries.len()).then(|| (entries, algebra::low_byte((**index).clone())))
}

pub fn run(program: &mut Program) {
    let statics = &program.statics;
    for Function { body, parameters, .. } in &mut program.functions {
        let Some(body) = body else { continue };
        walk::expressions_mut(body, &mut |part| {
            if let Some(entry) = algebra::table_entry(statics, part) {
                *part = entry;
            } else if let Compare(_, load, _) = part
                && let Some((entries, index)) = lookup(statics, load)
                && let Some(test) = compare_index(part, entries, &index)
            {
                *part = test;
            }
        });
        let mut held = Vec::new();
        walk::statements_mut(body, &mut |statement| match statement {
            Statement::Switch { value, .. }
                if let Some((entries, index)) = lookup(statics, value) =>
            {
                *value = index;
                relabel(statement, entries, true);
            }
            Statement::Set(local, value) => {
                held.extend(lookup(statics, value).map(|found| (*local, found)))
            }
            _ => {}
        });
        for (local, (entries, _)) in held {
            if local.0 >= *parameters && walk::writes(body, local) == 1 {
                hold_index(body, local, entries, statics);
            }
        }
    }
}

/// Turns a comparison of an entry with a constant into one of the index, if one will do.
fn compare_index(test: &Expression, entries: &[u8], index: &Expression) -> Option<Expression> {
    let Compare(comparison, _, constant) = test else { return None };
    let constant = constant.known()?;
    let holds = |at: &usize| comparison.holds(entries[*at].into(), constant);
    let (yes, no): (Vec<_>, Vec<_>) = (0..entries.len()).partition(holds);
    let against = |comparison, at: usize| {
        Some(algebra::compare(comparison, index.clone(), Constant(Width::Byte, at as u16)))
    };
    match (&yes[..], &no[..]) {
        ([], _) | (_, []) => index.is_pure().then(|| algebra::truth(no.is_empty())),
        ([only], _) => against(Comparison::Equal, *only),
        (_, [only]) => against(Comparison::NotEqual, *only),
        ([.., last], [first, ..]) if last < first => against(Comparison::Less, *first),
        ([first, ..], [.., last]) if last < first => against(Comparison::GreaterOrEqual, *first),
        _ => None,
    }
}

/// Drops the arms that no entry names, and labels the rest by index or by entry.
fn relabel(switch: &mut Statement, entries: &[u8], by_index: bool) {
    let Statement::Switch { arms, default, .. } = switch else { return };
    if let Some(body) = default.take() {
        let mut values = entries.to_vec();
        values.retain(|entry| arms.iter().all(|arm| !arm.values.contains(entry)));
        arms.push(Arm { values, body });
    }
    for arm in arms.iter_mut() {
        let named = (0..=0xFF).zip(entries).filter(|(_, entry)| arm.values.contains(entry));
        arm.values = named.map(|(index, entry)| if by_index { index } else { *entry }).collect();
        arm.values.sort();
        arm.values.dedup();
    }
    arms.retain(|arm| !arm.values.is_empty());
}

/// A local that holds an entry may hold the index instead, if it is only ever tested.
fn hold_index(body: &mut [Statement], local: LocalId, entries: &[u8], statics: &[Static]) {
    let held = Local(Width::Byte, local);
    let is_switch = |s: &Statement| matches!(s, Statement::Switch { value, .. } if *value == held);
    let converted = |part: &Expression| match part {
        Compare(_, left, _) if **left == held => compare_index(part, entries, &held),
        _ => None,
    };
    let mut tests = walk::count(body, is_switch);
    walk::expressions(body, &mut |part| tests += usize::from(converted(part).is_some()));
    let by_index = tests == walk::reads(body, local);
    walk::expressions_mut(body, &mut |part| {
        if let Some(test) = converted(part).filter(|test| by_index || test.is_fixed()) {
            *part = test;
        }
    });
    walk::statements_mut(body, &mut |statement| match statement {
        _ if is_switch(statement) => relabel(statement, entries, by_index),
        Statement::Set(written, value) if *written == local && by_index => {
            lookup(statics, value).into_iter().for_each(|(_, index)| *value = index);
        }
        _ => {}
    });
}
