//! Tests and values, in the words of the story language.

use anyhow::{Context, Result, bail};

use super::Writer;
use super::names::Named;
use super::page::quoted;
use crate::flat::is_direction;
use crate::model::{Amount, Call, Operand, Test, Thing, Value, Variable};

impl Writer<'_> {
    pub(super) fn condition(&self, test: &Test) -> Result<String> {
        let (parts, link) = match test {
            Test::All(parts) => (&parts[..], " and "),
            Test::Any(parts) => (&parts[..], " or "),
            single => (std::slice::from_ref(single), ""),
        };
        let part = |part: &Test| match part {
            Test::Not(part) => self.single(part, false),
            part => self.single(part, true),
        };
        Ok(parts.iter().map(part).collect::<Result<Vec<_>>>()?.join(link))
    }

    fn single(&self, test: &Test, holds: bool) -> Result<String> {
        let (is, not) = if holds { ("is", "") } else { ("is not", "not ") };
        let name = |named| self.names.of(named);
        Ok(match test {
            Test::All(_) | Test::Any(_) => format!("{not}({})", self.condition(test)?),
            Test::Same(value, other) => self.sameness(value, *other, is)?,
            Test::Word(noun) => self.sameness(&Variable::WORD.into(), *noun, is)?,
            // The readers ask this only when there is a noun.
            _ if *test == is_direction() => format!("noun {is} a direction"),
            Test::In(thing, place) => {
                let place = match self.value(place)? {
                    place if place == "here" || place == "nowhere" => place,
                    place if place == "player" => "carried".into(),
                    place => format!("in {place}"),
                };
                format!("{} {is} {place}", self.operand(*thing)?)
            }
            Test::CarriedOrHere(thing) => format!("{} {is} in sight", self.operand(*thing)?),
            Test::Holds(place, 1) => {
                format!(
                    "{} holds {}",
                    self.value(place)?,
                    if holds { "anything" } else { "nothing" }
                )
            }
            Test::Holds(place, count) => {
                format!("{not}{} holds {count} things", self.value(place)?)
            }
            Test::HasTrait(value, which) => {
                format!("{} {is} {}", self.value(value)?, name(Named::Trait(*which)))
            }
            Test::HasState(value, which) => {
                format!("{} {is} {}", self.value(value)?, name(Named::State(*which)))
            }
            Test::Flag(flag) => format!("{not}{}", name(Named::Flag(*flag))),
            Test::Chance(percent) => format!("{not}{percent}%"),
            Test::Equals(number, Amount::Constant(figure)) => {
                format!("{} {is} {figure}", name(Named::Number(*number)))
            }
            Test::AtMost(number, Amount::Constant(figure)) => {
                format!(
                    "{} {} {figure}",
                    name(Named::Number(*number)),
                    if holds { "<=" } else { ">" }
                )
            }
            Test::WordMatched => format!("{not}noun_matched"),
            Test::Stops(call) => format!("{not}{} stops", self.call(call)?),
            Test::PerformStops(Variable::VERB) => format!("{not}verb stops"),
            Test::SaysExits(Operand::Variable(Variable::HERE)) => {
                format!("{not}{} stops", name(Named::ListExits))
            }
            Test::SaysFor(owner, _) => format!("{not}description {} stops", self.operand(*owner)?),
            Test::Saves => format!("{not}saved"),
            Test::Restores => format!("{not}restored"),
            other => bail!("a classic story cannot ask {other:?}"),
        })
    }

    fn sameness(&self, value: &Value, other: Operand, is: &str) -> Result<String> {
        if let (Value::Operand(Operand::Variable(Variable::HERE)), Operand::Thing(room)) =
            (value, other)
            && room != Thing::NOTHING
        {
            return Ok(format!("player {is} in {}", self.names.thing(room)));
        }
        Ok(format!("{} {is} {}", self.value(value)?, self.like(value, &other.into())?))
    }

    /// The second value, read as the first one's kind: a bare number may be a thing or a word.
    pub(super) fn like(&self, first: &Value, second: &Value) -> Result<String> {
        let &Value::Operand(Operand::Thing(constant)) = second else { return self.value(second) };
        let is_noun = match first {
            Value::Property(_, Operand::Thing(it)) => self.model.labels.properties.contains_key(it),
            other => *other == Variable::WORD.into(),
        };
        let vocabulary = &self.model.vocabulary;
        Ok(match usize::from(constant.0) {
            0 => "nothing".into(),
            verb if *first == Variable::VERB.into() && verb == vocabulary.verbs.len() + 2 => {
                format!("exactly {}", quoted(&vocabulary.restore_word.to_lowercase()))
            }
            _ if *first == Variable::VERB.into() => {
                self.spelling.verb(constant).map_or("unknown".into(), quoted)
            }
            _ if is_noun && constant.0 > self.model.directions => {
                self.spelling.noun(constant).map_or("unknown".into(), quoted)
            }
            _ => self.names.thing(constant).into(),
        })
    }

    pub(super) fn value(&self, value: &Value) -> Result<String> {
        Ok(match value {
            Value::Operand(operand) => self.operand(*operand)?,
            Value::Parent(thing) => format!("place of {}", self.operand(*thing)?),
            Value::Property(owner, Operand::Thing(it))
                if self.model.labels.properties.contains_key(it) =>
            {
                format!("{} of {}", self.names.of(Named::Property(*it)), self.value(owner)?)
            }
            Value::Property(room, way) => {
                format!("exit {} of {}", self.operand(*way)?, self.value(room)?)
            }
        })
    }

    pub(super) fn operand(&self, operand: Operand) -> Result<String> {
        Ok(match operand {
            Operand::Thing(thing) => self.names.thing(thing).into(),
            Operand::Variable(variable) if self.model.is_local(variable) => {
                let local = self.locals.iter().rfind(|it| it.0 == variable);
                local.context("a variable is read before it is set")?.1.clone()
            }
            Operand::Variable(variable) => self.names.of(Named::Variable(variable)).into(),
        })
    }

    pub(super) fn call(&self, call: &Call) -> Result<String> {
        let name = self.names.of(Named::Routine(call.routine));
        match &call.argument {
            Some(argument) => Ok(format!("{name} {}", self.value(argument)?)),
            None => Ok(name.into()),
        }
    }
}
