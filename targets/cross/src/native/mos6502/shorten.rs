//! Shorter forms of a few 6502 instructions, for when nothing reads what they do differently.

use super::{X, Y};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};

const ZERO: Registers = Register::Zero.bit();

pub fn shorten(lines: &[Line], live: Registers) -> Option<(usize, Vec<Line>)> {
    if let [.., Line::Do(test, pace), Line::Jump(Some(condition), label)] = *lines {
        let (shift, is_set) = match condition.flag {
            Register::Carry if test == Compare.with(A, Operand::number(128)) => {
                (ShiftLeft, condition.set)
            }
            Register::Zero if test == And.with(A, Operand::number(128)) => {
                (ShiftLeft, !condition.set)
            }
            Register::Zero if test == And.with(A, Operand::number(1)) => {
                (ShiftRight, !condition.set)
            }
            _ => return None,
        };
        let jump = Line::Jump(Some(Condition::CARRY.is(is_set)), label);
        let lines = vec![Line::Do(shift.on(A), pace), jump];
        return (live & (Register::A.bit() | FLAGS) == 0).then_some((2, lines));
    }
    replace_last(lines, |last| instructions(last, live))
}

fn instructions(last: &[Instruction], live: Registers) -> Option<(usize, Vec<Instruction>)> {
    let is_dead = |operand: Operand| operand.registers() & live == 0;
    let step = |amount| match amount {
        Operand::Byte(Constant::Number(1)) => Some(Increment),
        Operand::Byte(Constant::Number(255)) => Some(Decrement),
        _ => None,
    };
    let clear_carry = ClearCarry.on(Operand::Nothing);
    Some(match *last {
        [.., Instruction { operation: Test, target, .. }] => {
            let spares: &[_] = if target == A { &[X, Y] } else { &[A] };
            (1, vec![Move.with(*spares.iter().find(|it| is_dead(**it))?, target)])
        }
        [
            ..,
            clear,
            Instruction { operation: AddWithCarry, source: amount, .. },
            Instruction { operation: operation @ (Move | Compare), target, source },
        ] if clear == clear_carry && is_dead(A) && step(amount).is_some() => {
            let (index, then) = match (operation, target, source) {
                (Move, X | Y, A) if live & Register::Carry.bit() == 0 => (target, None),
                (Compare, A, Operand::Byte(_) | Operand::Cell(_)) => {
                    let index = [X, Y].into_iter().find(|it| is_dead(*it))?;
                    (index, Some(Compare.with(index, source)))
                }
                _ => return None,
            };
            (3, [Move.with(index, A), step(amount)?.on(index)].into_iter().chain(then).collect())
        }
        [
            ..,
            Instruction { operation: Move, target: copy @ (A | X | Y), source: original },
            user,
        ] if is_dead(copy) => {
            let is_simple = |operand| matches!(operand, Operand::Byte(_) | Operand::Cell(_));
            let is_register = original.registers() != 0;
            let shorter = match (user.operation, user.target, user.source) {
                (Move, cell @ Operand::Cell(_), source)
                    if source == copy && is_register && live & ZERO == 0 =>
                {
                    Move.with(cell, original)
                }
                (Move, register @ (A | X | Y), source) if source == copy && is_simple(original) => {
                    Move.with(register, original)
                }
                (Compare, target, right) if target == copy && is_register && is_simple(right) => {
                    Compare.with(original, right)
                }
                _ => return None,
            };
            (2, vec![shorter])
        }
        _ => return None,
    })
}
