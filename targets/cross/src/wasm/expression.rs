//! Writes expressions. Bytes and words are worked out in 32 bits, and cut to their width only
//! where the bits above it would show.

use super::memory::PAGE;
use super::statement::Writer;
use crate::ir::algebra::{all_ones, fits_byte, maximum};
use crate::ir::{Address, Comparison, Expression, FunctionId, Operator, Width};
use wasm_encoder::{BlockType, Instruction, MemArg, MemArgTarget, ValType};

/// How much of an `i32` must be right.
#[derive(Clone, Copy, PartialEq)]
pub enum Bits {
    /// All of it, as in every local, argument and result.
    Exact,
    /// Only the value's own width.
    Low,
}

impl Writer<'_> {
    pub fn value(&mut self, expression: &Expression, bits: Bits) {
        match expression {
            Expression::Constant(width, number) => self.constant(*width, *number, bits),
            Expression::Local(_, local) => self.push(Instruction::LocalGet(local.0 as u32)),
            Expression::Load(width, at) => {
                let place = self.address(at);
                self.push(match width {
                    Width::Byte => Instruction::I32Load8U(place),
                    Width::Word => Instruction::I32Load16U(place),
                });
            }
            Expression::AddressOf(at) => {
                let start = at.offset.wrapping_add(self.context.memory.place(at).start as u16);
                self.sum(at.index.as_deref(), start, bits);
            }
            Expression::Call(_, callee, arguments) => self.call(*callee, arguments),
            Expression::Binary(operator, left, right) => self.binary(*operator, left, right, bits),
            Expression::Compare(comparison, left, right) => self.compare(*comparison, left, right),
            Expression::And(left, right) => self.logic(left, right, false),
            Expression::Or(left, right) => self.logic(left, right, true),
            Expression::Not(inner) => {
                self.test(inner);
                self.push(Instruction::I32Eqz);
            }
            Expression::Widen(byte) => self.value(byte, Bits::Exact),
            Expression::LowByte(word) if fits_byte(word) => self.value(word, bits),
            Expression::LowByte(word) => {
                self.value(word, Bits::Low);
                self.cut(Width::Byte, bits);
            }
        }
    }

    /// Leaves zero, or anything else.
    pub fn test(&mut self, expression: &Expression) {
        match expression {
            Expression::Compare(Comparison::NotEqual, left, right) if right.known() == Some(0) => {
                self.value(left, Bits::Exact)
            }
            _ => self.value(expression, Bits::Exact),
        }
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Expression]) {
        arguments.iter().for_each(|argument| self.value(argument, Bits::Exact));
        self.push(Instruction::Call(self.context.numbers[callee.0]));
    }

    /// Leaves the part of an address that varies, and gives the rest. The IR's sum of offset and
    /// index wraps, and WebAssembly's does not.
    pub fn address(&mut self, at: &Address) -> MemArg {
        let (place, index) = (self.context.memory.place(at), at.index.as_deref());
        let offset = usize::from(at.offset);
        let (fixed, added) = if !may_wrap(index, at.offset) {
            (place.start + offset, 0)
        } else if offset >= place.len() && place.start + offset >= PAGE {
            // Only by wrapping can it come back into the static.
            (place.start + offset - PAGE, 0)
        } else {
            (place.start, at.offset)
        };
        self.sum(index, added, Bits::Exact);
        MemArg { offset: fixed as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
    }

    /// A word: the index, which may be a byte, and a constant.
    fn sum(&mut self, index: Option<&Expression>, added: u16, bits: Bits) {
        let Some(index) = index else { return self.constant(Width::Word, added, bits) };
        self.value(index, Bits::Exact);
        if may_wrap(Some(index), added) {
            self.constant(Width::Word, added, Bits::Low);
            self.push(Instruction::I32Add);
            self.cut(Width::Word, bits);
        } else if added != 0 {
            self.constant(Width::Word, added, Bits::Exact);
            self.push(Instruction::I32Add);
        }
    }

    /// A large number is shorter as a negative one.
    fn constant(&mut self, width: Width, number: u16, bits: Bits) {
        self.push(Instruction::I32Const(match (bits, width) {
            (Bits::Exact, _) => number.into(),
            (Bits::Low, Width::Byte) => (number as i8).into(),
            (Bits::Low, Width::Word) => (number as i16).into(),
        }));
    }

    fn cut(&mut self, width: Width, bits: Bits) {
        if bits == Bits::Exact {
            self.push(Instruction::I32Const(all_ones(width).into()));
            self.push(Instruction::I32And);
        }
    }

    fn binary(&mut self, operator: Operator, left: &Expression, right: &Expression, bits: Bits) {
        let overflows = may_overflow(operator, left, right);
        let passed = if overflows { Bits::Low } else { bits };
        let (instruction, left_bits, right_bits) = match operator {
            Operator::Add => (Instruction::I32Add, passed, passed),
            Operator::Subtract => (Instruction::I32Sub, passed, passed),
            Operator::Multiply => (Instruction::I32Mul, passed, passed),
            Operator::Divide => (Instruction::I32DivU, Bits::Exact, Bits::Exact),
            Operator::Remainder => (Instruction::I32RemU, Bits::Exact, Bits::Exact),
            Operator::BitAnd => (Instruction::I32And, Bits::Low, passed),
            Operator::BitOr => (Instruction::I32Or, passed, passed),
            Operator::BitXor => (Instruction::I32Xor, passed, passed),
            Operator::ShiftLeft => (Instruction::I32Shl, passed, Bits::Exact),
            Operator::ShiftRight => (Instruction::I32ShrU, Bits::Exact, Bits::Exact),
        };
        self.value(left, left_bits);
        self.value(right, right_bits);
        self.push(instruction);
        if overflows {
            self.cut(left.width(), bits);
        }
    }

    fn compare(&mut self, comparison: Comparison, left: &Expression, right: &Expression) {
        self.value(left, Bits::Exact);
        if comparison == Comparison::Equal && right.known() == Some(0) {
            return self.push(Instruction::I32Eqz);
        }
        self.value(right, Bits::Exact);
        self.push(match comparison {
            Comparison::Equal => Instruction::I32Eq,
            Comparison::NotEqual => Instruction::I32Ne,
            Comparison::Less => Instruction::I32LtU,
            Comparison::LessOrEqual => Instruction::I32LeU,
            Comparison::Greater => Instruction::I32GtU,
            Comparison::GreaterOrEqual => Instruction::I32GeU,
        });
    }

    /// The right side is skipped only if working it out could do something, or trap.
    fn logic(&mut self, left: &Expression, right: &Expression, is_or: bool) {
        let divides = |part: &Expression| {
            matches!(part, Expression::Binary(Operator::Divide | Operator::Remainder, ..))
        };
        if right.is_pure() && !right.contains(&divides) {
            self.value(left, Bits::Exact);
            self.value(right, Bits::Exact);
            return self.push(if is_or { Instruction::I32Or } else { Instruction::I32And });
        }
        let decided = Expression::Constant(Width::Byte, is_or.into());
        let (then, otherwise) = if is_or { (&decided, right) } else { (right, &decided) };
        self.test(left);
        self.push(Instruction::If(BlockType::Result(ValType::I32)));
        self.value(then, Bits::Exact);
        self.push(Instruction::Else);
        self.value(otherwise, Bits::Exact);
        self.push(Instruction::End);
    }
}

fn may_wrap(index: Option<&Expression>, added: u16) -> bool {
    index.is_some_and(|index| maximum(index).checked_add(added).is_none())
}

/// Whether exact operands could give a result outside their width.
fn may_overflow(operator: Operator, left: &Expression, right: &Expression) -> bool {
    let (a, b) = (u32::from(maximum(left)), u32::from(maximum(right)));
    let limit = u32::from(all_ones(left.width()));
    match operator {
        Operator::Add => a + b > limit,
        Operator::Subtract => left.known().is_none() || a < b,
        Operator::Multiply => a * b > limit,
        Operator::ShiftLeft => a << b.min(16) > limit,
        _ => false,
    }
}
