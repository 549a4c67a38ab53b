//! Turns a function's statements into a graph.

mod switch;
mod values;

use super::Target;
use super::code::{Address, Pace};
use super::graph::*;
use super::survey::Survey;
use crate::Cpu;
use crate::ir::{self, Comparison, Expression, FunctionId, Operator, Program, Statement, Width};
use std::collections::BTreeMap;

pub fn lower(program: &Program, survey: &Survey, target: &Target, id: FunctionId) -> Graph {
    let function = &program.functions[id.0];
    let parameters = &function.locals[..function.parameters];
    let arguments = parameters.iter().map(|&width| (width, Role::Argument));
    let locals = arguments.chain(function.locals.iter().map(|&width| (width, Role::Ordinary)));
    let body = function.statements();
    let loop_pace = if function.is_hottest { Pace::Hot } else { Pace::Cold };
    let mut lowering = Lowering {
        program,
        survey,
        target,
        graph: Graph { locals: locals.collect(), ..Graph::default() },
        first_local: parameters.len(),
        answers_in_flags: survey.answers_in_flags(id),
        current: 0,
        // If there are loops, it is they that take the time.
        pace: if function.has_loop() { Pace::Cold } else { loop_pace },
        loop_pace,
        depth: 0,
        labels: BTreeMap::new(),
    };
    lowering.block();
    for (argument, &width) in parameters.iter().enumerate() {
        lowering.step(Step::Set(parameters.len() + argument, Value::local(argument, width)));
    }
    lowering.statements(body);
    lowering.graph
}

struct Lowering<'a> {
    program: &'a Program,
    survey: &'a Survey,
    target: &'a Target,
    graph: Graph,
    /// Where the IR's own locals start.
    first_local: Local,
    answers_in_flags: bool,
    current: BlockId,
    pace: Pace,
    loop_pace: Pace,
    depth: u32,
    /// Where `Continue` and `Break` go.
    labels: BTreeMap<ir::Label, [BlockId; 2]>,
}

impl Lowering<'_> {
    fn block(&mut self) -> BlockId {
        let exit = Exit::Return(None);
        self.graph.blocks.push(Block {
            steps: Vec::new(),
            exit,
            rank: 0,
            pace: self.pace,
            depth: 0,
        });
        self.graph.blocks.len() - 1
    }

    /// Ends the current block and goes on with `next`.
    fn finish(&mut self, exit: Exit, next: BlockId) {
        self.graph.blocks[self.current].exit = exit;
        self.resume(next);
    }

    fn resume(&mut self, next: BlockId) {
        self.graph.blocks[next].rank = self.graph.blocks[self.current].rank + 1;
        self.graph.blocks[next].pace = self.pace;
        self.graph.blocks[next].depth = self.depth;
        self.current = next;
    }

    /// Ends the current block. Nothing reaches what follows until a block is resumed.
    fn leave(&mut self, exit: Exit) {
        let unreached = self.block();
        self.finish(exit, unreached);
    }

    fn step(&mut self, step: Step) {
        self.graph.blocks[self.current].steps.push(step);
    }

    fn local(&mut self, width: Width, role: Role) -> Local {
        self.graph.locals.push((width, role));
        self.graph.locals.len() - 1
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Set(local, value) => {
                let value = self.value(value);
                self.step(Step::Set(self.first_local + local.0, value));
            }
            Statement::Store(address, value) => self.store(address, value),
            Statement::Call(function, arguments) => {
                let call = self.call(*function, arguments);
                self.step(Step::Call(call, None));
            }
            Statement::If(condition, yes, no) => {
                self.choose(condition, |this, holds| this.statements(if holds { yes } else { no }));
            }
            Statement::Switch { value, arms, default } => {
                self.switch(value, arms, default.as_deref());
            }
            Statement::Block(label, body) => {
                let end = self.block();
                self.labels.insert(*label, [end, end]);
                self.statements(body);
                self.finish(Exit::Jump(end), end);
            }
            Statement::Loop(label, body) => {
                let [start, end] = [self.block(), self.block()];
                self.labels.insert(*label, [start, end]);
                let outer = std::mem::replace(&mut self.pace, self.loop_pace);
                self.depth += 1;
                self.finish(Exit::Jump(start), start);
                self.statements(body);
                self.depth -= 1;
                self.pace = outer;
                self.finish(Exit::Jump(start), end);
            }
            Statement::Continue(label) => self.leave(Exit::Jump(self.labels[label][0])),
            Statement::Break(label) => self.leave(Exit::Jump(self.labels[label][1])),
            Statement::Return(Some(value)) if self.answers_in_flags => {
                self.choose(value, |this, holds| this.leave(Exit::Answer(holds)));
            }
            Statement::Return(value) => {
                let value = value.as_ref().map(|value| self.value(value));
                self.leave(Exit::Return(value));
            }
        }
    }

    /// Lowers one branch for when the condition holds, and one for when it does not.
    fn choose(&mut self, condition: &Expression, mut branch: impl FnMut(&mut Self, bool)) {
        let [yes, no, end] = [self.block(), self.block(), self.block()];
        self.test(condition, [yes, no]);
        self.resume(yes);
        branch(self, true);
        self.finish(Exit::Jump(end), no);
        branch(self, false);
        self.finish(Exit::Jump(end), end);
    }

    fn store(&mut self, address: &ir::Address, value: &Expression) {
        let index = address.index.as_deref();
        if let Expression::Binary(operator, left, right) = value
            && let Operator::Add
            | Operator::Subtract
            | Operator::BitAnd
            | Operator::BitOr
            | Operator::BitXor = operator
            && matches!(&**left, Expression::Load(Width::Byte, from) if from == address)
            && index.is_some()
            && value.is_pure()
        {
            let right = self.byte(right);
            let right = self.part(right);
            let place = self.place(address);
            return self.step(Step::Update(place, *operator, right));
        }
        let value = self.value_before(value, index);
        let place = self.place(address);
        let is_plain = value.width() == Width::Byte && self.target.is_plain(&place);
        let value = if is_plain || place.fixed().is_some() { value } else { self.ready(value) };
        self.step(Step::Store(place, value));
    }

    fn test(&mut self, condition: &Expression, [yes, no]: [BlockId; 2]) {
        match condition {
            Expression::Constant(_, value) => {
                self.leave(Exit::Jump(if *value != 0 { yes } else { no }));
            }
            Expression::Not(inner) => self.test(inner, [no, yes]),
            Expression::And(left, right) | Expression::Or(left, right) => {
                let second = self.block();
                let is_and = matches!(condition, Expression::And(..));
                self.test(left, if is_and { [second, no] } else { [yes, second] });
                self.resume(second);
                self.test(right, [yes, no]);
            }
            Expression::Call(_, function, arguments) if self.survey.answers_in_flags(*function) => {
                let call = self.call(*function, arguments);
                self.leave(Exit::Branch(Test::Call(call), [yes, no]));
            }
            Expression::Compare(comparison, left, right) => {
                match (self.value_before(left, [&**right]), self.value(right)) {
                    (Value::Byte(left), Value::Byte(right)) => {
                        self.compare_bytes(*comparison, left, right, [yes, no]);
                    }
                    (left, right) => {
                        self.compare_words(*comparison, left.into(), right.into(), [yes, no]);
                    }
                }
            }
            _ => {
                let value = self.value(condition).into();
                self.compare_words(Comparison::NotEqual, value, Word::Parts([ZERO; 2]), [yes, no]);
            }
        }
    }

    fn compare_bytes(&mut self, comparison: Comparison, left: Byte, right: Byte, to: [BlockId; 2]) {
        use Comparison::*;
        if self.effort(&left) < self.effort(&right) {
            return self.compare_bytes(comparison.mirrored(), right, left, to);
        }
        let (comparison, right) = match (comparison, right.as_number()) {
            (Greater, Some(0)) | (GreaterOrEqual, Some(1)) => (NotEqual, Byte::number(0)),
            (LessOrEqual, Some(0)) | (Less, Some(1)) => (Equal, Byte::number(0)),
            (Greater, Some(limit)) if limit < u8::MAX => (GreaterOrEqual, Byte::number(limit + 1)),
            (LessOrEqual, Some(limit)) if limit < u8::MAX => (Less, Byte::number(limit + 1)),
            _ => (comparison, self.operand(right)),
        };
        self.leave(Exit::Branch(Test::Bytes(comparison, left, right), to));
    }

    fn compare_words(&mut self, comparison: Comparison, left: Word, right: Word, to: [BlockId; 2]) {
        use Comparison::*;
        if let (Some(left), Some(right)) = (left.as_byte(), right.as_byte()) {
            return self.compare_bytes(comparison, left, right, to);
        }
        let limit = right.as_parts().and_then(parts_number);
        let has_word_register = self.target.cpu == Cpu::Z80;
        // The low bytes usually settle it.
        let goes_by_halves = !has_word_register || self.pace == Pace::Hot;
        match (comparison, limit) {
            (NotEqual, _) => self.compare_words(Equal, left, right, [to[1], to[0]]),
            (Greater | LessOrEqual, Some(limit)) if limit < u16::MAX => {
                let next = Word::Parts(constant_parts(Address::number(limit + 1)));
                let comparison = if comparison == Greater { GreaterOrEqual } else { Less };
                self.compare_words(comparison, left, next, to);
            }
            (Greater | LessOrEqual, _) => {
                self.compare_words(comparison.mirrored(), right, left, to)
            }
            (Equal, Some(0)) => {
                let [low, high] = self.parts(left).map(Byte::Part);
                self.compare_bytes(Equal, high.binary(Operator::BitOr, low), Byte::number(0), to);
            }
            (Less | GreaterOrEqual, Some(limit)) if limit % 256 == 0 => {
                let high = Byte::Part(self.parts(left)[1]);
                self.compare_bytes(comparison, high, Byte::number((limit / 256) as u8), to);
            }
            (Equal, _) if goes_by_halves => {
                let [left, right] = [left, right].map(|word| self.parts(word).map(Byte::Part));
                let ([left_low, left_high], [right_low, right_high]) = (left, right);
                let second = self.block();
                self.compare_bytes(Equal, left_low, right_low, [second, to[1]]);
                self.resume(second);
                self.compare_bytes(Equal, left_high, right_high, to);
            }
            _ => {
                let right = self.parts(right);
                let left = if has_word_register { left } else { Word::Parts(self.parts(left)) };
                self.leave(Exit::Branch(Test::Words(comparison, left, right), to));
            }
        }
    }
}
