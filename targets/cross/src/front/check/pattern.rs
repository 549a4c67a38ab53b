//! Checks patterns and declares what they bind.

use super::Checker;
use crate::front::tree::Pattern;
use crate::front::types::{Kind, Type};
use crate::ir::Comparison;
use anyhow::Result;
use syn::Pat;

impl Checker<'_> {
    pub fn pattern(&mut self, pattern: &Pat, ty: &Type) -> Result<Pattern> {
        self.pattern_under(pattern, ty, None)
    }

    /// `borrow` is the kind of reference that has been looked through, if any.
    fn pattern_under(&mut self, pattern: &Pat, ty: &Type, borrow: Option<Kind>) -> Result<Pattern> {
        let ty = &self.inference.resolve(ty);
        match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Ok(Pattern::Any),
            Pat::Paren(inner) => self.pattern_under(&inner.pat, ty, borrow),
            Pat::Type(typed) => {
                let written = self.written_type(&typed.ty)?;
                self.unify(&written, ty)?;
                self.pattern_under(&typed.pat, &written, borrow)
            }
            Pat::Ident(name) if !name.ident.to_string().starts_with(char::is_uppercase) => {
                let inner = match &name.subpat {
                    Some((_, inner)) => self.pattern_under(inner, ty, borrow)?,
                    None => Pattern::Any,
                };
                let borrow = name.by_ref.map(|_| Kind::Exclusive).or(borrow);
                let ty = borrow.map_or(ty.clone(), |kind| kind.of([ty.clone()]));
                let mutable = name.mutability.is_some() && borrow.is_none();
                Ok(Pattern::All(vec![self.declare(&name.ident.to_string(), &ty, mutable), inner]))
            }
            Pat::Reference(inner) if ty.kind.is_reference() => {
                self.pattern(&inner.pat, &ty.arguments[0])
            }
            _ if ty.kind.is_reference() => {
                self.pattern_under(pattern, &ty.arguments[0], Some(ty.kind))
            }
            Pat::Or(either) => {
                let outer = self.names.len();
                let cases = either.cases.iter().map(|case| self.pattern_under(case, ty, borrow));
                let cases = cases.collect::<Result<_>>()?;
                if self.names.len() > outer {
                    return self.unsupported(pattern, "a binding inside `|`");
                }
                Ok(Pattern::Either(cases))
            }
            Pat::Ident(name) => self.constant_pattern(&name.ident.clone().into(), ty),
            Pat::Path(path) => self.constant_pattern(&path.path, ty),
            Pat::Lit(literal) => {
                self.bound(Comparison::Equal, &syn::Expr::Lit(literal.clone()), ty)
            }
            Pat::Range(range) => {
                let upper = match range.limits {
                    syn::RangeLimits::HalfOpen(_) => Comparison::Less,
                    syn::RangeLimits::Closed(_) => Comparison::LessOrEqual,
                };
                let mut bounds = Vec::new();
                for (comparison, limit) in
                    [(Comparison::GreaterOrEqual, &range.start), (upper, &range.end)]
                {
                    if let Some(limit) = limit {
                        bounds.push(self.bound(comparison, limit, ty)?);
                    }
                }
                Ok(Pattern::All(bounds))
            }
            Pat::TupleStruct(some) if some.path.is_ident("Some") && some.elems.len() == 1 => {
                let option = self.applied(Kind::Option, Vec::new());
                self.unify(&option, ty)?;
                let payload = self.pattern_under(&some.elems[0], &option.arguments[0], borrow)?;
                Ok(Pattern::Option(Some(payload.into())))
            }
            Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Tuple(syn::PatTuple { elems, .. }) => {
                let types: Vec<_> = self.fields(ty)?.into_iter().map(|(_, ty)| ty).collect();
                self.positional(&Vec::from_iter(elems), &types, borrow)
            }
            Pat::Slice(array)
                if let [element, Type { kind: Kind::Number(length), .. }] = &ty.arguments[..] =>
            {
                let types = vec![element.clone(); usize::from(*length)];
                self.positional(&Vec::from_iter(&array.elems), &types, borrow)
            }
            Pat::Struct(fields) => {
                let parts = fields.fields.iter().map(|field| {
                    let (position, ty) = self.field(ty, &field.member)?;
                    Ok((position, self.pattern_under(&field.pat, &ty, borrow)?))
                });
                Ok(Pattern::Parts(parts.collect::<Result<_>>()?))
            }
            _ => self.unsupported(pattern, "this kind of pattern"),
        }
    }

    fn positional(
        &mut self,
        list: &[&Pat],
        types: &[Type],
        borrow: Option<Kind>,
    ) -> Result<Pattern> {
        let mut parts = Vec::new();
        let mut position = 0;
        for pattern in list {
            match (pattern, types.get(position)) {
                (Pat::Rest(_), _) => position += (types.len() + 1).saturating_sub(list.len()),
                (Pat::Ident(name), _) if matches!(&name.subpat, Some((_, p)) if matches!(**p, Pat::Rest(_))) =>
                {
                    return self.unsupported(pattern, "a name for the rest of an array");
                }
                (_, Some(ty)) => {
                    parts.push((position, self.pattern_under(pattern, ty, borrow)?));
                    position += 1;
                }
                (_, None) => return self.fail("this pattern has too many parts"),
            }
        }
        Ok(Pattern::Parts(parts))
    }

    fn constant_pattern(&mut self, path: &syn::Path, ty: &Type) -> Result<Pattern> {
        let value = self.path_value(path)?;
        self.unify(&value.ty, ty)?;
        Ok(match path.is_ident("None") {
            true => Pattern::Option(None),
            false => Pattern::Compare(Comparison::Equal, value.into()),
        })
    }

    fn bound(&mut self, comparison: Comparison, limit: &syn::Expr, ty: &Type) -> Result<Pattern> {
        Ok(Pattern::Compare(comparison, self.typed(limit, ty)?.into()))
    }
}
