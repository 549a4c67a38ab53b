//! What paths mean: types, members of types, and values.

use super::{Checker, Scope, discriminants};
use crate::front::source::{Content, Definition, Owner, PRELUDE, type_parameters};
use crate::front::tree::{Form, Instance, Node};
use crate::front::types::{Kind, Type};
use anyhow::Result;
use syn::spanned::Spanned;
use syn::{GenericArgument, GenericParam, PathArguments, PathSegment};

pub fn parameter_name(parameter: &GenericParam) -> String {
    match parameter {
        GenericParam::Type(parameter) => parameter.ident.to_string(),
        GenericParam::Const(parameter) => parameter.ident.to_string(),
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_string(),
    }
}

fn built_in(name: &str) -> Option<Kind> {
    Some(match name {
        "u8" => Kind::U8,
        "u16" => Kind::U16,
        "i16" => Kind::I16,
        "usize" => Kind::Usize,
        "bool" => Kind::Bool,
        "NonZeroU8" => Kind::NonZero,
        "Option" => Kind::Option,
        _ => return None,
    })
}

fn written_arguments(segment: &PathSegment) -> Vec<&GenericArgument> {
    let PathArguments::AngleBracketed(list) = &segment.arguments else { return Vec::new() };
    list.args.iter().filter(|argument| !matches!(argument, GenericArgument::Lifetime(_))).collect()
}

impl Checker<'_> {
    pub fn written_type(&mut self, ty: &syn::Type) -> Result<Type> {
        self.type_in(ty, &self.scope.clone())
    }

    pub fn suffix_type(&self, suffix: &str) -> Result<Type> {
        let unknown = || self.fail(format!("the type `{suffix}` is outside the subset"));
        built_in(suffix).map_or_else(unknown, |kind| Ok(kind.plain()))
    }

    /// Here alone a name that is not defined stands for the machine.
    pub fn root_type(&mut self, ty: &syn::Type) -> Result<Type> {
        let mut scope = self.scope.clone();
        let mut pending = vec![ty];
        while let Some(syn::Type::Path(ty)) = pending.pop() {
            for segment in &ty.path.segments {
                let name = segment.ident.to_string();
                if built_in(&name).is_none() && self.source.find(PRELUDE, None, &name).is_none() {
                    scope.generics.push((name, Kind::Machine.plain()));
                }
                for argument in written_arguments(segment) {
                    if let GenericArgument::Type(inner) = argument {
                        pending.push(inner);
                    }
                }
            }
        }
        self.type_in(ty, &scope)
    }

    pub(super) fn type_in(&mut self, ty: &syn::Type, scope: &Scope) -> Result<Type> {
        Ok(match ty {
            syn::Type::Paren(inner) => self.type_in(&inner.elem, scope)?,
            syn::Type::Never(_) => Kind::Never.plain(),
            syn::Type::Infer(_) => self.inference.unknown(false),
            syn::Type::Slice(slice) => Kind::Slice.of([self.type_in(&slice.elem, scope)?]),
            syn::Type::Array(array) => {
                Kind::Array.of([self.type_in(&array.elem, scope)?, self.length(&array.len, scope)?])
            }
            syn::Type::Reference(to) => {
                let kind = if to.mutability.is_some() { Kind::Exclusive } else { Kind::Shared };
                kind.of([self.type_in(&to.elem, scope)?])
            }
            syn::Type::Tuple(tuple) => {
                let parts = tuple.elems.iter().map(|part| self.type_in(part, scope));
                Kind::Tuple.of(parts.collect::<Result<Vec<_>>>()?)
            }
            syn::Type::Path(path)
                if let Some(ty) =
                    self.path_type(&Vec::from_iter(&path.path.segments), scope)? =>
            {
                ty
            }
            _ => {
                let text = ty.span().source_text().unwrap_or_default();
                let message = format!("the type `{text}` is outside the subset");
                return Err(self.source.error(scope.module, ty.span().start().line, message));
            }
        })
    }

    pub(super) fn length(&mut self, value: &syn::Expr, scope: &Scope) -> Result<Type> {
        if let syn::Expr::Path(path) = value
            && let Some(ty) = path.path.get_ident().and_then(|name| scope.get(&name.to_string()))
        {
            return Ok(ty);
        }
        Ok(Kind::Number(self.evaluate(value, Some(scope))?).plain())
    }

    /// `None` if the path does not name a type.
    fn path_type(&mut self, path: &[&PathSegment], scope: &Scope) -> Result<Option<Type>> {
        let Some((last, before)) = path.split_last() else { return Ok(None) };
        let name = last.ident.to_string();
        if let Some(owner) = self.path_type(before, scope)? {
            let members = &self.source.members;
            let beside = |id: usize| matches!(members[id].owner, Owner::Impl(n, ..) if Some(n) == scope.owner);
            let found = self.search(&owner, &name, |_, instance| beside(instance.member));
            let found = found.or_else(|| self.associated(&owner, &name, None));
            return found.map(|alias| Ok(self.signature(&alias)?.1)).transpose();
        }
        if let Some(ty) = scope.get(&name) {
            return Ok(Some(ty));
        }
        let qualifier = before.last().map(|segment| segment.ident.to_string());
        let found = built_in(&name).map(Definition::Type);
        let found = found.or_else(|| self.source.find(scope.module, qualifier.as_deref(), &name));
        let mut arguments = Vec::new();
        for argument in written_arguments(last) {
            arguments.push(match argument {
                GenericArgument::Type(ty) => self.type_in(ty, scope)?,
                GenericArgument::Const(value) => self.length(value, scope)?,
                _ => return self.unsupported(argument, "this generic argument"),
            });
        }
        Ok(match found {
            None => None,
            Some(Definition::Type(kind)) => Some(self.applied(kind, arguments)),
            Some(Definition::Member(member)) => match &*self.source.members[member].content {
                Content::Alias(_) => {
                    Some(self.signature(&Instance { member, generics: arguments })?.1)
                }
                Content::Constant(_, value) => {
                    let module = self.source.members[member].module;
                    Some(self.length(value, &Scope { module, ..Scope::default() })?)
                }
                Content::Function { .. } => None,
            },
        })
    }

    /// Leaves any missing arguments to inference.
    pub fn applied(&mut self, kind: Kind, mut arguments: Vec<Type>) -> Type {
        let count = match kind {
            Kind::Option => 1,
            Kind::Struct(id) => type_parameters(&self.source.structs[id].1.generics).count(),
            _ => 0,
        };
        arguments.resize_with(count, || self.inference.unknown(false));
        kind.of(arguments)
    }

    pub fn fields(&mut self, ty: &Type) -> Result<Vec<(String, Type)>> {
        let fields = self.fields_named(ty, |_| true)?.into_iter();
        Ok(fields.map(|(_, name, ty)| (name, ty)).collect())
    }

    pub fn field(&mut self, ty: &Type, member: &syn::Member) -> Result<(usize, Type)> {
        let name = match member {
            syn::Member::Named(name) => name.to_string(),
            syn::Member::Unnamed(index) => index.index.to_string(),
        };
        match self.fields_named(ty, |other| other == name)?.pop() {
            Some((position, _, ty)) => Ok((position, ty)),
            None => self.fail(format!("there is no field `{name}`")),
        }
    }

    /// The position, name and type of each wanted field. Working out a type can be slow.
    fn fields_named(
        &mut self,
        ty: &Type,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<(usize, String, Type)>> {
        let Type { kind, arguments } = self.inference.resolve(ty);
        let id = match kind {
            Kind::Struct(id) => id,
            Kind::Tuple => {
                let parts = arguments.into_iter().enumerate();
                let parts = parts.map(|(position, ty)| (position, position.to_string(), ty));
                return Ok(parts.filter(|part| is_wanted(&part.1)).collect());
            }
            _ => return self.fail("this type has no fields"),
        };
        let (module, item) = &self.source.structs[id];
        let generics = type_parameters(&item.generics).map(parameter_name).zip(arguments).collect();
        let scope = Scope { module: *module, generics, owner: None };
        let mut fields = Vec::new();
        for (position, field) in item.fields.iter().enumerate() {
            let name =
                field.ident.as_ref().map_or_else(|| position.to_string(), |it| it.to_string());
            if is_wanted(&name) {
                fields.push((position, name, self.type_in(&field.ty, &scope)?));
            }
        }
        Ok(fields)
    }

    pub fn instance(&mut self, member: usize) -> Instance {
        let parameters = self.source.members[member].generics.iter();
        Instance { member, generics: parameters.map(|_| self.inference.unknown(false)).collect() }
    }

    /// A member of a type. Several may share a name, so the last argument's type helps to choose.
    pub fn associated(
        &mut self,
        owner: &Type,
        name: &str,
        hint: Option<(usize, &Type)>,
    ) -> Option<Instance> {
        self.search(owner, name, |checker, instance| {
            hint.is_none_or(|(position, ty)| {
                let (parameters, _) = checker.signature(instance).unwrap_or((vec![], ty.clone()));
                parameters.get(position).is_some_and(|wanted| checker.inference.unify(wanted, ty))
            })
        })
    }

    fn search(
        &mut self,
        owner: &Type,
        name: &str,
        accept: impl Fn(&mut Self, &Instance) -> bool,
    ) -> Option<Instance> {
        self.source.candidates(name).into_iter().find_map(|member| {
            let before = self.inference.clone();
            let instance = self.instance(member);
            let own = self.scope_of(&instance).ok().and_then(|scope| scope.get("Self"));
            let fits = own.is_some_and(|own| self.inference.unify(&own, owner));
            if fits && self.meets_bounds(&instance) && accept(self, &instance) {
                return Some(instance);
            }
            self.inference = before;
            None
        })
    }

    /// Only the prelude's bounds choose between `impl`s.
    fn meets_bounds(&self, instance: &Instance) -> bool {
        let member = &self.source.members[instance.member];
        let Some(GenericParam::Type(parameter)) = member.generics.first() else { return true };
        let ty = &instance.generics[0];
        match parameter.bounds.first() {
            Some(syn::TypeParamBound::Trait(bound)) if member.module == PRELUDE => {
                let signed = self.kind(ty) == Kind::I16;
                self.inference.is_integer(ty) && !(signed && bound.path.is_ident("Unsigned"))
            }
            _ => true,
        }
    }

    pub fn variant(&mut self, ty: &Type, name: &str) -> Result<Option<Node>> {
        let Kind::Enum(id) = self.kind(ty) else { return Ok(None) };
        let position = self.source.enums[id].1.variants.iter().position(|v| v.ident == name);
        let Some(position) = position else { return Ok(None) };
        Ok(Some(self.node(Form::Number(discriminants(self.source, id)?[position]), ty.clone())))
    }

    fn imported_variant(&mut self, name: &str) -> Result<Option<Node>> {
        let (parents, name) = match self.imports.names.get(name).cloned() {
            Some([parent, original]) => (vec![parent], original),
            None => (self.imports.globs.clone(), name.into()),
        };
        for parent in parents {
            if let Some(Definition::Type(kind)) = self.source.find(self.scope.module, None, &parent)
                && let Some(variant) = self.variant(&kind.plain(), &name)?
            {
                return Ok(Some(variant));
            }
        }
        Ok(None)
    }

    /// The last name of a path, and the type that comes before it, if one does.
    pub fn split_path(&mut self, path: &syn::Path) -> Result<(Option<Type>, String)> {
        let mut segments = Vec::from_iter(&path.segments);
        let Some(last) = segments.pop() else { return self.fail("this path is empty") };
        self.at(last.ident.span());
        Ok((self.path_type(&segments, &self.scope.clone())?, last.ident.to_string()))
    }

    pub fn free_item(&self, path: &syn::Path) -> Option<Definition> {
        let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
        let (name, qualifier) = (names.next()?, names.next());
        self.source.find(self.scope.module, qualifier.as_deref(), &name)
    }

    pub fn named_type(&mut self, path: &syn::Path) -> Result<Type> {
        match self.path_type(&Vec::from_iter(&path.segments), &self.scope.clone())? {
            Some(ty) => Ok(ty),
            None => self.unknown_name(path),
        }
    }

    pub fn unknown_name<T>(&mut self, path: &syn::Path) -> Result<T> {
        let names: Vec<_> = path.segments.iter().map(|part| part.ident.to_string()).collect();
        self.unsupported(path, &format!("`{}`", names.join("::")))
    }

    pub fn path_value(&mut self, path: &syn::Path) -> Result<Node> {
        let (owner, name) = self.split_path(path)?;
        let constant = if let Some(owner) = owner {
            if let Some(variant) = self.variant(&owner, &name)? {
                return Ok(variant);
            }
            self.associated(&owner, &name, None)
        } else if path.segments.len() == 1
            && let Some(local) = self.local_value(&name)?
        {
            return Ok(local);
        } else {
            match self.free_item(path) {
                Some(Definition::Member(member)) => Some(self.instance(member)),
                Some(Definition::Type(kind)) => return Ok(self.parts(Vec::new(), kind.plain())),
                None => None,
            }
        };
        let Some(constant) = constant else { return self.unknown_name(path) };
        if let Content::Function { .. } = *self.source.members[constant.member].content {
            return self.unsupported(path, "a function as a value");
        }
        let (_, ty) = self.signature(&constant)?;
        Ok(self.node(Form::Constant(constant), ty))
    }

    fn local_value(&mut self, name: &str) -> Result<Option<Node>> {
        if let Some((_, node)) = self.names.iter().rfind(|(known, _)| known == name) {
            return Ok(Some(Node { line: self.line, ..node.clone() }));
        }
        if let Some(Kind::Number(value)) = self.scope.get(name).map(|ty| self.kind(&ty)) {
            return Ok(Some(self.node(Form::Number(value), Kind::Usize.plain())));
        }
        if name == "None" {
            let ty = self.applied(Kind::Option, Vec::new());
            return Ok(Some(self.node(Form::Default, ty)));
        }
        self.imported_variant(name)
    }
}
