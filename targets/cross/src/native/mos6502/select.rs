//! Chooses 6502 instructions. Bytes are worked out in A, and words in a zero-page work word.

use super::{Mos6502, X, Y};
use crate::ir::{Comparison, Operator, Width};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::{Emitter, condition_after};
use crate::native::graph::*;
use crate::native::target::{Selector, Target, WORK, as_steps, operation_for, signed};

const BYTE_HOMES: [Home; 3] = [[A, Operand::Nothing], [X, Operand::Nothing], [Y, Operand::Nothing]];
/// The high byte is worked out last, so it can stay in A.
const IN_REGISTERS: Home = [X, A];
const BORROW: Condition = Condition::CARRY.opposite();

impl Selector for Mos6502 {
    fn homes(&self, width: Width) -> &'static [Home] {
        if width == Width::Byte { &BYTE_HOMES } else { &[IN_REGISTERS] }
    }

    fn result(&self, width: Width) -> Home {
        self.homes(width)[0]
    }

    fn driver_homes(&self) -> [[Home; 2]; 2] {
        let word = |number| Address { symbol: Symbol::DriverWord(number), offset: 0 }.home();
        [[BYTE_HOMES[0], BYTE_HOMES[2]], [word(0), word(1)]]
    }

    fn pushable(&self) -> &'static [Operand] {
        &[A]
    }

    fn is_plain(&self, target: &Target, place: &Place) -> bool {
        let is_pointer_ready = match &place.pointer {
            None => true,
            Some(Word::Parts([Part::Local(low, 0), Part::Local(high, 1)])) => low == high,
            Some(Word::Parts([Part::Cell(low), Part::Cell(high)])) => {
                low.plus(1) == *high && target.is_near(*high)
            }
            Some(_) => false,
        };
        is_pointer_ready
            && matches!(place.index, None | Some(Byte::Part(_)))
            && (place.pointer.is_none() || y_for(place).is_some())
    }

    fn set_byte(&self, out: &mut Emitter, home: Operand, byte: &Byte) {
        match byte {
            Byte::Part(part) => {
                let source = out.read(*part);
                return copy_byte(out, home, source);
            }
            Byte::Binary(operator, left, right) if home != A => {
                let is_register = home.registers() != 0;
                if let Some((operation, count)) = in_place(home, *operator, right)
                    && (is_register || out.is_at(left, home))
                {
                    self.set_byte(out, home, left);
                    return out.repeat(count, &[operation.on(home)]);
                }
            }
            Byte::Load(place) => {
                let source = reach(out, place, home);
                return copy_byte(out, home, source);
            }
            _ => {}
        }
        if let Byte::Binary(operator, left, right) = byte {
            binary_byte(out, *operator, left, right);
        }
        out.copy(home, A);
    }

    fn set_word(&self, out: &mut Emitter, home: Home, word: &Word) {
        match word {
            Word::Parts(parts) => copy_word(out, home, *parts),
            Word::Widen(byte) => {
                self.set_byte(out, home[0], byte);
                copy_byte(out, home[1], Operand::number(0));
            }
            Word::Load(place) => load_word(out, home, place),
            Word::Binary(operator, left, right) => binary_word(out, home, *operator, left, *right),
        }
    }

    fn store_byte(&self, out: &mut Emitter, place: &Place, byte: &Byte) {
        let is_value_first = byte.as_part().is_none() || out.target().is_plain(place);
        if is_value_first {
            self.set_byte(out, A, byte);
            let target = out.holding(Register::A.bit(), |out| reach(out, place, A));
            out.copy(target, A);
        } else {
            let target = reach(out, place, A);
            self.set_byte(out, A, byte);
            out.copy(target, A);
        }
    }

    fn store_word(&self, out: &mut Emitter, place: &Place, [low, high]: [Part; 2]) {
        let first = reach_word(out, place);
        out.fetch(A, low);
        out.copy(first, A);
        let second = next_byte(out, first);
        out.fetch(A, high);
        out.copy(second, A);
    }

    fn update(&self, out: &mut Emitter, place: &Place, operator: Operator, right: Part) {
        let target = reach(out, place, A);
        let right = Byte::Part(right);
        match in_place(target, operator, &right) {
            Some((operation, count)) => return out.repeat(count, &[operation.on(target)]),
            None if commutes(operator) => {
                self.set_byte(out, A, &right);
                operate(out, operator, target, true);
            }
            None => {
                out.copy(A, target);
                let source = operand(out, &right);
                operate(out, operator, source, true);
            }
        }
        out.copy(target, A);
    }

    fn compare_bytes(&self, out: &mut Emitter, how: Comparison, a: &Byte, b: &Byte) -> Condition {
        let is_awkward = matches!(how, Comparison::Greater | Comparison::LessOrEqual);
        let is_index = |byte| out.is_at(byte, X) || out.is_at(byte, Y);
        if is_index(b) && a.as_part().is_some() && !is_index(a) && !out.is_at(a, A) {
            let how = mirrored(how);
            if !matches!(how, Comparison::Greater | Comparison::LessOrEqual) {
                return self.compare_bytes(out, how, b, a);
            }
        }
        let register = match a.as_part() {
            Some(part) if b.as_part().is_some() && !is_awkward => match out.locate(part) {
                held @ Operand::Register(_) => held,
                _ => spare(out),
            },
            _ => A,
        };
        self.set_byte(out, register, a);
        let right = operand(out, b);
        if is_awkward {
            out.emit(ClearCarry.on(Operand::Nothing));
            out.emit(SubtractWithCarry.with(A, right));
        } else if matches!(how, Comparison::Equal | Comparison::NotEqual)
            && b.as_number() == Some(0)
        {
            out.emit(Test.on(register));
        } else {
            out.emit(Compare.with(register, right));
        }
        condition_after(how, BORROW)
    }

    fn compare_words(
        &self,
        out: &mut Emitter,
        how: Comparison,
        a: &Word,
        b: [Part; 2],
    ) -> Condition {
        let a = a.as_parts().expect("lowering compares only ready words on the 6502");
        let low = if out.locate(a[0]) == X { X } else { A };
        out.fetch(low, a[0]);
        let right = operand(out, &Byte::Part(b[0]));
        out.emit(Compare.with(low, right));
        out.fetch(A, a[1]);
        let right = operand(out, &Byte::Part(b[1]));
        out.emit(SubtractWithCarry.with(A, right));
        condition_after(how, BORROW)
    }

    fn establish(&self, out: &mut Emitter, condition: Condition) {
        if condition.flag == Register::Carry {
            let operation = if condition.set { SetCarry } else { ClearCarry };
            out.emit(operation.on(Operand::Nothing));
        } else {
            out.copy(A, Operand::number((!condition.set).into()));
            out.emit(Test.on(A));
        }
    }
}

/// A register to pass a byte through.
fn spare(out: &Emitter) -> Operand {
    [A, X, Y].into_iter().find(|register| out.is_free(register.registers())).unwrap_or(A)
}

fn copy_byte(out: &mut Emitter, target: Operand, source: Operand) {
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

fn copy_word(out: &mut Emitter, home: Home, parts: [Part; 2]) {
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

/// The instruction that applies an operator without the accumulator, and how often to repeat it.
fn in_place(target: Operand, operator: Operator, right: &Byte) -> Option<(Operation, u16)> {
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

fn binary_byte(out: &mut Emitter, operator: Operator, left: &Byte, right: &Byte) {
    let [mut left, mut right] = out.order(operator, [left, right]);
    let is_index = out.is_at(right, X) || out.is_at(right, Y);
    if is_index && commutes(operator) && out.target().is_plain_byte(left) && !out.is_at(left, A) {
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

fn operate(out: &mut Emitter, operator: Operator, source: Operand, is_low_byte: bool) {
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
fn operand(out: &mut Emitter, byte: &Byte) -> Operand {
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

/// What Y must hold to reach the place from its pointer alone, if a byte is enough.
fn y_for(place: &Place) -> Option<Byte> {
    match (place.base.as_number()?, &place.index) {
        (0, Some(index)) => Some(index.clone()),
        (offset @ ..255, None) => Some(Byte::number(offset as u8)),
        _ => None,
    }
}

/// An operand for the place. It is indexed by the `avoided` register only if there is no choice.
fn reach(out: &mut Emitter, place: &Place, avoided: Operand) -> Operand {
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
fn reach_word(out: &mut Emitter, place: &Place) -> Operand {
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

fn next_byte(out: &mut Emitter, operand: Operand) -> Operand {
    match operand {
        Operand::Indexed(address, register) => Operand::Indexed(address.plus(1), register),
        Operand::Cell(address) => Operand::Cell(address.plus(1)),
        _ => {
            out.emit(Increment.on(Y));
            operand
        }
    }
}

fn load_word(out: &mut Emitter, home: Home, place: &Place) {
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

fn binary_word(out: &mut Emitter, home: Home, operator: Operator, left: &Word, right: [Part; 2]) {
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
