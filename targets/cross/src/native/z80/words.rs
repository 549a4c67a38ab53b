//! Works out words, in HL or another pair.

use super::bytes::operate;
use super::places::point;
use super::{ALL_OF_HL, AT_HL, BC, DE, HL, Z80};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::{Selector, as_steps};

pub fn as_pair(home: Home) -> Option<Pair> {
    [HL, DE, BC].into_iter().find(|pair| pair.home() == home)
}

pub fn copy_pair(out: &mut Emitter, home: Home, pair: Pair) {
    match word_cell(home) {
        Some(cell) => out.copy(Operand::WordCell(cell), Operand::Pair(pair)),
        None => home.into_iter().zip(pair.home()).for_each(|(to, from)| out.copy(to, from)),
    }
}

pub fn load_pair(out: &mut Emitter, pair: Pair, parts: [Part; 2]) {
    let from = parts.map(|part| out.locate(part));
    let whole = parts_constant(parts).map(Operand::Word).or(word_cell(from).map(Operand::WordCell));
    match whole {
        Some(source) => out.copy(Operand::Pair(pair), source),
        None => {
            let order = if from[1] == pair.home()[0] { [1, 0] } else { [0, 1] };
            order.into_iter().for_each(|half| out.fetch(pair.home()[half], parts[half]));
        }
    }
}

pub fn load_word(out: &mut Emitter, pair: Pair, place: &Place) {
    if let Some(cell) = place.fixed() {
        return out.copy(Operand::Pair(pair), Operand::WordCell(cell));
    }
    let [low, high] = pair.home();
    let first = if pair == HL { A } else { low };
    if !point(out, place) || first != A {
        out.copy(first, AT_HL);
    }
    out.emit(Increment.on(ALL_OF_HL));
    out.copy(high, AT_HL);
    out.copy(low, first);
}

/// Applies an operator to any pair, first loading it with `left`, if that needs no other pair.
pub fn change_pair(
    out: &mut Emitter,
    pair: Pair,
    operator: Operator,
    left: Option<[Part; 2]>,
    right: [Part; 2],
) -> bool {
    let number = parts_number(right);
    let [low, high] = pair.home();
    let (count, instructions) = match as_steps(operator, number.map(u16::cast_signed), 4) {
        Some((operation, count)) => (count, vec![operation.on(Operand::Pair(pair))]),
        None => match (operator, number) {
            (Operator::ShiftLeft, Some(count)) if pair == HL => {
                (count, vec![Add.with(ALL_OF_HL, ALL_OF_HL)])
            }
            (Operator::ShiftLeft, Some(1)) => {
                (1, vec![ShiftLeft.on(low), ShiftLeftWithCarry.on(high)])
            }
            (Operator::ShiftRight, Some(count)) => {
                (count, vec![ShiftRight.on(high), ShiftRightWithCarry.on(low)])
            }
            _ => return false,
        },
    };
    left.into_iter().for_each(|parts| load_pair(out, pair, parts));
    out.repeat(count, &instructions);
    true
}

/// Leaves the result in HL. After a subtraction the flags compare the two sides.
pub fn binary_word(out: &mut Emitter, operator: Operator, left: &Word, right: [Part; 2]) {
    let is_in_hl = right.map(|part| out.locate(part)) == HL.home();
    if let Some(parts) = left.as_parts().filter(|&parts| parts != right)
        && is_in_hl
        && operator.commutes()
    {
        return binary_word(out, operator, &Word::Parts(right), parts);
    }
    Z80.set_word(out, HL.home(), left);
    if change_pair(out, HL, operator, None, right) {
        return;
    }
    if !matches!(operator, Operator::Add | Operator::Subtract) {
        for (half, part) in HL.home().into_iter().zip(right) {
            if part != ZERO || operator == Operator::BitAnd {
                out.copy(A, half);
                operate(out, operator, &Byte::Part(part));
                out.copy(half, A);
            }
        }
        return;
    }
    let held = as_pair(right.map(|part| out.locate(part)));
    let spare = [DE, BC].into_iter().find(|pair| out.is_free(pair.bits()));
    let pair = held.or(spare).unwrap_or(DE);
    load_pair(out, pair, right);
    if operator == Operator::Add {
        out.emit(Add.with(ALL_OF_HL, Operand::Pair(pair)));
    } else {
        out.emit(ClearCarry.on(Operand::Nothing));
        out.emit(SubtractWithCarry.with(ALL_OF_HL, Operand::Pair(pair)));
    }
}
