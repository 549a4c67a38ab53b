//! Builds expressions in their simplest form. The operands must be simple already.

use crate::ir::Comparison::{self, *};
use crate::ir::Expression::{self, *};
use crate::ir::Operator::{self, *};
use crate::ir::Width::{self, Byte, Word};
use crate::ir::{Address, Static, Storage};

pub fn all_ones(width: Width) -> u16 {
    if width == Byte { 0xFF } else { 0xFFFF }
}

pub fn truth(value: bool) -> Expression {
    Constant(Byte, value.into())
}

/// A bound on the value, from its form alone.
pub fn maximum(value: &Expression) -> u16 {
    let limit = all_ones(value.width());
    let fill = |bits: u16| u16::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0);
    let bound = match value {
        Constant(_, number) => Some(*number),
        Compare(..) | And(..) | Or(..) | Not(_) => Some(1),
        Widen(inner) | LowByte(inner) => Some(maximum(inner)),
        Binary(operator, left, right) => {
            let (a, b) = (maximum(left), maximum(right));
            match (operator, right.known()) {
                (Add, _) => a.checked_add(b),
                (Multiply, _) => a.checked_mul(b),
                (BitAnd, _) => Some(a.min(b)),
                (BitOr | BitXor, _) => Some(fill(a | b)),
                (ShiftLeft, _) => 1u16.checked_shl(b.into()).and_then(|scale| a.checked_mul(scale)),
                (ShiftRight, Some(count)) => a.checked_shr(count.into()),
                (Divide, Some(divisor)) => a.checked_div(divisor),
                (ShiftRight | Divide, None) => Some(a),
                (Remainder, _) => Some(a.min(b.saturating_sub(1))),
                (Subtract, _) => left.known().filter(|&known| known >= b),
            }
        }
        _ => None,
    };
    bound.unwrap_or(limit).min(limit)
}

pub fn fits_byte(value: &Expression) -> bool {
    maximum(value) <= 0xFF
}

pub fn widen(value: Expression) -> Expression {
    match value {
        Constant(_, number) => Constant(Word, number),
        _ if value.width() == Word => value,
        _ => Widen(value.into()),
    }
}

pub fn low_byte(value: Expression) -> Expression {
    match value {
        _ if value.width() == Byte => value,
        Constant(_, number) => Constant(Byte, number & 0xFF),
        Widen(inner) => *inner,
        Load(_, address) => Load(Byte, address),
        Binary(operator @ (Add | Subtract | Multiply | BitAnd | BitOr | BitXor), left, right) => {
            binary(operator, low_byte(*left), low_byte(*right))
        }
        Binary(ShiftLeft, left, count) if maximum(&count) < 8 || count.known().is_some() => {
            binary(ShiftLeft, low_byte(*left), *count)
        }
        _ => LowByte(value.into()),
    }
}

pub fn resize(value: Expression, width: Width) -> Expression {
    if width == Byte { low_byte(value) } else { widen(value) }
}

fn calculate(operator: Operator, a: u16, b: u16) -> Option<u16> {
    Some(match operator {
        Add => a.wrapping_add(b),
        Subtract => a.wrapping_sub(b),
        Multiply => a.wrapping_mul(b),
        Divide => a.checked_div(b)?,
        Remainder => a.checked_rem(b)?,
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        ShiftLeft => a.checked_shl(b.into()).unwrap_or(0),
        ShiftRight => a.checked_shr(b.into()).unwrap_or(0),
    })
}

/// Splits `x + k` or `x - k` into `x` and what is added to it.
pub fn split_sum(value: &Expression) -> Option<(&Expression, u16)> {
    match value {
        Binary(Add, inner, constant) => Some((inner, constant.known()?)),
        Binary(Subtract, inner, constant) => Some((inner, constant.known()?.wrapping_neg())),
        _ => None,
    }
}

pub fn plus(value: Expression, amount: u16) -> Expression {
    let width = value.width();
    let ones = all_ones(width);
    let amount = amount & ones;
    if let Some((inner, earlier)) = split_sum(&value) {
        return plus(inner.clone(), amount.wrapping_add(earlier));
    }
    match value {
        _ if amount == 0 => value,
        Constant(_, number) => Constant(width, number.wrapping_add(amount) & ones),
        AddressOf(address) if address.offset.wrapping_add(amount) < 0x8000 => {
            AddressOf(Address { offset: address.offset.wrapping_add(amount), ..address })
        }
        _ if amount > ones / 2 + 1
            && maximum(&value).checked_add(amount).is_none_or(|m| m > ones) =>
        {
            Binary(Subtract, value.into(), Constant(width, amount.wrapping_neg() & ones).into())
        }
        _ => narrowed(Add, value, Constant(width, amount)),
    }
}

pub fn binary(operator: Operator, left: Expression, right: Expression) -> Expression {
    let width = left.width();
    let ones = all_ones(width);
    match (left.known(), right.known()) {
        (Some(a), Some(b)) => match calculate(operator, a, b) {
            Some(result) => Constant(width, result & ones),
            None => Binary(operator, left.into(), right.into()),
        },
        (Some(_), None) if operator.commutes() => binary(operator, right, left),
        (Some(0), None) if operator != Subtract && right.is_pure() => left,
        (None, Some(constant)) => with_constant(operator, left, constant, right.width()),
        _ => match (operator, left, right) {
            (Subtract | BitXor, a, b) if a == b && a.is_pure() => Constant(width, 0),
            (Subtract, Binary(Add, a, b), c) if *a == c && c.is_pure() && b.is_pure() => *b,
            (Add, AddressOf(mut address), index) if address.index.is_none() => {
                address.index = Some(index.into());
                address_of(address)
            }
            (_, left, right) => narrowed(operator, left, right),
        },
    }
}

fn with_constant(operator: Operator, left: Expression, constant: u16, of: Width) -> Expression {
    let width = left.width();
    let most = maximum(&left);
    let zero = Constant(width, 0);
    let exponent = Constant(Byte, constant.trailing_zeros() as u16);
    let live_bits = u16::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    match (operator, constant) {
        (Add, _) => plus(left, constant),
        (Subtract, _) => plus(left, constant.wrapping_neg()),
        (BitOr | BitXor | ShiftLeft | ShiftRight, 0) => left,
        (BitAnd, _) if constant & live_bits == live_bits => left,
        (BitAnd, _) if constant & live_bits == 0 && left.is_pure() => zero,
        (Multiply, 0) if left.is_pure() => zero,
        (ShiftLeft | ShiftRight, _) if constant >= width.bytes() * 8 => binary(BitAnd, left, zero),
        (Multiply, _) if constant.is_power_of_two() => binary(ShiftLeft, left, exponent),
        (Divide, _) if constant.is_power_of_two() => binary(ShiftRight, left, exponent),
        (Remainder, _) if constant.is_power_of_two() => {
            binary(BitAnd, left, Constant(width, constant - 1))
        }
        _ => match left {
            Load(Word, at) if operator == ShiftRight && constant >= 8 => {
                let high = Load(Byte, Address { offset: at.offset.wrapping_add(1), ..at });
                widen(binary(ShiftRight, high, Constant(Byte, constant - 8)))
            }
            Binary(inner, value, first) if inner == operator && first.known().is_some() => {
                let second = Constant(of, constant);
                match operator {
                    ShiftLeft | ShiftRight => binary(operator, *value, binary(Add, *first, second)),
                    Divide | Remainder => narrowed(operator, Binary(inner, value, first), second),
                    _ => binary(operator, *value, binary(operator, *first, second)),
                }
            }
            _ => narrowed(operator, left, Constant(of, constant)),
        },
    }
}

/// Works in bytes when that gives the same word.
fn narrowed(operator: Operator, left: Expression, right: Expression) -> Expression {
    let shifts = matches!(operator, ShiftLeft | ShiftRight);
    let small = fits_byte(&left) && fits_byte(&right) && (!shifts || maximum(&right) < 8);
    let whole = Binary(operator, left.into(), right.into());
    let narrows = whole.width() == Word && fits_byte(&whole) && (small || operator == BitAnd);
    match whole {
        Binary(_, left, right) if narrows => {
            widen(binary(operator, low_byte(*left), low_byte(*right)))
        }
        _ => whole,
    }
}

/// A constant ends up on the right, under `==`, `!=`, `<` or `>=`, which both CPUs test best.
pub fn compare(comparison: Comparison, left: Expression, right: Expression) -> Expression {
    let width = left.width();
    if width == Word && fits_byte(&left) && fits_byte(&right) {
        return compare(comparison, low_byte(left), low_byte(right));
    }
    let constant = match (left.known(), right.known()) {
        (Some(a), Some(b)) => return truth(comparison.holds(a, b)),
        (Some(_), None) => return compare(comparison.mirrored(), right, left),
        (None, Some(constant)) => constant,
        _ if left == right && left.is_pure() => return truth(comparison.holds(0, 0)),
        _ => return Compare(comparison, left.into(), right.into()),
    };
    let most = maximum(&left);
    let at_zero = comparison.holds(0, constant);
    let settled = [most, constant.min(most)].map(|value| comparison.holds(value, constant));
    if settled == [at_zero; 2] && left.is_pure() {
        return truth(at_zero);
    }
    let against = |number: u16| Constant(width, number & all_ones(width));
    match (comparison, constant, &left) {
        (Greater, ..) if constant < most => compare(GreaterOrEqual, left, against(constant + 1)),
        (LessOrEqual, ..) if constant < most => compare(Less, left, against(constant + 1)),
        (Less, 1, _) => compare(Equal, left, against(0)),
        (GreaterOrEqual, 1, _) => compare(NotEqual, left, against(0)),
        (NotEqual, 0, Compare(..) | And(..) | Or(..) | Not(_)) => left,
        (Equal, 0, Compare(..) | And(..) | Or(..) | Not(_)) => not(left),
        (Equal | NotEqual, _, Binary(BitAnd, _, mask))
            if constant.is_power_of_two() && **mask == right =>
        {
            compare(comparison.opposite(), left, against(0))
        }
        (Equal | NotEqual, ..) if let Some((inner, added)) = split_sum(&left) => {
            compare(comparison, inner.clone(), against(constant.wrapping_sub(added)))
        }
        _ => Compare(comparison, left.into(), right.into()),
    }
}

pub fn not(value: Expression) -> Expression {
    match value {
        Constant(_, number) => truth(number == 0),
        Not(inner) => *inner,
        Compare(comparison, left, right) => Compare(comparison.opposite(), left, right),
        And(left, right) => Or(not(*left).into(), not(*right).into()),
        Or(left, right) => And(not(*left).into(), not(*right).into()),
        _ => Not(value.into()),
    }
}

pub fn and(left: Expression, right: Expression) -> Expression {
    match (left.known(), right.known()) {
        (Some(0), _) | (None, Some(1)) => left,
        (Some(_), _) => right,
        (None, Some(0)) if left.is_pure() => right,
        _ if left == right && left.is_pure() => left,
        _ => And(left.into(), right.into()),
    }
}

pub fn or(left: Expression, right: Expression) -> Expression {
    not(and(not(left), not(right)))
}

/// Moves whatever the linker can add up out of the index.
pub fn address(Address { base, offset, index }: Address) -> Address {
    let Some(index) = index else { return Address { base, offset, index: None } };
    let moved =
        |amount: u16, index| address(Address { base, offset: offset.wrapping_add(amount), index });
    match *index {
        Constant(_, amount) => moved(amount, None),
        AddressOf(inner) if base.is_none() => {
            address(Address { offset: offset.wrapping_add(inner.offset), ..inner })
        }
        Binary(Add, left, right)
            if let Some(amount) = right.known()
                && u32::from(maximum(&left)) + u32::from(amount)
                    <= all_ones(left.width()).into() =>
        {
            moved(amount, Some(left))
        }
        // The offset may end up below zero, which the index will make good.
        Binary(Subtract, left, right)
            if let Some(amount) = right.known()
                && left.width() == Word
                && fits_byte(&left) =>
        {
            moved(amount.wrapping_neg(), Some(left))
        }
        Binary(Add, ref left, ref right)
            if base.is_none()
                && let AddressOf(inner) = &**left
                && let Some(first) = &inner.index =>
        {
            let index = binary(Add, widen((**first).clone()), (**right).clone());
            let offset = offset.wrapping_add(inner.offset);
            address(Address { base: inner.base, offset, index: Some(index.into()) })
        }
        index if index.width() == Word && fits_byte(&index) => {
            moved(0, Some(low_byte(index).into()))
        }
        index => Address { base, offset, index: Some(index.into()) },
    }
}

pub fn address_of(at: Address) -> Expression {
    match address(at) {
        Address { base: None, offset, index: None } => Constant(Word, offset),
        Address { base: None, offset, index: Some(index) } => plus(widen(*index), offset),
        at => AddressOf(at),
    }
}

/// The value of a load from a table, if it is the same on every run.
pub fn table_entry(statics: &[Static], load: &Expression) -> Option<Expression> {
    let Load(width, at) = load else { return None };
    let Storage::Table(bytes) = &statics[at.base?.0].storage else { return None };
    let rest = bytes.get(at.offset.into()..)?;
    let entry = rest.get(..width.bytes().into())?;
    let is_uniform = || load.is_pure() && rest.iter().all(|byte| *byte == entry[0]);
    let value = entry.iter().rfold(0, |value, byte| value << 8 | u16::from(*byte));
    (at.index.is_none() || is_uniform()).then_some(Constant(*width, value))
}

/// Rebuilds one node whose operands have changed.
pub fn simplify_node(value: &mut Expression) {
    *value = match value.take() {
        Binary(operator, left, right) => binary(operator, *left, *right),
        Compare(comparison, left, right) => compare(comparison, *left, *right),
        And(left, right) => and(*left, *right),
        Or(left, right) => or(*left, *right),
        Not(inner) => not(*inner),
        Widen(inner) => widen(*inner),
        LowByte(inner) => low_byte(*inner),
        Load(width, at) => Load(width, address(at)),
        AddressOf(at) => address_of(at),
        other => other,
    };
}

pub fn simplify(value: &mut Expression) {
    value.each_mut(&mut simplify_node);
}
