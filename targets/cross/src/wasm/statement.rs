//! Writes a function's statements. The IR's control flow is WebAssembly's, but for names.

use super::Context;
use super::expression::Bits;
use crate::ir::{Address, Arm, Expression, Function, Label, Statement, Width, algebra, walk};
use wasm_encoder::{BlockType, Instruction, ValType};

/// What a branch to one of the open blocks does.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Break(Label),
    Continue(Label),
    /// Nothing in the IR names it.
    Unnamed,
}

pub struct Writer<'a> {
    pub context: &'a Context<'a>,
    code: Vec<Instruction<'static>>,
    /// The innermost is last.
    open: Vec<Target>,
    /// One local past the function's own.
    spare: u32,
    uses_spare: bool,
}

pub fn encode(
    function: &Function,
    body: &[Statement],
    context: &Context,
) -> wasm_encoder::Function {
    let spare = function.locals.len() as u32;
    let mut writer =
        Writer { context, code: Vec::new(), open: Vec::new(), spare, uses_spare: false };
    writer.statements(body);
    let ends_in_return = writer.code.pop_if(|last| matches!(last, Instruction::Return)).is_some();
    if function.result.is_some() && !ends_in_return {
        writer.push(Instruction::Unreachable);
    }
    writer.push(Instruction::End);

    let locals = spare + u32::from(writer.uses_spare) - function.parameters as u32;
    let mut encoded = wasm_encoder::Function::new((locals > 0).then_some((locals, ValType::I32)));
    for instruction in &writer.code {
        encoded.instruction(instruction);
    }
    encoded
}

impl Writer<'_> {
    pub fn push(&mut self, instruction: Instruction<'static>) {
        match (self.code.last(), instruction) {
            (Some(&Instruction::LocalSet(set)), Instruction::LocalGet(local)) if set == local => {
                self.code.pop();
                self.code.push(Instruction::LocalTee(local));
            }
            (_, instruction) => self.code.push(instruction),
        }
    }

    fn begin(&mut self, instruction: fn(BlockType) -> Instruction<'static>, target: Target) {
        self.push(instruction(BlockType::Empty));
        self.open.push(target);
    }

    fn end(&mut self) {
        self.push(Instruction::End);
        self.open.pop();
    }

    /// How many blocks out a `Break` or a `Continue` goes, if the list is only that.
    fn jump(&self, body: &[Statement]) -> Option<u32> {
        let target = match body {
            [Statement::Break(label)] => Target::Break(*label),
            [Statement::Continue(label)] => Target::Continue(*label),
            _ => return None,
        };
        self.open.iter().rev().position(|open| *open == target).map(|depth| depth as u32)
    }

    fn statements(&mut self, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Set(local, value) => {
                self.value(value, Bits::Exact);
                self.push(Instruction::LocalSet(local.0 as u32));
            }
            Statement::Store(at, value) => self.store(at, value),
            Statement::Call(callee, arguments) => {
                self.call(*callee, arguments);
                if self.context.program.functions[callee.0].result.is_some() {
                    self.push(Instruction::Drop);
                }
            }
            Statement::If(test, then, otherwise) => self.branch(test, then, otherwise),
            Statement::Switch { value, arms, default } => {
                self.switch(value, arms, default.as_deref())
            }
            Statement::Block(label, inner) => {
                self.begin(Instruction::Block, Target::Break(*label));
                self.statements(inner);
                self.end();
            }
            Statement::Loop(label, inner) => self.repeat(*label, inner),
            Statement::Break(_) | Statement::Continue(_) => {
                let depth = self.jump(std::slice::from_ref(statement));
                self.push(Instruction::Br(depth.expect("a jump is inside its block")));
            }
            Statement::Return(value) => {
                value.iter().for_each(|value| self.value(value, Bits::Exact));
                self.push(Instruction::Return);
            }
        }
    }

    /// WebAssembly takes the address first, and the IR works out the value first.
    fn store(&mut self, at: &Address, value: &Expression) {
        let commutes = at.index.as_ref().is_none_or(|index| {
            index.needs_only_locals()
                || value.needs_only_locals()
                || index.is_pure() && value.is_pure()
        });
        if !commutes {
            self.value(value, Bits::Low);
            self.push(Instruction::LocalSet(self.spare));
            self.uses_spare = true;
        }
        let place = self.address(at);
        if commutes {
            self.value(value, Bits::Low);
        } else {
            self.push(Instruction::LocalGet(self.spare));
        }
        self.push(match value.width() {
            Width::Byte => Instruction::I32Store8(place),
            Width::Word => Instruction::I32Store16(place),
        });
    }

    fn branch(&mut self, test: &Expression, then: &[Statement], otherwise: &[Statement]) {
        self.test(test);
        if let Some(depth) = self.jump(then) {
            self.push(Instruction::BrIf(depth));
            return self.statements(otherwise);
        }
        self.begin(Instruction::If, Target::Unnamed);
        self.statements(then);
        if !otherwise.is_empty() {
            self.push(Instruction::Else);
            self.statements(otherwise);
        }
        self.end();
    }

    fn repeat(&mut self, label: Label, body: &[Statement]) {
        let breaks = walk::occurrences(body, &Statement::Break(label));
        // WebAssembly leaves a loop at its end, so a last test that breaks needs no block.
        if let [rest @ .., Statement::If(test, then, otherwise)] = body
            && (&then[..], otherwise.len(), breaks) == (&[Statement::Break(label)], 0, 1)
        {
            self.begin(Instruction::Loop, Target::Continue(label));
            self.statements(rest);
            self.test(&algebra::not(test.clone()));
            self.push(Instruction::BrIf(0));
            return self.end();
        }
        if breaks > 0 {
            self.begin(Instruction::Block, Target::Break(label));
        }
        self.begin(Instruction::Loop, Target::Continue(label));
        self.statements(body);
        if walk::completes(body) {
            self.push(Instruction::Br(0));
        }
        self.end();
        if breaks > 0 {
            self.end();
        }
    }

    /// Each arm follows the end of a block of its own, and all those blocks surround one table.
    fn switch(&mut self, value: &Expression, arms: &[Arm], default: Option<&[Statement]>) {
        let bodies = Vec::from_iter(arms.iter().map(|arm| &arm.body[..]).chain(default));
        let last = bodies.len().saturating_sub(1);
        for _ in 0..=bodies.len() {
            self.begin(Instruction::Block, Target::Unnamed);
        }
        let values = || arms.iter().flat_map(|arm| arm.values.iter().copied());
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        // A few entries cost less than a subtraction.
        let first = if least > 3 { least } else { 0 };
        let arm_of = |value| arms.iter().position(|arm| arm.values.contains(&value));
        let table = (first..=most).map(|value| arm_of(value).unwrap_or(last) as u32).collect();
        self.value(value, Bits::Exact);
        if first != 0 {
            self.push(Instruction::I32Const(first.into()));
            self.push(Instruction::I32Sub);
        }
        self.push(Instruction::BrTable(table, last as u32));
        for (position, body) in bodies.iter().enumerate() {
            self.end();
            self.statements(body);
            if position != last && walk::completes(body) {
                self.push(Instruction::Br((last - position) as u32));
            }
        }
        self.end();
    }
}
