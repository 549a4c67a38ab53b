//! Chooses Z80 instructions for each step and test.

use super::bytes::{accumulate, copy_byte, in_place, operand, operate, test};
use super::places::{other_pointer, point, reach};
use super::words::{as_pair, binary_word, change_pair, copy_pair, load_pair, load_word};
use super::{ALL_OF_HL, AT_HL, BC, DE, HL, Z80};
use crate::ir::{Comparison, Operator, Width};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::{Emitter, condition_after};
use crate::native::graph::*;
use crate::native::target::{Selector, Target, operation_for};

const fn byte_home(register: Register) -> Home {
    [Operand::Register(register), Operand::Nothing]
}

const BYTE_HOMES: [Home; 7] = [
    byte_home(Register::A),
    byte_home(Register::L),
    byte_home(Register::H),
    byte_home(Register::E),
    byte_home(Register::D),
    byte_home(Register::B),
    byte_home(Register::C),
];
const WORD_HOMES: [Home; 3] = [HL.home(), DE.home(), BC.home()];

impl Selector for Z80 {
    fn homes(&self, width: Width) -> &'static [Home] {
        if width == Width::Byte { &BYTE_HOMES } else { &WORD_HOMES }
    }

    fn result(&self, width: Width) -> Home {
        self.homes(width)[0]
    }

    fn driver_homes(&self) -> [[Home; 2]; 2] {
        [[Register::A, Register::E].map(byte_home), [HL.home(), DE.home()]]
    }

    fn pushable(&self) -> &'static [Operand] {
        &[Operand::Pair(BC), Operand::Pair(DE), ALL_OF_HL, A]
    }

    fn is_plain(&self, _: &Target, place: &Place) -> bool {
        place.index.is_none() && matches!(place.pointer, None | Some(Word::Parts(_)))
    }

    fn set_byte(&self, out: &mut Emitter, home: Operand, byte: &Byte) {
        match byte {
            Byte::Part(part) => {
                let source = out.read(*part);
                return copy_byte(out, home, source);
            }
            Byte::Binary(operator, left, right) if home != A => {
                let is_in_place = out.is_at(left, home);
                let is_copy_cheap = home.registers() != 0
                    && left.as_part().is_some_and(|part| out.locate(part).registers() != 0);
                if let Some(instruction) = in_place(home, *operator, right)
                    && (is_in_place || is_copy_cheap)
                {
                    self.set_byte(out, home, left);
                    return out.emit(instruction);
                }
            }
            Byte::Load(place) if home != A && home.registers() != 0 => {
                if let Some(source) = reach(out, place, false) {
                    return out.copy(home, source);
                }
                return out.copy(home, A);
            }
            _ => {}
        }
        accumulate(out, byte);
        out.copy(home, A);
    }

    fn set_word(&self, out: &mut Emitter, home: Home, word: &Word) {
        let pair = as_pair(home);
        match (word, pair) {
            (Word::Parts(parts), Some(pair)) => return load_pair(out, pair, *parts),
            (Word::Parts(parts), None) => {
                let pair = as_pair(parts.map(|part| out.locate(part))).unwrap_or(HL);
                load_pair(out, pair, *parts);
                return copy_pair(out, home, pair);
            }
            (Word::Widen(byte), Some(_)) => {
                self.set_byte(out, home[0], byte);
                return out.copy(home[1], Operand::number(0));
            }
            (Word::Load(place), Some(pair)) => return load_word(out, pair, place),
            (Word::Binary(operator, left, right), Some(pair)) => {
                if let Some(parts) = left.as_parts()
                    && change_pair(out, pair, *operator, Some(parts), *right)
                {
                    return;
                }
            }
            _ => {}
        }
        match word {
            Word::Binary(operator, left, right) => binary_word(out, *operator, left, *right),
            _ => self.set_word(out, HL.home(), word),
        }
        copy_pair(out, home, HL);
    }

    fn store_byte(&self, out: &mut Emitter, place: &Place, byte: &Byte) {
        match (byte.as_part(), place.fixed()) {
            (_, Some(cell)) => {
                accumulate(out, byte);
                out.copy(Operand::Cell(cell), A);
            }
            (Some(part), _) if !out.is_at(byte, A) => {
                point(out, place);
                let source = out.read(part);
                copy_byte(out, AT_HL, source);
            }
            _ => {
                let is_plain = out.target().is_plain(place);
                if is_plain {
                    accumulate(out, byte);
                }
                let target = other_pointer(out, place).unwrap_or_else(|| {
                    point(out, place);
                    AT_HL
                });
                if !is_plain {
                    accumulate(out, byte);
                }
                out.copy(target, A);
            }
        }
    }

    fn store_word(&self, out: &mut Emitter, place: &Place, [low, high]: [Part; 2]) {
        point(out, place);
        let spare = [DE, BC].into_iter().find(|pair| out.is_free(pair.bits()));
        if let (Some(cell), Some(pair)) = (word_cell([low, high].map(|it| out.locate(it))), spare) {
            out.copy(Operand::Pair(pair), Operand::WordCell(cell));
            out.copy(AT_HL, pair.home()[0]);
            out.emit(Increment.on(ALL_OF_HL));
            return out.copy(AT_HL, pair.home()[1]);
        }
        let source = out.read(low);
        copy_byte(out, AT_HL, source);
        out.emit(Increment.on(ALL_OF_HL));
        let source = out.read(high);
        copy_byte(out, AT_HL, source);
    }

    fn update(&self, out: &mut Emitter, place: &Place, operator: Operator, right: Part) {
        let is_loaded = point(out, place);
        let right = Byte::Part(right);
        if let Some(instruction) = in_place(AT_HL, operator, &right) {
            return out.emit(instruction);
        }
        if operator.commutes() && out.is_at(&right, A) {
            accumulate(out, &right);
            out.emit(operation_for(operator).with(A, AT_HL));
        } else {
            if !is_loaded {
                out.copy(A, AT_HL);
            }
            operate(out, operator, &right);
        }
        out.copy(AT_HL, A);
    }

    fn compare_bytes(&self, out: &mut Emitter, how: Comparison, a: &Byte, b: &Byte) -> Condition {
        if matches!(how, Comparison::Equal | Comparison::NotEqual) && b.as_number() == Some(0) {
            test(out, a);
        } else {
            accumulate(out, a);
            let right = operand(out, b);
            if matches!(how, Comparison::Greater | Comparison::LessOrEqual) {
                out.emit(SetCarry.on(Operand::Nothing));
                out.emit(SubtractWithCarry.with(A, right));
            } else {
                out.emit(Compare.with(A, right));
            }
        }
        condition_after(how, Condition::CARRY)
    }

    fn compare_words(
        &self,
        out: &mut Emitter,
        how: Comparison,
        a: &Word,
        b: [Part; 2],
    ) -> Condition {
        let in_registers = |parts: [Part; 2]| {
            parts.iter().all(|&part| !matches!(out.locate(part), Operand::Cell(_)))
        };
        if let Some(a) = a.as_parts()
            && how != Comparison::Equal
            && in_registers(a)
            && in_registers(b)
        {
            for (half, operation) in [Subtract, SubtractWithCarry].into_iter().enumerate() {
                out.fetch(A, a[half]);
                let right = out.read(b[half]);
                out.emit(operation.with(A, right));
            }
        } else {
            binary_word(out, Operator::Subtract, a, b);
        }
        condition_after(how, Condition::CARRY)
    }

    fn establish(&self, out: &mut Emitter, condition: Condition) {
        out.emit(match (condition.flag, condition.set) {
            (Register::Carry, true) => SetCarry.on(Operand::Nothing),
            (Register::Carry, false) => ClearCarry.on(Operand::Nothing),
            (_, true) => Compare.with(A, A),
            (_, false) => Or.with(A, Operand::number(1)),
        });
    }
}
