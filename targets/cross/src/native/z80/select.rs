//! Chooses Z80 instructions. Bytes are worked out in A, and words and addresses in HL.

use super::{BC, DE, HL, Z80};
use crate::ir::{Comparison, Operator, Width};
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::{Emitter, condition_after};
use crate::native::graph::*;
use crate::native::target::{Selector, Target, as_steps, operation_for, signed};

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
const ALL_OF_HL: Operand = Operand::Pair(HL);
const AT_HL: Operand = Operand::Through(HL);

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
        if commutes(operator) && out.is_at(&right, A) {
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

fn as_pair(home: Home) -> Option<Pair> {
    [HL, DE, BC].into_iter().find(|pair| pair.home() == home)
}

fn copy_byte(out: &mut Emitter, target: Operand, source: Operand) {
    if matches!(source, Operand::Cell(_)) && target.registers() == 0 {
        out.copy(A, source);
        out.copy(target, A);
    } else {
        out.copy(target, source);
    }
}

fn copy_pair(out: &mut Emitter, home: Home, pair: Pair) {
    match word_cell(home) {
        Some(cell) => out.copy(Operand::WordCell(cell), Operand::Pair(pair)),
        None => home.into_iter().zip(pair.home()).for_each(|(to, from)| out.copy(to, from)),
    }
}

fn load_pair(out: &mut Emitter, pair: Pair, parts: [Part; 2]) {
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

/// The one instruction that applies an operator without the accumulator, if there is one.
fn in_place(target: Operand, operator: Operator, right: &Byte) -> Option<Instruction> {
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
fn test(out: &mut Emitter, byte: &Byte) {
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

fn accumulate(out: &mut Emitter, byte: &Byte) {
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

fn operate(out: &mut Emitter, operator: Operator, right: &Byte) {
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
fn operand(out: &mut Emitter, byte: &Byte) -> Operand {
    match byte {
        Byte::Part(part) => out.read(*part),
        Byte::Load(place) => {
            point(out, place);
            AT_HL
        }
        Byte::Binary(..) => unreachable!("lowering keeps right-hand sides plain"),
    }
}

/// BC or DE, if one of them already points at the place.
fn other_pointer(out: &mut Emitter, place: &Place) -> Option<Operand> {
    let parts = place.pointer.as_ref()?.as_parts()?;
    let pair = as_pair(parts.map(|part| out.locate(part)))?;
    let is_exact = place.index.is_none() && place.base == Address::number(0);
    is_exact.then(|| {
        load_pair(out, pair, parts);
        Operand::Through(pair)
    })
}

/// An operand for the byte at the place, or `None` if it has been loaded into A on the way.
fn reach(out: &mut Emitter, place: &Place, is_for_accumulator: bool) -> Option<Operand> {
    let direct = if is_for_accumulator {
        place.fixed().map(Operand::Cell).or_else(|| other_pointer(out, place))
    } else {
        None
    };
    direct.or_else(|| (!point(out, place)).then_some(AT_HL))
}

/// Puts the place's address in HL, and says whether A now holds the byte there.
fn point(out: &mut Emitter, place: &Place) -> bool {
    if let (None, Some(index), Pace::Hot) = (&place.pointer, &place.index, out.pace)
        && let Some(page) = out.target().page(place.base.symbol)
        && (out.is_free(Register::A.bit()) || out.is_at(index, A) || index.as_part().is_none())
    {
        accumulate(out, index);
        out.emit(Add.with(A, Operand::Byte(Constant::Low(place.base))));
        out.copy(HL.home()[0], A);
        out.copy(HL.home()[1], Operand::Byte(page));
        return false;
    }
    let start = |out: &mut Emitter| match &place.pointer {
        None => out.copy(ALL_OF_HL, Operand::Word(place.base)),
        Some(pointer) => binary_word(out, Operator::Add, pointer, constant_parts(place.base)),
    };
    match &place.index {
        Some(index) => add_byte(out, index, &start),
        None => {
            start(out);
            false
        }
    }
}

/// Adds a byte to what `start` puts in HL, and says whether A now holds the byte at that address.
/// It is not for other sums, because reading from just any address could disturb a device.
fn add_byte(out: &mut Emitter, byte: &Byte, start: &dyn Fn(&mut Emitter)) -> bool {
    let is_inline = out.pace == Pace::Hot || !out.is_free(Register::A.bit()) && !out.is_at(byte, A);
    let source = byte.as_part().map(|part| out.locate(part));
    let has_room = |pair: &Pair| match source {
        Some(low) if low == pair.home()[0] => out.is_free(pair.1.bit()),
        _ => out.is_free(pair.bits()),
    };
    let pairs = if source == Some(BC.home()[0]) { [BC, DE] } else { [DE, BC] };
    let pair = pairs.into_iter().find(has_room).filter(|_| is_inline);
    let is_first = source.is_none_or(|source| source.registers() & HL.bits() != 0);
    if is_first {
        accumulate(out, byte);
    }
    out.holding(if is_first { Register::A.bit() } else { 0 }, start);
    let low = pair.map_or(A, |pair| pair.home()[0]);
    if is_first {
        out.copy(low, A)
    } else {
        Z80.set_byte(out, low, byte)
    }
    match pair {
        Some(pair) => {
            out.copy(pair.home()[1], Operand::number(0));
            out.emit(Add.with(ALL_OF_HL, Operand::Pair(pair)));
        }
        None => out.call_helper(Helper::Index),
    }
    pair.is_none()
}

fn load_word(out: &mut Emitter, pair: Pair, place: &Place) {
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
fn change_pair(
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
fn binary_word(out: &mut Emitter, operator: Operator, left: &Word, right: [Part; 2]) {
    let is_in_hl = right.map(|part| out.locate(part)) == HL.home();
    if let Some(parts) = left.as_parts().filter(|&parts| parts != right)
        && is_in_hl
        && commutes(operator)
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
