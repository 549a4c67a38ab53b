//! The statements that change the world. Each function reads the form in its comment.

use super::Compiler;
use super::declare::LARGEST_NUMBER;
use super::names::{Kind, Range, Symbol};
use super::numbers::{ANY_AMOUNT, as_number};
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use super::values::Typed;
use crate::model::{Amount, Arithmetic, Operand, Step, Thing, Value, Variable};

impl<'a> Compiler<'a> {
    /// `now [not] FLAG`, `now NUMBER is AMOUNT`, `now VARIABLE is VALUE` or `now THING is [not] STATE`
    pub fn now(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        if self.sees_quantity(reader) {
            let (number, range) = self.number(reader)?;
            reader.expect("is")?;
            let amount = self.amount(reader, range)?;
            return Ok(self.calculate((number, range), Arithmetic::Set, amount));
        }
        let negated = reader.eat("not");
        let mut after = *reader;
        let name = after.name()?;
        if negated || !after.sees("is") && !after.sees("of") {
            *reader = after;
            let flag = self.find(name, "a flag", |it| {
                if let Symbol::Flag(flag) = it { Some(flag) } else { None }
            })?;
            return Ok(vec![Step::SetFlag(flag, !negated)]);
        }
        match self.lookup(name, Some).filter(|_| !self.is_local(name)) {
            Some(Symbol::Choice(choice)) => {
                *reader = after.after(1);
                let (variable, value) = self.choice_value(choice, reader.name()?)?;
                Ok(vec![Step::Assign(variable, value.into())])
            }
            Some(Symbol::Flag(_)) if self.try_value(name).is_none() => {
                let help = format!("write `now {0}` or `now not {0}`", name.text);
                Err(name.span.problem("a flag takes no value").help(help))
            }
            _ => {
                let subject = self.value(reader)?;
                reader.expect("is")?;
                self.now_is(subject, reader)
            }
        }
    }

    fn now_is(&mut self, subject: Typed, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        if self.is_classic
            && let Some(step) = self.classic_assignment(&subject, reader)?
        {
            return Ok(vec![step]);
        }
        let negated = reader.eat("not");
        let mut after = *reader;
        let name = after.name()?;
        if matches!(name.text, "in" | "on" | "carried")
            && !after.is_done()
            && !after.sees("of")
            && subject.kind != Kind::Direction
        {
            return Err(name
                .span
                .problem("`now` does not move things")
                .help("write: move THING to PLACE"));
        }
        let as_state =
            |it| if let Symbol::State(state, holds) = it { Some((state, holds)) } else { None };
        if let Some((variable, value)) =
            subject.constant().and_then(|it| self.owned_value(it, name)).filter(|_| !negated)
        {
            *reader = after;
            return Ok(vec![Step::Assign(variable, value.into())]);
        }
        if let Some((state, holds)) = self.lookup(name, as_state) {
            *reader = after;
            let subject = subject.of_kind(&[self.any_or(Kind::Thing), Kind::Room])?;
            subject.constant().map_or(Ok(()), |thing| self.check_state(thing, state, name.span))?;
            let set = |number| Step::SetState(subject.value.clone(), number, holds != negated);
            return Ok(self.states[state].number.map(set).into_iter().collect());
        }
        match subject.operand() {
            Ok(Operand::Variable(variable)) if !negated && variable != Variable::HERE => {
                // The library turns words into actions and directions.
                let kind = if self.in_library(name.span) { Kind::Any } else { subject.kind };
                let value = self.value(reader)?.of_kind(&[kind])?;
                let value = match kind {
                    Kind::Action => {
                        return Err(subject
                            .span
                            .problem("the action cannot be set")
                            .help("use `do`"));
                    }
                    Kind::Direction => self.as_direction(value)?,
                    Kind::Any => self.as_part_of_the_world(value)?,
                    _ => value,
                };
                Ok(vec![Step::Assign(variable, value.value)])
            }
            _ => {
                let owned = self
                    .choices
                    .iter()
                    .filter(|it| it.owner.is_some() && it.owner == subject.constant());
                let values: Vec<&str> = owned.flat_map(|it| it.values.clone()).collect();
                Err(self.not_found(name, "a state that this can be in", &values, |it| {
                    as_state(it).is_some()
                }))
            }
        }
    }

    /// `add AMOUNT to NUMBER`, `subtract AMOUNT from NUMBER` or `score N`
    pub fn arithmetic(&mut self, keyword: Name, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        let amount =
            self.amount(reader, if self.is_classic { Range::WHOLE } else { ANY_AMOUNT })?;
        let (how, link) = if keyword.text == "subtract" {
            (Arithmetic::Subtract, "from")
        } else {
            (Arithmetic::Add, "to")
        };
        let target = if keyword.text == "score" {
            self.found.points = (self.found.points + self.most_scored(amount)).min(LARGEST_NUMBER);
            as_number(self.stock("score")).expect("the library keeps the score in a number")
        } else {
            reader.expect(link)?;
            self.number(reader)?
        };
        Ok(self.calculate(target, how, amount))
    }

    /// A measure of a thing that is not named is taken to be scored once for every thing.
    fn most_scored(&self, (amount, range): (Amount, Range)) -> i32 {
        let Amount::Measure(owner, property) = amount else { return range.most.into() };
        let may_be = |thing| !matches!(owner, Operand::Thing(named) if named != thing);
        let measures = self.model.properties[usize::from(property.0)].iter();
        measures.filter(|it| may_be(it.0)).map(|it| i32::from(it.1)).sum()
    }

    pub fn maximum_score(&self) -> i32 {
        self.header.maximum_score.unwrap_or(self.known.points)
    }

    pub fn checked_move(&self, thing: Operand, place: Value, span: Span) -> Checked<Vec<Step>> {
        if thing == self.model.player.into() && place == Thing::NOTHING.into() {
            return Err(span.problem("the player must be somewhere").help("use `lose`"));
        }
        if place == Value::Operand(thing) {
            return span.fail("a thing cannot be inside itself");
        }
        Ok(self.moving(thing, place))
    }

    /// What is moved is no longer worn.
    pub fn moving(&self, thing: Operand, place: Value) -> Vec<Step> {
        if let Value::Operand(room) = place
            && self.is_classic
            && thing == self.model.player.into()
        {
            return vec![Step::Go(room)];
        }
        let mut steps = vec![Step::Move(thing, place)];
        if let Some(&(Symbol::State(worn, _), _)) = self.library.get("worn")
            && let Some(state) = self.states[worn].number
            && !matches!(thing, Operand::Thing(thing) if !self.has(thing, "wearable"))
        {
            steps.push(Step::SetState(thing.into(), state, false));
        }
        steps
    }
}
