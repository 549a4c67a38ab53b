//! Shorter forms of a few Z80 instructions, for when nothing reads what they do differently.

use super::{BC, DE, HL};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};

const ACCUMULATOR: Registers = Register::A.bit();
const CARRY: Registers = Register::Carry.bit();

pub fn shorten(lines: &[Line], live: Registers) -> Option<(usize, Vec<Line>)> {
    if let [.., Line::Do(test, pace), Line::Jump(Some(condition), label)] = *lines {
        if test == Decrement.on(BC.home()[1])
            && condition == Condition::ZERO.opposite()
            && live & FLAGS == 0
        {
            return Some((2, vec![Line::CountDown(label)]));
        }
        let (rotation, is_set) = match (test.operation, test.source, condition.flag) {
            (Compare, source, Register::Carry) if source == Operand::number(128) => {
                (RotateLeft, !condition.set)
            }
            (And, source, Register::Zero) if source == Operand::number(128) => {
                (RotateLeft, !condition.set)
            }
            (And, source, Register::Zero) if source == Operand::number(1) => {
                (RotateRight, !condition.set)
            }
            _ => return None,
        };
        let jump = Line::Jump(Some(Condition::CARRY.is(is_set)), label);
        let lines = vec![Line::Do(rotation.on(A), pace), jump];
        return (live & (ACCUMULATOR | FLAGS) == 0).then_some((2, lines));
    }
    replace_last(lines, |last| instructions(last, live))
}

fn instructions(last: &[Instruction], live: Registers) -> Option<(usize, Vec<Instruction>)> {
    let is_dead = |registers: Registers| registers & live == 0;
    let is_register = |operand: Operand| matches!(operand, Operand::Register(_));
    let is_direct = |operand| is_register(operand) || operand == Operand::Through(HL);
    let copies = |to: Pair, from: Pair| {
        let halves = [0, 1].map(|half| Move.with(to.home()[half], from.home()[half]));
        last.ends_with(&halves) && is_dead(from.bits())
    };
    let compares = |number| last.ends_with(&[Compare.with(A, Operand::number(number))]);
    let zero = Operand::number(0);
    Some(match *last {
        _ if copies(HL, DE) || copies(DE, HL) => {
            (2, vec![Exchange.with(Operand::Pair(DE), Operand::Pair(HL))])
        }
        _ if compares(1) && is_dead(ACCUMULATOR | CARRY) => (1, vec![Decrement.on(A)]),
        _ if compares(255) && is_dead(ACCUMULATOR | CARRY) => (1, vec![Increment.on(A)]),
        [.., it] if it == Move.with(A, zero) && is_dead(FLAGS) => (1, vec![Clear.on(A)]),
        // This is no shorter, but it is faster, and the next store may use the zero too.
        [.., Instruction { operation: Move, target: cell @ Operand::Cell(_), source }]
            if source == zero && is_dead(ACCUMULATOR | FLAGS) =>
        {
            (1, vec![Clear.on(A), Move.with(cell, A)])
        }
        [.., push, it, pop]
            if push == Push.on(A)
                && pop == Pop.on(A)
                && (it.writes() & ACCUMULATOR, it.stack_change(1)) == (0, 0)
                && is_dead(FLAGS) =>
        {
            (3, vec![it])
        }
        [.., load, step, Instruction { operation: Move, target, source: A }]
            if load == Move.with(A, target)
                && is_direct(target)
                && (step == Increment.on(A) || step == Decrement.on(A))
                && is_dead(ACCUMULATOR) =>
        {
            (3, vec![step.operation.on(target)])
        }
        [
            ..,
            Instruction { operation: Move, target: A, source },
            Instruction { operation: Move, target, source: A },
        ] if is_dead(ACCUMULATOR)
            && (is_register(target) && is_direct(source)
                || is_direct(target) && is_register(source)) =>
        {
            (2, vec![Move.with(target, source)])
        }
        _ => return None,
    })
}
