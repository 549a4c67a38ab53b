//! Shorter ways to say what a routine's instructions say.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_engine::Op;

use super::program::{Form, Instruction, Label};

pub fn improve(code: Vec<Instruction>) -> Vec<Instruction> {
    say_last(join_rules(shorten_exits(code)))
}

/// A skip to the routine's end becomes that end.
fn shorten_exits(mut code: Vec<Instruction>) -> Vec<Instruction> {
    let mut exits = BTreeMap::new();
    let mut next_exit = None;
    for instruction in code.iter_mut().rev() {
        match *instruction {
            Instruction::Label(label) => exits.extend(next_exit.map(|exit| (label, exit))),
            Instruction::Jump(Op::Skip, to) if exits.contains_key(&to) => {
                *instruction = exits[&to];
                next_exit = Some(*instruction);
            }
            Instruction::Do(Form { op: Op::Stop | Op::Return | Op::Halt, .. }, _) => {
                next_exit = Some(*instruction);
            }
            _ => next_exit = None,
        }
    }
    code
}

/// Turns `Stop`, a label and `If` into the label and `StopOrIf`, where only failed tests come to
/// the label and none to the `Stop`.
fn join_rules(code: Vec<Instruction>) -> Vec<Instruction> {
    use Instruction::{Do, Jump};
    let jumped_to: BTreeSet<Label> = code
        .iter()
        .filter_map(|it| if let Jump(Op::Skip | Op::Back, to) = it { Some(*to) } else { None })
        .collect();
    let mut joined = Vec::new();
    for instruction in code {
        match (&joined[..], instruction) {
            (&[ref before @ .., Do(form, _), Instruction::Label(label)], Jump(Op::If, target))
                if form.op == Op::Stop && !jumped_to.contains(&label) && nothing_failed(before) =>
            {
                joined.remove(joined.len() - 2);
                joined.push(Jump(Op::StopOrIf, target));
            }
            _ => joined.push(instruction),
        }
    }
    joined
}

/// Whether the interpreter is sure to have forgotten any failed test by the end of this code.
fn nothing_failed(code: &[Instruction]) -> bool {
    let verdict = |instruction: &Instruction| match instruction {
        Instruction::Label(_) => Some(false),
        Instruction::Jump(Op::If | Op::StopOrIf, _) => Some(true),
        Instruction::Do(form, _) if form.op == Op::Call => Some(true),
        _ => None,
    };
    code.iter().rev().find_map(verdict).unwrap_or(false)
}

/// Joins a `Say` to the `Stop` or `Return` after it.
fn say_last(mut code: Vec<Instruction>) -> Vec<Instruction> {
    code.dedup_by(|next, kept| {
        let (Instruction::Do(first, _), Instruction::Do(second, _)) = (kept, next) else {
            return false;
        };
        first.op = match (first.op, second.op) {
            (Op::Say, Op::Stop) => Op::SayAndStop,
            (Op::Say, Op::Return) => Op::SayAndReturn,
            _ => return false,
        };
        true
    });
    code
}
