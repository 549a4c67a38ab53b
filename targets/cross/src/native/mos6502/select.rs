//! Chooses 6502 instructions for each step and test.

use super::bytes::{binary_byte, copy_byte, in_place, operand, operate, spare};
use super::places::{next_byte, reach, reach_word, y_for};
use super::words::{binary_word, copy_word, load_word};
use super::{BORROW, IN_REGISTERS, Mos6502, X, Y};
use crate::ir::{Comparison, Operator, Width};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::{Emitter, condition_after};
use crate::native::graph::*;
use crate::native::target::{Selector, Target};

const BYTE_HOMES: [Home; 3] = [[A, Operand::Nothing], [X, Operand::Nothing], [Y, Operand::Nothing]];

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
            None if operator.commutes() => {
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
            let how = how.mirrored();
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
