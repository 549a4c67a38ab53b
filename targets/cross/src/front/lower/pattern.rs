//! Lowers patterns to a test and some bindings.

use super::value::{Value, word};
use super::{Flow, Lowerer};
use crate::front::shape::{Layout, Shape};
use crate::front::tree::Pattern;
use crate::ir::{Expression, algebra};
use std::rc::Rc;

/// The shape behind any references.
pub fn referent(shape: &Rc<Shape>) -> &Rc<Shape> {
    match &shape.layout {
        Layout::Reference(to) => referent(to),
        _ => shape,
    }
}

impl Lowerer<'_> {
    fn part_of(
        &mut self,
        value: &Value,
        shape: &Rc<Shape>,
        position: usize,
    ) -> Flow<(Value, Rc<Shape>)> {
        let shape = referent(shape);
        match &shape.layout {
            Layout::Fields(fields) => Ok((value.part(position), fields[position].1.clone())),
            Layout::Sequence(element, _) => {
                Ok((self.element(value.clone(), shape, word(position as u16))?, element.clone()))
            }
            _ => self.fail("this has no parts"),
        }
    }

    pub fn test(
        &mut self,
        pattern: &Pattern,
        value: &Value,
        shape: &Rc<Shape>,
    ) -> Flow<Expression> {
        let mut result = algebra::truth(!matches!(pattern, Pattern::Either(_)));
        match pattern {
            _ if *value == Value::Absent => {}
            Pattern::Any | Pattern::Bind { .. } => {}
            Pattern::Compare(comparison, constant) => {
                let constant = self.value(constant)?;
                result = self.compare(*comparison, value.clone(), constant, referent(shape))?;
            }
            Pattern::All(patterns) => {
                for pattern in patterns {
                    result = algebra::and(result, self.test(pattern, value, shape)?);
                }
            }
            Pattern::Either(patterns) => {
                for pattern in patterns {
                    result = algebra::or(result, self.test(pattern, value, shape)?);
                }
            }
            Pattern::Parts(parts) => {
                for (position, pattern) in parts {
                    let (part, shape) = self.part_of(value, shape, *position)?;
                    result = algebra::and(result, self.test(pattern, &part, &shape)?);
                }
            }
            Pattern::Option(inner) => {
                let shape = referent(shape);
                let (is_some, payload) = self.open(value, shape)?;
                let Some(inner) = inner else { return Ok(algebra::not(is_some)) };
                let shape = self.shape(&shape.ty.arguments[0])?;
                result = algebra::and(is_some, self.test(inner, &payload, &shape)?);
            }
        }
        Ok(result)
    }

    /// The value must be known to match.
    pub fn bind(&mut self, pattern: &Pattern, value: &Value, shape: &Rc<Shape>) -> Flow<()> {
        match pattern {
            Pattern::Bind { variable, ty, mutable } => {
                let shape = self.shape(ty)?;
                let value = match mutable {
                    true => self.variable(value.clone(), &shape)?,
                    false => self.copy(value.clone(), &shape)?,
                };
                self.frame.variables.insert(*variable, value);
            }
            Pattern::All(patterns) => {
                patterns.iter().try_for_each(|pattern| self.bind(pattern, value, shape))?;
            }
            Pattern::Parts(parts) => {
                for (position, pattern) in parts {
                    let (part, shape) = self.part_of(value, shape, *position)?;
                    self.bind(pattern, &part, &shape)?;
                }
            }
            Pattern::Option(Some(inner)) => {
                let shape = referent(shape);
                let (_, payload) = self.open(value, shape)?;
                self.bind(inner, &payload, &self.shape(&shape.ty.arguments[0])?)?;
            }
            Pattern::Any | Pattern::Compare(..) | Pattern::Either(_) | Pattern::Option(None) => {}
        }
        Ok(())
    }
}
