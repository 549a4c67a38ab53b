//! How each type is laid out in bytes and words.

use super::check;
use super::source::Source;
use super::types::{Kind, Type};
use crate::ir::Width;
use anyhow::{Result, bail};
use std::rc::Rc;

#[derive(Debug)]
pub struct Shape {
    pub ty: Type,
    pub layout: Layout,
}

#[derive(Debug)]
pub enum Layout {
    Scalar(Width),
    /// A struct or a tuple. An `Option` with no spare value is a flag and a payload.
    Fields(Vec<(String, Rc<Shape>)>),
    /// A slice has no length here.
    Sequence(Rc<Shape>, Option<u16>),
    Reference(Rc<Shape>),
}

impl Shape {
    pub fn size(&self) -> u16 {
        match &self.layout {
            Layout::Scalar(width) => width.bytes(),
            Layout::Fields(fields) => {
                fields.iter().fold(0, |sum, (_, field)| sum.saturating_add(field.size()))
            }
            Layout::Sequence(element, length) => element.size().saturating_mul(length.unwrap_or(0)),
            Layout::Reference(_) => 2,
        }
    }

    /// Whether it is made of scalars alone, with no array or reference.
    pub fn is_plain(&self) -> bool {
        match &self.layout {
            Layout::Scalar(_) => true,
            Layout::Fields(fields) => fields.iter().all(|(_, field)| field.is_plain()),
            _ => false,
        }
    }

    /// The innermost type of a newtype.
    pub fn core(&self) -> &Shape {
        match &self.layout {
            Layout::Fields(fields) if fields.len() == 1 => fields[0].1.core(),
            _ => self,
        }
    }
}

impl Source {
    pub fn shape(&self, ty: &Type) -> Result<Rc<Shape>> {
        if let Some(shape) = self.shapes.borrow().get(ty) {
            return Ok(shape.clone());
        }
        let shape = Rc::new(Shape { ty: ty.clone(), layout: self.layout(ty)? });
        self.shapes.borrow_mut().insert(ty.clone(), shape.clone());
        Ok(shape)
    }

    fn layout(&self, ty: &Type) -> Result<Layout> {
        let first = || self.shape(&ty.arguments[0]);
        Ok(match ty.kind {
            Kind::U8 | Kind::Bool | Kind::NonZero | Kind::Enum(_) => Layout::Scalar(Width::Byte),
            Kind::U16 | Kind::I16 | Kind::Usize => Layout::Scalar(Width::Word),
            Kind::Never | Kind::Machine => Layout::Fields(Vec::new()),
            Kind::Tuple | Kind::Struct(_) => {
                let fields = check::fields(self, ty)?.into_iter();
                let shaped = fields.map(|(name, ty)| Ok((name, self.shape(&ty)?)));
                Layout::Fields(shaped.collect::<Result<_>>()?)
            }
            Kind::Option if self.bias(&*first()?)?.is_some() => Layout::Scalar(Width::Byte),
            Kind::Option => {
                let flag = self.shape(&Kind::Bool.plain())?;
                Layout::Fields(vec![("is_some".into(), flag), ("value".into(), first()?)])
            }
            Kind::Array if let Kind::Number(length) = ty.arguments[1].kind => {
                Layout::Sequence(first()?, Some(length))
            }
            Kind::Array | Kind::Slice => Layout::Sequence(first()?, None),
            Kind::Shared | Kind::Exclusive => Layout::Reference(first()?),
            Kind::Unknown(_) | Kind::Number(_) => bail!("this needs a type annotation"),
        })
    }

    /// What `Some` adds to a payload to keep it from zero, if it can. `None` is always zero, so
    /// that a field which starts as zero starts as `None`.
    pub fn bias(&self, payload: &Shape) -> Result<Option<u16>> {
        Ok(match payload.core().ty.kind {
            Kind::NonZero => Some(0),
            Kind::Bool => Some(1),
            Kind::Enum(id) => {
                let values = check::discriminants(self, id)?;
                [0, 1].into_iter().find(|bias| values.iter().all(|v| (v + bias) & 0xFF != 0))
            }
            _ => None,
        })
    }
}
