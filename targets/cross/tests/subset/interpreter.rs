//! Runs the IR directly, so that a fault in a pass is not mistaken for one in a back end.

use rushlight_cross::ir::*;

/// Takes a driver's name, its arguments and the memory. `None` stops the program.
pub type Drivers<'a> = dyn FnMut(&str, &[u16], &mut [u8]) -> Option<u16> + 'a;

const FIRST_STATIC: u16 = 0xA000;
const NOISE: u16 = 0xA5;

struct Machine<'a> {
    program: &'a Program,
    addresses: Vec<u16>,
    memory: Vec<u8>,
    drivers: &'a mut Drivers<'a>,
}

enum Jump {
    Break(Label),
    Continue(Label),
    Return(u16),
    Stop,
}

/// Memory starts with `low`, and the statics go well above that.
pub fn run<'a>(program: &'a Program, low: &[u8], drivers: &'a mut Drivers<'a>) {
    let mut memory = low.to_vec();
    memory.resize(FIRST_STATIC.into(), NOISE as u8);
    let mut addresses = Vec::new();
    for Static { storage, .. } in &program.statics {
        addresses.push(memory.len() as u16);
        match storage {
            Storage::Variable { size } => memory.resize(memory.len() + usize::from(*size), 0),
            Storage::Table(bytes) => memory.extend(bytes),
        }
    }
    memory.resize(0x10000, NOISE as u8);
    let outcome = Machine { program, addresses, memory, drivers }.call(program.entry, &[], &[]);
    assert!(matches!(outcome, Ok(_) | Err(Jump::Stop)));
}

impl Machine<'_> {
    fn call(
        &mut self,
        id: FunctionId,
        arguments: &[Expression],
        outer: &[u16],
    ) -> Result<u16, Jump> {
        let function = &self.program.functions[id.0];
        let widths: Vec<_> = arguments.iter().map(Expression::width).collect();
        assert_eq!(widths, function.locals[..function.parameters], "{}", function.name);
        let values = arguments.iter().map(|argument| self.value(argument, outer));
        let mut locals = values.collect::<Result<Vec<_>, _>>()?;
        let Some(body) = &function.body else {
            return (self.drivers)(&function.name, &locals, &mut self.memory).ok_or(Jump::Stop);
        };
        locals.resize(function.locals.len(), NOISE);
        match self.body(body, function, &mut locals) {
            Ok(()) if function.result.is_none() => Ok(NOISE),
            Err(Jump::Return(value)) => Ok(value),
            Err(Jump::Stop) => Err(Jump::Stop),
            _ => panic!("{} ends badly", function.name),
        }
    }

    fn body(
        &mut self,
        body: &[Statement],
        function: &Function,
        locals: &mut [u16],
    ) -> Result<(), Jump> {
        for statement in body {
            match statement {
                Statement::Set(local, value) => {
                    assert_eq!(function.locals[local.0], value.width());
                    locals[local.0] = self.value(value, locals)?;
                }
                Statement::Store(at, value) => {
                    let size = value.width().bytes().into();
                    let bytes = self.value(value, locals)?.to_le_bytes();
                    let at = usize::from(self.address(at, locals)?);
                    self.memory[at..at + size].copy_from_slice(&bytes[..size]);
                }
                Statement::Call(callee, arguments) => drop(self.call(*callee, arguments, locals)?),
                Statement::If(test, then, otherwise) => {
                    let branch = if self.value(test, locals)? != 0 { then } else { otherwise };
                    self.body(branch, function, locals)?;
                }
                Statement::Switch { value, arms, default } => {
                    assert_eq!(value.width(), Width::Byte);
                    let value = self.value(value, locals)? as u8;
                    let arm = arms.iter().find(|arm| arm.values.contains(&value));
                    let arm = arm.map(|arm| &arm.body).or(default.as_ref());
                    self.body(arm.expect("some arm has the value"), function, locals)?;
                }
                Statement::Block(label, inner) => match self.body(inner, function, locals) {
                    Err(Jump::Break(target)) if target == *label => {}
                    outcome => outcome?,
                },
                Statement::Loop(label, inner) => loop {
                    match self.body(inner, function, locals) {
                        Err(Jump::Break(target)) if target == *label => break,
                        Err(Jump::Continue(target)) if target == *label => {}
                        outcome => outcome?,
                    }
                },
                Statement::Break(label) => return Err(Jump::Break(*label)),
                Statement::Continue(label) => return Err(Jump::Continue(*label)),
                Statement::Return(value) => {
                    assert_eq!(value.as_ref().map(Expression::width), function.result);
                    let value = value.as_ref().map_or(Ok(NOISE), |value| self.value(value, locals));
                    return Err(Jump::Return(value?));
                }
            }
        }
        Ok(())
    }

    fn address(&mut self, at: &Address, locals: &[u16]) -> Result<u16, Jump> {
        let index = at.index.as_ref().map_or(Ok(0), |index| self.value(index, locals))?;
        let base = at.base.map_or(0, |base| self.addresses[base.0]);
        Ok(base.wrapping_add(at.offset).wrapping_add(index))
    }

    fn value(&mut self, expression: &Expression, locals: &[u16]) -> Result<u16, Jump> {
        let value = match expression {
            Expression::Constant(_, number) => return Ok(*number),
            Expression::Local(_, local) => return Ok(locals[local.0]),
            Expression::Load(_, at) => {
                let at = usize::from(self.address(at, locals)?);
                u16::from_le_bytes([self.memory[at], self.memory[at + 1]])
            }
            Expression::AddressOf(at) => self.address(at, locals)?,
            Expression::Call(width, callee, arguments) => {
                assert_eq!(self.program.functions[callee.0].result, Some(*width));
                self.call(*callee, arguments, locals)?
            }
            Expression::Binary(operator, left, right) => {
                let shifts = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
                assert_eq!(right.width(), if shifts { Width::Byte } else { left.width() });
                let (a, b) = (self.value(left, locals)?, self.value(right, locals)?);
                match operator {
                    Operator::Add => a.wrapping_add(b),
                    Operator::Subtract => a.wrapping_sub(b),
                    Operator::Multiply => a.wrapping_mul(b),
                    Operator::Divide => a / b,
                    Operator::Remainder => a % b,
                    Operator::BitAnd => a & b,
                    Operator::BitOr => a | b,
                    Operator::BitXor => a ^ b,
                    Operator::ShiftLeft => a << b,
                    Operator::ShiftRight => a >> b,
                }
            }
            Expression::Compare(comparison, left, right) => {
                assert_eq!(left.width(), right.width());
                let (a, b) = (self.value(left, locals)?, self.value(right, locals)?);
                u16::from(match comparison {
                    Comparison::Equal => a == b,
                    Comparison::NotEqual => a != b,
                    Comparison::Less => a < b,
                    Comparison::LessOrEqual => a <= b,
                    Comparison::Greater => a > b,
                    Comparison::GreaterOrEqual => a >= b,
                })
            }
            Expression::And(a, b) => (self.flag(a, locals)? && self.flag(b, locals)?).into(),
            Expression::Or(a, b) => (self.flag(a, locals)? || self.flag(b, locals)?).into(),
            Expression::Not(inner) => (!self.flag(inner, locals)?).into(),
            Expression::Widen(inner) | Expression::LowByte(inner) => {
                assert_ne!(inner.width(), expression.width());
                self.value(inner, locals)?
            }
        };
        Ok(if expression.width() == Width::Byte { value & 0xFF } else { value })
    }

    fn flag(&mut self, expression: &Expression, locals: &[u16]) -> Result<bool, Jump> {
        let value = self.value(expression, locals)?;
        assert!(value <= 1);
        Ok(value == 1)
    }
}
