//! Builds the root value from the request's bindings.

use super::Lowerer;
use super::value::{Value, pointer, word};
use crate::front::check;
use crate::front::shape::{Layout, Shape};
use crate::front::types::Kind;
use crate::ir::{Expression, Storage, Width, algebra};
use crate::request::Binding;
use anyhow::{Context, Result, bail, ensure};
use syn::{Expr, Lit};

/// The one field of a newtype has no name of its own.
pub fn field_path(parent: &str, field: &str, fields: usize) -> String {
    match parent {
        "" => field.into(),
        _ if fields == 1 && field == "0" => parent.into(),
        _ => format!("{parent}.{field}"),
    }
}

fn number(text: &Expr) -> Option<u16> {
    match text {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().ok(),
        Expr::Lit(syn::ExprLit { lit: Lit::Bool(flag), .. }) => Some(flag.value.into()),
        Expr::Unary(negative) => number(&negative.expr).map(u16::wrapping_neg),
        _ => None,
    }
}

fn field_text<'a>(text: &'a Expr, name: &str, position: usize) -> Option<&'a Expr> {
    match text {
        Expr::Call(call) => call.args.iter().nth(position),
        Expr::Tuple(tuple) => tuple.elems.iter().nth(position),
        Expr::Struct(literal) => literal.fields.iter().find_map(|field| {
            matches!(&field.member, syn::Member::Named(known) if known == name)
                .then_some(&field.expr)
        }),
        _ => None,
    }
}

/// The bindings that have not been met yet.
type Pending = Vec<(String, Binding)>;

impl Lowerer<'_> {
    pub fn root(&mut self, shape: &Shape, bindings: &Pending) -> Result<Value> {
        let mut pending = bindings.clone();
        let root = self.bound("", shape, None, &mut pending)?;
        if let Some((path, _)) = pending.first() {
            bail!("there is no field `{path}` to bind");
        }
        Ok(root)
    }

    fn bound(
        &mut self,
        path: &str,
        shape: &Shape,
        text: Option<&Expr>,
        pending: &mut Pending,
    ) -> Result<Value> {
        let binding =
            pending.iter().position(|(bound, _)| bound == path).map(|at| pending.remove(at));
        match (binding.map(|(_, binding)| binding), &shape.layout) {
            (Some(Binding::Memory), _) => Ok(Value::Sequence(pointer(word(0)), word(u16::MAX))),
            (Some(Binding::Bytes(bytes)), _) => {
                let length = u16::try_from(bytes.len()).ok();
                let length = length.with_context(|| format!("`{path}` is too long to index"))?;
                Ok(Value::Sequence(self.add_static(path, Storage::Table(bytes)), word(length)))
            }
            (Some(Binding::Constant(text)), _) => {
                let text = syn::parse_str(&text)
                    .with_context(|| format!("cannot read the value of `{path}`"))?;
                self.bound(path, shape, Some(&text), pending)
            }
            (Some(Binding::Length(length)), _) => {
                let array = shape.core();
                let Layout::Sequence(element, Some(most)) = &array.layout else {
                    bail!("`{path}` is not an array")
                };
                ensure!(length <= *most, "`{path}` has {most} elements, not {length}");
                let address =
                    self.add_static(path, Storage::Variable { size: length * element.size() });
                let mut value = Value::Sequence(address, word(length));
                let mut outer = shape;
                while let Layout::Fields(fields) = &outer.layout {
                    (value, outer) = (Value::Parts([value].into()), &fields[0].1);
                }
                Ok(value)
            }
            (None, Layout::Reference(to)) if text.is_some() || !to.ty.kind.is_sequence() => {
                self.bound(path, to, text, pending)
            }
            (None, Layout::Fields(fields)) if shape.ty.kind != Kind::Option => {
                let parts = fields.iter().enumerate().map(|(position, (name, field))| {
                    let missing = || format!("the value of `{path}` has no field `{name}`");
                    let text =
                        text.map(|text| field_text(text, name, position).with_context(missing));
                    self.bound(
                        &field_path(path, name, fields.len()),
                        field,
                        text.transpose()?,
                        pending,
                    )
                });
                Ok(Value::Parts(parts.collect::<Result<_>>()?))
            }
            (None, _) => {
                let Some(text) = text else {
                    let place = self.place_like(&Value::Absent, shape, Some(path));
                    return self.settle(place);
                };
                self.constant_field(path, shape, text)
            }
        }
    }

    fn constant_field(&mut self, path: &str, shape: &Shape, text: &Expr) -> Result<Value> {
        let wrong = || format!("the value of `{path}` does not suit its type");
        let value = match (text, shape.ty.kind, &shape.layout) {
            (Expr::Path(_), Kind::Option, _) => self.default(shape),
            (Expr::Call(some), Kind::Option, _) => {
                let payload = self.source.shape(&shape.ty.arguments[0])?;
                let text = some.args.first().with_context(wrong)?;
                let value = self.bound(path, &payload, Some(text), &mut Vec::new())?;
                self.some(value, &payload)
            }
            (Expr::Path(name), Kind::Enum(id), _) => {
                let mut variants = self.source.enums[id].1.variants.iter();
                let position = variants.position(|variant| name.path.is_ident(&variant.ident));
                let value = check::discriminants(self.source, id)?[position.with_context(wrong)?];
                Ok(Value::Scalar(Expression::Constant(Width::Byte, value)))
            }
            (Expr::Array(array), _, Layout::Sequence(element, _)) => {
                let parts = array
                    .elems
                    .iter()
                    .map(|text| self.bound(path, element, Some(text), &mut Vec::new()));
                let parts = Value::Parts(parts.collect::<Result<_>>()?);
                self.in_memory(parts, shape, path).map(|(at, length)| Value::Sequence(at, length))
            }
            (_, _, Layout::Scalar(width)) => {
                let number = number(text).filter(|&number| number <= algebra::all_ones(*width));
                Ok(Value::Scalar(Expression::Constant(*width, number.with_context(wrong)?)))
            }
            _ => bail!(wrong()),
        };
        self.settle(value)
    }
}
