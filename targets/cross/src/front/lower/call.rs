//! Lowers calls: makes a copy of each function for the places that it is called on, or inlines it.

use super::value::{Value, pointer, word};
use super::{Flow, Frame, Lowerer, Output, Stop, unique};
use crate::front::check;
use crate::front::shape::{Layout, Shape};
use crate::front::source::{Content, Definition, PRELUDE};
use crate::front::tree::{Body, FUNCTION, Instance};
use crate::front::types::{Kind, Type};
use crate::ir::*;
use std::rc::Rc;

#[derive(Clone)]
pub struct Compiled {
    instance: Instance,
    /// The arguments that this copy was made for. The others are passed.
    fixed: Vec<Option<Value>>,
    pub function: FunctionId,
    /// Where it leaves each scalar of its result after the first.
    extra_results: Vec<Expression>,
}

/// Builds a value of the shape from scalars, in the order that they are passed.
fn assemble(shape: &Shape, next: &mut impl FnMut(Width) -> Expression) -> Value {
    match &shape.layout {
        Layout::Scalar(width) => Value::Scalar(next(*width)),
        Layout::Fields(fields) => {
            Value::Parts(fields.iter().map(|(_, field)| assemble(field, next)).collect())
        }
        Layout::Sequence(..) => Value::Sequence(pointer(next(Width::Word)), next(Width::Word)),
        Layout::Reference(to) => assemble(to, next),
    }
}

/// The reverse of `assemble`.
fn flatten(value: &Value, shape: &Shape, scalars: &mut Vec<Expression>) {
    match (value, &shape.layout) {
        (_, Layout::Reference(to)) => flatten(value, to, scalars),
        (Value::Scalar(scalar), _) => scalars.push(scalar.clone()),
        (Value::Sequence(at, length), _) => {
            scalars.extend([algebra::address_of(at.clone()), length.clone()])
        }
        (Value::Parts(parts), Layout::Fields(fields)) => {
            parts.iter().zip(fields).for_each(|(part, field)| flatten(part, &field.1, scalars));
        }
        _ => {
            assemble(shape, &mut |width| {
                scalars.push(Expression::Constant(width, 0));
                word(0)
            });
        }
    }
}

/// Whether it can be passed or returned as scalars.
fn can_pass(shape: &Shape) -> bool {
    match &shape.layout {
        Layout::Scalar(_) => true,
        Layout::Fields(fields) => fields.iter().all(|(_, field)| can_pass(field)),
        Layout::Sequence(..) => false,
        Layout::Reference(to) => to.ty.kind == Kind::Slice,
    }
}

impl Lowerer<'_> {
    pub fn resolved(&self, instance: &Instance) -> Instance {
        let generics = instance.generics.iter().map(|ty| self.frame.body.inference.resolve(ty));
        Instance { member: instance.member, generics: generics.collect() }
    }

    pub fn constant(&mut self, instance: &Instance) -> Flow<Value> {
        let instance = self.resolved(instance);
        if let Some(value) = self.constants.get(&instance) {
            return Ok(value.clone());
        }
        let body = check::body(self.source, &instance)?;
        let shape = self.source.shape(&body.result)?;
        let (was_folding, tables) =
            (std::mem::replace(&mut self.folding, true), self.program.statics.len());
        let written = self.output.statements.len();
        let mut value = self.within(&instance, |this| this.expand(body, Vec::new()))?;
        self.folding = was_folding;
        if shape.ty.kind == Kind::Array && value.is_global() {
            let (address, length) = self.in_memory(value, &shape, "table")?;
            value = Value::Sequence(address, length);
        }
        if let Value::Sequence(Address { base: Some(table), .. }, _) = value
            && table.0 >= tables
        {
            let statics = &mut self.program.statics;
            let name = self.source.full_name(instance.member);
            statics[table.0].name =
                unique(&name, |name| statics.iter().any(|known| known.name == name));
        }
        if value.is_global() && self.output.statements.len() == written {
            self.constants.insert(instance, value.clone());
        }
        Ok(value)
    }

    pub fn call_prelude(
        &mut self,
        name: &str,
        generic: Option<&Type>,
        arguments: Vec<Value>,
    ) -> Flow<Value> {
        let Some(Definition::Member(member)) = self.source.find(PRELUDE, None, name) else {
            return self.fail(format!("the prelude has no `{name}`"));
        };
        self.call(&Instance { member, generics: generic.into_iter().cloned().collect() }, arguments)
    }

    pub fn call(&mut self, instance: &Instance, arguments: Vec<Value>) -> Flow<Value> {
        let body = check::body(self.source, instance)?;
        let result = self.shape(&body.result)?;
        let is_driver = body.value.is_none();
        let content = &*self.source.members[instance.member].content;
        let mut inline = self.folding
            || !result.is_plain()
            || matches!(content, Content::Function { inline: true, .. });
        let (mut fixed, mut passed) = (Vec::new(), Vec::new());
        for (argument, (_, ty)) in arguments.iter().zip(&body.parameters) {
            let shape = self.shape(ty)?;
            let is_copied = matches!(&shape.layout, Layout::Reference(to) if to.is_plain())
                && shape.ty.kind == Kind::Shared
                && (!argument.is_global()
                    || matches!(argument.scalars()[..], [Expression::Constant(..)]));
            let is_passed = can_pass(&shape) || is_copied || is_driver;
            if is_passed {
                flatten(argument, &shape, &mut passed);
            }
            inline |= !is_passed && !argument.is_global();
            fixed.push((!is_passed).then(|| argument.clone()));
        }
        if inline && !is_driver {
            return self.within(instance, |this| this.expand(body, arguments));
        }
        let Compiled { function, extra_results, .. } = self.compile(instance, fixed)?;
        let mut results = extra_results;
        match self.program.functions[function.0].result {
            Some(width) => results.insert(0, Expression::Call(width, function, passed)),
            None => self.emit(Statement::Call(function, passed)),
        }
        if result.ty.kind == Kind::Never {
            return self.halt();
        }
        Ok(assemble(&result, &mut |_| self.hold(results.remove(0))))
    }

    /// Does some work inside a function, unless that function is already running.
    fn within<T>(
        &mut self,
        instance: &Instance,
        work: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T> {
        let is_own = self.source.members[instance.member].module != PRELUDE;
        if let Some(start) = self.chain.iter().position(|running| running == instance && is_own) {
            let cycle = self.chain[start..].iter().chain([instance]);
            let names: Vec<_> = cycle.map(|step| self.source.full_name(step.member)).collect();
            return self
                .fail(format!("recursion is outside the subset: {}", names.join(" calls ")));
        }
        self.chain.push(instance.clone());
        let result = work(self);
        self.chain.pop();
        result
    }

    /// Writes a function's body into the present output.
    pub fn expand(&mut self, body: Rc<Body>, arguments: Vec<Value>) -> Flow<Value> {
        let result = self.source.shape(&body.inference.resolve(&body.result))?;
        let caller = std::mem::replace(&mut self.frame, Frame::new(body.clone()));
        let value = self.joining(FUNCTION, &result, |this| {
            for (argument, (pattern, ty)) in arguments.iter().zip(&body.parameters) {
                this.bind(pattern, argument, &this.shape(ty)?)?;
            }
            body.value.as_ref().map_or(Err(Stop::Diverged), |value| this.value(value))
        });
        self.frame = caller;
        value
    }

    pub fn compile(&mut self, instance: &Instance, fixed: Vec<Option<Value>>) -> Flow<Compiled> {
        if let Some(known) =
            self.compiled.iter().find(|c| c.instance == *instance && c.fixed == fixed)
        {
            return Ok(known.clone());
        }
        let body = check::body(self.source, instance)?;
        let name = self.source.full_name(instance.member);
        let caller = std::mem::replace(&mut self.output, Output { name, ..Output::default() });
        let mut arguments = Vec::new();
        for (argument, (_, ty)) in fixed.iter().zip(&body.parameters) {
            let shape = self.shape(ty)?;
            let mut parameter = |width| Expression::Local(width, self.local(width, false));
            arguments.push(argument.clone().unwrap_or_else(|| assemble(&shape, &mut parameter)));
        }
        let parameters = self.output.locals.len();
        let shape = self.shape(&body.result)?;
        let (mut result, mut extra_results) = (None, Vec::new());
        assemble(&shape, &mut |width| {
            if result.is_some() {
                let name = format!("{}.result", self.output.name);
                let cell = self.add_static(&name, Storage::Variable { size: width.bytes() });
                extra_results.push(Expression::Load(width, cell));
            }
            result.get_or_insert(width);
            word(0)
        });
        let (statements, _) = self.nested(|this| {
            let value = this.within(instance, |this| this.expand(body.clone(), arguments))?;
            let mut scalars = Vec::new();
            flatten(&value, &shape, &mut scalars);
            for (cell, scalar) in extra_results.iter().zip(scalars.iter().skip(1)) {
                this.store(cell, scalar.clone())?;
            }
            this.emit(Statement::Return(scalars.into_iter().next()));
            Ok(())
        })?;
        let Output { name, locals, .. } = std::mem::replace(&mut self.output, caller);
        let functions = &mut self.program.functions;
        let name = unique(&name, |name| functions.iter().any(|known| known.name == name));
        let body = body.value.is_some().then_some(statements);
        functions.push(Function {
            name,
            parameters,
            locals,
            result,
            body,
            is_hot: false,
            is_hottest: false,
        });
        let function = FunctionId(functions.len() - 1);
        let compiled = Compiled { instance: instance.clone(), fixed, function, extra_results };
        self.compiled.push(compiled.clone());
        Ok(compiled)
    }
}
