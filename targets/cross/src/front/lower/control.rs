//! Lowers branches and loops. A branch that cannot be taken is never translated.

use super::value::{Value, unit};
use super::{Flow, Lowerer, Stop};
use crate::front::shape::Shape;
use crate::front::tree::{Case, Exit, Form, Node};
use crate::ir::Statement::{Block, Break, If, Loop};
use crate::ir::*;
use std::rc::Rc;

/// Where several paths meet, each with a value.
pub struct Join {
    label: Label,
    shape: Rc<Shape>,
    /// Made by the first path to arrive.
    place: Option<Value>,
}

impl Lowerer<'_> {
    pub fn control(&mut self, node: &Node, shape: &Rc<Shape>) -> Flow<Value> {
        match &node.form {
            Form::Sequence(steps) => steps.iter().try_fold(unit(), |_, step| self.value(step)),
            Form::Declare(variable, ty) => {
                let place = self.place_like(&Value::Absent, &*self.shape(ty)?, None)?;
                self.frame.variables.insert(*variable, place);
                Ok(unit())
            }
            Form::Let(pattern, value, otherwise) => {
                let (value, shape) = (self.operand(value)?, self.shape_of(value)?);
                if let Some(otherwise) = otherwise {
                    let fails = algebra::not(self.test(pattern, &value, &shape)?);
                    self.when(fails, |this| this.value(otherwise).map(drop))?;
                }
                self.bind(pattern, &value, &shape).map(|()| unit())
            }
            Form::Labelled(exit, body) => self.joining(*exit, shape, |this| this.value(body)),
            Form::Break(exit, value) => {
                let value = self.value(value)?;
                self.leave(*exit, value)
            }
            Form::And(..) | Form::Or(..) | Form::Matches(..) => {
                let flag = |value| move |_: &mut Self| Ok(Value::Scalar(algebra::truth(value)));
                self.choose(shape, |this, no| this.branch(node, false, no), flag(true), flag(false))
            }
            Form::If(parts) => {
                let [test, then, otherwise] = &**parts;
                let test = |this: &mut Self, no| this.branch(test, false, no);
                self.choose(shape, test, |this| this.value(then), |this| this.value(otherwise))
            }
            Form::Match(value, cases) => {
                let (value, from) = (self.value(value)?, self.shape_of(value)?);
                match self.switch(&value, &from, cases, shape)? {
                    Some(result) => Ok(result),
                    None => self.cases(&value, &from, cases, shape),
                }
            }
            Form::Loop(exit, body) => self.joining(*exit, shape, |this| {
                this.repeat(|this, _| this.value(body).map(drop))?;
                Err(Stop::Diverged)
            }),
            Form::Count(count) => {
                self.joining(count.exit, shape, |this| this.count(count).map(|()| unit()))
            }
            _ => self.halt(),
        }
    }

    /// Stands where control can never come, so that it does not seem to run on.
    pub fn halt(&mut self) -> Flow<Value> {
        self.repeat(|_, _| Ok(()))?;
        Err(Stop::Diverged)
    }

    pub fn repeat(&mut self, body: impl FnOnce(&mut Self, Label) -> Flow<()>) -> Flow<()> {
        let label = self.label();
        let (body, _) = self.nested(|this| body(this, label))?;
        self.emit(Loop(label, body));
        Ok(())
    }

    pub fn when(&mut self, test: Expression, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        match test.known() {
            Some(0) => {}
            Some(_) => body(self)?,
            None => {
                let (body, _) = self.nested(body)?;
                self.emit(If(test, body, Vec::new()));
            }
        }
        Ok(())
    }

    pub fn break_if(&mut self, test: Expression, label: Label) -> Flow<()> {
        self.when(test, |this| {
            this.emit(Break(label));
            Err(Stop::Diverged)
        })
    }

    /// Writes a block, and says whether anything breaks out of it.
    pub fn labelled<T>(
        &mut self,
        label: Label,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<(bool, Option<T>)> {
        let (mut body, result) = self.nested(body)?;
        let is_left = walk::occurrences(&body, &Break(label)) > 0;
        if body.last() == Some(&Break(label)) {
            body.pop();
        }
        match is_left && !body.is_empty() {
            true => self.emit(Block(label, body)),
            false => self.output.statements.append(&mut body),
        }
        Ok((is_left, result))
    }

    /// Breaks to the label if the condition has the given value.
    pub fn branch(&mut self, condition: &Node, value: bool, label: Label) -> Flow<()> {
        let sense = |test| if value { test } else { algebra::not(test) };
        match &condition.form {
            Form::Not(inner) => self.branch(inner, !value, label),
            Form::And(left, right) | Form::Or(left, right) => {
                if matches!(condition.form, Form::Or(..)) == value {
                    self.branch(left, value, label)?;
                    return self.branch(right, value, label);
                }
                let past = self.label();
                let outcome = self.labelled(past, |this| {
                    this.branch(left, !value, past)?;
                    this.branch(right, value, label)
                })?;
                if outcome == (false, None) { Err(Stop::Diverged) } else { Ok(()) }
            }
            Form::Matches(pattern, subject) => {
                let (subject, shape) = (self.value(subject)?, self.shape_of(subject)?);
                let test = self.test(pattern, &subject, &shape)?;
                self.break_if(sense(test), label)?;
                self.bind(pattern, &subject, &shape)
            }
            _ => {
                let test = self.number(condition)?;
                self.break_if(sense(test), label)
            }
        }
    }

    /// Runs a body that `leave` can end early. A value that arrives alone is not copied.
    pub fn joining(
        &mut self,
        exit: Exit,
        shape: &Rc<Shape>,
        body: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        let label = self.label();
        self.frame.joins.insert(exit, Join { label, shape: shape.clone(), place: None });
        let (_, alone) = self.labelled(label, |this| {
            let value = body(this)?;
            if this.frame.joins[&exit].place.is_none() {
                Ok(value)
            } else {
                this.leave(exit, value)
            }
        })?;
        match (alone, self.frame.joins.remove(&exit).and_then(|join| join.place)) {
            (Some(value), _) => Ok(value),
            (None, Some(place)) => self.copy(place, shape),
            (None, None) => Err(Stop::Diverged),
        }
    }

    pub fn leave<T>(&mut self, exit: Exit, value: Value) -> Flow<T> {
        let Join { label, shape, place } = &self.frame.joins[&exit];
        let (label, shape) = (*label, shape.clone());
        let place = match place.clone() {
            Some(place) => place,
            None => self.place_like(&value, &shape, None)?,
        };
        self.assign(&place, value, &shape)?;
        self.frame.joins.insert(exit, Join { label, shape, place: Some(place) });
        self.emit(Break(label));
        Err(Stop::Diverged)
    }

    /// An exit that the source does not name.
    pub fn private_exit(&mut self) -> Exit {
        Exit::MAX - self.label().0
    }

    /// `test` breaks to its label to choose `otherwise`.
    fn choose(
        &mut self,
        shape: &Rc<Shape>,
        test: impl FnOnce(&mut Self, Label) -> Flow<()>,
        then: impl FnOnce(&mut Self) -> Flow<Value>,
        otherwise: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Value> {
        let (exit, no) = (self.private_exit(), self.label());
        self.joining(exit, shape, |this| {
            let outcome = this.labelled(no, |this| {
                test(this, no)?;
                let can_fail = walk::occurrences(&this.output.statements, &Break(no)) > 0;
                let value = then(this)?;
                if can_fail { this.leave(exit, value) } else { Ok(value) }
            })?;
            match outcome {
                (true, _) => otherwise(this),
                (false, value) => value.ok_or(Stop::Diverged),
            }
        })
    }

    /// Tries each case in turn. rustc has proved that the last one needs no test.
    fn cases(
        &mut self,
        value: &Value,
        from: &Rc<Shape>,
        cases: &[Case],
        shape: &Rc<Shape>,
    ) -> Flow<Value> {
        let (case, rest) = match cases {
            [] => return Err(Stop::Diverged),
            [case] | [case, Case { body: Node { form: Form::Unreachable, .. }, .. }]
                if case.guard.is_none() =>
            {
                self.bind(&case.pattern, value, from)?;
                return self.value(&case.body);
            }
            [case, rest @ ..] => (case, rest),
        };
        let test = |this: &mut Self, no| {
            let test = this.test(&case.pattern, value, from)?;
            this.break_if(algebra::not(test), no)?;
            this.bind(&case.pattern, value, from)?;
            case.guard.iter().try_for_each(|guard| this.branch(guard, false, no))
        };
        self.choose(
            shape,
            test,
            |this| this.value(&case.body),
            |this| this.cases(value, from, rest, shape),
        )
    }
}
