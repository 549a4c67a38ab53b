//! Reaches places in memory, mostly through HL.

use super::bytes::accumulate;
use super::words::{as_pair, binary_word, load_pair};
use super::{ALL_OF_HL, AT_HL, BC, DE, HL, Z80};
use crate::ir::Operator;
use crate::native::code::Operation::*;
use crate::native::code::{ACCUMULATOR as A, *};
use crate::native::emit::Emitter;
use crate::native::graph::*;
use crate::native::target::Selector;

/// BC or DE, if one of them already points at the place.
pub fn other_pointer(out: &mut Emitter, place: &Place) -> Option<Operand> {
    let parts = place.pointer.as_ref()?.as_parts()?;
    let pair = as_pair(parts.map(|part| out.locate(part)))?;
    let is_exact = place.index.is_none() && place.base == Address::number(0);
    is_exact.then(|| {
        load_pair(out, pair, parts);
        Operand::Through(pair)
    })
}

/// An operand for the byte at the place, or `None` if it has been loaded into A on the way.
pub fn reach(out: &mut Emitter, place: &Place, is_for_accumulator: bool) -> Option<Operand> {
    let direct = if is_for_accumulator {
        place.fixed().map(Operand::Cell).or_else(|| other_pointer(out, place))
    } else {
        None
    };
    direct.or_else(|| (!point(out, place)).then_some(AT_HL))
}

/// Puts the place's address in HL, and says whether A now holds the byte there.
pub fn point(out: &mut Emitter, place: &Place) -> bool {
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
