//! Removes needless jumps, pushes and stores from one function.

use super::code::*;
use super::lower::Lowered;
use super::slots::liveness;
use std::collections::BTreeSet;

pub fn simplify(function: &mut Lowered, labels: &mut Labels) {
    settle(function, drop_known);
    settle(function, |ops| join_before_label(ops, labels));
}

fn settle(function: &mut Lowered, mut pass: impl FnMut(&mut Vec<Op>)) {
    loop {
        let before = function.ops.clone();
        straighten(&mut function.ops);
        drop_dead_stores(function);
        pass(&mut function.ops);
        if function.ops == before {
            return;
        }
    }
}

fn straighten(ops: &mut Vec<Op>) {
    thread_jumps(ops);
    let targets: BTreeSet<_> = ops.iter().filter_map(|op| op.target()).collect();
    let mut out = vec![ops[0]];
    for &op in &ops[1..] {
        match (&out[..], op) {
            (_, Op::Label(label)) if !targets.contains(&label) => continue,
            (&[.., Op::Jump(when, to)], Op::Label(label)) if to == label && !when.pops() => {
                out.pop();
            }
            (&[.., Op::Jump(when, over), Op::Jump(When::Always, to)], Op::Label(label))
                if over == label && when != When::Always =>
            {
                out.splice(out.len() - 2.., [Op::Jump(when.opposite(), to)]);
            }
            ([.., Op::Return, Op::Label(_)], Op::Return) => {
                out.remove(out.len() - 2);
            }
            (_, Op::Label(_)) => {}
            ([.., last], _) if !last.falls_through() => continue,
            _ => {}
        }
        out.push(op);
    }
    *ops = out;
}

/// Sends each jump to the first of the labels at the place where it ends up.
fn thread_jumps(ops: &mut [Op]) {
    let positions = positions(ops);
    let is_label = |op: &Op| matches!(op, Op::Label(_));
    for at in 0..ops.len() {
        let Op::Jump(when, mut label) = ops[at] else { continue };
        let mut seen = BTreeSet::new();
        let action = loop {
            let action = ops[positions[&label]..].iter().find(|op| !is_label(op)).copied();
            match action {
                Some(Op::Jump(next, to))
                    if (next == When::Always || next == when && !when.pops())
                        && seen.insert(label) =>
                {
                    label = to;
                }
                _ => break action,
            }
        };
        let labels = ops[1..=positions[&label]].iter().rev().take_while(|op| is_label(op));
        if let Some(&Op::Label(first)) = labels.last() {
            label = first;
        }
        let returns = when == When::Always && action == Some(Op::Return);
        ops[at] = if returns { Op::Return } else { Op::Jump(when, label) };
    }
}

fn drop_dead_stores(function: &mut Lowered) {
    let mut live = liveness(function).into_iter();
    function.ops.retain(|op| {
        let live = live.next().unwrap_or_default();
        !matches!(op, Op::Store(Variable::Local(local)) if !live.contains(local))
    });
}

/// The values that the top byte and the second one are known to equal.
type Known = [BTreeSet<Value>; 2];

fn drop_known(ops: &mut Vec<Op>) {
    let successors = successors(ops);
    let mut before: Vec<Option<Known>> = vec![None; ops.len()];
    before[0] = Some(Known::default());
    let mut pending = vec![0];
    while let Some(at) = pending.pop() {
        let after = known_after(ops[at], before[at].clone().unwrap_or_default());
        for (way, &next) in successors[at].iter().enumerate() {
            let mut known = after.clone();
            if let (Op::Jump(When::NotZero, _), 0) | (Op::Jump(When::Zero, _), 1) = (ops[at], way) {
                known[0].insert(Value::Constant(0));
            }
            if let Some(old) = &before[next] {
                known = [0, 1].map(|depth| &known[depth] & &old[depth]);
            }
            if before[next].as_ref() != Some(&known) {
                before[next] = Some(known);
                pending.push(next);
            }
        }
    }
    let mut before = before.into_iter();
    ops.retain(|op| match (op, before.next().flatten()) {
        (Op::Begin(value), Some([top, _])) => !top.contains(value),
        (_, known) => known.is_some(),
    });
}

fn known_after(op: Op, [mut top, mut second]: Known) -> Known {
    let nothing = BTreeSet::new();
    match op {
        Op::Begin(value) if top.contains(&value) => [top, nothing],
        Op::Begin(value) => [[value].into(), nothing],
        Op::Push(value) => [[value].into(), top],
        Op::Increment(variable) => [[Value::Variable(variable)].into(), nothing],
        Op::Store(variable) => {
            top.insert(Value::Variable(variable));
            second.remove(&Value::Variable(variable));
            [top, second]
        }
        Op::Jump(when, _) if when.pops() => [second, nothing],
        Op::Label(_) | Op::Jump(..) => [top, second],
        _ => Known::default(),
    }
}

/// When a jump and the op before its label follow the same op, moves the label up past it.
fn join_before_label(ops: &mut Vec<Op>, labels: &mut Labels) {
    let positions = positions(ops);
    for at in 1..ops.len() {
        if let Op::Jump(When::Always, label) = ops[at]
            && let before = positions[&label] - 1
            && before != at - 1
            && ops[before] == ops[at - 1]
            && !matches!(ops[before], Op::Jump(..))
        {
            let label = labels.fresh();
            ops[at - 1] = Op::Jump(When::Always, label);
            return ops.insert(before, Op::Label(label));
        }
    }
}
