//! Simplifies tests, and the values and numbers that they and steps work on.

use super::Simplifier;
use super::purity::is_pure;
use crate::model::{Amount, Call, Flag, Number, Operand, Test, Thing, Value};

impl Simplifier<'_> {
    pub(super) fn test(&self, test: &Test) -> Test {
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
            Test::SaysExits(room) => Test::SaysExits(self.operand(*room)),
            Test::Flag(_)
            | Test::Chance(_)
            | Test::WordMatched
            | Test::PerformStops(_)
            | Test::Saves
            | Test::Restores
            | Test::Undoes => test.clone(),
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

    pub(super) fn value(&self, value: &Value) -> Value {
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

    pub(super) fn number(&self, number: Number) -> Number {
        let Number::Of(owner, property) = number else { return number };
        let owner = self.operand(owner);
        match self.stated(owner, property) {
            Some(place) => Number::Fixed(usize::from(place / 2)),
            None => Number::Of(owner, property),
        }
    }

    pub(super) fn amount(&self, amount: Amount) -> Amount {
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

    pub(super) fn operand(&self, operand: Operand) -> Operand {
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

    pub(super) fn call(&self, call: &Call) -> Call {
        let is_wanted = self.routine(call.routine).parameter.is_some();
        let argument = call.argument.as_ref().filter(|_| is_wanted);
        Call { routine: call.routine, argument: argument.map(|it| self.value(it)) }
    }
}
