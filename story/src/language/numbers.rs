//! Numbers: the story's own, those that each of some things has, and fixed measures.

use super::Compiler;
use super::declare::LARGEST_NUMBER;
use super::names::{Range, Symbol};
use super::reader::{Name, Reader};
use super::source::Checked;
use super::things::as_trait;
use crate::model::{Amount, Arithmetic, Number, Step, Test, Thing, Value};

const BYTE: Range = Range { least: 0, most: 255 };
pub const ANY_AMOUNT: Range = Range { least: 1, most: LARGEST_NUMBER as i16 };

/// `measure NAME [N]`, or `number NAME … for TRAIT`
pub struct PerThing<'a> {
    /// Gives each thing's measure, or where its number is kept.
    pub property: Thing,
    pub range: Range,
    pub usual: i16,
    /// The trait of the things that have the number. A measure has none.
    pub owners: Option<Name<'a>>,
    /// The things that start otherwise.
    pub stated: Vec<(Thing, i16)>,
}

pub fn as_number(symbol: Symbol) -> Option<(Number, Range)> {
    match symbol {
        Symbol::Number(number, range) | Symbol::Timer(number, range) => Some((number, range)),
        _ => None,
    }
}

fn as_per_thing(symbol: Symbol) -> Option<usize> {
    if let Symbol::PerThing(index) = symbol { Some(index) } else { None }
}

impl<'a> Compiler<'a> {
    pub fn declare_measure(&mut self, name: Name<'a>, reader: &mut Reader<'a>) -> Checked<()> {
        let usual = if reader.sees_number() { reader.number_in(0, 255)? } else { 0 };
        self.declare_per_thing(name, BYTE, usual as i16, None)
    }

    pub fn declare_per_thing(
        &mut self,
        name: Name<'a>,
        range: Range,
        usual: i16,
        owners: Option<Name<'a>>,
    ) -> Checked<()> {
        let property = self.new_property(name.span)?;
        self.per_thing.push(PerThing { property, range, usual, owners, stated: Vec::new() });
        self.define(name, Symbol::PerThing(self.per_thing.len() - 1))
    }

    /// `NAME N`, under a thing.
    pub fn state_per_thing(
        &mut self,
        thing: Thing,
        index: usize,
        reader: &mut Reader<'a>,
    ) -> Checked<()> {
        let (span, PerThing { range, stated, .. }) = (reader.span(), &mut self.per_thing[index]);
        let value = reader.number_in(range.least.into(), range.most.into())? as i16;
        if stated.iter().any(|it| it.0 == thing) {
            return span.fail("this has been said already");
        }
        stated.push((thing, value));
        Ok(())
    }

    /// Gives the things their measures and numbers, once their traits are known.
    pub fn settle_per_thing(&mut self, index: usize) -> Checked<()> {
        let PerThing { property, usual, owners, ref stated, .. } = self.per_thing[index];
        let stated = stated.clone();
        let value_of = |thing| stated.iter().find(|it| it.0 == thing).map_or(usual, |it| it.1);
        let Some(owners) = owners else {
            let is_thing = |thing: &Thing| self.start_place(*thing).is_some();
            let things = self.things.keys().copied();
            let measured = things.filter(|it| is_thing(it) || stated.iter().any(|s| s.0 == *it));
            for thing in Vec::from_iter(measured.filter(|&thing| value_of(thing) != 0)) {
                self.set_property(thing, property, Thing(value_of(thing) as u8));
            }
            return Ok(());
        };
        let which = self.find(owners, "a trait", as_trait)?;
        let things = self.model.traits[usize::from(which.0)].clone();
        if let Some((stray, _)) = stated.iter().find(|it| !things.contains(&it.0)) {
            let Name { text, span } = self.things[stray].name;
            return span
                .fail(format!("`{text}` is not `{}`, so it has no such number", owners.text));
        }
        for thing in things {
            let number = self.new_number(value_of(thing), self.things[&thing].name.span)?;
            self.set_property(thing, property, Thing(number.place()));
        }
        Ok(())
    }

    pub fn sees_quantity(&self, reader: &Reader) -> bool {
        let Ok(name) = reader.clone().name() else { return false };
        let meaning = self.lookup(name, Some).filter(|_| !self.is_local(name));
        meaning.and_then(as_number).is_some()
            || reader.after(1).sees("of") && self.lookup(name, as_per_thing).is_some()
    }

    /// `NUMBER`, or `NAME of THING` for a number or a measure.
    pub fn quantity(&mut self, reader: &mut Reader) -> Checked<(Amount, Range)> {
        let name = reader.name().map_err(|_| reader.expected("a number"))?;
        if !reader.eat("of") {
            let (number, range) = self.find(name, "a number", as_number)?;
            return Ok((Amount::Number(number), range));
        }
        let index = self.find(name, "a measure, or a number that things have", as_per_thing)?;
        let owner = self.holder(reader)?.operand()?;
        let PerThing { property, range, owners, .. } = self.per_thing[index];
        Ok(match owners {
            Some(_) => (Amount::Number(Number::Of(owner, property)), range),
            None => (Amount::Measure(owner, property), range),
        })
    }

    /// A quantity that can be changed.
    pub fn number(&mut self, reader: &mut Reader) -> Checked<(Number, Range)> {
        let start = reader.span();
        match self.quantity(reader)? {
            (Amount::Number(number), range) => Ok((number, range)),
            _ => Err(reader
                .since(start)
                .problem("this needs a number, and a measure is fixed")
                .help("put the measure in a number first: now NUMBER is MEASURE of THING")),
        }
    }

    /// A figure within the range, or a quantity. Also gives what it can be.
    pub fn amount(&mut self, reader: &mut Reader, range: Range) -> Checked<(Amount, Range)> {
        let figure = if reader.sees_number() {
            reader.number_in(range.least.into(), range.most.into())? as i16
        } else if !self.sees_quantity(reader) && reader.eat("maximum_score") {
            self.maximum_score() as i16
        } else {
            return self.quantity(reader);
        };
        Ok((Amount::Constant(figure), Range { least: figure, most: figure }))
    }

    /// `QUANTITY (is | is not | = | < | <= | > | >=) AMOUNT`
    pub fn comparison(&mut self, reader: &mut Reader) -> Checked<Test> {
        let start = reader.span();
        let (left, range) = self.quantity(reader)?;
        let operators = ["is not", "is", "=", "<=", ">=", "<", ">"];
        let Some(operator) = operators.into_iter().find(|it| reader.eat(it)) else {
            return Err(reader.expected("`is`, `<`, `<=`, `>` or `>=`"));
        };
        let (right, _) = self.amount(reader, range)?;
        let test = match (operator, right) {
            ("<=" | ">", _) => at_most(left, right),
            ("<" | ">=", Amount::Constant(figure)) if figure == range.least => Some(Test::NEVER),
            ("<" | ">=", Amount::Constant(figure)) => at_most(left, Amount::Constant(figure - 1)),
            ("<" | ">=", _) => at_most(right, left).map(|test| !test),
            _ => equals(left, right).or_else(|| equals(right, left)),
        };
        let test = test.ok_or_else(|| {
            let problem = reader.since(start).problem("two measures cannot be compared");
            problem.help("put one in a number first: now NUMBER is MEASURE of THING")
        })?;
        Ok(if matches!(operator, "is not" | ">" | ">=") { !test } else { test })
    }

    /// Changes a number, which stops at the ends of its range.
    pub fn calculate(
        &mut self,
        target: (Number, Range),
        how: Arithmetic,
        by: (Amount, Range),
    ) -> Vec<Step> {
        let ((number, range), (amount, by)) = (target, by);
        if range == Range::WHOLE {
            self.model.signed_numbers |=
                how == Arithmetic::Subtract || by.least == by.most && by.most < 0;
            return vec![Step::Calculate(number, how, amount)];
        }
        let (least, most) = match how {
            Arithmetic::Add => (range.least + by.least, range.most + by.most),
            Arithmetic::Subtract => (range.least - by.most, range.most - by.least),
            _ => (by.least, by.most),
        };
        let set = |value| vec![Step::Calculate(number, Arithmetic::Set, Amount::Constant(value))];
        let at_most = |value| Test::AtMost(number, Amount::Constant(value));
        let mut steps = vec![Step::Calculate(number, how, amount)];
        if let (Arithmetic::Subtract, Amount::Constant(amount)) = (how, amount) {
            return vec![Step::If(at_most(range.least + amount), set(range.least), steps)];
        }
        self.model.signed_numbers |= least < 0;
        steps
            .extend((most > range.most).then(|| Step::when(!at_most(range.most), set(range.most))));
        steps.extend(
            (least < range.least).then(|| Step::when(at_most(range.least), set(range.least))),
        );
        steps
    }
}

fn equals(left: Amount, right: Amount) -> Option<Test> {
    match (left, right) {
        (Amount::Number(number), _) => Some(Test::Equals(number, right)),
        (Amount::Measure(owner, property), Amount::Constant(figure)) => {
            Some(Test::Same(Value::of(owner, property), Thing(figure as u8).into()))
        }
        _ => None,
    }
}

fn at_most(left: Amount, right: Amount) -> Option<Test> {
    match (left, right) {
        (Amount::Number(number), _) => Some(Test::AtMost(number, right)),
        (_, Amount::Number(number)) => {
            Some(Test::Any(vec![!Test::AtMost(number, left), Test::Equals(number, left)]))
        }
        (Amount::Measure(owner, property), Amount::Constant(figure)) => {
            let below = |limit| Test::Below(Value::of(owner, property), Thing(limit).into());
            Some(u8::try_from(figure + 1).map_or(Test::ALWAYS, below))
        }
        _ => None,
    }
}
