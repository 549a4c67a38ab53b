//! Lowers expressions to chains, putting calls and awkward operands in locals first.

use super::Lowering;
use crate::Cpu;
use crate::ir::Operator::{self, *};
use crate::ir::{self, Expression, FunctionId, Width};
use crate::native::arithmetic::routine_for;
use crate::native::code::Address;
use crate::native::graph::*;

impl From<Value> for Word {
    fn from(value: Value) -> Word {
        match value {
            Value::Byte(byte) => Word::widen(byte),
            Value::Word(word) => word,
        }
    }
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Constant(Width::Byte, number) => Value::Byte(Byte::number(*number as u8)),
            Expression::Constant(Width::Word, number) => Value::Word(number_word(*number)),
            Expression::Local(width, local) => Value::local(self.first_local + local.0, *width),
            Expression::Load(width, address) => self.load(*width, address),
            Expression::AddressOf(address) => {
                let base = Word::Parts(constant_parts(Address::of(address.base, address.offset)));
                let index = address.index.as_ref().map(|index| self.value(index).into());
                Value::Word(self.word_operation(Add, index.unwrap_or(number_word(0)), base))
            }
            Expression::Call(width, function, arguments) => {
                let call = self.call(*function, arguments);
                self.result(call, *width)
            }
            Expression::Binary(operator, left, right) => {
                match (self.value_before(left, [&**right]), self.value(right)) {
                    (Value::Byte(left), Value::Byte(right)) => {
                        Value::Byte(self.byte_operation(*operator, left, right))
                    }
                    (left, right) => {
                        Value::Word(self.word_operation(*operator, left.into(), right.into()))
                    }
                }
            }
            Expression::Not(inner) if !is_logic(inner) => {
                Value::Byte(self.byte(inner).binary(BitXor, Byte::number(1)))
            }
            Expression::Compare(..)
            | Expression::And(..)
            | Expression::Or(..)
            | Expression::Not(_) => {
                let local = self.local(Width::Byte, Role::Ordinary);
                self.choose(expression, |this, holds| {
                    this.step(Step::Set(local, Value::Byte(Byte::number(holds.into()))));
                });
                Value::local(local, Width::Byte)
            }
            Expression::Widen(inner) => Value::Word(self.value(inner).into()),
            Expression::LowByte(inner) => Value::Byte(self.byte(inner)),
        }
    }

    /// The expression's low byte.
    pub(super) fn byte(&mut self, expression: &Expression) -> Byte {
        let word = self.value(expression).into();
        self.low_byte(word)
    }

    fn low_byte(&mut self, word: Word) -> Byte {
        match word {
            Word::Widen(byte) => byte,
            Word::Load(place) => Byte::Load(place),
            Word::Binary(operator, left, [right, _]) if operator != ShiftRight => {
                let left = self.low_byte(*left);
                self.byte_operation(operator, left, Byte::Part(right))
            }
            _ => Byte::Part(self.parts(word)[0]),
        }
    }

    /// A value that stays right while the later expressions are worked out.
    pub(super) fn value_before<'a>(
        &mut self,
        expression: &Expression,
        later: impl IntoIterator<Item = &'a Expression>,
    ) -> Value {
        let value = self.value(expression);
        let is_disturbed = later.into_iter().any(|later| self.survey.disturbs(later, expression));
        if is_disturbed { self.spill(value) } else { value }
    }

    fn load(&mut self, width: Width, address: &ir::Address) -> Value {
        let place = self.place(address);
        let cell = place.fixed().filter(|&cell| self.target.is_operand(cell));
        match (width, cell) {
            (Width::Byte, Some(cell)) => Value::Byte(Byte::Part(Part::Cell(cell))),
            (Width::Byte, None) => Value::Byte(Byte::Load(Box::new(place))),
            (Width::Word, Some(cell)) => {
                Value::Word(Word::Parts([cell, cell.plus(1)].map(Part::Cell)))
            }
            (Width::Word, None) => Value::Word(Word::Load(Box::new(place))),
        }
    }

    pub(super) fn place(&mut self, address: &ir::Address) -> Place {
        let base = Address::of(address.base, address.offset);
        let mut place = Place { base, pointer: None, index: None };
        if let Some(index) = &address.index {
            let word = self.value(index).into();
            add_to_place(&mut place, word);
        }
        place
    }

    pub(super) fn call(&mut self, function: FunctionId, arguments: &[Expression]) -> Call {
        let values = (arguments.iter().enumerate())
            .map(|(position, argument)| self.value_before(argument, &arguments[position + 1..]))
            .collect();
        self.call_with(function, values)
    }

    fn call_with(&mut self, function: FunctionId, mut arguments: Vec<Value>) -> Call {
        for argument in arguments.iter_mut().filter(|argument| !argument.is_ready()).skip(1) {
            *argument = self.spill(argument.clone());
        }
        Call { function, arguments }
    }

    fn result(&mut self, call: Call, width: Width) -> Value {
        let result = self.local(width, Role::Result);
        self.step(Step::Call(call, Some(result)));
        self.spill(Value::local(result, width))
    }

    /// Calls the arithmetic routine, and gives the local that holds its result.
    fn by_routine(&mut self, operator: Operator, left: Value, right: Value) -> Word {
        let width = left.width();
        let call = self.call_with(routine_for(self.program, operator, width), vec![left, right]);
        self.result(call, width).into()
    }

    pub(super) fn byte_operation(&mut self, operator: Operator, left: Byte, right: Byte) -> Byte {
        if operator.commutes() && self.effort(&left) < self.effort(&right) {
            return self.byte_operation(operator, right, left);
        }
        let shift = |number: u8| Byte::number(number.trailing_zeros() as u8);
        match (operator, right.as_number()) {
            (Add | Subtract | BitOr | BitXor | ShiftLeft | ShiftRight, Some(0))
            | (BitAnd, Some(255)) => left,
            (Multiply | BitAnd, Some(0)) | (ShiftLeft | ShiftRight, Some(8..)) => Byte::number(0),
            (Subtract, Some(number)) => left.binary(Add, Byte::number(number.wrapping_neg())),
            (ShiftLeft | ShiftRight, Some(_)) => left.binary(operator, right),
            (Multiply, Some(factor)) if factor.is_power_of_two() => {
                self.byte_operation(ShiftLeft, left, shift(factor))
            }
            (Multiply, Some(factor)) => {
                let part = Byte::Part(self.part(left));
                multiplier_bits(factor.into()).fold(part.clone(), |total, is_set| {
                    let doubled = total.binary(ShiftLeft, Byte::number(1));
                    if is_set { doubled.binary(Add, part.clone()) } else { doubled }
                })
            }
            (Divide, Some(divisor)) if divisor.is_power_of_two() => {
                self.byte_operation(ShiftRight, left, shift(divisor))
            }
            (Remainder, Some(divisor)) if divisor.is_power_of_two() => {
                self.byte_operation(BitAnd, left, Byte::number(divisor - 1))
            }
            (Add | Subtract | BitAnd | BitOr | BitXor, _) => {
                let right = self.operand(right);
                left.binary(operator, right)
            }
            _ => {
                let result = self.by_routine(operator, Value::Byte(left), Value::Byte(right));
                self.low_byte(result)
            }
        }
    }

    fn word_operation(&mut self, operator: Operator, left: Word, right: Word) -> Word {
        let effort = |word: &Word| match word.as_parts() {
            Some(parts) if parts_number(parts).is_some() => 0,
            Some([_, ZERO]) => 1,
            Some(_) => 2,
            None => 3,
        };
        if operator.commutes() && effort(&left) < effort(&right) {
            return self.word_operation(operator, right, left);
        }
        let shift = |number: u16| number_word(number.trailing_zeros() as u16);
        match (operator, right.as_parts().and_then(parts_number)) {
            (Add | Subtract | BitOr | BitXor | ShiftLeft | ShiftRight, Some(0)) => left,
            (Multiply, Some(0)) => number_word(0),
            (Subtract, Some(number)) => {
                self.word_operation(Add, left, number_word(number.wrapping_neg()))
            }
            (ShiftLeft, Some(count @ 8..)) => {
                let low = self.low_byte(left);
                let high = self.byte_operation(operator, low, Byte::number(count as u8 - 8));
                Word::Parts([ZERO, self.part(high)])
            }
            (ShiftRight, Some(count @ 8..)) => {
                let high = Byte::Part(self.parts(left)[1]);
                Word::widen(self.byte_operation(operator, high, Byte::number(count as u8 - 8)))
            }
            (ShiftLeft, Some(count @ 3..))
                if self.target.cpu == Cpu::Mos6502 && left.as_byte().is_some() =>
            {
                let byte = Byte::Part(self.parts(left)[0]);
                let halves = [(ShiftLeft, count), (ShiftRight, 8 - count)];
                Word::Parts(halves.map(|(operator, count)| {
                    self.part(byte.clone().binary(operator, Byte::number(count as u8)))
                }))
            }
            (ShiftLeft | ShiftRight, Some(_)) => left.binary(operator, self.parts(right)),
            (Multiply, Some(factor)) if factor.is_power_of_two() => {
                self.word_operation(ShiftLeft, left, shift(factor))
            }
            (Multiply, Some(factor @ 257..512)) if self.is_short_product(factor - 256) => {
                let parts = self.parts(left);
                let rest =
                    self.word_operation(Multiply, Word::Parts(parts), number_word(factor - 256));
                rest.binary(Add, [ZERO, parts[0]])
            }
            (Multiply, Some(factor)) if self.is_short_product(factor) => {
                let parts = self.parts(left);
                multiplier_bits(factor).fold(Word::Parts(parts), |total, is_set| {
                    let doubled = match total {
                        Word::Binary(ShiftLeft, inner, count) => {
                            let count = parts_number(count).unwrap_or_default() as u8;
                            inner.binary(ShiftLeft, [Part::number(count + 1), ZERO])
                        }
                        _ => total.binary(ShiftLeft, [Part::number(1), ZERO]),
                    };
                    if is_set { doubled.binary(Add, parts) } else { doubled }
                })
            }
            (Divide, Some(divisor)) if divisor.is_power_of_two() => {
                self.word_operation(ShiftRight, left, shift(divisor))
            }
            (Remainder, Some(divisor)) if divisor.is_power_of_two() => {
                self.word_operation(BitAnd, left, number_word(divisor - 1))
            }
            (BitAnd, Some(mask @ ..256)) => {
                let low = self.low_byte(left);
                Word::widen(self.byte_operation(BitAnd, low, Byte::number(mask as u8)))
            }
            (Add | Subtract | BitAnd | BitOr | BitXor, _) => self.combine(operator, left, right),
            (ShiftLeft | ShiftRight, None) => {
                let count = self.low_byte(right);
                self.by_routine(operator, Value::Word(left), Value::Byte(count))
            }
            _ => self.by_routine(operator, Value::Word(left), Value::Word(right)),
        }
    }

    /// Whether shifting and adding a word takes little more room than a call.
    fn is_short_product(&self, factor: u16) -> bool {
        match self.target.cpu {
            Cpu::Z80 => factor.count_ones() <= 3,
            Cpu::Mos6502 => factor.count_ones() == 2 && factor < 8,
        }
    }

    /// Two halves that do not overlap need no arithmetic.
    fn combine(&mut self, operator: Operator, left: Word, right: Word) -> Word {
        for (upper, lower) in [(&left, &right), (&right, &left)] {
            if let (Add | BitOr | BitXor, Some([ZERO, high])) = (operator, upper.as_parts())
                && let Some(low) = lower.as_byte()
            {
                return Word::Parts([self.part(low), high]);
            }
        }
        let right = self.parts(right);
        left.binary(operator, right)
    }

    /// The side that takes more effort goes first, in the accumulator.
    pub(super) fn effort(&self, byte: &Byte) -> u8 {
        match byte {
            Byte::Part(Part::Constant(_)) => 0,
            Byte::Part(_) => 1,
            Byte::Load(place) if self.target.is_plain(place) => 2,
            _ => 3,
        }
    }

    /// The byte in a form that can be reached without the accumulator.
    pub(super) fn operand(&mut self, byte: Byte) -> Byte {
        if self.effort(&byte) <= 2 { byte } else { Byte::Part(self.spill_byte(byte)) }
    }

    pub(super) fn part(&mut self, byte: Byte) -> Part {
        byte.as_part().unwrap_or_else(|| self.spill_byte(byte))
    }

    pub(super) fn parts(&mut self, word: Word) -> [Part; 2] {
        match word {
            Word::Parts(parts) => parts,
            Word::Widen(byte) => [self.part(byte), ZERO],
            _ => {
                let local = self.keep(Value::Word(word));
                [0, 1].map(|half| Part::Local(local, half))
            }
        }
    }

    pub(super) fn ready(&mut self, value: Value) -> Value {
        if value.is_ready() { value } else { self.spill(value) }
    }

    pub(super) fn spill_byte(&mut self, byte: Byte) -> Part {
        Part::Local(self.keep(Value::Byte(byte)), 0)
    }

    fn spill(&mut self, value: Value) -> Value {
        let width = value.width();
        Value::local(self.keep(value), width)
    }

    fn keep(&mut self, value: Value) -> Local {
        let local = self.local(value.width(), Role::Ordinary);
        self.step(Step::Set(local, value));
        local
    }
}

fn number_word(number: u16) -> Word {
    Word::Parts(constant_parts(Address::number(number)))
}

fn is_logic(expression: &Expression) -> bool {
    use Expression::*;
    matches!(expression, Compare(..) | And(..) | Or(..))
}

/// The bits below the highest one that is set, from the top down.
fn multiplier_bits(factor: u16) -> impl Iterator<Item = bool> {
    (0..factor.ilog2()).rev().map(move |bit| factor >> bit & 1 == 1)
}

/// Shares out a sum between the base, the index and the pointer.
fn add_to_place(place: &mut Place, word: Word) {
    let fold = |parts| parts_constant(parts).and_then(|constant| place.base.sum(constant));
    if let Some(base) = word.as_parts().and_then(fold) {
        place.base = base;
        return;
    }
    match word {
        Word::Binary(Add, left, right) if fold(right).is_some() => {
            add_to_place(place, Word::Parts(right));
            add_to_place(place, *left);
        }
        _ if place.index.is_some() => place.pointer = Some(word),
        Word::Binary(Add, left, [low, ZERO]) => {
            place.index = Some(Byte::Part(low));
            add_to_place(place, *left);
        }
        Word::Binary(Add, left, right) if left.as_byte().is_some() => {
            place.index = left.as_byte();
            place.pointer = Some(Word::Parts(right));
        }
        _ if word.as_byte().is_some() => place.index = word.as_byte(),
        _ => place.pointer = Some(word),
    }
}
