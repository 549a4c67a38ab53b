//! Simplifies steps.

use super::purity::is_pure;
use super::{Simplifier, drop_last};
use crate::model::{Among, Step, Test};

impl Simplifier<'_> {
    pub(super) fn steps(&self, steps: &[Step]) -> Vec<Step> {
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
            Step::Exchange(number, other) => {
                Step::Exchange(self.number(*number), self.number(*other))
            }
            Step::Leave(_)
            | Step::Stop
            | Step::Return
            | Step::Halt
            | Step::SetFlag(..)
            | Step::Say(_)
            | Step::Echo
            | Step::BeginPanel
            | Step::BeginStatus
            | Step::EndPanel
            | Step::Pause
            | Step::Restart => step.clone(),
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
}
