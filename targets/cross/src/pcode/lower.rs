//! Turns a function's statements into ops.
//!
//! The kernel only moves and compares bytes. Each operator becomes a small function, and whatever
//! involves a word becomes a fragment. The native back end compiles both.

use super::Unit;
use super::code::*;
use crate::ir::{self, Address, Arm, Comparison, Expression, Function, FunctionId, LocalId};
use crate::ir::{Operator, Statement, Width};
use std::collections::{BTreeMap, BTreeSet};

/// A switch with more runs of values than this is halved first.
const LONGEST_CHAIN: usize = 8;

pub struct Lowered {
    pub ops: Vec<Op>,
    /// Each is a statement that still names the function's locals.
    pub fragments: Vec<Statement>,
    /// The function's own, then the temporary ones.
    pub locals: Vec<Width>,
    /// How many comparisons its switches take.
    pub cases: usize,
}

pub fn lower(unit: &mut Unit, id: FunctionId) -> Lowered {
    let function = &unit.source.functions[id.0];
    let ops = vec![Op::Label(Label::Function(id))];
    let out = Lowered { ops, fragments: Vec::new(), locals: function.locals.clone(), cases: 0 };
    let mut lowering = Lowering { unit, out, labels: BTreeMap::new() };
    for parameter in (0..function.parameters).rev() {
        lowering.op(Op::Store(Variable::Local(parameter)));
        lowering.out.ops.extend((parameter > 0).then_some(Op::Drop));
    }
    lowering.statements(function.statements());
    lowering.op(Op::Return);
    lowering.out
}

/// Whether the arguments and the result fit the machine's stack.
pub fn takes_bytes(function: &Function) -> bool {
    let mut widths = function.locals[..function.parameters].iter().chain(&function.result);
    function.parameters <= DEPTH && widths.all(|&width| width == Width::Byte)
}

struct Lowering<'a, 'b> {
    unit: &'a mut Unit<'b>,
    out: Lowered,
    /// Where `Continue` and `Break` go.
    labels: BTreeMap<ir::Label, [Label; 2]>,
}

impl Lowering<'_, '_> {
    fn op(&mut self, op: Op) {
        self.out.ops.push(op);
    }

    fn jump(&mut self, label: Label) {
        self.op(Op::Jump(When::Always, label));
    }

    fn label(&mut self) -> Label {
        self.unit.labels.fresh()
    }

    fn fragment(&mut self, statement: Statement) {
        self.op(Op::Fragment(self.out.fragments.len()));
        self.out.fragments.push(statement);
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Set(local, value) if is_byte(value) => {
                self.assign(Variable::Local(local.0), value);
            }
            Statement::Store(address, value) if is_byte(value) && has_byte_index(address) => {
                match self.unit.variable_at(address) {
                    Some(variable) => self.assign(variable, value),
                    None => {
                        let (array, index) = element(address);
                        self.operands(&[value, &index], true);
                        self.op(Op::Put(array));
                    }
                }
            }
            Statement::Call(callee, arguments) if self.can_call(*callee) => {
                self.call(*callee, arguments);
            }
            Statement::Set(..) | Statement::Store(..) | Statement::Call(..) => {
                self.fragment(statement.clone());
            }
            Statement::If(condition, yes, no) => {
                let [otherwise, end] = [self.label(), self.label()];
                self.branch(condition, false, otherwise);
                self.statements(yes);
                self.jump(end);
                self.op(Op::Label(otherwise));
                self.statements(no);
                self.op(Op::Label(end));
            }
            Statement::Switch { value, arms, default } => {
                self.switch(value, arms, default.as_deref());
            }
            Statement::Block(label, body) | Statement::Loop(label, body) => {
                let [start, end] = [self.label(), self.label()];
                self.labels.insert(*label, [start, end]);
                self.op(Op::Label(start));
                self.statements(body);
                if matches!(statement, Statement::Loop(..)) {
                    self.jump(start);
                }
                self.op(Op::Label(end));
            }
            Statement::Continue(label) => self.jump(self.labels[label][0]),
            Statement::Break(label) => self.jump(self.labels[label][1]),
            Statement::Return(value) => {
                value.iter().for_each(|value| self.value(value));
                self.op(Op::Return);
            }
        }
    }

    fn assign(&mut self, variable: Variable, value: &Expression) {
        if let Expression::Binary(Operator::Add, left, right) = value
            && self.simple(left) == Some(Value::Variable(variable))
            && right.known() == Some(1)
        {
            return self.op(Op::Increment(variable));
        }
        self.value(value);
        self.op(Op::Store(variable));
    }

    fn switch(&mut self, value: &Expression, arms: &[Arm], default: Option<&[Statement]>) {
        let bodies: Vec<_> = arms.iter().map(|arm| &arm.body[..]).chain(default).collect();
        let labels: Vec<_> = bodies.iter().map(|_| self.label()).collect();
        let mut runs: Vec<(u8, Label)> = (0..=u8::MAX)
            .filter_map(|number| {
                let arm = arms.iter().position(|arm| arm.values.contains(&number));
                Some((number, *labels.get(arm.unwrap_or(arms.len()))?))
            })
            .collect();
        runs.dedup_by_key(|run| run.1);
        self.out.cases += runs.len();
        let value = self.spill(value);
        self.dispatch(value, &runs);
        let end = self.label();
        for (body, label) in bodies.into_iter().zip(labels) {
            self.op(Op::Label(label));
            self.statements(body);
            self.jump(end);
        }
        self.op(Op::Label(end));
    }

    /// Each run is its first value and its label. The value is certain to be in one of them.
    fn dispatch(&mut self, value: Value, runs: &[(u8, Label)]) {
        let test = |number, when, label| {
            [Op::Begin(value), Op::Push(Value::Constant(number)), Op::Jump(when, label)]
        };
        match *runs {
            [] => {}
            [(_, only)] => self.jump(only),
            _ if runs.len() > LONGEST_CHAIN => {
                let ((lower, upper), label) = (runs.split_at(runs.len() / 2), self.label());
                self.out.ops.extend(test(upper[0].0, When::GreaterOrEqual, label));
                self.dispatch(value, lower);
                self.op(Op::Label(label));
                self.dispatch(value, upper);
            }
            [before, (number, label), after, ..]
                if before.1 == after.1 && after.0 == number + 1 =>
            {
                self.out.ops.extend(test(number, When::Equal, label));
                self.dispatch(value, &[&[before], &runs[3..]].concat());
            }
            [(_, label), (next, _), ..] => {
                self.out.ops.extend(test(next, When::Less, label));
                self.dispatch(value, &runs[1..]);
            }
        }
    }

    /// Jumps if the condition's truth is `holds`.
    fn branch(&mut self, condition: &Expression, holds: bool, to: Label) {
        match condition {
            Expression::Not(inner) => self.branch(inner, !holds, to),
            Expression::And(left, right) | Expression::Or(left, right) => {
                let (decisive, end) = (matches!(condition, Expression::Or(..)), self.label());
                self.branch(left, decisive, if decisive == holds { to } else { end });
                self.branch(right, holds, to);
                self.op(Op::Label(end));
            }
            Expression::Compare(comparison, left, right) if is_byte(left) => {
                self.compare(*comparison, [left, right], holds, to);
            }
            _ if is_byte(condition) => {
                self.value(condition);
                self.op(Op::Jump(When::NotZero.is(holds), to));
            }
            _ => {
                let [word, zero] = [condition.clone(), Expression::Constant(Width::Word, 0)];
                let test = Expression::Compare(Comparison::NotEqual, word.into(), zero.into());
                self.branch(&test, holds, to);
            }
        }
    }

    fn compare(&mut self, how: Comparison, sides: [&Expression; 2], holds: bool, to: Label) {
        use Comparison::*;
        let [left, right] = sides;
        let (when, is_reversed) = match (how, right.known()) {
            (Equal, Some(0)) | (Less, Some(1)) => return self.branch(left, !holds, to),
            (NotEqual, Some(0)) | (GreaterOrEqual, Some(1)) => return self.branch(left, holds, to),
            (Greater | LessOrEqual, Some(limit @ ..255)) => {
                let next = Expression::Constant(Width::Byte, limit + 1);
                return self.compare(Less, [left, &next], holds == (how == LessOrEqual), to);
            }
            (Equal | NotEqual, _) => (When::Equal.is(how == Equal), self.simple(right).is_none()),
            (Less | GreaterOrEqual, _) => (When::Less.is(how == Less), false),
            (Greater | LessOrEqual, _) => (When::Less.is(how == Greater), true),
        };
        self.operands(&sides, is_reversed);
        self.op(Op::Jump(when.is(holds), to));
    }

    fn simple(&self, expression: &Expression) -> Option<Value> {
        match expression {
            Expression::Constant(_, number) => Some(Value::Constant(*number as u8)),
            Expression::Local(_, local) => Some(Value::Variable(Variable::Local(local.0))),
            Expression::Load(_, address) => self.unit.variable_at(address).map(Value::Variable),
            _ => None,
        }
    }

    /// Leaves the byte on top, and nothing of use below it.
    fn value(&mut self, expression: &Expression) {
        if let Some(value) = self.simple(expression) {
            return self.op(Op::Begin(value));
        }
        match expression {
            Expression::Load(_, address) if has_byte_index(address) => {
                let (array, index) = element(address);
                self.value(&index);
                self.op(Op::Index(array));
            }
            Expression::Call(_, callee, arguments) if self.can_call(*callee) => {
                self.call(*callee, arguments);
            }
            Expression::And(left, right) | Expression::Or(left, right) => {
                let end = self.label();
                self.value(left);
                self.op(Op::Jump(When::Zero.is(matches!(expression, Expression::And(..))), end));
                self.value(right);
                self.op(Op::Label(end));
            }
            Expression::Binary(..) | Expression::Compare(..) | Expression::Not(_)
                if expression.inputs().into_iter().all(is_byte) =>
            {
                self.operator(expression);
            }
            _ => self.with_words(expression),
        }
    }

    /// When the expression reads just one local and that is a byte, others can share its function.
    fn with_words(&mut self, expression: &Expression) {
        let mut locals = BTreeSet::new();
        expression.each(&mut |part| {
            if let Expression::Local(width, local) = *part {
                locals.insert((width, local));
            }
        });
        let mut result = expression.clone();
        if let (1, Some(&(Width::Byte, local))) = (locals.len(), locals.first()) {
            result.replace_local(local, &Expression::Local(Width::Byte, LocalId(0)));
            let function = self.unit.helper(1, Statement::Return(Some(result)));
            self.op(Op::Begin(Value::Variable(Variable::Local(local.0))));
            self.op(Op::Native(function));
        } else {
            self.fragment(Statement::Return(Some(result)));
        }
    }

    /// Calls a function that does what the top of the expression does.
    fn operator(&mut self, expression: &Expression) {
        use Operator::*;
        let mut inputs = expression.inputs();
        let has_own_constant = match expression {
            Expression::Binary(Add | Subtract, _, right) => right.known() == Some(1),
            Expression::Binary(BitAnd | BitOr | BitXor, ..) => false,
            Expression::Binary(_, _, right) => right.known().is_some(),
            Expression::Compare(_, _, right) => right.known() == Some(0),
            _ => false,
        };
        inputs.truncate(if has_own_constant { 1 } else { 2 });
        let is_reversed = inputs.get(1).is_some_and(|right| self.simple(right).is_none());
        self.operands(&inputs, is_reversed);

        let commutes = match expression {
            Expression::Binary(operator, ..) => operator.commutes(),
            Expression::Compare(comparison, ..) => comparison.mirrored() == *comparison,
            _ => false,
        };
        let mut parameters: Vec<_> = (0..inputs.len()).collect();
        if is_reversed || commutes {
            parameters.reverse();
        }
        let mut result = expression.clone();
        for (input, parameter) in result.inputs_mut().into_iter().zip(parameters) {
            *input = Expression::Local(Width::Byte, LocalId(parameter));
        }
        let function = self.unit.helper(inputs.len(), Statement::Return(Some(result)));
        self.op(Op::Native(function));
    }

    fn can_call(&self, callee: FunctionId) -> bool {
        takes_bytes(&self.unit.source.functions[callee.0])
    }

    /// The last argument goes on top, but a driver wants its first there.
    fn call(&mut self, callee: FunctionId, arguments: &[Expression]) {
        let is_driver = self.unit.source.functions[callee.0].body.is_none();
        self.operands(&arguments.iter().collect::<Vec<_>>(), is_driver);
        let is_pcode = self.unit.chosen.contains(&callee);
        self.op(if is_pcode { Op::Call(Label::Function(callee)) } else { Op::Native(callee) });
    }

    /// Pushes the values, as though they were worked out from left to right. Only the deepest can
    /// be worked out in place, so the others wait in locals unless they are simple.
    fn operands(&mut self, operands: &[&Expression], is_reversed: bool) {
        let deepest = if is_reversed { operands.len().saturating_sub(1) } else { 0 };
        let mut values = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let mut later = operands[at + 1..].iter();
            let is_overtaken = later.any(|it| self.simple(it).is_none() && self.clash(operand, it));
            values.push(match self.simple(operand) {
                _ if is_overtaken => Some(self.spill(operand)),
                None if at != deepest => Some(self.spill(operand)),
                simple => simple,
            });
        }
        if is_reversed {
            values.reverse();
        }
        for (depth, value) in values.into_iter().enumerate() {
            match value {
                None => self.value(operands[deepest]),
                Some(value) if depth == 0 => self.op(Op::Begin(value)),
                Some(value) => self.op(Op::Push(value)),
            }
        }
    }

    /// Whether it matters which is worked out first.
    fn clash(&self, one: &Expression, other: &Expression) -> bool {
        let survey = &self.unit.survey;
        !one.is_pure() && !other.is_pure()
            || survey.disturbs(one, other)
            || survey.disturbs(other, one)
    }

    fn spill(&mut self, expression: &Expression) -> Value {
        let local = Variable::Local(self.out.locals.len());
        self.out.locals.push(Width::Byte);
        self.assign(local, expression);
        Value::Variable(local)
    }
}

fn is_byte(expression: &Expression) -> bool {
    expression.width() == Width::Byte
}

fn has_byte_index(address: &Address) -> bool {
    address.index.as_deref().is_none_or(is_byte)
}

/// A fixed address counts as an element too, so that neighbours share an array.
fn element(address: &Address) -> (Array, Expression) {
    let Address { base, offset, index } = address;
    match index {
        Some(index) => ((*base, *offset), (**index).clone()),
        None => ((*base, offset & 0xff00), Expression::Constant(Width::Byte, offset & 0xff)),
    }
}
