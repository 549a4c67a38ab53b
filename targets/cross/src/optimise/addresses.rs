//! Makes addresses cheaper: constants go into the offset, indexes become bytes, and neighbouring
//! bytes move as one word.

use super::{Code, bodies_mut};
use crate::ir::Expression::*;
use crate::ir::Operator::{BitOr, ShiftLeft, ShiftRight};
use crate::ir::Width::{Byte, Word};
use crate::ir::walk::{self, Usage};
use crate::ir::*;

pub(super) fn run(code: &mut Code) {
    move_constants(code);
    walk::expressions_mut(code.body, &mut |part| {
        if let Binary(BitOr, high, low) = &*part
            && let (Binary(ShiftLeft, high, count), Widen(low)) = (&**high, &**low)
            && let (Widen(high), Some(8)) = (&**high, count.known())
            && let (Load(_, high), Load(_, low)) = (&**high, &**low)
            && follows(high, low)
            && part.is_pure()
        {
            *part = Load(Word, low.clone());
        }
    });
    walk::rewrite(code.body, &mut |statement, out| {
        if let ([earlier @ .., Statement::Store(first, low)], Statement::Store(second, high)) =
            (&mut out[..], &statement)
            && let (LowByte(word), LowByte(high)) = (origin(low, earlier), origin(high, earlier))
            && *high == Binary(ShiftRight, word.clone(), Constant(Byte, 8).into())
            && follows(second, first)
            && word.needs_only_locals()
            && first.index.as_ref().is_none_or(|index| index.needs_only_locals())
        {
            *low = *word;
        } else {
            out.push(statement);
        }
    });
}

/// What a local was just set to, if that still has the same value. Otherwise the value itself.
fn origin(value: &Expression, earlier: &[Statement]) -> Expression {
    let mut changed = Vec::new();
    for statement in earlier.iter().rev() {
        let Statement::Set(local, given) = statement else { break };
        changed.push(*local);
        if matches!(value, Local(_, wanted) if wanted == local) {
            let is_same =
                given.needs_only_locals() && !changed.iter().any(|it| given.reads_local(*it));
            return if is_same { given } else { value }.clone();
        }
    }
    value.clone()
}

fn follows(second: &Address, first: &Address) -> bool {
    *second == Address { offset: first.offset.wrapping_add(1), ..first.clone() }
}

/// Splits a word into a byte and a constant that is added to it.
fn byte_plus_constant(value: &Expression) -> Option<(Expression, u16)> {
    let (sum, limit) = match value {
        Widen(sum) => (&**sum, 0xFF_u16),
        _ => (value, u16::MAX),
    };
    let (byte, added) = algebra::split_sum(sum)?;
    let is_exact = sum.width() == Word || algebra::maximum(byte) <= limit.checked_sub(added)?;
    (value.width() == Word && algebra::fits_byte(byte) && is_exact)
        .then(|| (algebra::low_byte(byte.clone()), added))
}

/// A local that is only an index leaves its constant to the addresses that use it.
fn move_constants(code: &mut Code) {
    let usage = Usage::of(code.body, code.locals.len());
    let mut as_index = vec![0; code.locals.len()];
    walk::addresses_mut(code.body, &mut |at| {
        let index = at
            .index
            .as_deref()
            .map(|index| algebra::split_sum(index).map_or(index, |(inner, _)| inner));
        if let Some(Local(_, local)) = index {
            as_index[local.0] += 1;
        }
    });
    let mut moved = Vec::new();
    walk::statements_mut(code.body, &mut |statement| {
        if let Statement::Set(local, value) = statement
            && local.0 >= code.parameters
            && (usage.writes[local.0], usage.reads[local.0]) == (1, as_index[local.0])
            && let Some((byte, added)) = byte_plus_constant(value)
        {
            *value = byte;
            code.locals[local.0] = Byte;
            moved.push((*local, algebra::plus(algebra::widen(Local(Byte, *local)), added)));
        }
    });
    for (local, sum) in moved {
        walk::statements_mut(code.body, &mut |statement| {
            statement.for_inputs_mut(|input| input.replace_local(local, &sum));
        });
        walk::simplify(code.body);
    }
}

/// The low byte is enough to index a small array.
pub fn narrow_indexes(program: &mut Program) {
    let sizes: Vec<_> = program.statics.iter().map(|known| known.storage.size()).collect();
    for body in bodies_mut(program) {
        walk::addresses_mut(body, &mut |at| {
            // An empty slice may start just past the end, so the size itself must fit.
            if let (Some(base), Some(index)) = (at.base, &mut at.index)
                && sizes[base.0] as isize - isize::from(at.offset as i16) <= 0xFF
            {
                **index = algebra::low_byte(index.take());
            }
        });
    }
}
