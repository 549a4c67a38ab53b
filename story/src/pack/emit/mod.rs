//! Turns one routine into instructions.

mod conditions;
mod registers;

use std::collections::BTreeMap;

use rushlight_engine::{Op, Thing};

use self::registers::Known;
use super::peephole;
use super::program::{Code, Form, Instruction, Label, Messages, Mode, Program};
use crate::model::{
    Among, Arithmetic, BlockId, Call, Model, Operand, Routine, Step, Test, Value, Variable,
};

const HERE: Value = Value::Operand(Operand::Variable(Variable::HERE));
const SUBJECT: u16 = rushlight_engine::Variable::SUBJECT.0 as u16;
const NOTHING: Value = Value::Operand(Operand::Thing(Thing::NOTHING));

pub fn emit(model: &Model, program: &Program, messages: &mut Messages, routine: &Routine) -> Code {
    let (code, arrivals, blocks) = Default::default();
    let known = Some(Known::default());
    let mut emitter = Emitter { model, program, messages, code, known, arrivals, blocks };
    if let Some(parameter) = routine.parameter {
        emitter.store(Op::Assign, parameter);
        emitter.known().subject = Some(parameter.into());
    }
    emitter.steps(&routine.steps, None);
    emitter.exit(Op::Return);
    Code { name: routine.name.clone(), instructions: peephole::improve(emitter.code) }
}

/// An op's operand.
#[derive(Clone, Copy)]
enum Given {
    Nothing,
    Constant(u16),
    Variable(Variable),
    Subject,
}

impl From<Operand> for Given {
    fn from(operand: Operand) -> Given {
        match operand {
            Operand::Thing(thing) => thing.0.into(),
            Operand::Variable(variable) => Given::Variable(variable),
        }
    }
}

impl From<u8> for Given {
    fn from(constant: u8) -> Given {
        Given::Constant(constant.into())
    }
}

struct Emitter<'a> {
    model: &'a Model,
    program: &'a Program,
    messages: &'a mut Messages,
    code: Vec<Instruction>,
    /// `None` where no path leads.
    known: Option<Known>,
    /// For each label, what is known on all the jumps to it so far.
    arrivals: Vec<Option<Known>>,
    /// The end of each block that is open.
    blocks: BTreeMap<BlockId, Label>,
}

impl Emitter<'_> {
    /// `follows` is a label that has the same effect as reaching the end of the steps.
    fn steps(&mut self, steps: &[Step], follows: Option<Label>) {
        for (count, step) in (1..).zip(steps) {
            if self.known.is_some() {
                self.step(step, follows.filter(|_| count == steps.len()));
            }
        }
    }

    fn step(&mut self, step: &Step, follows: Option<Label>) {
        match step {
            Step::If(test, then, otherwise) => self.branch(test, then, otherwise, follows),
            Step::Each(variable, among, body) => self.each(*variable, among, body),
            Step::Block(id, body) => self.block(*id, body, follows),
            Step::Leave(id) => self.jump(Op::Skip, self.blocks[id]),
            Step::Call(call) => self.call(call),
            Step::Stop => self.exit(Op::Stop),
            Step::Return => self.exit(Op::Return),
            Step::Halt => self.exit(Op::Halt),
            Step::Assign(variable, value) => self.assign(*variable, value),
            Step::Move(thing, place) => {
                let op = self.by_place(place, [Op::Take, Op::Drop, Op::Remove, Op::Move]);
                self.change(op, *thing);
            }
            Step::Swap(thing, other) => {
                self.subject(other);
                self.change(Op::Swap, *thing);
            }
            Step::Go(room) => self.change(Op::Go, *room),
            Step::SetFlag(flag, on) => {
                self.put(if *on { Op::SetFlag } else { Op::ClearFlag }, flag.0)
            }
            Step::SetState(thing, state, on) => {
                self.subject(thing);
                self.put(if *on { Op::SetState } else { Op::ClearState }, state.0);
            }
            Step::Calculate(number, arithmetic, amount) => {
                let op = match arithmetic {
                    Arithmetic::Set => Op::Set,
                    Arithmetic::Add => Op::Add,
                    Arithmetic::Subtract => Op::Subtract,
                };
                let amount = self.amount(*number, *amount);
                self.put(op, amount);
            }
            Step::Exchange(number, other) => {
                self.choose(*number);
                self.put(Op::Exchange, other.place());
            }
            Step::Roll(number) => {
                self.choose(*number);
                self.put(Op::Roll, Given::Nothing);
            }
            Step::Say(text) => {
                let number = self.messages.number(text);
                self.put(Op::Say, Given::Constant(number));
            }
            Step::SayName(thing) => self.put(Op::SayName, *thing),
            Step::SayContents(place) => self.put(Op::SayContents, *place),
            Step::SayNumber(number) => {
                self.choose(*number);
                self.put(Op::SayNumber, Given::Nothing);
            }
            Step::Echo => self.put(Op::Echo, Given::Nothing),
            Step::BeginPanel => self.put(Op::BeginPanel, Given::Nothing),
            Step::BeginStatus => self.put(Op::BeginStatus, Given::Nothing),
            Step::EndPanel => self.put(Op::EndPanel, Given::Nothing),
            Step::Pause => self.put(Op::Pause, Given::Nothing),
            Step::Restart => {
                self.put(Op::Restart, Given::Nothing);
                self.forget_state();
            }
        }
    }

    fn branch(&mut self, test: &Test, then: &[Step], otherwise: &[Step], follows: Option<Label>) {
        if let (Test::Stops(call), [Step::Stop]) = (test, then) {
            self.call(call);
            self.put(Op::Relay, Given::Nothing);
            return self.steps(otherwise, follows);
        }
        if let [Step::Leave(id)] = then {
            self.test(test, true, self.blocks[id]);
            return self.steps(otherwise, follows);
        }
        let end = follows.unwrap_or_else(|| self.label());
        let failed = if otherwise.is_empty() { end } else { self.label() };
        self.test(test, false, failed);
        self.steps(then, Some(end));
        if !otherwise.is_empty() {
            self.jump(Op::Skip, end);
            self.place(failed);
            self.steps(otherwise, Some(end));
        }
        if follows.is_none() {
            self.place(end);
        }
    }

    fn each(&mut self, variable: Variable, among: &Among, body: &[Step]) {
        let (again, end) = (self.label(), self.label());
        self.assign(variable, &NOTHING);
        self.code.push(Instruction::Label(again));
        self.known = Some(Known::default());
        let op = match among {
            Among::Contents(_) => Op::NextThing,
            Among::Inside(_) => Op::NextWithin,
            Among::Exits(_) => Op::NextExit,
            Among::Everything => Op::NextOfAll,
        };
        if let Among::Contents(owner) | Among::Inside(owner) | Among::Exits(owner) = among {
            self.subject(owner);
        }
        self.forget_uses_of(variable);
        self.check(op, Given::Variable(variable), false, end);
        self.steps(body, None);
        self.jump(Op::Back, again);
        self.place(end);
    }

    fn block(&mut self, id: BlockId, body: &[Step], follows: Option<Label>) {
        let end = follows.unwrap_or_else(|| self.label());
        self.blocks.insert(id, end);
        self.steps(body, Some(end));
        if follows.is_none() {
            self.place(end);
        }
    }

    fn call(&mut self, call: &Call) {
        if let Some(argument) = &call.argument {
            self.subject(argument);
        }
        self.put(Op::Call, Given::Constant(self.program.position(call.routine)));
        *self.known() = Known::default();
    }

    fn assign(&mut self, variable: Variable, value: &Value) {
        if *value == NOTHING {
            self.store(Op::Forget, variable);
            self.forget_uses_of(variable);
        } else {
            self.subject(value);
            self.store(Op::Assign, variable);
            self.forget_uses_of(variable);
            self.known().subject = Some(variable.into());
        }
    }

    fn store(&mut self, op: Op, variable: Variable) {
        self.code.push(Instruction::On(Form { mode: Mode::Constant, op }, variable));
    }

    /// Picks the short form for the player, here or nowhere; else sets the subject for the last.
    /// A nested world has too few uses for the short forms to pay for their code.
    fn by_place(&mut self, place: &Value, [carried, here, gone, other]: [Op; 4]) -> Op {
        match *place {
            HERE if !self.model.nested => here,
            NOTHING if !self.model.nested => gone,
            _ if !self.model.nested && *place == self.model.player.into() => carried,
            _ => {
                self.subject(place);
                other
            }
        }
    }

    fn change(&mut self, op: Op, operand: Operand) {
        self.put(op, operand);
        self.forget_uses_of(Variable::HERE);
    }

    fn put(&mut self, op: Op, given: impl Into<Given>) {
        self.push(op, given.into(), false);
    }

    fn push(&mut self, op: Op, given: Given, negated: bool) {
        let form = |plain, negation| Form { mode: if negated { negation } else { plain }, op };
        let on_variable = form(Mode::Variable, Mode::NegatedVariable);
        let steps = matches!(op, Op::NextThing | Op::NextWithin | Op::NextOfAll | Op::NextExit);
        let subject = self.known.as_ref().and_then(|known| known.subject.clone());
        self.code.push(match given {
            // A local that is only ever read so need not be stored at all.
            Given::Variable(it)
                if self.model.is_local(it) && !steps && subject == Some(it.into()) =>
            {
                Instruction::Do(on_variable, SUBJECT)
            }
            Given::Subject => Instruction::Do(on_variable, SUBJECT),
            Given::Nothing => Instruction::Do(form(Mode::Plain, Mode::NegatedConstant), 0),
            Given::Constant(it) => Instruction::Do(form(Mode::Constant, Mode::NegatedConstant), it),
            Given::Variable(it) => Instruction::On(on_variable, it),
        });
    }

    fn exit(&mut self, op: Op) {
        if self.known.take().is_some() {
            self.put(op, Given::Nothing);
        }
    }

    fn jump(&mut self, op: Op, label: Label) {
        if let Some(known) = self.known.take() {
            self.code.push(Instruction::Jump(op, label));
            self.arrive(label, Some(known));
        }
    }

    fn arrive(&mut self, label: Label, known: Option<Known>) {
        self.arrivals[label.0] = Known::meet(self.arrivals[label.0].take(), known);
    }

    fn label(&mut self) -> Label {
        self.arrivals.push(None);
        Label(self.arrivals.len() - 1)
    }

    fn place(&mut self, label: Label) {
        if let Some(arrival) = self.arrivals[label.0].take() {
            self.code.pop_if(|last| *last == Instruction::Jump(Op::Skip, label));
            self.code.push(Instruction::Label(label));
            self.known = Known::meet(self.known.take(), Some(arrival));
        }
    }
}
