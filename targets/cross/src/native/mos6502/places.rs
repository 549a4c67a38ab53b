//! Reaches places in memory, by an index register or a pointer in the zero page.

use super::{Mos6502, X, Y};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::{Selector, WORK};

/// What Y must hold to reach the place from its pointer alone, if a byte is enough.
pub fn y_for(place: &Place) -> Option<Byte> {
    match (place.base.as_number()?, &place.index) {
        (0, Some(index)) => Some(index.clone()),
        (offset @ ..255, None) => Some(Byte::number(offset as u8)),
        _ => None,
    }
}

/// An operand for the place. It is indexed by the `avoided` register only if there is no choice.
pub fn reach(out: &mut Emitter, place: &Place, avoided: Operand) -> Operand {
    match (&place.pointer, &place.index) {
        (None, None) => Operand::Cell(place.base),
        (None, Some(index)) => {
            let register = index_register(out, index, avoided);
            Mos6502.set_byte(out, Operand::Register(register), index);
            Operand::Indexed(place.base, register)
        }
        (Some(pointer), index) => {
            let (pointer, y) = match y_for(place) {
                Some(y) => (pointer.clone(), y),
                None => (
                    pointer.clone().binary(Operator::Add, constant_parts(place.base)),
                    index.clone().unwrap_or(Byte::number(0)),
                ),
            };
            let is_y_first = y.as_part().is_none() || out.is_at(&y, A);
            if is_y_first {
                Mos6502.set_byte(out, Y, &y);
            }
            let held = if is_y_first { Register::Y.bit() } else { 0 };
            let cell = out.holding(held, |out| in_zero_page(out, &pointer));
            if !is_y_first {
                Mos6502.set_byte(out, Y, &y);
            }
            Operand::Indirect(cell)
        }
    }
}

fn index_register(out: &Emitter, index: &Byte, avoided: Operand) -> Register {
    let source = index.as_part().map(|part| out.locate(part));
    let choices = [Register::X, Register::Y];
    let best = choices.into_iter().min_by_key(|&register| {
        let operand = Operand::Register(register);
        (
            source != Some(operand),
            !out.can_spoil(register.bit()),
            !out.is_free(register.bit()),
            operand == avoided,
            !source.is_some_and(|source| out.knowledge().same(source, operand)),
        )
    });
    best.unwrap_or(Register::X)
}

fn in_zero_page(out: &mut Emitter, pointer: &Word) -> Address {
    let cell = pointer.as_parts().and_then(|parts| word_cell(parts.map(|part| out.locate(part))));
    cell.filter(|cell| out.target().is_near(cell.plus(1))).unwrap_or_else(|| {
        Mos6502.set_word(out, WORK.home(), pointer);
        WORK
    })
}

/// An operand for a word's low byte, from which `next_byte` can go on. It avoids X.
pub fn reach_word(out: &mut Emitter, place: &Place) -> Operand {
    // Y would wrap round after an index of 255.
    let (Some(pointer), Some(index)) = (&place.pointer, &place.index) else {
        return reach(out, place, X);
    };
    let sum = match (pointer.as_parts(), index.as_part()) {
        (Some(parts), _) => Word::widen(index.clone()).binary(Operator::Add, parts),
        (_, part) => pointer.clone().binary(Operator::Add, [part.unwrap_or(ZERO), ZERO]),
    };
    reach(out, &Place { base: place.base, pointer: Some(sum), index: None }, X)
}

pub fn next_byte(out: &mut Emitter, operand: Operand) -> Operand {
    match operand {
        Operand::Indexed(address, register) => Operand::Indexed(address.plus(1), register),
        Operand::Cell(address) => Operand::Cell(address.plus(1)),
        _ => {
            out.emit(Increment.on(Y));
            operand
        }
    }
}
