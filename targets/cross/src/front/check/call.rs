//! Checks calls of functions, methods and constructors.

use super::Checker;
use crate::front::source::{Content, Definition};
use crate::front::tree::{Form, Instance, Node};
use crate::front::types::{Kind, Type};
use anyhow::Result;

impl Checker<'_> {
    pub fn call(&mut self, call: &syn::ExprCall) -> Result<Node> {
        let syn::Expr::Path(syn::ExprPath { path, qself: None, .. }) = &*call.func else {
            return self.unsupported(call, "a call of something other than a name");
        };
        let mut arguments = self.expressions(&call.args)?;
        let (owner, name) = self.split_path(path)?;
        if let Some(owner) = &owner {
            let hint = arguments.first().map(|first| (0, &first.ty));
            if let Some(instance) = self.associated(owner, &name, hint) {
                return self.apply(instance, arguments);
            }
        }
        match (name.as_str(), owner, arguments.len()) {
            ("Some", _, 1) => {
                let ty = Kind::Option.of([arguments[0].ty.clone()]);
                Ok(self.node(Form::Some(arguments.remove(0).into()), ty))
            }
            ("from", Some(ty), 1) => Ok(self.node(Form::Cast(arguments.remove(0).into()), ty)),
            ("default", owner, 0) => {
                let ty = owner.unwrap_or_else(|| self.inference.unknown(false));
                Ok(self.node(Form::Default, ty))
            }
            (_, Some(_), _) => self.unknown_name(path),
            _ => match self.free_item(path) {
                Some(Definition::Member(member))
                    if let Content::Function { .. } = *self.source.members[member].content =>
                {
                    let instance = self.instance(member);
                    self.apply(instance, arguments)
                }
                _ => {
                    let ty = self.named_type(path)?;
                    for ((_, field), argument) in self.fields(&ty)?.iter().zip(&arguments) {
                        self.unify(field, &argument.ty)?;
                    }
                    Ok(self.parts(arguments, ty))
                }
            },
        }
    }

    fn apply(&mut self, instance: Instance, arguments: Vec<Node>) -> Result<Node> {
        let (parameters, result) = self.signature(&instance)?;
        if parameters.len() != arguments.len() {
            return self.fail("this call has the wrong number of arguments");
        }
        for (parameter, argument) in parameters.iter().zip(&arguments) {
            self.unify(parameter, &argument.ty)?;
        }
        Ok(self.node(Form::Call(instance, arguments), result))
    }

    pub fn method_call(&mut self, call: &syn::ExprMethodCall) -> Result<Node> {
        let receiver = self.referent(&call.receiver)?;
        self.at(call.method.span());
        if let Some(node) = self.closure_method(&receiver, call)? {
            return Ok(node);
        }
        let arguments = self.expressions(&call.args)?;
        self.at(call.method.span());
        self.method(receiver, &call.method.to_string(), arguments)
    }

    pub fn method(&mut self, receiver: Node, name: &str, mut arguments: Vec<Node>) -> Result<Node> {
        let ty = self.inference.resolve(&receiver.ty);
        if let Kind::Unknown(_) = ty.kind
            && !self.inference.is_integer(&ty)
        {
            return self.fail("this needs a type annotation");
        }
        let hint = arguments.first().map(|first| (1, &first.ty));
        let Some(instance) = self.associated(&ty, name, hint) else {
            return self.intrinsic(receiver, &ty, name, arguments);
        };
        let (parameters, _) = self.signature(&instance)?;
        let receiver = match parameters.first() {
            Some(first) if first.kind.is_reference() => self.borrow(first.kind, receiver),
            _ => receiver,
        };
        arguments.insert(0, receiver);
        self.apply(instance, arguments)
    }

    fn intrinsic(
        &mut self,
        receiver: Node,
        ty: &Type,
        name: &str,
        rest: Vec<Node>,
    ) -> Result<Node> {
        match (name, <[Node; 2]>::try_from(rest)) {
            ("clone", _) => Ok(self.node(Form::Sequence(vec![receiver]), ty.clone())),
            ("into", _) if !matches!(ty.kind, Kind::Struct(_) | Kind::Enum(_)) => {
                let wanted = self.inference.unknown(true);
                Ok(self.node(Form::Cast(receiver.into()), wanted))
            }
            ("len", _) if ty.kind.is_sequence() => {
                Ok(self.node(Form::Length(receiver.into()), Kind::Usize.plain()))
            }
            ("part", Ok([start, length])) if ty.kind.is_sequence() => {
                let ty = Kind::Shared.of([Kind::Slice.of([ty.arguments[0].clone()])]);
                Ok(self.node(Form::Part([receiver, start, length].into()), ty))
            }
            _ => self.fail(format!("the method `{name}` is outside the subset")),
        }
    }

    /// The methods of `Option` that take a closure, which is written out as a `match` would be.
    fn closure_method(
        &mut self,
        receiver: &Node,
        call: &syn::ExprMethodCall,
    ) -> Result<Option<Node>> {
        let ty = self.inference.resolve(&receiver.ty);
        let (Kind::Option, Some(function)) = (ty.kind, call.args.last()) else { return Ok(None) };
        let name = call.method.to_string();
        let flag = |value| self.node(Form::Number(value), Kind::Bool.plain());
        let otherwise = match name.as_str() {
            "is_some_and" => flag(0),
            "is_none_or" => flag(1),
            "map_or" => self.expression(&call.args[0])?,
            "map" | "and_then" => {
                let ty = self.applied(Kind::Option, Vec::new());
                self.node(Form::Default, ty)
            }
            _ => return Ok(None),
        };
        let (pattern, payload) = self.hidden(&ty.arguments[0], false);
        let mut then = self.invoke(function, payload)?;
        if name == "map" {
            let ty = Kind::Option.of([then.ty.clone()]);
            then = self.node(Form::Some(then.into()), ty);
        }
        let test = self.is_some(receiver.clone(), pattern);
        self.choice(test, then, otherwise).map(Some)
    }

    /// Applies a closure or a named function, written in place, to a variable.
    fn invoke(&mut self, function: &syn::Expr, argument: Node) -> Result<Node> {
        let outer = self.names.len();
        let node = match function {
            syn::Expr::Closure(closure) if closure.inputs.len() == 1 => {
                let pattern = self.pattern(&closure.inputs[0], &argument.ty)?;
                let bind = self.node(Form::Let(pattern, argument.into(), None), super::unit());
                let (exit, result) = (self.number(), self.inference.unknown(false));
                let enclosing = std::mem::replace(&mut self.result, (exit, result.clone()));
                let body = self.typed(&closure.body, &result)?;
                self.result = enclosing;
                let body = self.node(Form::Sequence(vec![bind, body]), result.clone());
                self.node(Form::Labelled(exit, body.into()), result)
            }
            _ => {
                self.names.push(("__argument".into(), argument));
                let mut call: syn::ExprCall = syn::parse_str("f(__argument)")?;
                *call.func = function.clone();
                let line = self.line;
                Node { line, ..self.call(&call)? }
            }
        };
        self.names.truncate(outer);
        Ok(node)
    }
}
