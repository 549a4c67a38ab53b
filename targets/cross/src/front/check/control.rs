//! Checks blocks, branches, loops and macros.

use super::{Checker, Target, unit};
use crate::front::source::PRELUDE;
use crate::front::tree::{Case, Count, Form, Node, Pattern};
use crate::front::types::{Kind, Type};
use anyhow::Result;
use syn::parse::ParseStream;
use syn::{Expr, Pat, Stmt, Token};

/// The methods that follow the source in the head of a `for` loop.
#[derive(Default)]
struct Adaptors {
    reversed: bool,
    copied: bool,
    enumerated: bool,
}

fn without_guard(pattern: &Pat) -> (&Pat, Option<&Expr>) {
    match pattern {
        Pat::Guard(guarded) => (&guarded.pat, Some(&guarded.guard)),
        _ => (pattern, None),
    }
}

fn matches_arguments(input: ParseStream) -> syn::Result<(Expr, Pat, Option<Expr>)> {
    let value = input.parse()?;
    input.parse::<Token![,]>()?;
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard))
}

impl Checker<'_> {
    pub fn control(&mut self, expression: &Expr) -> Result<Node> {
        match expression {
            Expr::Block(block) if block.label.is_none() => self.block(&block.block),
            Expr::Const(block) => self.block(&block.block),
            Expr::Block(block) => {
                self.enter(&block.label, false);
                let body = self.block(&block.block)?;
                let target = self.leave();
                self.unify(&target.ty, &body.ty)?;
                let ty = if target.is_left { target.ty } else { body.ty.clone() };
                Ok(self.node(Form::Labelled(target.exit, body.into()), ty))
            }
            Expr::If(branch) => {
                let outer = self.names.len();
                let (test, then) =
                    (self.expression(&branch.cond)?, self.block(&branch.then_branch)?);
                self.names.truncate(outer);
                let otherwise = self.optional(branch.else_branch.as_ref().map(|(_, e)| &**e))?;
                self.choice(test, then, otherwise)
            }
            Expr::Let(test) => {
                let value = self.expression(&test.expr)?;
                let pattern = self.pattern(&test.pat, &value.ty)?;
                Ok(self.node(Form::Matches(pattern, value.into()), Kind::Bool.plain()))
            }
            Expr::Match(choice) => self.cases(choice),
            Expr::Loop(repeat) => {
                self.enter(&repeat.label, true);
                let body = self.loop_body(&repeat.body)?;
                let Target { exit, ty, is_left, .. } = self.leave();
                let ty = if is_left { ty } else { Kind::Never.plain() };
                Ok(self.node(Form::Loop(exit, body.into()), ty))
            }
            Expr::While(repeat) => {
                let outer = self.names.len();
                self.enter(&repeat.label, true);
                let test = self.expression(&repeat.cond)?;
                let body = self.loop_body(&repeat.body)?;
                self.names.truncate(outer);
                self.while_loop(test, body)
            }
            Expr::ForLoop(repeat) => {
                let outer = self.names.len();
                let node = self.for_loop(repeat);
                self.names.truncate(outer);
                node
            }
            Expr::Break(jump) => {
                let value = self.optional(jump.expr.as_deref())?;
                let target = self.target(&jump.label)?;
                target.is_left = true;
                let (exit, ty) = (target.exit, target.ty.clone());
                self.jump(exit, &ty, value)
            }
            Expr::Continue(jump) => {
                let next = self.target(&jump.label)?.next.unwrap_or_default();
                self.jump(next, &unit(), self.nothing())
            }
            Expr::Return(jump) => {
                let value = self.optional(jump.expr.as_deref())?;
                self.jump(self.result.0, &self.result.1.clone(), value)
            }
            Expr::Try(attempt) => self.attempt(&attempt.expr),
            Expr::Macro(call) => self.macro_call(&call.mac),
            Expr::Closure(_) => self.unsupported(expression, "a closure"),
            _ => self.unsupported(expression, "this kind of expression"),
        }
    }

    fn optional(&mut self, expression: Option<&Expr>) -> Result<Node> {
        expression.map_or(Ok(self.nothing()), |expression| self.expression(expression))
    }

    pub fn block(&mut self, block: &syn::Block) -> Result<Node> {
        let outer = self.names.len();
        let mut steps = Vec::new();
        let mut has_value = false;
        for statement in &block.stmts {
            // syn reads a last macro with braces as a statement.
            has_value = matches!(
                statement,
                Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. })
            );
            match statement {
                Stmt::Local(local) => steps.push(self.local(local)?),
                Stmt::Expr(expression, _) => steps.push(self.expression(expression)?),
                Stmt::Macro(call) => steps.push(self.macro_call(&call.mac)?),
                Stmt::Item(syn::Item::Use(item)) => self.imports.to_mut().add(&item.tree, ""),
                Stmt::Item(syn::Item::Const(item)) => {
                    let ty = self.written_type(&item.ty)?;
                    let value = vec![self.typed(&item.expr, &ty)?];
                    self.names.push((item.ident.to_string(), self.node(Form::Sequence(value), ty)));
                }
                Stmt::Item(item) => return self.unsupported(item, "this item inside a function"),
            }
        }
        self.names.truncate(outer);
        let diverges = steps.iter().any(|step| step.ty.kind == Kind::Never);
        if !has_value {
            steps.push(self.nothing());
        }
        let last = steps.last().filter(|_| has_value || !diverges);
        let ty = last.map_or(Kind::Never.plain(), |last| last.ty.clone());
        Ok(self.node(Form::Sequence(steps), ty))
    }

    fn local(&mut self, local: &syn::Local) -> Result<Node> {
        let Some(init) = &local.init else {
            let ty = self.inference.unknown(false);
            if let Pattern::All(parts) = self.pattern(&local.pat, &ty)?
                && let Some(Pattern::Bind { variable, .. }) = parts.first()
            {
                return Ok(self.node(Form::Declare(*variable, ty), unit()));
            }
            return self.unsupported(&local.pat, "a pattern with no value");
        };
        let value = self.expression(&init.expr)?;
        let otherwise =
            init.diverge.as_ref().map(|(_, block)| self.expression(block)).transpose()?;
        let pattern = self.pattern(&local.pat, &value.ty)?;
        Ok(self.node(Form::Let(pattern, value.into(), otherwise.map(Box::new)), unit()))
    }

    fn common_type<'n>(&mut self, branches: impl IntoIterator<Item = &'n Node>) -> Result<Type> {
        let mut common = Kind::Never.plain();
        for branch in branches {
            self.unify(&common, &branch.ty)?;
            if common.kind == Kind::Never {
                common = branch.ty.clone();
            }
        }
        Ok(common)
    }

    pub fn choice(&mut self, test: Node, then: Node, otherwise: Node) -> Result<Node> {
        let ty = self.common_type([&then, &otherwise])?;
        Ok(self.node(Form::If([test, then, otherwise].into()), ty))
    }

    fn cases(&mut self, choice: &syn::ExprMatch) -> Result<Node> {
        let value = self.expression(&choice.expr)?;
        let mut cases = Vec::new();
        for arm in &choice.arms {
            let outer = self.names.len();
            let (pattern, guard) = without_guard(&arm.pat);
            let pattern = self.pattern(pattern, &value.ty)?;
            let guard = guard.map(|guard| self.expression(guard)).transpose()?;
            cases.push(Case { pattern, guard, body: self.expression(&arm.body)? });
            self.names.truncate(outer);
        }
        let ty = self.common_type(cases.iter().map(|case| &case.body))?;
        Ok(self.node(Form::Match(value.into(), cases), ty))
    }

    pub fn is_some(&self, option: Node, payload: Pattern) -> Node {
        let pattern = Pattern::Option(Some(payload.into()));
        self.node(Form::Matches(pattern, option.into()), Kind::Bool.plain())
    }

    fn attempt(&mut self, option: &Expr) -> Result<Node> {
        let ty = self.applied(Kind::Option, Vec::new());
        let option = self.typed(option, &ty)?;
        let (pattern, payload) = self.hidden(&ty.arguments[0], false);
        let none = self.applied(Kind::Option, Vec::new());
        let leave =
            self.jump(self.result.0, &self.result.1.clone(), self.node(Form::Default, none))?;
        let pattern = Pattern::Option(Some(pattern.into()));
        let unwrap = self.node(Form::Let(pattern, option.into(), Some(leave.into())), unit());
        Ok(self.node(Form::Sequence(vec![unwrap, payload]), ty.arguments[0].clone()))
    }

    fn macro_call(&mut self, call: &syn::Macro) -> Result<Node> {
        match self.split_path(&call.path)?.1.as_str() {
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => Ok(self.nothing()),
            "unreachable" => Ok(self.node(Form::Unreachable, Kind::Never.plain())),
            "matches" => {
                let parsed = call.parse_body_with(matches_arguments);
                let (value, pattern, guard) = parsed.or_else(|error| self.fail(error))?;
                let outer = self.names.len();
                let value = self.expression(&value)?;
                let pattern = self.pattern(&pattern, &value.ty)?;
                let mut test = self.node(Form::Matches(pattern, value.into()), Kind::Bool.plain());
                if let Some(guard) = guard {
                    let guard = self.expression(&guard)?;
                    test = self.node(Form::And(test.into(), guard.into()), Kind::Bool.plain());
                }
                self.names.truncate(outer);
                Ok(test)
            }
            name => self.fail(format!("the macro `{name}!` is outside the subset")),
        }
    }

    fn enter(&mut self, label: &Option<syn::Label>, repeats: bool) {
        let label = label.as_ref().map(|label| label.name.to_string());
        let (exit, next) = (self.number(), repeats.then(|| self.number()));
        let ty = self.inference.unknown(false);
        self.loops.push(Target { label, exit, next, ty, is_left: false });
    }

    fn leave(&mut self) -> Target {
        self.loops.pop().expect("each `leave` follows an `enter`")
    }

    fn target(&mut self, label: &Option<syn::Lifetime>) -> Result<&mut Target> {
        let label = label.as_ref().map(|label| label.to_string());
        let wanted = |target: &Target| match label {
            Some(_) => target.label == label,
            None => target.next.is_some(),
        };
        match self.loops.iter().rposition(wanted) {
            Some(position) => Ok(&mut self.loops[position]),
            None => self.fail("there is no such loop"),
        }
    }

    fn jump(&mut self, exit: usize, ty: &Type, value: Node) -> Result<Node> {
        self.unify(ty, &value.ty)?;
        Ok(self.node(Form::Break(exit, value.into()), Kind::Never.plain()))
    }

    fn loop_body(&mut self, block: &syn::Block) -> Result<Node> {
        let next = self.target(&None)?.next.unwrap_or_default();
        let body = self.block(block)?;
        Ok(self.node(Form::Labelled(next, body.into()), unit()))
    }

    fn while_loop(&mut self, test: Node, body: Node) -> Result<Node> {
        let exit = self.leave().exit;
        let stop = self.jump(exit, &unit(), self.nothing())?;
        let step = self.choice(test, body, stop)?;
        Ok(self.node(Form::Loop(exit, step.into()), unit()))
    }

    fn for_loop(&mut self, repeat: &syn::ExprForLoop) -> Result<Node> {
        let mut adaptors = Adaptors::default();
        let mut head = &*repeat.expr;
        let mut borrows = false;
        while let Expr::MethodCall(call) = head {
            match call.method.to_string().as_str() {
                "rev" if !adaptors.enumerated => adaptors.reversed ^= true,
                "copied" => adaptors.copied = true,
                "enumerate" => adaptors.enumerated = true,
                "iter" | "iter_mut" => borrows = true,
                _ => break,
            }
            if borrows {
                let receiver = self.referent(&call.receiver)?;
                if self.kind(&receiver.ty).is_sequence() {
                    let sequence = self.borrow(Kind::Exclusive, receiver);
                    return self.sequence_loop(repeat, sequence, &adaptors);
                }
                break;
            }
            head = &call.receiver;
        }
        let source = self.expression(head)?;
        match self.kind(&source.ty) {
            Kind::Array => {
                let sequence = self.borrow(
                    Kind::Shared,
                    self.node(Form::Sequence(vec![source.clone()]), source.ty),
                );
                self.sequence_loop(repeat, sequence, &Adaptors { copied: true, ..adaptors })
            }
            Kind::Shared | Kind::Exclusive => self.sequence_loop(repeat, source, &adaptors),
            Kind::Struct(id) if self.source.structs[id].0 == PRELUDE && !adaptors.enumerated => {
                let inclusive = self.source.structs[id].1.ident == "RangeInclusive";
                let [(_, ty), _] = &self.fields(&source.ty)?[..] else {
                    return self.unsupported(head, "a loop over an endless range");
                };
                let (bind, range) = self.hidden(&source.ty, false);
                let [start, end] =
                    [0, 1].map(|n| self.node(Form::Field(range.clone().into(), n), ty.clone()));
                let pattern = self.pattern(&repeat.pat, ty)?;
                self.enter(&repeat.label, true);
                let body = self.loop_body(&repeat.body)?;
                let (exit, reversed) = (self.leave().exit, adaptors.reversed);
                let count = Count { exit, pattern, start, end, inclusive, reversed, body };
                Ok(self.with(bind, source, self.node(Form::Count(count.into()), unit())))
            }
            _ if adaptors.reversed || adaptors.enumerated || adaptors.copied => {
                self.unsupported(&repeat.expr, "an adaptor on this iterator")
            }
            _ => {
                let (bind, iterator) = self.hidden(&source.ty, true);
                let next = self.method(iterator, "next", Vec::new())?;
                let option = self.applied(Kind::Option, Vec::new());
                self.unify(&option, &next.ty)?;
                let pattern = self.pattern(&repeat.pat, &option.arguments[0])?;
                self.enter(&repeat.label, true);
                let body = self.loop_body(&repeat.body)?;
                let repeat = self.while_loop(self.is_some(next, pattern), body)?;
                Ok(self.with(bind, source, repeat))
            }
        }
    }

    /// A loop over the elements of a sequence counts through its indexes.
    fn sequence_loop(
        &mut self,
        repeat: &syn::ExprForLoop,
        source: Node,
        how: &Adaptors,
    ) -> Result<Node> {
        let usize = Kind::Usize.plain();
        let (bind, reference) = self.hidden(&source.ty, false);
        let sequence = self.dereference(reference)?;
        if !self.kind(&sequence.ty).is_sequence() {
            return self.unsupported(&repeat.expr, "a loop over this");
        }
        let (pattern, index) = self.hidden(&usize, false);
        let mut item = self.index(sequence.clone(), index.clone())?;
        if !how.copied {
            item = self.borrow(Kind::Shared, item);
        }
        if how.enumerated {
            let ty = Kind::Tuple.of([usize.clone(), item.ty.clone()]);
            item = self.parts(vec![index, item], ty);
        }
        let element = self.pattern(&repeat.pat, &item.ty)?;
        self.enter(&repeat.label, true);
        let body = self.loop_body(&repeat.body)?;
        let count = Count {
            exit: self.leave().exit,
            pattern,
            start: self.node(Form::Number(0), usize.clone()),
            end: self.node(Form::Length(sequence.into()), usize),
            inclusive: false,
            reversed: how.reversed,
            body: self.with(element, item, body),
        };
        Ok(self.with(bind, source, self.node(Form::Count(count.into()), unit())))
    }

    fn with(&self, pattern: Pattern, value: Node, body: Node) -> Node {
        let bind = self.node(Form::Let(pattern, value.into(), None), unit());
        self.node(Form::Sequence(vec![bind, body]), unit())
    }
}
