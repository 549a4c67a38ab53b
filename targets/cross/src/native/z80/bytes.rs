//! Works out bytes, in A.

use super::AT_HL;
use super::places::{point, reach};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::{as_steps, operation_for, signed};

pub fn copy_byte(out: &mut Emitter, target: Operand, source: Operand) {
    if matches!(source, Operand::Cell(_)) && target.registers() == 0 {
        out.copy(A, source);
        out.copy(target, A);
    } else {
        out.copy(target, source);
    }
}

/// The one instruction that applies an operator without the accumulator, if there is one.
pub fn in_place(target: Operand, operator: Operator, right: &Byte) -> Option<Instruction> {
    let bit = |mask: u8| mask.is_power_of_two().then_some(mask.trailing_zeros() as u8);
    let operation = match (operator, right.as_number()?) {
        (Operator::BitOr, mask) => SetBit(bit(mask)?),
        (Operator::BitAnd, mask) => ClearBit(bit(!mask)?),
        (Operator::ShiftLeft | Operator::ShiftRight, 1) => operation_for(operator),
        _ => as_steps(operator, signed(right), 1)?.0,
    };
    Some(operation.on(target))
}

/// Sets the zero flag by the byte.
pub fn test(out: &mut Emitter, byte: &Byte) {
    let register = |byte: &Byte| {
        byte.as_part().filter(|&part| out.locate(part).registers() & !Register::A.bit() != 0)
    };
    let must_keep_accumulator = !out.can_spoil(Register::A.bit());
    if let Byte::Binary(Operator::BitAnd, left, right) = byte
        && let Some(mask) = right.as_number().filter(|mask| mask.is_power_of_two())
        && let Some(part) = left.as_part().filter(|_| must_keep_accumulator || !out.is_at(left, A))
    {
        let target = out.read(part);
        out.emit(TestBit(mask.trailing_zeros() as u8).on(target));
    } else if let Some(part) = register(byte).filter(|_| must_keep_accumulator) {
        let target = out.read(part);
        out.emit(Test.on(target));
    } else {
        accumulate(out, byte);
        out.emit(Test.on(A));
    }
}

pub fn accumulate(out: &mut Emitter, byte: &Byte) {
    match byte {
        Byte::Part(part) => out.fetch(A, *part),
        Byte::Load(place) => {
            if let Some(source) = reach(out, place, true) {
                out.copy(A, source);
            }
        }
        Byte::Binary(operator, left, right) => {
            let [left, right] = out.order(*operator, [left, right]);
            if *operator == Operator::Subtract
                && out.is_at(right, A)
                && out.target().is_plain_byte(left)
            {
                accumulate(out, right);
                out.emit(Complement.on(A));
                out.emit(Increment.on(A));
                return operate(out, Operator::Add, left);
            }
            accumulate(out, left);
            operate(out, *operator, right);
        }
    }
}

pub fn operate(out: &mut Emitter, operator: Operator, right: &Byte) {
    if let Some((operation, count)) = as_steps(operator, signed(right), 1) {
        return out.repeat(count, &[operation.on(A)]);
    }
    match (operator, right.as_number()) {
        (Operator::BitXor, Some(255)) => out.emit(Complement.on(A)),
        (Operator::ShiftLeft, Some(count @ ..6)) => out.repeat(count.into(), &[Add.with(A, A)]),
        (Operator::ShiftRight, Some(1)) => out.emit(ShiftRight.on(A)),
        (Operator::ShiftLeft | Operator::ShiftRight, Some(count)) => {
            let is_left = operator == Operator::ShiftLeft;
            let (leftwards, mask) =
                if is_left { (count, 255 << count) } else { (8 - count, 255 >> count) };
            let (rotation, count) =
                if leftwards <= 4 { (RotateLeft, leftwards) } else { (RotateRight, 8 - leftwards) };
            out.repeat(count.into(), &[rotation.on(A)]);
            out.emit(And.with(A, Operand::number(mask)));
        }
        _ => {
            let source = operand(out, right);
            out.emit(operation_for(operator).with(A, source));
        }
    }
}

/// Reaches a right-hand side while A holds the left.
pub fn operand(out: &mut Emitter, byte: &Byte) -> Operand {
    match byte {
        Byte::Part(part) => out.read(*part),
        Byte::Load(place) => {
            point(out, place);
            AT_HL
        }
        Byte::Binary(..) => unreachable!("lowering keeps right-hand sides plain"),
    }
}
