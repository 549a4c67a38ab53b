//! Checks literals, operators and places.

use super::{Checker, unit};
use crate::front::source::{Definition, PRELUDE};
use crate::front::tree::{Form, Node, Pattern};
use crate::front::types::{Kind, Type};
use crate::ir::{Comparison, Operator};
use anyhow::Result;
use syn::{BinOp, Expr, Lit, UnOp};

/// The operator, the method that overloads it, and whether it assigns.
fn arithmetic(op: &BinOp) -> Option<(Operator, &'static str, bool)> {
    use BinOp::*;
    let (operator, method, assigns) = match op {
        Add(_) | AddAssign(_) => (Operator::Add, "add", matches!(op, AddAssign(_))),
        Sub(_) | SubAssign(_) => (Operator::Subtract, "sub", matches!(op, SubAssign(_))),
        Mul(_) | MulAssign(_) => (Operator::Multiply, "mul", matches!(op, MulAssign(_))),
        Div(_) | DivAssign(_) => (Operator::Divide, "div", matches!(op, DivAssign(_))),
        Rem(_) | RemAssign(_) => (Operator::Remainder, "rem", matches!(op, RemAssign(_))),
        BitAnd(_) | BitAndAssign(_) => (Operator::BitAnd, "bitand", matches!(op, BitAndAssign(_))),
        BitOr(_) | BitOrAssign(_) => (Operator::BitOr, "bitor", matches!(op, BitOrAssign(_))),
        BitXor(_) | BitXorAssign(_) => (Operator::BitXor, "bitxor", matches!(op, BitXorAssign(_))),
        Shl(_) | ShlAssign(_) => (Operator::ShiftLeft, "shl", matches!(op, ShlAssign(_))),
        Shr(_) | ShrAssign(_) => (Operator::ShiftRight, "shr", matches!(op, ShrAssign(_))),
        _ => return None,
    };
    Some((operator, method, assigns))
}

fn comparison(op: &BinOp) -> Option<Comparison> {
    Some(match op {
        BinOp::Eq(_) => Comparison::Equal,
        BinOp::Ne(_) => Comparison::NotEqual,
        BinOp::Lt(_) => Comparison::Less,
        BinOp::Le(_) => Comparison::LessOrEqual,
        BinOp::Gt(_) => Comparison::Greater,
        BinOp::Ge(_) => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

impl Checker<'_> {
    pub fn expression(&mut self, expression: &Expr) -> Result<Node> {
        match expression {
            Expr::Paren(inner) => self.expression(&inner.expr),
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Path(path) if path.qself.is_none() => self.path_value(&path.path),
            Expr::Unary(unary) => self.unary(unary),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Range(range) => self.range(range),
            Expr::Index(index) => {
                let (base, index) = (self.referent(&index.expr)?, self.expression(&index.index)?);
                self.index(base, index)
            }
            Expr::Field(field) => {
                let base = self.referent(&field.base)?;
                let (position, ty) = self.field(&base.ty, &field.member)?;
                Ok(self.node(Form::Field(base.into(), position), ty))
            }
            Expr::Reference(reference) => {
                let kind = reference.mutability.map_or(Kind::Shared, |_| Kind::Exclusive);
                let place = self.expression(&reference.expr)?;
                Ok(self.borrow(kind, place))
            }
            Expr::Cast(cast) => {
                let (value, ty) = (self.expression(&cast.expr)?, self.written_type(&cast.ty)?);
                if let Form::Number(_) = value.form {
                    self.fallbacks.push((value.ty.clone(), Kind::U16));
                }
                Ok(self.node(Form::Cast(value.into()), ty))
            }
            Expr::Assign(assign) => {
                let value = self.expression(&assign.right)?;
                self.assignment(&assign.left, value)
            }
            Expr::Tuple(tuple) => {
                let parts = self.expressions(&tuple.elems)?;
                let ty = Kind::Tuple.of(parts.iter().map(|part| part.ty.clone()));
                Ok(self.parts(parts, ty))
            }
            Expr::Array(array) => {
                let element = self.inference.unknown(false);
                let parts = self.expressions(&array.elems)?;
                parts.iter().try_for_each(|part| self.unify(&element, &part.ty))?;
                let length = Kind::Number(parts.len() as u16).plain();
                Ok(self.parts(parts, Kind::Array.of([element, length])))
            }
            Expr::Repeat(repeat) => {
                let value = self.expression(&repeat.expr)?;
                let length = self.length(&repeat.len, &self.scope.clone())?;
                let ty = Kind::Array.of([value.ty.clone(), length]);
                Ok(self.node(Form::Repeat(value.into()), ty))
            }
            _ => self.control(expression),
        }
    }

    pub fn expressions<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<Vec<Node>> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub fn typed(&mut self, expression: &Expr, ty: &Type) -> Result<Node> {
        let node = self.expression(expression)?;
        self.unify(ty, &node.ty)?;
        Ok(node)
    }

    pub fn parts(&self, parts: Vec<Node>, ty: Type) -> Node {
        self.node(Form::Parts(parts.into_iter().enumerate().collect()), ty)
    }

    pub fn borrow(&self, kind: Kind, place: Node) -> Node {
        let ty = kind.of([place.ty.clone()]);
        self.node(Form::Borrow(place.into()), ty)
    }

    pub fn dereference(&self, reference: Node) -> Result<Node> {
        let Type { kind, mut arguments } = self.inference.resolve(&reference.ty);
        if !kind.is_reference() {
            return self.fail("only a reference can be dereferenced");
        }
        Ok(self.node(Form::Dereference(reference.into()), arguments.remove(0)))
    }

    /// Follows every reference.
    pub fn referent(&mut self, expression: &Expr) -> Result<Node> {
        let mut node = self.expression(expression)?;
        while self.kind(&node.ty).is_reference() {
            node = self.dereference(node)?;
        }
        Ok(node)
    }

    pub fn integer(&mut self, value: u16) -> Node {
        let ty = self.inference.unknown(true);
        self.literals.push((ty.clone(), self.line));
        self.node(Form::Number(value), ty)
    }

    pub fn literal(&mut self, literal: &Lit) -> Result<Node> {
        self.at(literal.span());
        match literal {
            Lit::Bool(flag) => Ok(self.node(Form::Number(flag.value.into()), Kind::Bool.plain())),
            Lit::Byte(byte) => Ok(self.node(Form::Number(byte.value().into()), Kind::U8.plain())),
            Lit::ByteStr(text) => {
                let length = Kind::Number(text.value().len() as u16).plain();
                let ty = Kind::Shared.of([Kind::Array.of([Kind::U8.plain(), length])]);
                Ok(self.node(Form::Bytes(text.value()), ty))
            }
            Lit::Int(number) => {
                let Ok(value @ -0x8000..=0xFFFF) = number.base10_parse::<i32>() else {
                    return self.fail("this number does not fit in 16 bits");
                };
                let node = self.integer(value as u16);
                if !number.suffix().is_empty() {
                    self.unify(&node.ty, &self.suffix_type(number.suffix())?)?;
                }
                Ok(node)
            }
            _ => self.unsupported(literal, "this kind of literal"),
        }
    }

    fn assignment(&mut self, target: &Expr, value: Node) -> Result<Node> {
        let targets = match target {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. }) => elems,
            Expr::Infer(_) => {
                return Ok(self.node(Form::Sequence(vec![value, self.nothing()]), unit()));
            }
            _ => {
                let place = self.typed(target, &value.ty)?;
                return Ok(self.node(Form::Assign(place.into(), None, value.into()), unit()));
            }
        };
        let (mut patterns, mut steps) = (Vec::new(), Vec::new());
        let Type { kind, arguments } = self.inference.resolve(&value.ty);
        for (position, target) in targets.iter().enumerate() {
            let Some(ty) = arguments.get(if kind == Kind::Array { 0 } else { position }) else {
                return self.fail("this pattern has too many parts");
            };
            let (pattern, part) = self.hidden(ty, false);
            patterns.push((position, pattern));
            steps.push(self.assignment(target, part)?);
        }
        steps.insert(0, self.node(Form::Let(Pattern::Parts(patterns), value.into(), None), unit()));
        Ok(self.node(Form::Sequence(steps), unit()))
    }

    fn unary(&mut self, unary: &syn::ExprUnary) -> Result<Node> {
        if let UnOp::Deref(_) = unary.op {
            let reference = self.expression(&unary.expr)?;
            return self.dereference(reference);
        }
        let value = self.referent(&unary.expr)?;
        let ty = value.ty.clone();
        let negates = matches!(unary.op, UnOp::Neg(_));
        if let Kind::Struct(_) | Kind::Enum(_) = self.kind(&ty) {
            return self.method(value, if negates { "neg" } else { "not" }, Vec::new());
        }
        if !negates {
            return Ok(self.node(Form::Not(value.into()), ty));
        }
        let zero = self.node(Form::Number(0), ty.clone());
        Ok(self.node(Form::Binary(Operator::Subtract, zero.into(), value.into()), ty))
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Result<Node> {
        let (left, right) = (self.referent(&binary.left)?, self.referent(&binary.right)?);
        let flag = Kind::Bool.plain();
        if let Some(comparison) = comparison(&binary.op) {
            self.unify(&left.ty, &right.ty)?;
            return Ok(self.node(Form::Compare(comparison, left.into(), right.into()), flag));
        }
        let Some((operator, method, assigns)) = arithmetic(&binary.op) else {
            let join = if let BinOp::And(_) = binary.op { Form::And } else { Form::Or };
            return Ok(self.node(join(left.into(), right.into()), flag));
        };
        if let Kind::Struct(_) | Kind::Enum(_) = self.kind(&left.ty) {
            let suffix = if assigns { "_assign" } else { "" };
            return self.method(left, &format!("{method}{suffix}"), vec![right]);
        }
        if let Operator::ShiftLeft | Operator::ShiftRight = operator {
            self.fallbacks.push((right.ty.clone(), Kind::U8));
        } else {
            self.unify(&left.ty, &right.ty)?;
        }
        let ty = left.ty.clone();
        Ok(match assigns {
            true => self.node(Form::Assign(left.into(), Some(operator), right.into()), unit()),
            false => self.node(Form::Binary(operator, left.into(), right.into()), ty),
        })
    }

    pub fn index(&mut self, base: Node, index: Node) -> Result<Node> {
        let ty = self.inference.resolve(&base.ty);
        if ty.kind.is_sequence() && self.inference.unify(&index.ty, &Kind::Usize.plain()) {
            return Ok(self.node(Form::Index(base.into(), index.into()), ty.arguments[0].clone()));
        }
        // `index` finds the same place as `index_mut`, and here nothing stops us writing to it.
        let reference = self.method(base, "index", vec![index])?;
        self.dereference(reference)
    }

    fn range(&mut self, range: &syn::ExprRange) -> Result<Node> {
        let start = match &range.start {
            Some(start) => self.expression(start)?,
            None => self.integer(0),
        };
        let bound = start.ty.clone();
        let mut parts = vec![start];
        let name = match (&range.end, range.limits) {
            (None, _) => "RangeFrom",
            (_, syn::RangeLimits::HalfOpen(_)) => "Range",
            (_, syn::RangeLimits::Closed(_)) => "RangeInclusive",
        };
        parts.extend(range.end.as_ref().map(|end| self.typed(end, &bound)).transpose()?);
        let Some(Definition::Type(kind)) = self.source.find(PRELUDE, None, name) else {
            return self.unsupported(range, "this range");
        };
        Ok(self.parts(parts, kind.of([bound])))
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> Result<Node> {
        let ty = self.named_type(&literal.path)?;
        let mut parts = Vec::new();
        for field in &literal.fields {
            let (position, wanted) = self.field(&ty, &field.member)?;
            parts.push((position, self.typed(&field.expr, &wanted)?));
        }
        let mut steps = Vec::new();
        if let Some(rest) = &literal.rest {
            let (pattern, base) = self.hidden(&ty, false);
            let rest = self.typed(rest, &ty)?;
            steps.push(self.node(Form::Let(pattern, rest.into(), None), unit()));
            for (position, (_, field)) in self.fields(&ty)?.into_iter().enumerate() {
                if parts.iter().all(|(given, _)| *given != position) {
                    let copy = Form::Field(base.clone().into(), position);
                    parts.push((position, self.node(copy, field)));
                }
            }
        }
        steps.push(self.node(Form::Parts(parts), ty.clone()));
        Ok(self.node(Form::Sequence(steps), ty))
    }
}
