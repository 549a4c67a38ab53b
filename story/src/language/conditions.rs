//! Conditions. Each function reads the form in its comment.

use super::Compiler;
use super::classic::flattened;
use super::names::{Callable, Kind, Symbol};
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use super::values::Typed;
use crate::model::{Call, Operand, Test, Thing, Value, Variable};

const PREDICATES: &[&str] =
    &["carried", "here", "inside", "nothing", "nowhere", "reachable", "visible"];
const BUILT_IN: &[&str] = &["meta", "restored", "saved", "scored", "undone"];

fn is_predicate(symbol: Symbol) -> bool {
    matches!(
        symbol,
        Symbol::Trait(_)
            | Symbol::State(..)
            | Symbol::Condition(Callable { takes_thing: true, .. })
    )
}

impl<'a> Compiler<'a> {
    /// `ALL [or ALL]…`
    pub fn condition(&mut self, reader: &mut Reader) -> Checked<Test> {
        let mut tests = vec![self.all(reader)?];
        while reader.eat("or") {
            tests.push(self.all(reader)?);
        }
        Ok(if tests.len() == 1 { tests.remove(0) } else { Test::Any(tests) })
    }

    /// `SINGLE [and SINGLE]…`
    fn all(&mut self, reader: &mut Reader) -> Checked<Test> {
        let mut tests = vec![self.clause(reader, Self::single)?];
        while reader.eat("and") {
            tests.push(self.clause(reader, Self::single)?);
        }
        Ok(if tests.len() == 1 { tests.remove(0) } else { Test::All(tests) })
    }

    fn single(&mut self, reader: &mut Reader) -> Checked<Test> {
        self.guarded_test(|compiler| compiler.bare_single(reader))
    }

    /// `not SINGLE`, `(CONDITION)`, a chance, a comparison, a claim about a value, or a name.
    fn bare_single(&mut self, reader: &mut Reader) -> Checked<Test> {
        let span = reader.span();
        if reader.eat("not") {
            return Ok(!self.nested(span, |compiler| compiler.single(reader))?);
        }
        if reader.eat("(") {
            let test = self.nested(span, |compiler| compiler.condition(reader))?;
            return reader.expect(")").map(|()| test);
        }
        if reader.sees_number() {
            return chance(reader);
        }
        let mut after = *reader;
        let name = after.name().map_err(|_| reader.expected("a condition"))?;
        let meaning = self.lookup(name, Some).filter(|_| !self.is_local(name));
        match (meaning, after.next_word()) {
            (Some(Symbol::Choice(choice)), _) => {
                *reader = after;
                reader.expect("is")?;
                let negated = reader.eat("not");
                let (variable, value) = self.choice_value(choice, reader.name()?)?;
                Ok(negate_if(negated, Test::Same(variable.into(), value.into())))
            }
            (Some(Symbol::Routine(_)), _)
                if after.sees("stops") || after.after(1).sees("stops") =>
            {
                *reader = after;
                let call = self.call(name, reader)?;
                reader.expect("stops").map(|()| Test::Stops(call))
            }
            (Some(Symbol::Variable(Variable::VERB, _)), "stops") if self.is_classic => {
                *reader = after.after(1);
                Ok(Test::PerformStops(Variable::VERB))
            }
            (_, "<" | "<=" | ">" | ">=" | "=") => self.comparison(reader),
            _ if self.sees_quantity(reader) => self.comparison(reader),
            (_, "is" | "has" | "wears" | "holds" | "of") if self.is_classic => {
                self.claim(reader).map(flattened)
            }
            (_, "is" | "has" | "wears" | "holds" | "of") => self.claim(reader),
            _ if name.text == "exit" => self.claim(reader),
            _ => {
                *reader = after;
                self.named_condition(name)
            }
        }
    }

    /// A flag, a condition, or something true of the thing that the rule is about.
    fn named_condition(&mut self, name: Name) -> Checked<Test> {
        if let Some((variable, value)) =
            self.context.owner.and_then(|owner| self.owned_value(owner, name))
        {
            return Ok(Test::Same(variable.into(), value.into()));
        }
        let fits = |it| matches!(it, Symbol::Flag(_) | Symbol::Condition(_)) || is_predicate(it);
        Ok(match (self.lookup(name, |it| Some(it).filter(|&it| fits(it))), name.text) {
            (Some(Symbol::Flag(flag)), _) => Test::Flag(flag),
            (Some(Symbol::Condition(Callable { id, takes_thing: false })), _) => {
                Test::Stops(Call { routine: id, argument: None })
            }
            (Some(symbol), _) => {
                let subject = self.named_value(Name { text: "it", ..name });
                let unclear = |_| name.span.problem(format!("say which thing is {}", name.text));
                self.described(&subject.map_err(unclear)?, symbol, name)?
            }
            (None, "meta") => !Test::Below(Variable::VERB.into(), Thing(self.first_meta()).into()),
            (None, "scored") => Test::constant(self.maximum_score() != 0),
            (None, "titled") => Test::constant(!self.model.title.is_empty()),
            (None, "credited") => Test::constant(!self.header.author.is_empty()),
            (None, "noun_matched") if self.is_classic => Test::WordMatched,
            (None, "saved") => Test::Saves,
            (None, "restored") => Test::Restores,
            (None, "undone") if !self.two_words => Test::Undoes,
            (None, _) => return Err(self.not_found(name, "a flag or condition", BUILT_IN, fits)),
        })
    }

    /// `VALUE has THING`, `VALUE wears THING`, `VALUE holds …` or `VALUE is [not] PREDICATE`
    fn claim(&mut self, reader: &mut Reader) -> Checked<Test> {
        let subject = self.value(reader)?;
        if reader.eat("is") {
            let negated = reader.eat("not");
            return Ok(negate_if(negated, self.predicate(&subject, reader)?));
        }
        let holder = subject.of_kind(&[Kind::Thing, Kind::Room])?.value;
        if reader.eat("has") {
            return Ok(Test::Within(self.thing(reader)?.operand()?, holder));
        }
        if reader.eat("wears") {
            self.refuse_if_classic("wears", reader.span())?;
            let thing = self.thing(reader)?;
            let worn = self.is_in_stock_state(thing.value.clone(), "worn", thing.span)?;
            return Ok(Test::All(vec![worn, Test::In(thing.operand()?, holder)]));
        }
        if !reader.eat("holds") {
            return Err(reader.expected("`is`, `has`, `wears` or `holds`"));
        }
        let is_empty = reader.eat("nothing");
        if is_empty || reader.eat("anything") {
            return Ok(negate_if(is_empty, Test::Holds(holder, 1)));
        }
        let count = reader.number_in(1, 255)?;
        reader.expect("things").map(|()| Test::Holds(holder, count as u8))
    }

    /// What follows `is`.
    pub fn predicate(&mut self, subject: &Typed, reader: &mut Reader) -> Checked<Test> {
        if self.is_classic
            && let Some(test) = self.classic_predicate(subject, reader)?
        {
            return Ok(test);
        }
        match subject.kind {
            _ if reader.sees("nothing") => {}
            Kind::Action => return self.action_test(&subject.value, reader),
            Kind::Topic => return self.topic(reader),
            Kind::Adverb => {
                return Ok(Test::Same(subject.value.clone(), self.adverb(reader.name()?)?.into()));
            }
            Kind::Direction => {}
            _ => {
                if let Some(test) = self.whereabouts_test(subject, reader)? {
                    return Ok(test);
                }
            }
        }
        let mut after = *reader;
        let mut name = after.name().map_err(|_| reader.expected("a thing, trait or state"))?;
        if matches!(name.text, "a" | "an") {
            name = after.name()?;
        }
        if let Some((variable, value)) =
            subject.constant().and_then(|owner| self.owned_value(owner, name))
        {
            *reader = after;
            return Ok(Test::Same(variable.into(), value.into()));
        }
        // A story's thing called `door` is meant rather than the trait, unless it says `a door`.
        let is_value =
            self.is_local(name) || matches!(self.lookup(name, Some), Some(Symbol::Constant(..)));
        if let Some(symbol) = self.lookup(name, |it| Some(it).filter(|&it| is_predicate(it)))
            && (!is_value || reader.next_word() != name.text)
        {
            *reader = after;
            return self.described(subject, symbol, name);
        }
        if self.try_value(name).is_none() && !after.sees("of") && name.text != "exit" {
            let owned = self
                .choices
                .iter()
                .filter(|it| it.owner.is_some() && it.owner == subject.constant());
            let keywords: Vec<&str> =
                owned.flat_map(|it| &it.values).chain(PREDICATES).copied().collect();
            let fits = |it| is_predicate(it) || matches!(it, Symbol::Constant(..));
            return Err(self.not_found(
                name,
                "a thing, trait or state that fits here",
                &keywords,
                fits,
            ));
        }
        let other = self.value(reader)?.of_kind(&[subject.kind])?;
        Ok(match (&subject.value, other.operand()) {
            (_, Ok(other)) => Test::Same(subject.value.clone(), other),
            (Value::Parent(thing), _) => Test::In(*thing, other.value),
            _ => Test::Same(other.value, subject.operand()?),
        })
    }

    /// `here`, `nowhere`, `visible`, `reachable`, `in sight`, `carried [by X]`, `in X`, `on X`,
    /// `inside X` or `in REGION`
    fn whereabouts_test(&mut self, subject: &Typed, reader: &mut Reader) -> Checked<Option<Test>> {
        let (word, next) = (reader.next_word(), reader.after(1).next_word());
        let has_place = !["", "and", "or", "else", "when", ":", ",", ")"].contains(&next);
        let is_about_place = match word {
            "here" => subject.kind != Kind::Room && subject.operand().is_ok(),
            "in" | "on" | "inside" => has_place,
            _ => matches!(word, "nowhere" | "visible" | "reachable" | "carried"),
        };
        if !is_about_place {
            return Ok(None);
        }
        reader.skip();
        let player = Operand::from(self.model.player);
        let mut after = *reader;
        let region = after.name().ok().and_then(|name| self.lookup(name, Some));
        if let (Some(Symbol::Trait(region)), "in") = (region, word) {
            *reader = after;
            let room = match subject.operand()? {
                thing if thing == player => Variable::HERE.into(),
                _ if subject.kind == Kind::Room => subject.value.clone(),
                thing => Value::Parent(thing),
            };
            return Ok(Some(Test::HasTrait(room, region)));
        }
        let thing = subject.clone().of_kind(&[Kind::Thing])?.operand()?;
        Ok(Some(match word {
            "here" => Test::Within(thing, Variable::HERE.into()),
            "nowhere" => Test::In(thing, Thing::NOTHING.into()),
            "visible" => Test::Visible(thing),
            "reachable" => Test::Reachable(thing),
            "carried" if reader.eat("by") => Test::In(thing, self.holder(reader)?.value),
            "carried" => Test::In(thing, player.into()),
            "in" if reader.eat("sight") => Test::InSight(thing),
            _ => match self.holder(reader)? {
                room if room.kind == Kind::Room && thing == player => {
                    Test::Same(Variable::HERE.into(), room.operand()?)
                }
                holder if word == "inside" || holder.kind == Kind::Room => {
                    Test::Within(thing, holder.value)
                }
                holder => Test::In(thing, holder.value),
            },
        }))
    }

    /// The symbol is a trait, a state or a condition.
    pub fn described(&self, subject: &Typed, symbol: Symbol, name: Name) -> Checked<Test> {
        let value = subject.value.clone();
        Ok(match symbol {
            Symbol::Trait(which) => Test::HasTrait(value, which),
            Symbol::State(state, holds) => {
                subject
                    .constant()
                    .map_or(Ok(()), |thing| self.check_state(thing, state, name.span))?;
                negate_if(
                    !holds,
                    self.states[state].number.map_or(Test::NEVER, |it| Test::HasState(value, it)),
                )
            }
            Symbol::Condition(condition) => {
                subject.clone().of_kind(&[self.any_or(Kind::Thing)])?;
                Test::Stops(Call { routine: condition.id, argument: Some(value) })
            }
            other => return name.span.fail(format!("`{}` is {}", name.text, other.describe())),
        })
    }

    pub fn is_in_stock_state(&self, value: Value, state: &str, span: Span) -> Checked<Test> {
        let subject = Typed { value, kind: Kind::Thing, span };
        self.described(&subject, self.stock(state), Name { text: state, span })
    }

    pub fn find_predicate(&self, name: Name) -> Checked<Symbol> {
        self.find(name, "a trait, state or condition", |it| Some(it).filter(|&it| is_predicate(it)))
    }

    /// One of the values that a line `… is one of` gives this thing.
    pub fn owned_value(&self, owner: Thing, name: Name) -> Option<(Variable, Thing)> {
        let mut owned = (0..self.choices.len()).filter(|&it| self.choices[it].owner == Some(owner));
        owned.find_map(|choice| self.choice_value(choice, name).ok())
    }

    pub fn choice_value(&self, choice: usize, name: Name) -> Checked<(Variable, Thing)> {
        let choice = &self.choices[choice];
        match choice.values.iter().position(|&value| value == name.text) {
            Some(position) => Ok((choice.variable, Thing(position as u8))),
            None => Err(name
                .span
                .problem(format!("`{}` is not one of {}", name.text, choice.values.join(", ")))
                .suggest(name.text, choice.values.iter().copied())),
        }
    }
}

/// `N [turn] in M` or `N%`. The dice have a hundred sides.
pub fn chance(reader: &mut Reader) -> Checked<Test> {
    let start = reader.span();
    let times = reader.number_in(1, 100)?;
    let out_of = if reader.eat("%") {
        100
    } else {
        let _ = reader.eat("turn") || reader.eat("turns");
        reader.expect("in").and_then(|()| reader.number_in(times, 10_000))?
    };
    match (times * 100 + out_of / 2) / out_of {
        0 => reader.since(start).fail("a chance must be at least 1 in 100"),
        percent => Ok(Test::Chance(percent as u8)),
    }
}

fn negate_if(negated: bool, test: Test) -> Test {
    if negated { !test } else { test }
}
