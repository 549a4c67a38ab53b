//! What the routines that a game can reach make use of.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{
    Among, Amount, Call, Flag, Model, Number, Operand, RoutineId, State, Step, Test, Trait, Value,
    Variable,
};

#[derive(Default)]
pub struct Usage {
    /// How many places call each routine. One that the engine or `Perform` calls has no end of them.
    pub calls: BTreeMap<RoutineId, usize>,
    pub variables: BTreeSet<Variable>,
    pub variables_read: BTreeSet<Variable>,
    pub variables_assigned: BTreeSet<Variable>,
    pub flags_read: BTreeSet<Flag>,
    pub flags_set: BTreeSet<Flag>,
    pub states_read: BTreeSet<State>,
    pub states_set: BTreeSet<State>,
    pub traits: BTreeSet<Trait>,
    /// How many places print each text.
    pub texts: BTreeMap<String, usize>,
    pub performs: bool,
    pub stops: bool,
    /// It may replace the whole saved state.
    pub reloads: bool,
    /// Steps and tests, as a rough measure of bytes.
    pub size: usize,
}

impl Usage {
    pub fn of(model: &Model) -> Usage {
        let mut usage = Usage::default();
        let mut seen = BTreeSet::new();
        let filters = model.grammar.iter().flat_map(|it| &it.slots).map(|slot| &slot.filter);
        let roots = model.hooks.iter().chain(&model.performed).chain(filters);
        usage.calls.extend(roots.map(|&root| (root, usize::MAX)));
        while seen.len() != usage.calls.len() {
            let fresh: Vec<RoutineId> =
                usage.calls.keys().copied().filter(|&it| seen.insert(it)).collect();
            for routine in fresh.iter().map(|id| &model.routines[id.0]) {
                routine.parameter.into_iter().for_each(|parameter| usage.assign(parameter));
                usage.steps(&routine.steps);
            }
        }
        usage
    }

    /// Leaves out what the routines that they call use.
    pub fn of_steps(steps: &[Step]) -> Usage {
        let mut usage = Usage::default();
        usage.steps(steps);
        usage
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.size += 1;
            match step {
                Step::If(test, then, otherwise) => {
                    self.test(test);
                    self.steps(then);
                    self.steps(otherwise);
                }
                Step::Each(variable, among, body) => {
                    self.assign(*variable);
                    self.operand((*variable).into());
                    if let Among::Contents(owner) | Among::Inside(owner) | Among::Exits(owner) =
                        among
                    {
                        self.value(owner);
                    }
                    self.steps(body);
                }
                Step::Block(_, body) => self.steps(body),
                Step::Call(call) => self.call(call),
                Step::Say(text) => self.text(text),
                Step::Stop => self.stops = true,
                Step::Assign(variable, value) => {
                    self.assign(*variable);
                    self.value(value);
                }
                Step::Move(thing, place) | Step::Swap(thing, place) => {
                    self.operand(*thing);
                    self.value(place);
                }
                Step::Go(operand) | Step::SayName(operand) | Step::SayContents(operand) => {
                    self.operand(*operand)
                }
                Step::Calculate(number, _, amount) => self.numbers(*number, *amount),
                Step::Roll(number) | Step::SayNumber(number) => self.number(*number),
                Step::SetFlag(flag, value) => self.flags_set.extend(value.then_some(*flag)),
                Step::SetState(thing, state, value) => {
                    self.value(thing);
                    self.states_set.extend(value.then_some(*state));
                }
                Step::Exchange(number, other) => self.numbers(*number, Amount::Number(*other)),
                Step::Restart => self.reloads = true,
                Step::Leave(_) | Step::Return | Step::Halt | Step::Echo | Step::Pause => {}
                Step::BeginPanel | Step::BeginStatus | Step::EndPanel => {}
            }
        }
    }

    fn test(&mut self, test: &Test) {
        self.size += 1;
        match test {
            Test::Not(test) => self.test(test),
            Test::All(tests) | Test::Any(tests) => tests.iter().for_each(|test| self.test(test)),
            Test::Same(value, operand)
            | Test::Below(value, operand)
            | Test::In(operand, value)
            | Test::Within(operand, value) => {
                self.value(value);
                self.operand(*operand);
            }
            Test::CarriedOrHere(operand)
            | Test::InSight(operand)
            | Test::Visible(operand)
            | Test::Reachable(operand)
            | Test::SaysExits(operand)
            | Test::Word(operand) => self.operand(*operand),
            Test::Holds(value, _) => self.value(value),
            Test::HasTrait(value, which) => {
                self.value(value);
                self.traits.insert(*which);
            }
            Test::HasState(value, state) => {
                self.value(value);
                self.states_read.insert(*state);
            }
            Test::Equals(number, amount) | Test::AtMost(number, amount) => {
                self.numbers(*number, *amount)
            }
            Test::SaysFor(owner, texts) => {
                self.operand(*owner);
                texts.iter().for_each(|(_, text)| self.text(text));
            }
            Test::Flag(flag) => self.flags_read.extend([*flag]),
            Test::Stops(call) => self.call(call),
            Test::PerformStops(variable) => {
                self.operand((*variable).into());
                self.performs = true;
            }
            Test::Restores | Test::Undoes => self.reloads = true,
            Test::Chance(_) | Test::WordMatched | Test::Saves => {}
        }
    }

    fn text(&mut self, text: &str) {
        *self.texts.entry(text.into()).or_default() += 1;
    }

    fn numbers(&mut self, number: Number, amount: Amount) {
        self.number(number);
        match amount {
            Amount::Constant(_) => {}
            Amount::Number(other) => self.number(other),
            Amount::Measure(owner, _) => self.operand(owner),
        }
    }

    fn number(&mut self, number: Number) {
        if let Number::Of(owner, _) = number {
            self.operand(owner);
        }
    }

    fn call(&mut self, call: &Call) {
        let count = self.calls.entry(call.routine).or_default();
        *count = count.saturating_add(1);
        call.argument.iter().for_each(|argument| self.value(argument));
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Operand(operand) | Value::Parent(operand) => self.operand(*operand),
            Value::Property(owner, property) => {
                self.value(owner);
                self.operand(*property);
            }
        }
    }

    fn operand(&mut self, operand: Operand) {
        if let Operand::Variable(variable) = operand {
            self.variables.insert(variable);
            self.variables_read.insert(variable);
        }
    }

    fn assign(&mut self, variable: Variable) {
        self.variables.insert(variable);
        self.variables_assigned.insert(variable);
    }
}

impl Model {
    /// These routines, and all that call them, even through others.
    pub fn with_callers(&self, mut fresh: Vec<RoutineId>) -> BTreeSet<RoutineId> {
        let mut callers: BTreeMap<RoutineId, Vec<RoutineId>> = BTreeMap::new();
        for (id, routine) in (0..).map(RoutineId).zip(&self.routines) {
            let used = Usage::of_steps(&routine.steps);
            used.calls.keys().for_each(|callee| callers.entry(*callee).or_default().push(id));
        }
        let mut found = BTreeSet::new();
        while let Some(id) = fresh.pop() {
            if found.insert(id) {
                fresh.extend(callers.get(&id).into_iter().flatten());
            }
        }
        found
    }
}
