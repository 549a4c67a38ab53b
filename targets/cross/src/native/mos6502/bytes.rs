//! Works out bytes, in A.

use super::places::reach;
use super::{Mos6502, X, Y};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::{Selector, as_steps, operation_for, signed};

/// A register to pass a byte through.
pub fn spare(out: &Emitter) -> Operand {
    [A, X, Y].into_iter().find(|register| out.is_free(register.registers())).unwrap_or(A)
}

pub fn copy_byte(out: &mut Emitter, target: Operand, source: Operand) {
    let through = match (target, source) {
        _ if target == source => return,
        (A, _) | (_, A) | (X | Y, Operand::Byte(_) | Operand::Cell(_)) => source,
        (X, Operand::Indexed(_, Register::Y)) | (Y, Operand::Indexed(_, Register::X)) => source,
        (Operand::Cell(_), X | Y) => source,
        (Operand::Cell(_), Operand::Byte(_) | Operand::Cell(_)) => {
            let holder = out.knowledge().holder(source, &[Register::X, Register::Y]);
            holder.filter(|it| out.is_free(it.registers())).unwrap_or_else(|| spare(out))
        }
        _ => A,
    };
    out.copy(through, source);
    out.copy(target, through);
}

/// The instruction that applies an operator without the accumulator, and how often to repeat it.
pub fn in_place(target: Operand, operator: Operator, right: &Byte) -> Option<(Operation, u16)> {
    match (target, operator, right.as_number()) {
        (X | Y, ..) => as_steps(operator, signed(right), 3),
        (Operand::Cell(_), Operator::ShiftLeft | Operator::ShiftRight, Some(count @ ..=2)) => {
            Some((operation_for(operator), count.into()))
        }
        (Operand::Cell(_) | Operand::Indexed(_, Register::X), ..) => {
            as_steps(operator, signed(right), 2)
        }
        _ => None,
    }
}

pub fn binary_byte(out: &mut Emitter, operator: Operator, left: &Byte, right: &Byte) {
    let [mut left, mut right] = out.order(operator, [left, right]);
    let is_index = out.is_at(right, X) || out.is_at(right, Y);
    if is_index && operator.commutes() && out.target().is_plain_byte(left) && !out.is_at(left, A) {
        (left, right) = (right, left);
    }
    if operator == Operator::Subtract && out.is_at(right, A) && out.target().is_plain_byte(left) {
        Mos6502.set_byte(out, A, right);
        out.emit(Xor.with(A, Operand::number(255)));
        let source = operand(out, left);
        out.emit(SetCarry.on(Operand::Nothing));
        return out.emit(AddWithCarry.with(A, source));
    }
    Mos6502.set_byte(out, A, left);
    match (operator, right.as_number()) {
        (Operator::ShiftRight, Some(7)) => {
            out.emit(ShiftLeft.on(A));
            out.copy(A, Operand::number(0));
            out.emit(ShiftLeftWithCarry.on(A));
        }
        (Operator::ShiftLeft | Operator::ShiftRight, Some(count)) => {
            out.repeat(count.into(), &[operation_for(operator).on(A)]);
        }
        _ => {
            let source = operand(out, right);
            operate(out, operator, source, true);
        }
    }
}

pub fn operate(out: &mut Emitter, operator: Operator, source: Operand, is_low_byte: bool) {
    let (preparation, operation) = match operator {
        Operator::Add => (ClearCarry, AddWithCarry),
        Operator::Subtract => (SetCarry, SubtractWithCarry),
        Operator::BitOr | Operator::BitXor if source == Operand::number(0) => return,
        _ => return out.emit(operation_for(operator).with(A, source)),
    };
    if is_low_byte {
        out.emit(preparation.on(Operand::Nothing));
    }
    out.emit(operation.with(A, source));
}

/// Reaches a right-hand side while a register holds the left.
pub fn operand(out: &mut Emitter, byte: &Byte) -> Operand {
    match byte {
        Byte::Part(part) => {
            let source = out.read(*part);
            out.require(source.registers() == 0);
            source
        }
        Byte::Load(place) => out.holding(Register::A.bit(), |out| reach(out, place, A)),
        Byte::Binary(..) => unreachable!("lowering keeps right-hand sides plain"),
    }
}
