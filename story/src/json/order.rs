//! The order of a turn: the built-in verb, every rule that applies, then at most one event.
//!
//! Conditions see the world as it was before the turn. Most can still be tested just before their
//! rule runs, since nothing earlier could have changed the answer. The rest are tested first, and
//! a flag keeps the answer.

use std::collections::BTreeSet;

use super::lower::{Count, Lowering, Switch};
use super::rule::{Condition, Fact, Rule};
use crate::flat::amount;
use crate::model::{Flag, Step, Test, Thing, Value, Variable};

/// Leaves the verbs and the library enough of the packer's routines.
const MOST_SHARED: usize = 100;

/// What may have changed since the turn began.
#[derive(Default)]
pub struct Changes {
    pub room: bool,
    pub items: BTreeSet<Thing>,
    pub flags: BTreeSet<Flag>,
}

/// What is done for a command before its rules run.
#[derive(Default)]
pub struct BuiltIn {
    /// Does it, and tells whether that answered the command.
    pub answers: Option<Test>,
    pub changes: Changes,
}

impl Changes {
    fn add(&mut self, steps: &[Step]) {
        use crate::model::Operand::Thing;
        Step::each(steps, &mut |step| match *step {
            Step::Go(_) => self.room = true,
            Step::Move(Thing(item), _) => self.items.extend([item]),
            Step::Swap(Thing(one), Value::Operand(Thing(other))) => self.items.extend([one, other]),
            Step::SetFlag(flag, _) => self.flags.extend([flag]),
            _ => {}
        });
    }

    /// A change of room spoils nothing, since a variable keeps the room that the turn began in.
    fn spoil(&self, fact: Fact) -> bool {
        match fact {
            Fact::Carried(item)
            | Fact::Here(item)
            | Fact::CarriedOrHere(item)
            | Fact::CarriedOrHereNow(item)
            | Fact::In(item, _) => self.items.contains(&item),
            Fact::Flag(flag) => self.flags.contains(&flag),
            Fact::CarriesAnything => !self.items.is_empty(),
            Fact::At(_) | Fact::AtNow(_) | Fact::TurnAtMost(_) | Fact::LightIsEmptyNow => false,
        }
    }
}

impl Lowering<'_> {
    /// Steps that run the rules for one command, and stop if it has been answered.
    pub fn command(&mut self, rules: &[(usize, &Rule)], built_in: BuiltIn) -> Vec<Step> {
        // A walk has been made already, and it is an answer whatever the rules do.
        let has_walked = built_in.changes.room;
        let (mut first, mut steps) = (Vec::new(), Vec::new());
        let mut is_answer_kept = false;
        if let Some(answers) = built_in.answers {
            steps.push(keep(answers, self.flag(Switch::Answered)));
            is_answer_kept = true;
        }
        let mut changes = built_in.changes;
        for (position, &(index, rule)) in rules.iter().enumerate() {
            let switch = Switch::RuleApplies(index);
            let tests = self.tests(rule, switch, &changes, has_walked, &mut first);
            let mut body = self.body(index, rule);
            if rules[position + 1..].iter().all(|(_, later)| later.excludes(rule)) {
                body.push(Step::Stop);
            } else {
                changes.add(&rule.steps);
            }
            if !has_walked && body.last() != Some(&Step::Stop) {
                let answered = self.flag(Switch::Answered);
                body.push(Step::SetFlag(answered, true));
                if !is_answer_kept {
                    first.push(Step::SetFlag(answered, false));
                    is_answer_kept = true;
                }
            }
            steps.extend(when_all(tests, body));
        }
        if is_answer_kept && !Step::leave(&steps) {
            steps.push(Step::when(Test::Flag(self.flag(Switch::Answered)), vec![Step::Stop]));
        }
        [first, steps].concat()
    }

    /// A rule for several commands is written once, unless it is as short as a call.
    fn body(&mut self, index: usize, rule: &Rule) -> Vec<Step> {
        let is_short = matches!(rule.steps[..], [] | [Step::Go(_) | Step::Call(_)]);
        let has_room = self.shared.contains_key(&index) || self.shared.len() < MOST_SHARED;
        if is_short || self.file.vocab[index].matches.len() == 1 || !has_room {
            return rule.steps.clone();
        }
        let add = || self.model.add_routine(&rule.name, rule.steps.clone());
        vec![Step::call(*self.shared.entry(index).or_insert_with(add))]
    }

    /// What must be noted as the turn begins, and the steps that run at most one event.
    pub fn events<'r>(
        &mut self,
        rules: impl Iterator<Item = &'r Rule>,
    ) -> anyhow::Result<(Vec<Step>, Vec<Step>)> {
        let mut events = Vec::new();
        for (index, line) in self.file.events.iter().enumerate().filter(|it| it.1.prob > 0.0) {
            events.push((index, line, self.rule(line, index, true)?));
        }
        let mut changes = Changes { room: true, items: self.portable(), ..Changes::default() };
        rules.for_each(|rule| changes.add(&rule.steps));
        // DROP ALL moves whatever an event has handed over.
        let mut given = Changes::default();
        events.iter().for_each(|(_, _, event)| given.add(&event.steps));
        changes.items.extend(given.items);
        let (mut first, mut steps) = (Vec::new(), Vec::new());
        for (index, line, event) in events {
            let mut tests =
                self.tests(&event, Switch::EventIsDue(index), &changes, false, &mut first);
            if line.prob <= 99.0 {
                tests.push(Test::Chance(line.prob.ceil() as u8));
            }
            steps.extend(when_all(tests, [event.steps, vec![Step::Return]].concat()));
        }
        Ok((first, steps))
    }

    /// The tests to make just before a rule. Those that must be made first are added to `first`.
    fn tests(
        &mut self,
        rule: &Rule,
        switch: Switch,
        changes: &Changes,
        has_walked: bool,
        first: &mut Vec<Step>,
    ) -> Vec<Test> {
        let (mut early, mut tests) = (Vec::new(), Vec::new());
        for &condition in &rule.conditions {
            match condition.fact {
                fact if !changes.spoil(fact) => tests.push(self.test(condition, changes.room)),
                Fact::CarriedOrHereNow(item) => {
                    let was = self.former_place(item);
                    first.push(Step::Assign(was, Value::Parent(item.into())));
                    tests.push(!Test::Same(was.into(), self.model.player.into()));
                    tests.push(!Test::Same(was.into(), Variable::HERE.into()));
                }
                _ => early.push(self.test(condition, has_walked)),
            }
        }
        if !early.is_empty() {
            let flag = self.flag(switch);
            first.push(keep(Test::All(early), flag));
            tests.push(Test::Flag(flag));
        }
        tests
    }

    fn test(&mut self, condition: Condition, has_moved: bool) -> Test {
        let room = if has_moved { self.first_room } else { Variable::HERE };
        let player = self.model.player;
        let is_in = |item: Thing, place: Value| Test::In(item.into(), place);
        let test = match condition.fact {
            Fact::Carried(item) => is_in(item, player.into()),
            Fact::Here(item) => is_in(item, room.into()),
            Fact::CarriedOrHere(item) if has_moved => {
                Test::Any(vec![is_in(item, player.into()), is_in(item, room.into())])
            }
            Fact::CarriedOrHere(item) | Fact::CarriedOrHereNow(item) => {
                Test::CarriedOrHere(item.into())
            }
            Fact::In(item, place) => is_in(item, place.into()),
            Fact::At(place) => Test::Same(room.into(), place.into()),
            Fact::AtNow(place) => Test::Same(Variable::HERE.into(), place.into()),
            Fact::Flag(flag) => Test::Flag(flag),
            Fact::CarriesAnything => Test::Holds(player.into(), 1),
            Fact::TurnAtMost(turn) => Test::AtMost(self.number(Count::Turn), amount(turn)),
            Fact::LightIsEmptyNow => Test::AtMost(self.number(Count::Light), amount(0)),
        };
        if condition.holds { test } else { !test }
    }
}

fn keep(test: Test, flag: Flag) -> Step {
    Step::If(test, vec![Step::SetFlag(flag, true)], vec![Step::SetFlag(flag, false)])
}

pub fn when_all(tests: Vec<Test>, steps: Vec<Step>) -> Vec<Step> {
    if tests.is_empty() { steps } else { vec![Step::when(Test::All(tests), steps)] }
}
