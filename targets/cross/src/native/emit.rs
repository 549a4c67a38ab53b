//! Emits one block, given a home for each local.
//!
//! The processor's selector uses whatever registers it needs. If that spoils a local which is
//! still wanted, the local is pushed round the step. If that cannot be done either, the block
//! fails, and the allocator tries other homes. It cannot fail with every local in memory.

use super::code::*;
use super::flow::{Liveness, Point};
use super::graph::*;
use super::knowledge::Knowledge;
use super::{Convention, Target};
use crate::ir::{Comparison, Operator, Width};

/// Costs are in sixteenths of a byte, so that time can tip the balance.
pub const BYTE_COST: u32 = 16;

/// What stays the same while homes are tried.
pub struct Context<'a> {
    pub target: &'a Target,
    pub graph: &'a Graph,
    pub liveness: &'a Liveness,
    pub conventions: &'a [Convention],
    /// The label of the first block. The one after the last block's is a bare return.
    pub first_label: usize,
}

#[derive(Clone)]
pub struct Plan {
    pub homes: Vec<Home>,
    /// The condition that stands for `true`, if the function answers in the flags.
    pub answer: Condition,
}

#[derive(Clone, Default)]
pub struct Emitted {
    pub lines: Vec<Line>,
    pub cost: u32,
    pub changes: Registers,
    pub at_exit: Knowledge,
    /// The condition on which a branch goes to its first block.
    pub branch: Option<Condition>,
}

#[derive(Clone, Copy, Default)]
struct State {
    knowledge: Knowledge,
    cost: u32,
    /// The registers that this step has changed.
    spoiled: Registers,
    /// The registers that hold arguments for the coming call.
    loaded: Registers,
    failed: bool,
}

pub struct Emitter<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    lines: Vec<Line>,
    state: State,
    pushed: Vec<Operand>,
    changes: Registers,
    /// The registers of locals that outlive this step and are not on the stack.
    surviving: Registers,
    /// The registers of locals that this step reads.
    inputs: Registers,
    pub pace: Pace,
    /// How much time counts, if this is hot code.
    weight: u32,
}

impl Context<'_> {
    pub fn label(&self, block: BlockId) -> Label {
        Label::Inner(self.first_label + block)
    }

    pub fn emit(&self, plan: &Plan, id: BlockId, knowledge: Knowledge) -> Option<Emitted> {
        let (block, points) = (&self.graph.blocks[id], &self.liveness.points[id]);
        let mut emitter = Emitter {
            context: self,
            plan,
            lines: Vec::with_capacity(4 * points.len()),
            state: State { knowledge, ..State::default() },
            pushed: Vec::new(),
            changes: 0,
            surviving: 0,
            inputs: 0,
            pace: block.pace,
            weight: block.depth.clamp(1, 3),
        };
        for (step, point) in block.steps.iter().zip(points) {
            emitter.guarded(point, EVERY_REGISTER, |emitter| emitter.step(step))?;
        }
        let branch = emitter.exit(&block.exit, &points[block.steps.len()])?;
        let Emitter { lines, state, changes, .. } = emitter;
        Some(Emitted { lines, cost: state.cost, changes, at_exit: state.knowledge, branch })
    }
}

/// What the selectors use.
impl<'a> Emitter<'a> {
    pub fn target(&self) -> &'a Target {
        self.context.target
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.state.knowledge
    }

    /// Where the part was at the start of the step.
    pub fn locate(&self, part: Part) -> Operand {
        match part {
            Part::Constant(constant) => Operand::Byte(constant),
            Part::Local(local, half) => self.plan.homes[local][half],
            Part::Cell(address) => Operand::Cell(address),
        }
    }

    pub fn is_at(&self, byte: &Byte, operand: Operand) -> bool {
        byte.as_part().is_some_and(|part| self.locate(part) == operand)
    }

    /// Where the part is, for the very next instruction to read.
    pub fn read(&mut self, part: Part) -> Operand {
        let operand = self.locate(part);
        self.require(operand.registers() & self.state.spoiled == 0);
        operand
    }

    pub fn require(&mut self, is_possible: bool) {
        self.state.failed |= !is_possible;
    }

    /// Whether nothing in these registers is wanted after this step.
    pub fn can_spoil(&self, registers: Registers) -> bool {
        registers & (self.surviving | self.state.loaded) == 0
    }

    /// Whether nothing in these registers is wanted during this step or after it.
    pub fn is_free(&self, registers: Registers) -> bool {
        self.can_spoil(registers) && registers & self.inputs == 0
    }

    pub fn copy(&mut self, target: Operand, source: Operand) {
        if target != source {
            self.emit(Operation::Move.with(target, source));
        }
    }

    pub fn emit(&mut self, instruction: Instruction) {
        // Even an instruction that is left out spoils its target, so that whether a block fails
        // does not depend on the blocks before it.
        self.spoil(instruction.writes());
        if self.state.knowledge.is_redundant(instruction) {
            return;
        }
        let processor = self.target().processor;
        let cheapest = processor.cheapest(instruction, &self.state.knowledge);
        self.state.knowledge.apply(instruction, processor.flags_changed(cheapest));
        self.add(Line::Do(cheapest, self.pace));
    }

    pub fn repeat(&mut self, count: u16, instructions: &[Instruction]) {
        for _ in 0..count {
            instructions.iter().for_each(|&instruction| self.emit(instruction));
        }
    }

    /// Copies a part to a place that can take it directly.
    pub fn fetch(&mut self, target: Operand, part: Part) {
        let source = self.read(part);
        self.copy(target, source);
    }

    /// Emits code that must leave these registers alone.
    pub fn holding<T>(&mut self, registers: Registers, emit: impl Fn(&mut Self) -> T) -> T {
        let loaded = self.state.loaded;
        self.state.loaded |= registers;
        let result = emit(self);
        self.state.loaded = loaded;
        result
    }

    pub fn call_helper(&mut self, helper: Helper) {
        let changes = self.target().processor.helper(helper).changes;
        self.spoil(changes);
        let mut spoil = |register| self.state.knowledge.apply(Operation::Pop.on(register), FLAGS);
        let changed = Register::GENERAL.into_iter().filter(|one| one.bit() & changes != 0);
        changed.for_each(|register| spoil(Operand::Register(register)));
        self.add(Line::Call(None, Label::Helper(helper)));
    }

    /// Brings a side that is already in the accumulator to the left, if the operator allows.
    pub fn order<'b>(&self, operator: Operator, sides: [&'b Byte; 2]) -> [&'b Byte; 2] {
        let [left, right] = sides;
        let can_swap = operator.commutes() && self.target().is_plain_byte(left);
        if can_swap && self.is_at(right, ACCUMULATOR) { [right, left] } else { sides }
    }
}

impl Emitter<'_> {
    fn add(&mut self, line: Line) {
        let size = u32::from(self.target().size(&line));
        let time = match (&line, self.pace) {
            (_, Pace::Cold) => 0,
            (Line::Do(instruction, _), _) if instruction.is_pure() => size,
            (Line::Call(_, Label::Helper(_)), _) => size + 8,
            _ => size + 2,
        };
        self.state.cost += size * BYTE_COST + time * self.weight * BYTE_COST / 2;
        self.lines.push(line);
    }

    fn spoil(&mut self, registers: Registers) {
        self.require(registers & self.state.loaded == 0);
        self.state.spoiled |= registers;
    }

    fn registers_of<'b>(&self, locals: impl IntoIterator<Item = &'b Local>) -> Registers {
        locals.into_iter().fold(0, |all, &local| all | home_registers(self.plan.homes[local]))
    }

    fn on_stack(&self) -> Registers {
        self.pushed.iter().fold(0, |all, operand| all | operand.registers())
    }

    fn pop(&mut self, wanted: Registers) {
        while self.on_stack() & wanted != 0
            && let Some(operand) = self.pushed.pop()
        {
            self.emit(Operation::Pop.on(operand));
        }
    }

    fn rewind(&mut self, (state, length): (State, usize)) {
        self.state = state;
        self.lines.truncate(length);
    }

    /// Emits a step, first pushing any `pushable` registers that it would spoil. They stay on the
    /// stack until they are next needed.
    fn guarded<T>(
        &mut self,
        point: &Point,
        pushable: Registers,
        emit: impl Fn(&mut Self) -> T,
    ) -> Option<T> {
        let defined = self.registers_of(&point.defines);
        self.inputs = self.registers_of(&point.reads);
        self.pop(self.inputs | defined | !pushable);
        self.surviving = self.registers_of(&point.survivors) & !self.on_stack();
        loop {
            self.state.spoiled = 0;
            let start = (self.state, self.lines.len());
            let result = emit(self);
            let lost = self.state.spoiled & self.surviving;
            if self.state.failed {
                return None;
            } else if lost == 0 {
                self.changes |= self.state.spoiled & !self.on_stack();
                return Some(result);
            }
            let mut candidates = self.target().processor.pushable().iter();
            let saved = *candidates.find(|operand| operand.registers() & lost != 0)?;
            if saved.registers() & (defined | !pushable) != 0 {
                return None;
            }
            self.rewind(start);
            self.emit(Operation::Push.on(saved));
            self.pushed.push(saved);
            self.surviving &= !saved.registers();
        }
    }

    fn step(&mut self, step: &Step) {
        let processor = self.target().processor;
        match step {
            Step::Set(local, value) => self.set(self.plan.homes[*local], value),
            Step::Store(place, value) => match (place.fixed(), value) {
                (Some(cell), Value::Word(_)) => self.set(cell.home(), value),
                (Some(cell), _) if self.target().is_operand(cell) => self.set(cell.home(), value),
                (_, Value::Byte(byte)) => processor.store_byte(self, place, byte),
                (_, Value::Word(word)) => match word.as_parts() {
                    Some(parts) => processor.store_word(self, place, parts),
                    None => self.require(false),
                },
            },
            Step::Update(place, operator, part) => processor.update(self, place, *operator, *part),
            Step::Call(call, _) => self.call(call),
        }
    }

    fn set(&mut self, home: Home, value: &Value) {
        match value {
            Value::Byte(byte) => self.target().processor.set_byte(self, home[0], byte),
            Value::Word(word) => self.target().processor.set_word(self, home, word),
        }
    }

    fn call(&mut self, call: &Call) {
        let convention = &self.context.conventions[call.function.0];
        let mut arguments: Vec<_> = (convention.parameters.iter().zip(&call.arguments))
            .filter(|(home, _)| home[0] != Operand::Nothing)
            .collect();
        // This order always works when the locals are in memory. Otherwise another one may.
        arguments.sort_by_key(|(home, value)| (home_registers(**home) != 0, value.is_ready()));
        let start = (self.state, self.lines.len());
        for attempt in 1..=2 * arguments.len() {
            self.rewind(start);
            for &(&home, value) in &arguments {
                self.set(home, value);
                self.state.loaded |= home_registers(home);
            }
            if !self.state.failed {
                break;
            }
            arguments.rotate_left(1);
            if attempt == arguments.len() {
                arguments.reverse();
            }
        }
        self.state.loaded = 0;
        self.spoil(convention.changes);
        self.state.knowledge.call(convention.changes);
        if convention.tests_result {
            self.state.knowledge.apply(Operation::Test.on(ACCUMULATOR), FLAGS);
        }
        self.add(Line::Call(None, Label::Function(call.function)));
    }

    fn exit(&mut self, exit: &Exit, point: &Point) -> Option<Option<Condition>> {
        let (context, processor) = (self.context, self.target().processor);
        match exit {
            Exit::Jump(block) => {
                self.pop(EVERY_REGISTER);
                self.lines.push(Line::Jump(None, context.label(*block)));
            }
            Exit::Branch(test, blocks) => {
                // Popping the accumulator would change the flags.
                let condition = self.guarded(point, !Register::A.bit(), |this| this.test(test))?;
                self.pop(EVERY_REGISTER);
                let yes = self.destination(blocks[0], condition);
                let no = self.destination(blocks[1], condition.opposite());
                self.lines.extend([Line::Jump(Some(condition), yes), Line::Jump(None, no)]);
                return Some(Some(condition));
            }
            Exit::Switch(byte, blocks) => {
                self.guarded(point, 0, |this| {
                    processor.set_byte(this, ACCUMULATOR, byte);
                    this.call_helper(Helper::Switch);
                    this.lines.pop();
                })?;
                self.lines.extend(is_wide(blocks.len()).then_some(Line::Pick));
                self.lines.push(Line::Switch(blocks.iter().map(|&id| context.label(id)).collect()));
            }
            Exit::Return(value) => {
                self.guarded(point, 0, |this| {
                    value.iter().for_each(|value| this.set(processor.result(value.width()), value));
                })?;
                self.lines.push(Line::Return(None));
            }
            Exit::Answer(answer) => {
                let condition = self.plan.answer.is(*answer);
                self.guarded(point, 0, |this| {
                    if !this.knowledge().holds(condition) {
                        processor.establish(this, condition);
                    }
                })?;
                self.lines.push(Line::Return(None));
            }
        }
        Some(None)
    }

    /// A branch to an answer that the flags already give can simply return.
    fn destination(&self, id: BlockId, condition: Condition) -> Label {
        let blocks = &self.context.graph.blocks;
        let is_given = blocks[id].steps.is_empty()
            && matches!(blocks[id].exit, Exit::Answer(answer) if self.plan.answer.is(answer) == condition);
        self.context.label(if is_given { blocks.len() } else { id })
    }

    fn test(&mut self, test: &Test) -> Condition {
        use Comparison::*;
        let processor = self.target().processor;
        match test {
            Test::Bytes(comparison, left, right) => {
                let is_awkward = matches!(comparison, Greater | LessOrEqual);
                let is_better_mirrored = self.target().is_plain_byte(left)
                    && !self.is_at(left, ACCUMULATOR)
                    && (is_awkward || self.is_at(right, ACCUMULATOR));
                if is_better_mirrored {
                    processor.compare_bytes(self, comparison.mirrored(), right, left)
                } else {
                    processor.compare_bytes(self, *comparison, left, right)
                }
            }
            Test::Words(comparison, left, right) => {
                processor.compare_words(self, *comparison, left, *right)
            }
            Test::Call(call) => {
                self.call(call);
                self.context.conventions[call.function.0].answer
            }
        }
    }
}

/// The condition that holds after a subtraction, given the one that shows a borrow. For `Greater`
/// and `LessOrEqual`, the subtraction must have taken away one more.
pub fn condition_after(comparison: Comparison, borrow: Condition) -> Condition {
    match comparison {
        Comparison::Equal => Condition::ZERO,
        Comparison::NotEqual => Condition::ZERO.opposite(),
        Comparison::Less | Comparison::LessOrEqual => borrow,
        Comparison::Greater | Comparison::GreaterOrEqual => borrow.opposite(),
    }
}

pub fn memory_home(width: Width, offset: u16) -> Home {
    let [low, high] = Address { symbol: Symbol::Frames, offset }.home();
    [low, if width == Width::Word { high } else { Operand::Nothing }]
}
