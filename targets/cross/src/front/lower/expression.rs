//! Lowers places, operators and literals.

use super::value::{Value, unit, word};
use super::{Flow, Lowerer};
use crate::front::check;
use crate::front::shape::{Layout, Shape};
use crate::front::tree::{Form, Node};
use crate::front::types::Kind;
use crate::ir::Expression::Constant;
use crate::ir::*;

fn is_place(node: &Node) -> bool {
    matches!(
        node.form,
        Form::Variable(_) | Form::Field(..) | Form::Index(..) | Form::Dereference(_)
    )
}

impl Lowerer<'_> {
    /// Finds a place without reading it.
    pub fn place(&mut self, node: &Node) -> Flow<Value> {
        match &node.form {
            Form::Variable(id) => {
                Ok(self.frame.variables.get(id).cloned().unwrap_or(Value::Absent))
            }
            Form::Field(base, position) => Ok(self.place(base)?.part(*position)),
            Form::Dereference(reference) => self.value(reference),
            Form::Index(base, index) => {
                let (sequence, index) = (self.place(base)?, self.number(index)?);
                let shape = self.shape_of(base)?;
                self.element(sequence, &shape, index)
            }
            _ => self.value(node),
        }
    }

    pub fn number(&mut self, node: &Node) -> Flow<Expression> {
        let value = self.value(node)?;
        self.scalar(&value)
    }

    fn width_of(&mut self, node: &Node) -> Flow<Width> {
        match self.shape_of(node)?.core().layout {
            Layout::Scalar(width) => Ok(width),
            _ => self.fail("this needs a single byte or word"),
        }
    }

    pub fn value(&mut self, node: &Node) -> Flow<Value> {
        let shape = self.shape_of(node)?;
        let scalar = match &node.form {
            _ if is_place(node) => {
                let place = self.place(node)?;
                return self.copy(place, &shape);
            }
            Form::Number(number) => algebra::resize(word(*number), self.width_of(node)?),
            Form::Cast(inner) => algebra::resize(self.number(inner)?, self.width_of(node)?),
            Form::Not(inner) if shape.ty.kind == Kind::Bool => algebra::not(self.number(inner)?),
            Form::Not(inner) => {
                let width = self.width_of(node)?;
                let ones = Constant(width, algebra::all_ones(width));
                algebra::binary(Operator::BitXor, self.number(inner)?, ones)
            }
            Form::Binary(operator, left, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.arithmetic(*operator, left, right, &shape)?
            }
            Form::Compare(comparison, left, right) => {
                let shape = self.shape_of(left)?;
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.compare(*comparison, left, right, &shape)?
            }
            Form::Length(sequence) => match self.place(sequence)? {
                Value::Sequence(_, length) => length,
                Value::Parts(parts) => word(parts.len() as u16),
                _ => return self.fail("this is not an array"),
            },
            _ => return self.compound(node, &shape),
        };
        Ok(Value::Scalar(scalar))
    }

    /// An array that is only compared, assigned or bound is not copied first.
    pub fn operand(&mut self, node: &Node) -> Flow<Value> {
        if self.shape_of(node)?.ty.kind.is_sequence() { self.place(node) } else { self.value(node) }
    }

    fn compound(&mut self, node: &Node, shape: &std::rc::Rc<Shape>) -> Flow<Value> {
        match &node.form {
            Form::Bytes(bytes) => {
                Ok(Value::Sequence(self.table("text", bytes.clone()), word(bytes.len() as u16)))
            }
            Form::Constant(instance) => self.constant(instance),
            Form::Default => self.default(shape),
            Form::Some(payload) => {
                let (value, shape) = (self.value(payload)?, self.shape_of(payload)?);
                self.some(value, &shape)
            }
            Form::Parts(nodes) => {
                let mut parts = vec![Value::Absent; nodes.len()];
                for (position, node) in nodes {
                    parts[*position] = self.value(node)?;
                }
                Ok(Value::Parts(parts.into()))
            }
            Form::Repeat(element) => {
                let Layout::Sequence(_, Some(length)) = shape.layout else {
                    return self.fail("this needs a type annotation");
                };
                Ok(Value::Parts(vec![self.value(element)?; length.into()].into()))
            }
            Form::Part(operands) => {
                let [base, start, length] = &**operands;
                let (sequence, start, length) =
                    (self.place(base)?, self.number(start)?, self.number(length)?);
                let shape = self.shape_of(base)?;
                Ok(Value::Sequence(self.element_address(sequence, &shape, start)?, length))
            }
            Form::Borrow(inner) => {
                let (mut place, to) = (self.place(inner)?, self.shape_of(inner)?);
                if shape.ty.kind == Kind::Exclusive && !is_place(inner) {
                    place = self.variable(place, &to)?;
                }
                if to.ty.kind.is_sequence() {
                    let (address, length) = self.in_memory(place, &to, "table")?;
                    place = Value::Sequence(address, length);
                }
                Ok(place)
            }
            Form::Assign(target, operator, value) => {
                let (mut value, place) = (self.operand(value)?, self.place(target)?);
                let shape = self.shape_of(target)?;
                if let Some(operator) = operator {
                    let (old, change) = (self.scalar(&place)?, self.scalar(&value)?);
                    value = Value::Scalar(self.arithmetic(*operator, old, change, &shape)?);
                }
                self.assign(&place, value, &shape)?;
                Ok(unit())
            }
            Form::Call(instance, nodes) => {
                let arguments = nodes.iter().map(|node| self.value(node)).collect::<Flow<_>>()?;
                self.frame.line = node.line;
                self.call(&self.resolved(instance), arguments)
            }
            _ => self.control(node, shape),
        }
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
        shape: &Shape,
    ) -> Flow<Expression> {
        let shifts = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let right = if shifts { algebra::low_byte(right) } else { right };
        let helper = match (operator, shape.ty.kind) {
            (Operator::Divide, Kind::I16) => "divide_signed",
            (Operator::Remainder, Kind::I16) => "remainder_signed",
            (Operator::ShiftRight, Kind::I16) => "shift_signed",
            _ => return Ok(algebra::binary(operator, left, right)),
        };
        let result =
            self.call_prelude(helper, None, vec![Value::Scalar(left), Value::Scalar(right)])?;
        self.scalar(&result)
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        shape: &Shape,
    ) -> Flow<Expression> {
        if self.has_own_comparison(shape) {
            return self.fail("a comparison that is not derived is outside the subset");
        }
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if let Layout::Scalar(_) = shape.core().layout {
            let (mut left, mut right) = (self.scalar(&left)?, self.scalar(&right)?);
            if shape.core().ty.kind == Kind::I16 && !is_equality {
                if right == word(0)
                    && matches!(comparison, Comparison::Less | Comparison::GreaterOrEqual)
                {
                    return Ok(algebra::not(algebra::compare(comparison, left, word(0x8000))));
                }
                [left, right] =
                    [left, right].map(|side| algebra::binary(Operator::BitXor, side, word(0x8000)));
            }
            return Ok(algebra::compare(comparison, left, right));
        }
        if !is_equality {
            return self.fail("only numbers, enums and newtypes can be put in order");
        }
        let equal = self.equal(left, right, shape)?;
        Ok(if comparison == Comparison::Equal { equal } else { algebra::not(equal) })
    }

    fn has_own_comparison(&self, shape: &Shape) -> bool {
        let inherits = match &shape.layout {
            Layout::Fields(fields) => {
                fields.iter().any(|(_, field)| self.has_own_comparison(field))
            }
            _ => false,
        };
        inherits
            || ["eq", "partial_cmp"]
                .iter()
                .any(|name| check::member(self.source, &shape.ty, name).is_some())
    }

    fn equal(&mut self, left: Value, right: Value, shape: &Shape) -> Flow<Expression> {
        if left == Value::Absent || right == Value::Absent {
            return Ok(algebra::truth(true));
        }
        match &shape.layout {
            Layout::Scalar(_) => self.compare(Comparison::Equal, left, right, shape),
            Layout::Reference(to) => self.equal(left, right, to),
            Layout::Sequence(element, _) => {
                let mut sides = Vec::new();
                for side in [left, right] {
                    let (address, length) = self.in_memory(side, shape, "table")?;
                    sides.push(Value::Sequence(address, length));
                }
                let result = self.call_prelude("equal_slices", Some(&element.ty), sides)?;
                self.scalar(&result)
            }
            Layout::Fields(fields) => {
                let mut all = algebra::truth(true);
                for (position, (_, field)) in fields.iter().enumerate() {
                    let mut same = self.equal(left.part(position), right.part(position), field)?;
                    if shape.ty.kind == Kind::Option && position == 1 {
                        same = algebra::or(algebra::not(self.scalar(&right.part(0))?), same);
                    }
                    all = algebra::and(all, same);
                }
                Ok(all)
            }
        }
    }
}
