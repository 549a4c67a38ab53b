//! Turns the routines that a game can reach into lists of instructions.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rushlight_engine::format::CALL_LIMIT;
use rushlight_engine::{Op, Thing};

use super::state::Layout;
use crate::model::{
    Among, Amount, Arithmetic, Call, Model, Number, Operand, RoutineId, Step, Test, Value, Variable,
};

const ROUTINE_LIMIT: usize = 256;
const HERE: Value = Value::Operand(Operand::Variable(Variable::HERE));
const NOTHING: Value = Value::Operand(Operand::Thing(Thing::NOTHING));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub negated: bool,
    pub has_operand: bool,
    pub op: Op,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Label(Label),
    Jump(Op, Label),
    /// An operand above 255 needs a `High` before it.
    Do(Form, u16),
}

pub struct Code {
    pub name: String,
    pub instructions: Vec<Instruction>,
}

pub struct Program {
    /// The start, the turn, then the routines that those call.
    pub routines: Vec<Code>,
    /// For each routine number, its place in `routines`.
    pub numbered: Vec<usize>,
    pub messages: Vec<String>,
    pub call_depth: usize,
}

pub fn emit(model: &Model, layout: &Layout) -> Result<Program> {
    let mut emitter = Emitter {
        model,
        layout,
        numbered: model.performed.clone(),
        messages: BTreeMap::new(),
        code: Vec::new(),
        callees: Vec::new(),
        labels: 0,
        known: Known::default(),
    };
    let mut routines = Vec::new();
    let mut entry_callees = Vec::new();
    for (name, steps) in [("start", &model.start), ("turn", &model.turn)] {
        routines.push(emitter.routine(name, None, steps, Step::Halt));
        entry_callees.append(&mut emitter.callees);
    }
    let mut numbered = Vec::new();
    let mut places = BTreeMap::new();
    let mut callees = BTreeMap::new();
    while let Some(&id) = emitter.numbered.get(numbered.len()) {
        numbered.push(*places.entry(id).or_insert_with(|| {
            let routine = &model.routines[id.0];
            let (name, steps) = (&routine.name, &routine.steps);
            routines.push(emitter.routine(name, routine.parameter, steps, Step::Return));
            callees.insert(id, std::mem::take(&mut emitter.callees));
            routines.len() - 1
        }));
    }
    let count = numbered.len();
    ensure!(
        count <= ROUTINE_LIMIT,
        "the game needs {count} routines; the limit is {ROUTINE_LIMIT}"
    );
    let call_depth = call_depth(model, &entry_callees, &callees, 0, &mut BTreeMap::new())?;
    let messages = number_by_use(emitter.messages, &mut routines);
    Ok(Program { routines, numbered, messages, call_depth })
}

fn call_depth(
    model: &Model,
    called: &[RoutineId],
    callees: &BTreeMap<RoutineId, Vec<RoutineId>>,
    above: usize,
    known: &mut BTreeMap<RoutineId, usize>,
) -> Result<usize> {
    let mut deepest = 0;
    for id in called {
        if above < CALL_LIMIT && !known.contains_key(id) {
            let below = call_depth(model, &callees[id], callees, above + 1, known)?;
            known.insert(*id, below + 1);
        }
        match known.get(id) {
            Some(&depth) if above + depth <= CALL_LIMIT => deepest = deepest.max(depth),
            _ => bail!(
                "calls through {} go round in a circle, or past the limit of {CALL_LIMIT} deep",
                model.routines[id.0].name
            ),
        }
    }
    Ok(deepest)
}

/// Gives the most used messages the lowest numbers, which have the shortest codes.
fn number_by_use(messages: BTreeMap<String, (u16, usize)>, routines: &mut [Code]) -> Vec<String> {
    let mut messages: Vec<_> = messages.into_iter().collect();
    messages.sort_by_key(|&(_, (number, uses))| (std::cmp::Reverse(uses), number));
    let renumbered: BTreeMap<u16, u16> = messages.iter().map(|(_, it)| it.0).zip(0..).collect();
    for instruction in routines.iter_mut().flat_map(|code| &mut code.instructions) {
        if let Instruction::Do(Form { op: Op::Say, .. }, number) = instruction {
            *number = renumbered[number];
        }
    }
    messages.into_iter().map(|(text, _)| text).collect()
}

/// What the interpreter's registers are sure to hold.
#[derive(Clone, Default)]
struct Known {
    subject: Option<Value>,
    number: Option<Number>,
    on_failure: Option<Label>,
}

struct Emitter<'a> {
    model: &'a Model,
    layout: &'a Layout,
    numbered: Vec<RoutineId>,
    /// Each text's number for now, and how often it is used.
    messages: BTreeMap<String, (u16, usize)>,
    code: Vec<Instruction>,
    callees: Vec<RoutineId>,
    labels: usize,
    known: Known,
}

impl Emitter<'_> {
    fn routine(&mut self, name: &str, given: Option<Variable>, steps: &[Step], end: Step) -> Code {
        (self.labels, self.known) = (0, Known::default());
        if let Some(parameter) = given {
            self.on(Op::Assign, parameter.into());
            self.known.subject = Some(parameter.into());
        }
        self.steps(steps);
        if !leaves(steps) {
            self.step(&end);
        }
        Code { name: name.into(), instructions: join_rules(std::mem::take(&mut self.code)) }
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.step(step);
            if leaves(std::slice::from_ref(step)) {
                break;
            }
        }
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::If(test, then, otherwise) => self.branch(test, then, otherwise),
            Step::Each(variable, among, owner, body) => self.each(*variable, *among, owner, body),
            Step::Call(call) => self.call(call),
            Step::Stop => self.plain(Op::Stop),
            Step::Return => self.plain(Op::Return),
            Step::Halt => self.plain(Op::Halt),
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
            Step::SetFlag(flag, true) => self.with(Op::SetFlag, flag.0.into()),
            Step::SetFlag(flag, false) => self.with(Op::ClearFlag, flag.0.into()),
            Step::Calculate(number, arithmetic, amount) => {
                let op = match arithmetic {
                    Arithmetic::Set => Op::Set,
                    Arithmetic::Add => Op::Add,
                    Arithmetic::Subtract => Op::Subtract,
                    Arithmetic::Multiply => Op::Multiply,
                    Arithmetic::Divide => Op::Divide,
                };
                let amount = self.amount(*number, *amount);
                self.with(op, amount);
            }
            Step::Exchange(number, other) => {
                self.choose(*number);
                self.with(Op::Exchange, offset(*other));
            }
            Step::Say(text) if text.is_empty() => {}
            Step::Say(text) => {
                let count = self.messages.len() as u16;
                let (number, uses) = self.messages.entry(text.clone()).or_insert((count, 0));
                *uses += 1;
                let number = *number;
                self.with(Op::Say, number);
            }
            Step::SayName(thing) => self.on(Op::SayName, *thing),
            Step::SayNumber(number) => {
                self.choose(*number);
                self.plain(Op::SayNumber);
            }
            Step::Echo => self.plain(Op::Echo),
            Step::BeginPanel => self.plain(Op::BeginPanel),
            Step::EndPanel => self.plain(Op::EndPanel),
            Step::Pause => self.plain(Op::Pause),
            Step::Restart => {
                self.plain(Op::Restart);
                self.known.subject = None;
            }
        }
    }

    fn branch(&mut self, test: &Test, then: &[Step], otherwise: &[Step]) {
        if let (Test::Stops(call), [Step::Stop], []) = (test, then, otherwise) {
            self.call(call);
            return self.plain(Op::Relay);
        }
        let (failed, end) = (self.label(), self.label());
        self.test(test, false, failed);
        self.steps(then);
        let skips = !otherwise.is_empty() && !leaves(then);
        if skips {
            self.code.push(Instruction::Jump(Op::Skip, end));
        }
        self.place(failed);
        self.steps(otherwise);
        if skips {
            self.place(end);
        }
    }

    fn each(&mut self, variable: Variable, among: Among, owner: &Value, body: &[Step]) {
        let (again, end) = (self.label(), self.label());
        self.assign(variable, &NOTHING);
        self.place(again);
        self.subject(owner);
        let op = if among == Among::Contents { Op::NextThing } else { Op::NextExit };
        self.check(op, Some(self.operand(variable.into())), false, end);
        self.forget_uses_of(variable);
        self.steps(body);
        self.code.push(Instruction::Jump(Op::Back, again));
        self.place(end);
    }

    /// Goes on if the test holds, or if negated does not; otherwise goes to `failed`.
    fn test(&mut self, test: &Test, negated: bool, failed: Label) {
        let (op, operand) = match test {
            Test::Not(test) => return self.test(test, !negated, failed),
            Test::All(tests) | Test::Any(tests) if matches!(test, Test::All(_)) != negated => {
                return tests.iter().for_each(|test| self.test(test, negated, failed));
            }
            Test::All(tests) | Test::Any(tests) => return self.any(tests, negated, failed),
            Test::Same(HERE, room) => (Op::At, Some(self.operand(*room))),
            Test::Same(value, other) | Test::Below(value, other) => {
                self.subject(value);
                let op = if matches!(test, Test::Same(..)) { Op::Same } else { Op::Below };
                (op, Some(self.operand(*other)))
            }
            Test::In(thing, place) => {
                let op = self.by_place(place, [Op::Carried, Op::Here, Op::Gone, Op::In]);
                (op, Some(self.operand(*thing)))
            }
            Test::CarriedOrHere(thing) => (Op::CarriedOrHere, Some(self.operand(*thing))),
            Test::Holds(place, count) => {
                self.subject(place);
                (Op::Holds, Some((*count).into()))
            }
            Test::Is(thing, number) => {
                self.subject(thing);
                (Op::Is, Some((*number).into()))
            }
            Test::Flag(flag) => (Op::Flag, Some(flag.0.into())),
            Test::Chance(percent) => (Op::Chance, Some((*percent).into())),
            Test::Equals(number, amount) => (Op::Equals, Some(self.amount(*number, *amount))),
            Test::AtMost(number, amount) => (Op::AtMost, Some(self.amount(*number, *amount))),
            Test::Word(word) => (Op::Word, Some(self.operand(*word))),
            Test::WordMatched => (Op::WordMatched, None),
            Test::Stops(call) => {
                self.call(call);
                (Op::Stopped, None)
            }
            Test::PerformStops(variable) => {
                self.on(Op::Perform, (*variable).into());
                self.callees.extend(&self.model.performed);
                self.known = Known::default();
                (Op::Stopped, None)
            }
            Test::Saves => (Op::Save, None),
            Test::Restores => {
                self.known.subject = None;
                (Op::Restore, None)
            }
        };
        self.check(op, operand, negated, failed);
    }

    /// Each test but the last is turned round, so that its failure is the jump to success.
    fn any(&mut self, tests: &[Test], negated: bool, failed: Label) {
        let Some((last, others)) = tests.split_last() else {
            return self.code.push(Instruction::Jump(Op::Skip, failed));
        };
        let passed = self.label();
        others.iter().for_each(|test| self.test(test, !negated, passed));
        self.test(last, negated, failed);
        self.place(passed);
    }

    fn check(&mut self, op: Op, operand: Option<u16>, negated: bool, failed: Label) {
        if self.known.on_failure != Some(failed) {
            // Ahead of the test's preparations, so that it can join with a `Stop` before them.
            let prepares = |instruction: &&Instruction| {
                use Op::{Amount, Number, Property, With, WithParent};
                let Instruction::Do(form, _) = instruction else { return false };
                matches!(form.op, With | WithParent | Property | Number | Amount)
            };
            let start = self.code.len() - self.code.iter().rev().take_while(prepares).count();
            self.code.insert(start, Instruction::Jump(Op::If, failed));
            self.known.on_failure = Some(failed);
        }
        // Negated ops are listed last, among those that have an operand.
        let form = Form { negated, has_operand: negated || operand.is_some(), op };
        self.code.push(Instruction::Do(form, operand.unwrap_or(0)));
    }

    fn call(&mut self, call: &Call) {
        if let Some(argument) = &call.argument {
            self.subject(argument);
        }
        let number = self.numbered.iter().position(|&id| id == call.routine).unwrap_or_else(|| {
            self.numbered.push(call.routine);
            self.numbered.len() - 1
        });
        self.with(Op::Call, number as u16);
        self.callees.push(call.routine);
        self.known = Known::default();
    }

    fn assign(&mut self, variable: Variable, value: &Value) {
        if *value == NOTHING {
            self.on(Op::Forget, variable.into());
            self.forget_uses_of(variable);
        } else {
            self.subject(value);
            self.on(Op::Assign, variable.into());
            self.known.subject = Some(variable.into());
        }
    }

    fn forget_uses_of(&mut self, variable: Variable) {
        self.known.subject.take_if(|subject| match subject {
            Value::Operand(operand) => *operand == variable.into(),
            _ => true,
        });
    }

    /// Picks the short form for the player, here or nowhere; else sets the subject for the last.
    fn by_place(&mut self, place: &Value, [carried, here, gone, other]: [Op; 4]) -> Op {
        match *place {
            HERE => here,
            NOTHING => gone,
            _ if *place == self.model.player.into() => carried,
            _ => {
                self.subject(place);
                other
            }
        }
    }

    fn change(&mut self, op: Op, operand: Operand) {
        self.on(op, operand);
        self.forget_uses_of(Variable::HERE);
    }

    fn subject(&mut self, value: &Value) {
        if self.known.subject.as_ref() == Some(value) {
            return;
        }
        match value {
            Value::Operand(operand) => self.on(Op::With, *operand),
            Value::Parent(thing) => self.on(Op::WithParent, *thing),
            Value::Property(owner, property) => {
                self.subject(owner);
                self.on(Op::Property, *property);
            }
        }
        self.known.subject = Some(value.clone());
    }

    fn choose(&mut self, number: Number) {
        if self.known.number.replace(number) != Some(number) {
            self.with(Op::Number, offset(number));
        }
    }

    /// Prepares for arithmetic on the number, and gives the operand.
    fn amount(&mut self, number: Number, amount: Amount) -> u16 {
        self.choose(number);
        match amount {
            Amount::Constant(amount) => amount as u16,
            Amount::Number(other) => {
                self.with(Op::Amount, offset(other));
                0
            }
        }
    }

    fn operand(&self, operand: Operand) -> u16 {
        match operand {
            Operand::Thing(thing) => thing.0.into(),
            Operand::Variable(variable) => self.layout.variable(variable).0.into(),
        }
    }

    fn on(&mut self, op: Op, operand: Operand) {
        self.with(op, self.operand(operand));
    }

    fn with(&mut self, op: Op, operand: u16) {
        self.code.push(Instruction::Do(Form { negated: false, has_operand: true, op }, operand));
    }

    fn plain(&mut self, op: Op) {
        self.code.push(Instruction::Do(Form { negated: false, has_operand: false, op }, 0));
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    fn place(&mut self, label: Label) {
        self.code.push(Instruction::Label(label));
        self.known = Known::default();
    }
}

fn offset(number: Number) -> u16 {
    number.0 as u16 * 2
}

/// Whether nothing after these steps can run.
fn leaves(steps: &[Step]) -> bool {
    steps.iter().any(|step| match step {
        Step::Stop | Step::Return | Step::Halt => true,
        Step::If(Test::All(tests), then, _) if tests.is_empty() => leaves(then),
        Step::If(_, then, otherwise) => leaves(then) && leaves(otherwise),
        _ => false,
    })
}

/// Turns `Stop`, a label and `If` into the label and `StopOrIf`, where only failed tests come to
/// the label and none to the `Stop`.
fn join_rules(code: Vec<Instruction>) -> Vec<Instruction> {
    use Instruction::{Do, Jump};
    let jumped_to: std::collections::BTreeSet<usize> = code
        .iter()
        .filter_map(|it| if let Jump(Op::Skip | Op::Back, to) = it { Some(to.0) } else { None })
        .collect();
    let mut joined = Vec::new();
    for instruction in code {
        match (&joined[..], instruction) {
            (&[.., Do(..), Do(form, _), Instruction::Label(label)], Jump(Op::If, target))
                if form.op == Op::Stop && !jumped_to.contains(&label.0) =>
            {
                joined.remove(joined.len() - 2);
                joined.push(Jump(Op::StopOrIf, target));
            }
            _ => joined.push(instruction),
        }
    }
    joined
}
