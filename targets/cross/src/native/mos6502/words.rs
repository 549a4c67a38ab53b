//! Works out words, where they lie or in the work word of the zero page.

use super::bytes::{binary_byte, copy_byte, operand, operate, spare};
use super::places::{next_byte, reach_word};
use super::{BORROW, IN_REGISTERS, Mos6502, X};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::{Selector, WORK};

pub fn copy_word(out: &mut Emitter, home: Home, parts: [Part; 2]) {
    let from = parts.map(|part| out.locate(part));
    if from == [home[1], home[0]] && home != IN_REGISTERS {
        copy_word(out, IN_REGISTERS, parts);
        return home.into_iter().zip(IN_REGISTERS).for_each(|(to, from)| out.copy(to, from));
    }
    let is_high_first = from[1] == home[0] || from[1] == A && home != IN_REGISTERS;
    for half in if is_high_first { [1, 0] } else { [0, 1] } {
        let source = out.read(parts[half]);
        copy_byte(out, home[half], source);
    }
}

pub fn load_word(out: &mut Emitter, home: Home, place: &Place) {
    let first = reach_word(out, place);
    // A static may be the very word that is being read, or lie across it.
    let must_wait = match home[0] {
        Operand::Cell(cell) => {
            first == Operand::Indirect(cell)
                || matches!(cell.symbol, Symbol::Static(_) | Symbol::Absolute)
        }
        _ => true,
    };
    out.require(!must_wait || !matches!(first, Operand::Indexed(_, Register::X)));
    let low = if must_wait { X } else { home[0] };
    copy_byte(out, low, first);
    let second = next_byte(out, first);
    copy_byte(out, home[1], second);
    out.copy(home[0], low);
}

pub fn binary_word(
    out: &mut Emitter,
    home: Home,
    operator: Operator,
    left: &Word,
    right: [Part; 2],
) {
    let in_memory = if home == IN_REGISTERS { WORK.home() } else { home };
    let finish = |out: &mut Emitter, from: Home| {
        if from != home {
            (0..2).for_each(|half| copy_byte(out, home[half], from[half]));
        }
    };
    if let (Operator::ShiftLeft | Operator::ShiftRight, Some(count)) =
        (operator, parts_number(right))
    {
        // A shifts in fewer bytes than memory, if the high byte has to pass through it anyway.
        let is_there = left.as_parts().is_some_and(|it| out.locate(it[1]) == in_memory[1]);
        let is_through_accumulator = left.as_parts().is_some() && !is_there && count > 1;
        let shifted @ [low, high] =
            if is_through_accumulator { [in_memory[0], A] } else { in_memory };
        match left.as_parts().filter(|_| is_through_accumulator) {
            Some(parts) if out.locate(parts[1]) != low => {
                for half in 0..2 {
                    let source = out.read(parts[half]);
                    copy_byte(out, shifted[half], source);
                }
            }
            _ => {
                Mos6502.set_word(out, in_memory, left);
                out.copy(high, in_memory[1]);
            }
        }
        let shift = match operator {
            Operator::ShiftLeft => [ShiftLeft.on(low), ShiftLeftWithCarry.on(high)],
            _ => [ShiftRight.on(high), ShiftRightWithCarry.on(low)],
        };
        out.repeat(count, &shift);
        return finish(out, shifted);
    }
    let (first, [low, high]) = match left {
        Word::Parts(parts) => (Byte::Part(parts[0]), *parts),
        Word::Widen(byte) => (byte.clone(), [ZERO; 2]),
        _ => {
            // A local can be worked on where it is, unless the right side lies there.
            let is_clear = !right.iter().any(|&part| home.contains(&out.locate(part)));
            let cell = word_cell(home).filter(|cell| is_clear && cell.is_private()).unwrap_or(WORK);
            Mos6502.set_word(out, cell.home(), left);
            (Byte::Part(Part::Cell(cell)), [cell, cell.plus(1)].map(Part::Cell))
        }
    };
    let is_in_place = home != IN_REGISTERS && [low, high].map(|part| out.locate(part)) == home;
    if is_in_place && operator == Operator::Add && matches!(parts_number(right), Some(1 | u16::MAX))
    {
        return count_word(out, home, parts_number(right) == Some(1));
    }
    let is_read_late = [high, right[1]].iter().any(|&part| out.locate(part) == home[0]);
    let result = if is_read_late && home != IN_REGISTERS { WORK.home() } else { home };
    if right[0] == ZERO && operator != Operator::BitAnd {
        Mos6502.set_byte(out, result[0], &first);
        binary_byte(out, operator, &Byte::Part(high), &Byte::Part(right[1]));
        out.copy(result[1], A);
        return finish(out, result);
    }
    binary_byte(out, operator, &first, &Byte::Part(right[0]));
    out.copy(result[0], A);
    match operator {
        Operator::Add if is_in_place && right[1] == ZERO => {
            out.emit(IncrementIf(Condition::CARRY).on(home[1]));
        }
        Operator::Subtract if is_in_place && right[1] == ZERO => {
            out.emit(DecrementIf(BORROW).on(home[1]));
        }
        _ => {
            out.fetch(A, high);
            let source = operand(out, &Byte::Part(right[1]));
            operate(out, operator, source, false);
            out.copy(result[1], A);
            finish(out, result);
        }
    }
}

fn count_word(out: &mut Emitter, [low, high]: Home, is_upwards: bool) {
    if is_upwards {
        out.emit(Increment.on(low));
        out.emit(IncrementIf(Condition::ZERO).on(high));
    } else {
        let register = spare(out);
        out.copy(register, low);
        out.emit(Test.on(register));
        out.emit(DecrementIf(Condition::ZERO).on(high));
        out.emit(Decrement.on(low));
    }
}
