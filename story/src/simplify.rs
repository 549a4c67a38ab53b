//! Takes out of a game's routines whatever cannot happen in it, and joins what is left.
//!
//! This is how a game comes to carry only the parts of the library that it uses: with nothing
//! wearable, nothing is ever worn, and every test for that goes.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::halving::halve_noun_scans;
use crate::merge_traits::merge_traits;
use crate::model::{
    Among, Amount, BlockId, Call, Flag, Model, Number, Operand, Routine, RoutineId, State, Step,
    Test, Thing, Value, Variable,
};
use crate::purity::{is_pure, question, questions};
use crate::usage::Usage;

/// Each round can only shrink the game, so stopping early would be safe.
const MOST_ROUNDS: usize = 40;
/// Keeps inlining from nesting steps without end.
const LARGEST_INLINED: usize = 400;

pub fn simplify(model: &mut Model) {
    halve_noun_scans(model);
    merge_traits(model);
    model.written = Some((model.routines.clone(), model.traits.clone()));
    shrink(model, true);
}

/// The game as it would be if no routine had been merged into another.
pub fn kept_apart(model: &Model) -> Model {
    let mut apart = model.clone();
    if let Some(written) = apart.written.take() {
        (apart.routines, apart.traits) = written;
        shrink(&mut apart, false);
    }
    apart
}

fn shrink(model: &mut Model, merges: bool) {
    for _ in 0..MOST_ROUNDS {
        let usage = Usage::of(model);
        let questions = questions(model);
        let mut uses: Vec<_> = model.routines.iter().map(|it| Usage::of_steps(&it.steps)).collect();
        let mut changed = false;
        for &id in usage.calls.keys() {
            let steps = mem::take(&mut model.routines[id.0].steps);
            let mut simpler = Simplifier {
                model,
                usage: &usage,
                uses: &uses,
                questions: &questions,
                within: id,
                given: None,
                merges,
            }
            .steps(&steps);
            drop_last(&mut simpler, &Step::Return);
            changed |= simpler != steps;
            let routine = &mut model.routines[id.0];
            uses[id.0] = Usage::of_steps(&simpler);
            let is_read = |it: &Variable| uses[id.0].variables_read.contains(it);
            changed |= routine.parameter.take_if(|parameter| !is_read(parameter)).is_some();
            routine.steps = simpler;
        }
        if !changed {
            break;
        }
    }
    let texts = Usage::of(model).texts;
    for routine in &mut model.routines {
        join_texts(&mut routine.steps, &texts);
    }
}

struct Simplifier<'a> {
    model: &'a Model,
    usage: &'a Usage,
    /// What each routine uses, apart from those that it calls.
    uses: &'a [Usage],
    questions: &'a BTreeSet<RoutineId>,
    within: RoutineId,
    /// While a routine is inlined: its parameter, and what that stands for.
    given: Option<(Variable, Operand)>,
    merges: bool,
}

impl Simplifier<'_> {
    fn steps(&self, steps: &[Step]) -> Vec<Step> {
        let mut simpler = Vec::new();
        for step in steps {
            if Step::leave(&simpler[simpler.len().saturating_sub(1)..]) {
                break;
            }
            simpler.extend(self.step(step));
        }
        simpler
    }

    fn step(&self, step: &Step) -> Vec<Step> {
        let step = match step {
            Step::If(test, then, otherwise) => return self.branch(test, then, otherwise),
            Step::Each(variable, among, body) => {
                let among = match among {
                    Among::Contents(owner) => Among::Contents(self.value(owner)),
                    Among::Inside(owner) => Among::Inside(self.value(owner)),
                    Among::Exits(owner) => Among::Exits(self.value(owner)),
                    Among::Everything => Among::Everything,
                };
                match self.steps(body) {
                    body if body.is_empty() => return body,
                    body => Step::Each(*variable, among, body),
                }
            }
            Step::Block(id, body) => {
                let mut body = self.steps(body);
                drop_last(&mut body, &Step::Leave(*id));
                if !Step::any(&body, &|step| *step == Step::Leave(*id)) {
                    return body;
                }
                Step::Block(*id, body)
            }
            Step::Call(call) => match self.inline(call, None) {
                Some(steps) => return steps,
                None => Step::Call(self.call(call)),
            },
            Step::Assign(variable, _) if !self.is_read(*variable) => return Vec::new(),
            Step::Assign(variable, value) => Step::Assign(*variable, self.value(value)),
            Step::Move(thing, place) => Step::Move(self.operand(*thing), self.value(place)),
            Step::Swap(thing, other) => Step::Swap(self.operand(*thing), self.value(other)),
            Step::Go(room) => Step::Go(self.operand(*room)),
            Step::SetFlag(flag, _) if !self.is_engines(*flag) && !self.flag_matters(*flag) => {
                return Vec::new();
            }
            Step::SetState(_, state, _) if !self.state_matters(*state) => return Vec::new(),
            Step::SetState(thing, state, value) => {
                Step::SetState(self.value(thing), *state, *value)
            }
            Step::Say(text) if text.is_empty() => return Vec::new(),
            Step::Calculate(number, how, amount) => {
                Step::Calculate(self.number(*number), *how, self.amount(*amount))
            }
            Step::Roll(number) => Step::Roll(self.number(*number)),
            Step::SayNumber(number) => Step::SayNumber(self.number(*number)),
            Step::SayName(thing) => Step::SayName(self.operand(*thing)),
            Step::SayContents(place) => Step::SayContents(self.operand(*place)),
            step => step.clone(),
        };
        vec![step]
    }

    fn branch(&self, test: &Test, then: &[Step], otherwise: &[Step]) -> Vec<Step> {
        let test = self.test(test);
        if test == Test::ALWAYS || test == Test::NEVER {
            return self.steps(if test == Test::ALWAYS { then } else { otherwise });
        }
        let (then, otherwise) = (self.steps(then), self.steps(otherwise));
        if let Test::Not(test) = &test
            && (matches!(**test, Test::Stops(_)) || then.is_empty())
        {
            return self.join((**test).clone(), otherwise, then);
        }
        self.join(test, then, otherwise)
    }

    fn join(&self, test: Test, then: Vec<Step>, otherwise: Vec<Step>) -> Vec<Step> {
        if let Test::Stops(call) = &test {
            if call.routine != self.within && !self.uses[call.routine.0].stops || then == otherwise
            {
                return [vec![Step::Call(call.clone())], otherwise].concat();
            }
            if then == [Step::Stop]
                && let Some(steps) = self.inline(call, Some(Step::Stop))
            {
                return [steps, otherwise].concat();
            }
        }
        match (&then[..], &otherwise[..]) {
            _ if then == otherwise && is_pure(&test, self.questions) => then,
            ([], _) => vec![Step::when(!test, otherwise)],
            ([Step::If(inner, steps, none)], [])
                if none.is_empty()
                    && !matches!(inner, Test::Stops(_))
                    && !matches!(test, Test::Stops(_)) =>
            {
                vec![Step::when(self.test(&Test::All(vec![test, inner.clone()])), steps.clone())]
            }
            _ => vec![Step::If(test, then, otherwise)],
        }
    }

    fn test(&self, test: &Test) -> Test {
        match test {
            Test::Not(test) => !self.test(test),
            Test::All(tests) => self.combine(tests, Test::All),
            Test::Any(tests) => self.combine(tests, Test::Any),
            Test::Same(value, other) => match (self.value(value), self.operand(*other)) {
                (Value::Operand(Operand::Thing(one)), Operand::Thing(other)) => {
                    Test::constant(one == other)
                }
                (Value::Operand(one @ Operand::Thing(_)), other) => Test::Same(other.into(), one),
                (value, other) => Test::Same(value, other),
            },
            Test::Below(value, other) => Test::Below(self.value(value), self.operand(*other)),
            Test::In(thing, place) => Test::In(self.operand(*thing), self.value(place)),
            Test::Within(thing, place) => Test::Within(self.operand(*thing), self.value(place)),
            Test::CarriedOrHere(thing) => Test::CarriedOrHere(self.operand(*thing)),
            Test::InSight(thing) => Test::InSight(self.operand(*thing)),
            Test::Visible(thing) => Test::Visible(self.operand(*thing)),
            Test::Reachable(thing) => Test::Reachable(self.operand(*thing)),
            Test::Equals(number, to) => Test::Equals(self.number(*number), self.amount(*to)),
            Test::AtMost(number, to) => Test::AtMost(self.number(*number), self.amount(*to)),
            Test::SaysFor(owner, texts) => Test::SaysFor(self.operand(*owner), texts.clone()),
            Test::Word(word) => Test::Word(self.operand(*word)),
            Test::Holds(place, count) => Test::Holds(self.value(place), *count),
            Test::HasTrait(thing, which) => {
                match (self.value(thing), &self.model.traits[usize::from(which.0)][..]) {
                    (Value::Operand(Operand::Thing(thing)), all) => {
                        Test::constant(all.contains(&thing))
                    }
                    (_, []) => Test::NEVER,
                    (value, &[only]) => Test::Same(value, only.into()),
                    (value, _) => Test::HasTrait(value, *which),
                }
            }
            Test::HasState(_, state) if !self.can_hold(*state) => Test::NEVER,
            Test::HasState(thing, state) => Test::HasState(self.value(thing), *state),
            Test::Flag(flag)
                if *flag != Flag::ROOM_CHANGED && !self.usage.flags_set.contains(flag) =>
            {
                Test::NEVER
            }
            Test::Stops(call) => {
                self.inline_test(call).unwrap_or_else(|| Test::Stops(self.call(call)))
            }
            test => test.clone(),
        }
    }

    /// `kind` is `All` or `Any`.
    fn combine(&self, tests: &[Test], kind: fn(Vec<Test>) -> Test) -> Test {
        let neutral = kind(Vec::new());
        let mut flat = Vec::new();
        for test in tests.iter().map(|test| self.test(test)) {
            match (test, &neutral) {
                (Test::All(tests), Test::All(_)) | (Test::Any(tests), Test::Any(_)) => {
                    flat.extend(tests)
                }
                (test, _) if test == !neutral.clone() => {
                    // This settles the answer, but what came before it must still be done.
                    while flat.pop_if(|last| is_pure(last, self.questions)).is_some() {}
                    flat.push(test);
                    break;
                }
                (test, _) => flat.push(test),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { kind(flat) }
    }

    fn value(&self, value: &Value) -> Value {
        match value {
            Value::Operand(operand) => self.operand(*operand).into(),
            Value::Parent(thing) => Value::Parent(self.operand(*thing)),
            Value::Property(owner, property) => {
                match (self.value(owner), self.operand(*property)) {
                    (_, Operand::Thing(it))
                        if self.model.properties[usize::from(it.0)].is_empty() =>
                    {
                        Thing::NOTHING.into()
                    }
                    (owner, property) => Value::Property(Box::new(owner), property),
                }
            }
        }
    }

    fn number(&self, number: Number) -> Number {
        let Number::Of(owner, property) = number else { return number };
        let owner = self.operand(owner);
        match self.stated(owner, property) {
            Some(place) => Number::Fixed(usize::from(place / 2)),
            None => Number::Of(owner, property),
        }
    }

    fn amount(&self, amount: Amount) -> Amount {
        match amount {
            Amount::Constant(_) => amount,
            Amount::Number(number) => Amount::Number(self.number(number)),
            Amount::Measure(owner, property) => match self.stated(self.operand(owner), property) {
                Some(measure) => Amount::Constant(measure.into()),
                None => Amount::Measure(self.operand(owner), property),
            },
        }
    }

    /// The property's value, if it is known before play.
    fn stated(&self, owner: Operand, property: Thing) -> Option<u8> {
        let values = &self.model.properties[usize::from(property.0)];
        match owner {
            Operand::Thing(thing) => {
                Some(values.iter().find(|it| it.0 == thing).map_or(0, |it| it.1))
            }
            Operand::Variable(_) => values.is_empty().then_some(0),
        }
    }

    fn operand(&self, operand: Operand) -> Operand {
        match (operand, self.given) {
            (Operand::Variable(variable), Some((parameter, given))) if variable == parameter => {
                given
            }
            (Operand::Variable(variable), _)
                if !self.is_shared(variable)
                    && !self.usage.variables_assigned.contains(&variable) =>
            {
                self.model.variables[variable.0].initial.into()
            }
            _ => operand,
        }
    }

    fn call(&self, call: &Call) -> Call {
        let is_wanted = self.routine(call.routine).parameter.is_some();
        let argument = call.argument.as_ref().filter(|_| is_wanted);
        Call { routine: call.routine, argument: argument.map(|it| self.value(it)) }
    }

    /// The callee's steps, if they take no more room than calling it. With no `stop`, its
    /// stopping goes no further.
    fn inline(&self, call: &Call, stop: Option<Step>) -> Option<Vec<Step>> {
        let routine = self.routine(call.routine);
        let used = &self.uses[call.routine.0];
        let is_small = used.size <= 1 && routine.parameter.is_none() && used.calls.is_empty();
        if call.routine == self.within || !(is_small || self.is_called_once(call, used)) {
            return None;
        }
        if !self.merges && used.size > 0 {
            return None;
        }
        // Copies of one routine never nest, so its number can name the block.
        let id = BlockId(usize::MAX - call.routine.0);
        let mut body = routine.steps.clone();
        replace(&mut body, &Step::Return, &Step::Leave(id));
        replace(&mut body, &Step::Stop, &stop.unwrap_or(Step::Leave(id)));
        let body = vec![Step::Block(id, body)];
        Some(match routine.parameter.zip(self.call(call).argument) {
            Some((parameter, Value::Operand(given))) if self.stays(parameter, given, used) => {
                Simplifier { given: Some((parameter, given)), ..*self }.steps(&body)
            }
            Some((parameter, given)) => [vec![Step::Assign(parameter, given)], body].concat(),
            None => body,
        })
    }

    /// A routine that only asks something becomes that question.
    fn inline_test(&self, call: &Call) -> Option<Test> {
        let routine = self.routine(call.routine);
        let test = match &routine.steps[..] {
            _ if call.routine == self.within => return None,
            [] => return Some(Test::NEVER),
            [Step::Stop] => return Some(Test::ALWAYS),
            _ if !self.merges => return None,
            steps => question(steps, self.questions)?,
        };
        let used = &self.uses[call.routine.0];
        let is_simple = |test: &Test| !matches!(test, Test::All(_) | Test::Any(_));
        let is_small = used.calls.is_empty()
            && if let Test::Not(it) = test { is_simple(it) } else { is_simple(test) };
        let given = match routine.parameter.zip(self.call(call).argument) {
            Some((parameter, Value::Operand(given))) => Some((parameter, given)),
            Some(_) => return None,
            None => None,
        };
        (is_small || self.is_called_once(call, used))
            .then(|| Simplifier { given, ..*self }.test(test))
    }

    fn is_called_once(&self, call: &Call, used: &Usage) -> bool {
        self.usage.calls.get(&call.routine) == Some(&1) && used.size <= LARGEST_INLINED
    }

    /// Whether the argument is sure to equal the parameter all through the routine.
    fn stays(&self, parameter: Variable, given: Operand, used: &Usage) -> bool {
        let is_fixed = match given {
            Operand::Thing(_) => true,
            Operand::Variable(variable) => {
                let is_private =
                    !self.is_shared(variable) && !self.model.variables[variable.0].saved;
                !used.variables_assigned.contains(&variable)
                    && variable != Variable::HERE
                    && (is_private || used.calls.is_empty() && !used.performs)
            }
        };
        is_fixed && !used.variables_assigned.contains(&parameter)
    }

    fn routine(&self, id: RoutineId) -> &Routine {
        &self.model.routines[id.0]
    }

    /// The engine reads or writes it too.
    fn is_shared(&self, variable: Variable) -> bool {
        let last = if self.model.nested { Variable::ADVERB } else { Variable::WORD };
        let pronouns = self.model.grammar.as_ref().map_or(0..0, |it| it.it.0..it.it.0 + 3);
        variable <= last || pronouns.contains(&variable.0)
    }

    fn is_read(&self, variable: Variable) -> bool {
        self.is_shared(variable) || self.usage.variables_read.contains(&variable)
    }

    fn is_engines(&self, flag: Flag) -> bool {
        flag <= if self.model.nested { Flag::INTERRUPTED } else { Flag::OVER }
    }

    fn flag_matters(&self, flag: Flag) -> bool {
        self.usage.flags_read.contains(&flag) && self.usage.flags_set.contains(&flag)
    }

    fn can_hold(&self, state: State) -> bool {
        self.usage.states_set.contains(&state)
            || !self.model.states[usize::from(state.0)].is_empty()
    }

    fn state_matters(&self, state: State) -> bool {
        self.can_hold(state) && (state == State::SHUT || self.usage.states_read.contains(&state))
    }
}

/// Drops the step where it comes last, in the list or in a branch at its end.
fn drop_last(steps: &mut Vec<Step>, needless: &Step) {
    steps.pop_if(|last| last == needless);
    match steps.last_mut() {
        Some(Step::If(_, then, otherwise)) => {
            drop_last(then, needless);
            drop_last(otherwise, needless);
        }
        Some(Step::Block(_, body)) => drop_last(body, needless),
        _ => {}
    }
}

/// Joins neighbouring texts, unless that would store a shared one twice.
fn join_texts(steps: &mut Vec<Step>, uses: &BTreeMap<String, usize>) {
    let is_own = |text: &String| text.len() <= 1 || uses.get(text).is_none_or(|&count| count == 1);
    steps.dedup_by(|next, kept| match (kept, next) {
        (Step::Say(first), Step::Say(second)) if is_own(first) && is_own(second) => {
            *first += second;
            true
        }
        _ => false,
    });
    for step in steps {
        match step {
            Step::If(_, then, otherwise) => {
                join_texts(then, uses);
                join_texts(otherwise, uses);
            }
            Step::Each(_, _, body) | Step::Block(_, body) => join_texts(body, uses),
            _ => {}
        }
    }
}

fn replace(steps: &mut [Step], old: &Step, new: &Step) {
    for step in steps {
        match step {
            Step::If(_, then, otherwise) => {
                replace(then, old, new);
                replace(otherwise, old, new);
            }
            Step::Each(_, _, body) | Step::Block(_, body) => replace(body, old, new),
            step if step == old => *step = new.clone(),
            _ => {}
        }
    }
}
