//! What the `characters` part needs. The player is always one thing, who takes on the numbers and
//! states of each `playable` person in turn.

use super::Compiler;
use super::names::Symbol;
use super::reader::Reader;
use super::rulebooks::stop_if;
use super::source::{Checked, Span};
use super::things::as_trait;
use crate::model::{Amount, Arithmetic, Number, Step, Test, Thing, Trait};

impl Compiler<'_> {
    /// Everyone who can be played, apart from the player.
    pub fn characters(&self) -> Vec<Thing> {
        let others = self.things.keys().copied().filter(|&it| it != self.model.player);
        others.filter(|&it| self.has(it, "playable")).collect()
    }

    /// So each has somewhere to keep the player's numbers and states.
    pub fn share_traits_of_player(&mut self) {
        let (characters, player) = (self.characters(), self.model.player);
        let looks = ["scenery", "proper"].map(|name| as_trait(self.stock(name)));
        for (number, things) in self.model.traits.iter_mut().enumerate() {
            if things.contains(&player) && !looks.contains(&Some(Trait(number as u8))) {
                things.extend(&characters);
            }
        }
        characters.into_iter().for_each(|it| self.give(it, "person"));
    }

    /// `copy THING to THING`: every number and state that the player can have.
    pub fn copy(&mut self, reader: &mut Reader) -> Checked<Vec<Step>> {
        let from = self.thing(reader)?.operand()?;
        reader.expect("to")?;
        let to = self.thing(reader)?.operand()?;
        let applies = |owners| {
            let things = |it: Trait| &self.model.traits[usize::from(it.0)];
            self.lookup(owners, as_trait).is_some_and(|it| things(it).contains(&self.model.player))
        };
        let numbers = self.per_thing.iter().filter(|it| it.owners.is_some_and(applies));
        let properties = numbers.map(|it| it.property).chain(self.personal_numbers());
        let mut steps = Vec::from_iter(properties.map(|property| {
            let amount = Amount::Number(Number::Of(from, property));
            Step::Calculate(Number::Of(to, property), Arithmetic::Set, amount)
        }));
        for (index, declared) in self.states.iter().enumerate() {
            if let Some(state) = declared.number
                && declared.needs.is_none_or(applies)
                && self.stock("visited") != Symbol::State(index, true)
            {
                let set = |holds| vec![Step::SetState(to.into(), state, holds)];
                steps.push(Step::If(Test::HasState(from.into(), state), set(true), set(false)));
            }
        }
        Ok(steps)
    }

    fn personal_numbers(&self) -> impl Iterator<Item = Thing> {
        self.personal.iter().filter_map(|it| it.property)
    }

    /// Gives each character a number like one that was declared `for player`.
    pub fn settle_personal_number(&mut self, index: usize) -> Checked<()> {
        let characters = self.characters();
        if characters.is_empty() {
            return Ok(());
        }
        let Personal { number, start, span, .. } = self.personal[index];
        let property = self.new_property(span)?;
        self.personal[index].property = Some(property);
        for character in characters {
            let own = self.new_number(start, span)?;
            self.set_property(character, property, Thing(own.place()));
        }
        self.set_property(self.model.player, property, Thing(number.place()));
        Ok(())
    }

    /// A noun must be in sight, so a character who is elsewhere is named by a topic.
    pub fn write_names_of_characters(&mut self) {
        let topics =
            Vec::from_iter(self.characters().into_iter().map(|it| (it, self.topic_of(it))));
        self.write_book("named_by_topic", |given| {
            let is_named = |(thing, topic): (Thing, Test)| {
                Test::All(vec![Test::Same(given.into(), thing.into()), topic])
            };
            stop_if(topics.into_iter().map(is_named).collect())
        });
    }
}

/// `number NAME … for player`
pub struct Personal {
    pub number: Number,
    pub start: i16,
    pub span: Span,
    /// Tells where each character's is kept, if there are any.
    pub property: Option<Thing>,
}
