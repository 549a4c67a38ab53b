//! Values and places at compile time, and how they are copied.

use super::binding::field_path;
use super::{Flow, Lowerer};
use crate::front::check;
use crate::front::shape::{Layout, Shape};
use crate::front::source::has_attribute;
use crate::front::types::Kind;
use crate::ir::Expression::{Constant, Load, Local};
use crate::ir::*;
use std::rc::Rc;

/// A reference has the same value as the place that it refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// It is also a place if it is a `Local` or a `Load`.
    Scalar(Expression),
    /// A struct, a tuple, or an array that has not been put in memory. The parts are shared, since
    /// every use of `self` copies the root value.
    Parts(Rc<[Value]>),
    /// An array or a slice in memory, with its length.
    Sequence(Address, Expression),
    /// The payload of `None`.
    Absent,
}

pub fn unit() -> Value {
    Value::Parts(Rc::default())
}

pub fn word(number: u16) -> Expression {
    Constant(Width::Word, number)
}

pub fn pointer(to: Expression) -> Address {
    Address { base: None, offset: 0, index: Some(to.into()) }
}

impl Value {
    /// Lays a shape out over memory.
    pub fn at(address: Address, shape: &Shape) -> Value {
        match &shape.layout {
            Layout::Scalar(width) => Value::Scalar(Load(*width, address)),
            Layout::Sequence(_, length) => Value::Sequence(address, word(length.unwrap_or(0))),
            Layout::Reference(_) => Value::Absent,
            Layout::Fields(fields) => {
                let mut next = address;
                let parts = fields.iter().map(|(_, field)| {
                    let part = Value::at(next.clone(), field);
                    next.offset += field.size();
                    part
                });
                Value::Parts(parts.collect())
            }
        }
    }

    /// Dresses a scalar as a newtype.
    pub fn wrapping(scalar: Expression, shape: &Shape) -> Value {
        match &shape.layout {
            Layout::Fields(fields) => Value::Parts([Value::wrapping(scalar, &fields[0].1)].into()),
            _ => Value::Scalar(scalar),
        }
    }

    pub fn part(&self, position: usize) -> Value {
        match self {
            Value::Parts(parts) => parts.get(position).cloned().unwrap_or(Value::Absent),
            _ => Value::Absent,
        }
    }

    /// Whether it means the same in every function.
    pub fn is_global(&self) -> bool {
        let is_global = |scalar: &Expression| !scalar.contains(&|part| matches!(part, Local(..)));
        match self {
            Value::Scalar(scalar) => is_global(scalar),
            Value::Parts(parts) => parts.iter().all(Value::is_global),
            Value::Sequence(at, length) => {
                at.index.as_deref().is_none_or(is_global) && is_global(length)
            }
            Value::Absent => true,
        }
    }

    /// The scalars of a value that has no sequence in it.
    pub fn scalars(&self) -> Vec<&Expression> {
        match self {
            Value::Scalar(scalar) => vec![scalar],
            Value::Parts(parts) => parts.iter().flat_map(Value::scalars).collect(),
            Value::Sequence(..) | Value::Absent => Vec::new(),
        }
    }

    fn address(&self) -> Option<&Address> {
        match self {
            Value::Scalar(Load(_, address)) | Value::Sequence(address, _) => Some(address),
            _ => None,
        }
    }

    /// The bytes of a constant.
    fn encode(&self, shape: &Shape, bytes: &mut Vec<u8>) -> Option<()> {
        match (self, &shape.layout) {
            (_, Layout::Reference(_)) => return None,
            (Value::Absent, _) => bytes.resize(bytes.len() + usize::from(shape.size()), 0),
            (Value::Scalar(Constant(width, number)), _) => {
                bytes.extend(&number.to_le_bytes()[..width.bytes().into()]);
            }
            (Value::Parts(parts), Layout::Fields(fields)) => {
                parts
                    .iter()
                    .zip(fields)
                    .try_for_each(|(part, field)| part.encode(&field.1, bytes))?;
            }
            (Value::Parts(parts), Layout::Sequence(element, _)) => {
                parts.iter().try_for_each(|part| part.encode(element, bytes))?;
            }
            _ => return None,
        }
        Some(())
    }
}

impl Lowerer<'_> {
    /// The one scalar in a number or a newtype.
    pub fn scalar(&self, value: &Value) -> Flow<Expression> {
        match value {
            Value::Scalar(scalar) => Ok(scalar.clone()),
            Value::Parts(parts) if parts.len() == 1 => self.scalar(&parts[0]),
            _ => self.fail("this needs a single byte or word"),
        }
    }

    /// An expression that keeps the present value, whatever happens later.
    pub fn hold(&mut self, value: Expression) -> Expression {
        match value {
            _ if value.is_fixed() => value,
            Local(_, local) if !self.output.mutable[local.0] => value,
            Expression::Widen(byte) => algebra::widen(self.hold(*byte)),
            _ if let Some(constant) = algebra::table_entry(&self.program.statics, &value) => {
                constant
            }
            _ => {
                let width = value.width();
                let temporary = self.local(width, false);
                self.emit(Statement::Set(temporary, value));
                Local(width, temporary)
            }
        }
    }

    fn hold_address(&mut self, address: Address) -> Address {
        Address { index: address.index.map(|index| self.hold(*index).into()), ..address }
    }

    /// Reads a place.
    pub fn copy(&mut self, value: Value, shape: &Shape) -> Flow<Value> {
        Ok(match (value, &shape.layout) {
            (value, Layout::Reference(to)) if to.ty.kind.is_reference() => value,
            (Value::Sequence(at, length), Layout::Reference(_)) => {
                Value::Sequence(self.hold_address(at), self.hold(length))
            }
            (Value::Scalar(Load(width, at)), Layout::Reference(_)) => {
                Value::Scalar(Load(width, self.hold_address(at)))
            }
            (Value::Scalar(scalar), Layout::Scalar(_)) => Value::Scalar(self.hold(scalar)),
            (Value::Parts(parts), Layout::Fields(fields)) => {
                let copies = parts
                    .iter()
                    .cloned()
                    .zip(fields)
                    .map(|(part, field)| self.copy(part, &field.1));
                Value::Parts(copies.collect::<Flow<_>>()?)
            }
            (value @ Value::Sequence(..), Layout::Sequence(element, Some(length @ ..=2))) => {
                let copies = (0..*length).map(|position| {
                    let place = self.element(value.clone(), shape, word(position))?;
                    self.copy(place, element)
                });
                Value::Parts(copies.collect::<Flow<_>>()?)
            }
            (value @ Value::Sequence(..), _) if !self.is_table(&value) => {
                self.variable(value, shape)?
            }
            (value, _) => value,
        })
    }

    fn is_table(&self, value: &Value) -> bool {
        let base = value.address().and_then(|address| address.base);
        base.is_some_and(|base| matches!(self.program.statics[base.0].storage, Storage::Table(_)))
    }

    /// A new place that holds the value.
    pub fn variable(&mut self, value: Value, shape: &Shape) -> Flow<Value> {
        let place = self.place_like(&value, shape, None)?;
        self.assign(&place, value, shape)?;
        Ok(place)
    }

    /// A new place for values like `model`. With a name it is in memory, and otherwise in locals.
    pub fn place_like(&mut self, model: &Value, shape: &Shape, name: Option<&str>) -> Flow<Value> {
        let mut cell = |width: Width, suffix: &str| match name {
            None => Local(width, self.local(width, true)),
            Some(name) => {
                let storage = Storage::Variable { size: width.bytes() };
                Load(width, self.add_static(&format!("{name}{suffix}"), storage))
            }
        };
        Ok(match &shape.layout {
            Layout::Scalar(width) => Value::Scalar(cell(*width, "")),
            Layout::Reference(to) => match to.layout {
                Layout::Sequence(..) => {
                    Value::Sequence(pointer(cell(Width::Word, "")), cell(Width::Word, ".length"))
                }
                Layout::Scalar(width) if *model == Value::Absent || model.address().is_some() => {
                    Value::Scalar(Load(width, pointer(cell(Width::Word, ""))))
                }
                _ => model.clone(),
            },
            Layout::Sequence(..) => {
                let name = name.map_or(format!("{}.array", self.output.name), str::to_string);
                Value::at(self.add_static(&name, Storage::Variable { size: shape.size() }), shape)
            }
            Layout::Fields(fields) => {
                let parts = fields.iter().enumerate().map(|(position, (field, inner))| {
                    let path = name.map(|name| field_path(name, field, fields.len()));
                    self.place_like(&model.part(position), inner, path.as_deref())
                });
                Value::Parts(parts.collect::<Flow<_>>()?)
            }
        })
    }

    pub fn store(&mut self, place: &Expression, value: Expression) -> Flow<()> {
        match place {
            Local(_, local) => self.emit(Statement::Set(*local, value)),
            Load(_, address) => self.emit(Statement::Store(address.clone(), value)),
            _ => {
                return self
                    .fail("this cannot be assigned: it is constant, or packed in an `Option`");
            }
        }
        Ok(())
    }

    pub fn assign(&mut self, place: &Value, value: Value, shape: &Shape) -> Flow<()> {
        match (place, value, &shape.layout) {
            (_, Value::Absent, _) => Ok(()),
            (_, value, Layout::Reference(_)) if value == *place => Ok(()),
            (_, value, Layout::Reference(_)) => {
                let (Some(Address { base: None, index: Some(cell), .. }), Some(to)) =
                    (place.address(), value.address())
                else {
                    return self.fail("what this refers to must be known at compile time");
                };
                self.store(cell, algebra::address_of(to.clone()))?;
                match (place, value) {
                    (Value::Sequence(_, cell), Value::Sequence(_, length)) => {
                        self.store(cell, length)
                    }
                    _ => Ok(()),
                }
            }
            (Value::Scalar(place), Value::Scalar(value), _) => self.store(place, value),
            (Value::Parts(places), Value::Parts(parts), Layout::Fields(fields)) => {
                let mut each = places.iter().zip(parts.iter().cloned()).zip(fields);
                each.try_for_each(|((place, part), field)| self.assign(place, part, &field.1))
            }
            (_, Value::Parts(parts), Layout::Sequence(element, _)) => {
                if parts.len() > 2 && parts.iter().all(|part| *part == parts[0]) {
                    let arguments = vec![place.clone(), parts[0].clone()];
                    return self.call_prelude("fill_array", Some(&element.ty), arguments).map(drop);
                }
                (0..).zip(parts.iter().cloned()).try_for_each(|(position, part)| {
                    let place = self.element(place.clone(), shape, word(position))?;
                    self.assign(&place, part, element)
                })
            }
            (_, value, Layout::Sequence(element, _)) => self
                .call_prelude("copy_array", Some(&element.ty), vec![place.clone(), value])
                .map(drop),
            _ => self.fail("this cannot be assigned"),
        }
    }

    /// The address and length of a sequence, which is put in memory if it is not there yet.
    pub fn in_memory(
        &mut self,
        value: Value,
        shape: &Shape,
        name: &str,
    ) -> Flow<(Address, Expression)> {
        let mut bytes = Vec::new();
        match value {
            Value::Sequence(address, length) => Ok((address, length)),
            Value::Parts(ref parts) if value.encode(shape, &mut bytes).is_some() => {
                Ok((self.table(name, bytes), word(parts.len() as u16)))
            }
            _ if matches!(&shape.layout, Layout::Sequence(element, _) if element.ty.kind.is_reference()) => {
                self.fail("an array of references is outside the subset")
            }
            _ => {
                let place = self.variable(value, shape)?;
                self.in_memory(place, shape, name)
            }
        }
    }

    pub fn table(&mut self, name: &str, bytes: Vec<u8>) -> Address {
        let storage = Storage::Table(bytes);
        match self.program.statics.iter().position(|known| known.storage == storage) {
            Some(id) => Address::start_of(StaticId(id)),
            None => self.add_static(name, storage),
        }
    }

    pub fn element_address(
        &mut self,
        sequence: Value,
        shape: &Shape,
        index: Expression,
    ) -> Flow<Address> {
        let Layout::Sequence(element, _) = &shape.layout else {
            return self.fail("this is not an array");
        };
        let (start, _) = self.in_memory(sequence, shape, "table")?;
        let distance = algebra::binary(Operator::Multiply, index, word(element.size()));
        let index = match start.index {
            Some(earlier) => algebra::binary(Operator::Add, algebra::widen(*earlier), distance),
            None => distance,
        };
        Ok(algebra::address(Address { index: Some(index.into()), ..start }))
    }

    pub fn element(&mut self, sequence: Value, shape: &Shape, index: Expression) -> Flow<Value> {
        match (&sequence, index.known(), &shape.layout) {
            (Value::Parts(_), Some(position), _) => Ok(sequence.part(position.into())),
            (.., Layout::Sequence(element, _)) if !element.ty.kind.is_reference() => {
                Ok(Value::at(self.element_address(sequence, shape, index)?, element))
            }
            _ => self.fail("an array of references is outside the subset"),
        }
    }

    pub fn default(&mut self, shape: &Shape) -> Flow<Value> {
        if let Some(written) = check::member(self.source, &shape.ty, "default") {
            return self.call(&written, Vec::new());
        }
        Ok(match (&shape.layout, shape.ty.kind) {
            (_, Kind::Enum(id)) => {
                let mut variants = self.source.enums[id].1.variants.iter();
                let marked = variants.position(|v| has_attribute(&v.attrs, "default", ""));
                let values = check::discriminants(self.source, id)?;
                Value::Scalar(Constant(Width::Byte, values[marked.unwrap_or(0)]))
            }
            (Layout::Scalar(width), _) => Value::Scalar(Constant(*width, 0)),
            (_, Kind::Option) => {
                Value::Parts([Value::Scalar(algebra::truth(false)), Value::Absent].into())
            }
            (Layout::Fields(fields), _) => {
                let parts = fields.iter().map(|(_, field)| self.default(field));
                Value::Parts(parts.collect::<Flow<_>>()?)
            }
            (Layout::Sequence(element, length), _) => {
                Value::Parts(vec![self.default(element)?; length.unwrap_or(0).into()].into())
            }
            (Layout::Reference(_), _) => Value::Sequence(pointer(word(0)), word(0)),
        })
    }

    pub fn some(&self, payload: Value, shape: &Shape) -> Flow<Value> {
        Ok(match self.source.bias(shape)? {
            Some(bias) => Value::Scalar(algebra::plus(self.scalar(&payload)?, bias)),
            None => Value::Parts([Value::Scalar(algebra::truth(true)), payload].into()),
        })
    }

    /// Whether an `Option` is `Some`, and its payload if so.
    pub fn open(&self, option: &Value, shape: &Shape) -> Flow<(Expression, Value)> {
        let payload = self.source.shape(&shape.ty.arguments[0])?;
        let Some(bias) = self.source.bias(&payload)? else {
            return Ok((self.scalar(&option.part(0))?, option.part(1)));
        };
        let byte = self.scalar(option)?;
        let is_some =
            algebra::compare(Comparison::NotEqual, byte.clone(), Constant(Width::Byte, 0));
        Ok((is_some, Value::wrapping(algebra::plus(byte, bias.wrapping_neg()), &payload)))
    }
}
