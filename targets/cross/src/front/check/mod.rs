//! Resolves names and infers types, one function at a time.

mod call;
mod control;
mod expression;
mod names;
mod pattern;

use super::lower;
use super::source::{Content, Imports, Owner, PRELUDE, Source};
use super::tree::{Body, Exit, FUNCTION, Form, Instance, Node, Pattern};
use super::types::{Inference, Kind, Type};
use anyhow::{Context, Result};
use std::borrow::Cow;
use std::rc::Rc;
use syn::spanned::Spanned;

struct Checker<'a> {
    source: &'a Source,
    scope: Scope,
    inference: Inference,
    line: usize,
    /// Variables and local constants in scope, innermost last.
    names: Vec<(String, Node)>,
    imports: Cow<'a, Imports>,
    /// Variables and exits share one numbering.
    numbered: usize,
    loops: Vec<Target>,
    /// What `return` leaves, and with what type.
    result: (Exit, Type),
    /// The type and the line of each integer literal.
    literals: Vec<(Type, usize)>,
    /// Types to assume where nothing else decides, and the choice cannot matter.
    fallbacks: Vec<(Type, Kind)>,
}

/// Where a type is written.
#[derive(Clone, Default)]
struct Scope {
    module: usize,
    /// Includes `Self`.
    generics: Vec<(String, Type)>,
    owner: Option<usize>,
}

/// A loop or a labelled block.
struct Target {
    label: Option<String>,
    exit: Exit,
    /// What `continue` leaves. A block has none.
    next: Option<Exit>,
    ty: Type,
    is_left: bool,
}

pub fn body(source: &Source, instance: &Instance) -> Result<Rc<Body>> {
    if let Some(body) = source.bodies.borrow().get(instance) {
        return Ok(body.clone());
    }
    let member = &source.members[instance.member];
    let mut checker = Checker::new(source, member.module);
    checker.scope = checker.scope_of(instance)?;
    let (types, result) = checker.signature(instance)?;
    checker.result.1 = result;
    let mut parameters = Vec::new();
    let value = match &*member.content {
        Content::Function { signature, block, .. } => {
            for (input, ty) in signature.inputs.iter().zip(types) {
                let pattern = match input {
                    syn::FnArg::Receiver(receiver) => {
                        checker.declare("self", &ty, receiver.mutability.is_some())
                    }
                    syn::FnArg::Typed(input) => checker.pattern(&input.pat, &ty)?,
                };
                parameters.push((pattern, ty));
            }
            block.as_ref().map(|block| checker.block(block)).transpose()?
        }
        Content::Constant(_, value) => Some(checker.expression(value)?),
        Content::Alias(_) => return checker.fail("a type is not a value"),
    };
    let body = Rc::new(checker.finish(parameters, value)?);
    source.bodies.borrow_mut().insert(instance.clone(), body.clone());
    Ok(body)
}

/// The root type and its entry method.
pub fn entry(source: &Source, root: &str, method: &str) -> Result<(Type, Instance)> {
    let mut checker = Checker::new(source, PRELUDE + 1);
    let written = syn::parse_str(root).with_context(|| format!("`{root}` is not a type"))?;
    let ty = checker.root_type(&written)?;
    let instance = member(source, &ty, method);
    Ok((ty, instance.with_context(|| format!("`{root}` has no method `{method}`"))?))
}

/// A member that the source writes out, and does not derive.
pub fn member(source: &Source, owner: &Type, name: &str) -> Option<Instance> {
    let mut checker = Checker::new(source, PRELUDE);
    let mut instance = checker.associated(owner, name, None)?;
    instance.generics.iter_mut().for_each(|ty| *ty = checker.inference.resolve(ty));
    Some(instance)
}

/// The names and types of the fields of a struct or a tuple.
pub fn fields(source: &Source, ty: &Type) -> Result<Vec<(String, Type)>> {
    Checker::new(source, PRELUDE).fields(ty)
}

/// The value of each variant of an enum.
pub fn discriminants(source: &Source, id: usize) -> Result<Vec<u16>> {
    let (module, item) = &source.enums[id];
    let mut checker = Checker::new(source, *module);
    let mut values: Vec<u16> = Vec::new();
    for variant in &item.variants {
        checker.at(variant.ident.span());
        let value = match &variant.discriminant {
            Some((_, value)) => checker.evaluate(value, None)?,
            None => values.last().map_or(0, |previous| previous + 1),
        };
        if value > 0xFF || !variant.fields.is_empty() {
            return checker.fail("an enum's variants must fit in a byte and have no fields");
        }
        values.push(value);
    }
    Ok(values)
}

fn unit() -> Type {
    Kind::Tuple.plain()
}

impl<'a> Checker<'a> {
    fn new(source: &'a Source, module: usize) -> Self {
        Checker {
            source,
            scope: Scope { module, ..Scope::default() },
            inference: Inference::default(),
            line: 1,
            names: Vec::new(),
            imports: Cow::Borrowed(&source.modules[module].imports),
            numbered: 0,
            loops: Vec::new(),
            result: (FUNCTION, unit()),
            literals: Vec::new(),
            fallbacks: Vec::new(),
        }
    }

    fn finish(mut self, parameters: Vec<(Pattern, Type)>, value: Option<Node>) -> Result<Body> {
        if let Some(value) = &value {
            self.unify(&value.ty, &self.result.1.clone())?;
        }
        for (ty, kind) in std::mem::take(&mut self.fallbacks) {
            if let Kind::Unknown(_) = self.kind(&ty) {
                self.unify(&ty, &kind.plain())?;
            }
        }
        for (ty, line) in std::mem::take(&mut self.literals) {
            if let Kind::Unknown(_) = self.kind(&ty) {
                self.line = line;
                return self.fail("this number would be an `i32`: give it a type");
            }
        }
        let Checker { scope, result: (_, result), inference, .. } = self;
        Ok(Body { module: scope.module, parameters, result, value, inference })
    }

    /// The value of a constant that is needed for a type.
    fn evaluate(&self, value: &syn::Expr, scope: Option<&Scope>) -> Result<u16> {
        let scope = scope.unwrap_or(&self.scope);
        let mut checker = Checker::new(self.source, scope.module);
        checker.scope = scope.clone();
        checker.names.clone_from(&self.names);
        checker.inference = self.inference.clone();
        let node = checker.expression(value)?;
        checker.fallbacks.push((node.ty.clone(), Kind::Usize));
        checker.result.1 = node.ty.clone();
        lower::number(self.source, checker.finish(Vec::new(), Some(node))?)
    }

    fn at(&mut self, span: proc_macro2::Span) {
        self.line = span.start().line;
    }

    fn fail<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        Err(self.source.error(self.scope.module, self.line, message))
    }

    fn unsupported<T>(&mut self, syntax: &impl Spanned, what: &str) -> Result<T> {
        self.at(syntax.span());
        self.fail(format!("{what} is outside the subset"))
    }

    fn unify(&mut self, a: &Type, b: &Type) -> Result<()> {
        if self.inference.unify(a, b) { Ok(()) } else { self.fail("these types do not match") }
    }

    fn kind(&self, ty: &Type) -> Kind {
        self.inference.resolve(ty).kind
    }

    fn node(&self, form: Form, ty: Type) -> Node {
        Node { form, ty, line: self.line }
    }

    fn nothing(&self) -> Node {
        self.node(Form::Parts(Vec::new()), unit())
    }

    fn number(&mut self) -> usize {
        self.numbered += 1;
        self.numbered
    }

    fn declare(&mut self, name: &str, ty: &Type, mutable: bool) -> Pattern {
        let (pattern, variable) = self.hidden(ty, mutable);
        self.names.push((name.into(), variable));
        pattern
    }

    /// A variable with no name: the pattern that binds it, and a use of it.
    fn hidden(&mut self, ty: &Type, mutable: bool) -> (Pattern, Node) {
        let id = self.number();
        let pattern = Pattern::Bind { variable: id, ty: ty.clone(), mutable };
        (pattern, self.node(Form::Variable(id), ty.clone()))
    }

    fn scope_of(&mut self, instance: &Instance) -> Result<Scope> {
        let member = &self.source.members[instance.member];
        let names = member.generics.iter().map(names::parameter_name);
        let generics = names.zip(instance.generics.iter().cloned()).collect();
        let mut scope = Scope { module: member.module, generics, owner: None };
        match &member.owner {
            Owner::Module => {}
            Owner::Trait(_) => scope.generics.push(("Self".into(), Kind::Machine.plain())),
            Owner::Impl(number, module, ty) => {
                let ty = self.type_in(ty, &Scope { module: *module, ..scope.clone() })?;
                scope.generics.push(("Self".into(), ty));
                scope.owner = Some(*number);
            }
        }
        Ok(scope)
    }

    /// The types of the parameters, `self` included, and of the result.
    fn signature(&mut self, instance: &Instance) -> Result<(Vec<Type>, Type)> {
        let scope = self.scope_of(instance)?;
        let signature = match &*self.source.members[instance.member].content {
            Content::Function { signature, .. } => signature,
            Content::Constant(ty, _) | Content::Alias(ty) => {
                return Ok((Vec::new(), self.type_in(ty, &scope)?));
            }
        };
        let mut parameters = Vec::new();
        for input in &signature.inputs {
            parameters.push(match input {
                syn::FnArg::Typed(input) => self.type_in(&input.ty, &scope)?,
                syn::FnArg::Receiver(receiver) => {
                    let own = scope.get("Self").unwrap_or_else(unit);
                    match &receiver.kind {
                        syn::ReceiverKind::Reference(_, _, Some(_)) => Kind::Exclusive.of([own]),
                        syn::ReceiverKind::Reference(..) => Kind::Shared.of([own]),
                        syn::ReceiverKind::Typed(_, ty) => self.type_in(ty, &scope)?,
                        _ => own,
                    }
                }
            });
        }
        let result = match &signature.output {
            syn::ReturnType::Default => unit(),
            syn::ReturnType::Type(_, ty) => self.type_in(ty, &scope)?,
        };
        Ok((parameters, result))
    }
}

impl Scope {
    fn get(&self, name: &str) -> Option<Type> {
        self.generics.iter().find(|(known, _)| known == name).map(|(_, ty)| ty.clone())
    }
}
