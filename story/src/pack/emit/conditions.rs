//! Turns tests into instructions. One that fails goes where the last `If` said.

use rushlight_engine::{Op, Thing};

use super::registers::Known;
use super::{Emitter, Given, HERE};
use crate::model::{Test, Value};
use crate::pack::program::{Instruction, Label};

impl Emitter<'_> {
    /// Goes on if the test holds, or if negated does not; otherwise goes to `failed`.
    pub(super) fn test(&mut self, test: &Test, negated: bool, failed: Label) {
        let program = self.program;
        let mut about = |value: &Value, op: Op, given: Given| {
            self.subject(value);
            (op, given)
        };
        let (op, given) = match test {
            Test::Not(test) => return self.test(test, !negated, failed),
            Test::All(tests) | Test::Any(tests) if matches!(test, Test::All(_)) != negated => {
                return tests.iter().for_each(|test| self.test(test, negated, failed));
            }
            Test::All(tests) | Test::Any(tests) => return self.any(tests, negated, failed),
            Test::Same(HERE, room) => (Op::At, (*room).into()),
            Test::Same(value, other) => about(value, Op::Same, (*other).into()),
            Test::Below(value, other) => about(value, Op::Below, (*other).into()),
            Test::Within(thing, holder) => about(holder, Op::Within, (*thing).into()),
            Test::Holds(place, count) => about(place, Op::Holds, (*count).into()),
            Test::HasTrait(thing, which) => about(thing, Op::HasTrait, program.row(*which).into()),
            Test::HasState(thing, state) => about(thing, Op::HasState, state.0.into()),
            Test::In(thing, place) => {
                (self.by_place(place, [Op::Carried, Op::Here, Op::Gone, Op::In]), (*thing).into())
            }
            Test::CarriedOrHere(thing) => (Op::CarriedOrHere, (*thing).into()),
            Test::InSight(thing) => (Op::InSight, (*thing).into()),
            Test::Visible(thing) => (Op::Visible, (*thing).into()),
            Test::Reachable(thing) => (Op::Reachable, (*thing).into()),
            Test::Flag(flag) => (Op::Flag, flag.0.into()),
            Test::Chance(percent) => (Op::Chance, (*percent).into()),
            Test::Equals(number, amount) => (Op::Equals, self.amount(*number, *amount)),
            Test::AtMost(number, amount) => (Op::AtMost, self.amount(*number, *amount)),
            Test::Word(word) => (Op::Word, (*word).into()),
            Test::WordMatched => (Op::WordMatched, Given::Nothing),
            Test::Stops(call) => {
                self.call(call);
                (Op::Stopped, Given::Nothing)
            }
            Test::PerformStops(variable) => {
                self.put(Op::Perform, Given::Variable(*variable));
                *self.known() = Known::default();
                (Op::Stopped, Given::Nothing)
            }
            Test::SaysExits(room) => (Op::SayExits, (*room).into()),
            Test::SaysFor(owner, texts) => {
                let numbers =
                    texts.iter().map(|(thing, text)| (*thing, self.messages.number(text)));
                self.messages.by_thing = numbers.collect();
                let number = Value::of(*owner, Thing(self.model.properties.len() as u8));
                let (skipped, is_none) = (self.label(), Test::Same(number, Thing::NOTHING.into()));
                self.test(&is_none, true, if negated { skipped } else { failed });
                self.put(Op::Say, Given::Subject);
                if negated {
                    self.jump(Op::Skip, failed);
                }
                return self.place(skipped);
            }
            Test::Saves => (Op::Save, Given::Nothing),
            Test::Restores | Test::Undoes => {
                self.forget_state();
                (if *test == Test::Undoes { Op::Undo } else { Op::Restore }, Given::Nothing)
            }
        };
        self.check(op, given, negated, failed);
    }

    /// Each test but the last is turned round, so that its failure is the jump to success.
    fn any(&mut self, tests: &[Test], negated: bool, failed: Label) {
        let Some((last, others)) = tests.split_last() else { return self.jump(Op::Skip, failed) };
        let passed = self.label();
        others.iter().for_each(|test| self.test(test, !negated, passed));
        self.test(last, negated, failed);
        self.place(passed);
    }

    pub(super) fn check(&mut self, op: Op, given: Given, negated: bool, failed: Label) {
        if self.known().on_failure.replace(failed) != Some(failed) {
            // Ahead of the test's preparations, so that it can join with a `Stop` before them.
            let start =
                self.code.len() - self.code.iter().rev().take_while(|it| it.prepares()).count();
            self.code.insert(start, Instruction::Jump(Op::If, failed));
        }
        self.push(op, given, negated);
        self.arrive(failed, self.known.clone());
    }
}
