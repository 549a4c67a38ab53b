//! The part of a story that declares: its rooms, things, state and nouns.

use std::collections::{BTreeMap, BTreeSet};

use super::Writer;
use super::names::Named;
use super::page::quoted;
use crate::characters::plain;
use crate::model::{Flag, Model, Number, State, Thing, Trait, Variable};

/// Each with the place that it starts in.
fn things(model: &Model) -> impl Iterator<Item = (Thing, Thing)> {
    (model.first_thing()..).map(|number| Thing(number as u8)).zip(model.places.iter().copied())
}

/// The things that a list must pass over.
pub fn nameless(model: &Model) -> BTreeSet<Thing> {
    let things = things(model).map(|(thing, _)| thing);
    things.filter(|thing| model.names[usize::from(thing.0)].is_empty()).collect()
}

impl Writer<'_> {
    pub(super) fn header(&mut self, source: &str) {
        let model = self.model;
        self.page.comment(&format!("Imported from {}.", plain(source).replace('\n', " ")));
        self.page
            .comment("Names, and the ends of clipped words, are guesses from the game's text.");
        self.page.gap();
        self.page.line(&format!("title {}", quoted(&plain(&model.title))));
        match model.vocabulary.word_length {
            Some(length) => self.page.line(&format!("parser classic, {length} letters")),
            None => self.page.line("parser classic"),
        }
        let start = self.names.thing(model.variables[Variable::HERE.0].initial);
        self.page.line(&format!("start in {start}"));
    }

    pub(super) fn rooms(&mut self, descriptions: &BTreeMap<Thing, String>) {
        let model = self.model;
        self.page.section("Rooms");
        for room in (model.directions + 1..model.player.0).chain([0]).map(Thing) {
            let name = &model.names[usize::from(room.0)];
            let exits = (1..=model.directions).filter_map(|direction| {
                let (_, to) =
                    model.properties[usize::from(direction)].iter().find(|it| it.0 == room)?;
                let [direction, to] = [direction, *to].map(|it| self.names.thing(Thing(it)));
                Some(format!("{direction} to {to}"))
            });
            let lines = Vec::from_iter(exits.chain(self.attributes(room)));
            if room == Thing::NOTHING && name.is_empty() && lines.is_empty() {
                continue;
            }
            self.page.gap();
            if room == Thing::NOTHING {
                self.page.comment("What is out of play lies here.");
            }
            self.entry("room", room, name, descriptions, &lines);
        }
    }

    pub(super) fn things(&mut self, descriptions: &BTreeMap<Thing, String>) {
        self.page.section("Things, in the order that lists show them");
        for (thing, place) in things(self.model) {
            let place = match place {
                Thing::NOTHING => None,
                _ if place == self.model.player => Some("carried by player".into()),
                room => Some(format!("in {}", self.names.thing(room))),
            };
            let name = self.bare_name(thing);
            let nameless =
                self.nameless.contains(&thing).then(|| self.names.of(Named::Nameless).into());
            let facts =
                Vec::from_iter(place.into_iter().chain(self.attributes(thing)).chain(nameless));
            let lines = Vec::from_iter((!facts.is_empty()).then(|| facts.join(", ")));
            self.page.gap();
            self.entry("thing", thing, &name, descriptions, &lines);
        }
    }

    /// The model's name holds the space and the full stop that it has in a list.
    fn bare_name(&self, thing: Thing) -> String {
        let listed = self.model.names[usize::from(thing.0)].trim_start();
        listed.strip_suffix('.').unwrap_or(listed).into()
    }

    fn entry(
        &mut self,
        keyword: &str,
        owner: Thing,
        name: &str,
        descriptions: &BTreeMap<Thing, String>,
        lines: &[String],
    ) {
        self.page.line(&format!("{keyword} {} {}", self.names.thing(owner), quoted(name)));
        self.page.depth += 1;
        let description = descriptions.get(&owner).map(|it| it.strip_suffix('\n').unwrap_or(it));
        description.map(quoted).iter().chain(lines).for_each(|line| self.page.line(line));
        self.page.depth -= 1;
    }

    fn attributes(&self, owner: Thing) -> Vec<String> {
        let (model, names) = (self.model, &self.names);
        let traits = (0..=u8::MAX).zip(&model.traits).filter(|it| it.1.contains(&owner));
        let states = (0..=u8::MAX).zip(&model.states).filter(|it| it.1.contains(&owner));
        let marks = traits.map(|it| Named::Trait(Trait(it.0)));
        let marks = marks.chain(states.map(|it| Named::State(State(it.0))));
        let words = model.labels.properties.keys().filter_map(|&property| {
            let (_, noun) =
                model.properties[usize::from(property.0)].iter().find(|it| it.0 == owner)?;
            let noun = quoted(self.spelling.noun(Thing(*noun))?);
            Some(format!("{} {noun}", names.of(Named::Property(property))))
        });
        words.chain(marks.map(|mark| names.of(mark).into())).collect()
    }

    pub(super) fn declarations(&mut self) {
        let model = self.model;
        let labels = &model.labels;
        let flags = (usize::from(Flag::OVER.0) + 1..model.flags).map(|it| Flag(it as u8));
        let shared = labels.variables.keys().filter(|&&variable| !model.is_local(variable));
        let has_nameless = !self.nameless.is_empty();
        let traits = labels.traits.keys().map(|&it| Named::Trait(it));
        let kinds: [(&str, Vec<Named>); 6] = [
            ("property", labels.properties.keys().map(|&it| Named::Property(it)).collect()),
            ("trait", traits.chain(has_nameless.then_some(Named::Nameless)).collect()),
            ("state", labels.states.keys().map(|&it| Named::State(it)).collect()),
            ("flag", flags.map(Named::Flag).collect()),
            ("variable", shared.map(|&it| Named::Variable(it)).collect()),
            (
                "number",
                (0..model.numbers.len()).map(|it| Named::Number(Number::Fixed(it))).collect(),
            ),
        ];
        self.page.section("What the rules keep track of");
        self.page.gap();
        for (keyword, list) in kinds {
            for named in list {
                let start = match named {
                    Named::Number(Number::Fixed(index)) if model.numbers[index] != 0 => {
                        format!(" starts at {}", model.numbers[index])
                    }
                    _ => String::new(),
                };
                self.page.line(&format!("{keyword} {}{start}", self.names.of(named)));
            }
        }
    }

    pub(super) fn nouns(&mut self) {
        self.page.section("Nouns. One with no synonym needs no line here");
        self.page.gap();
        for (meaning, words) in (1..=u8::MAX).zip(&self.spelling.nouns) {
            let list = Vec::from_iter(words.iter().map(|word| quoted(word))).join(", ");
            if meaning <= self.model.directions && !words.is_empty() {
                self.page.line(&format!("noun {list} for {}", self.names.thing(Thing(meaning))));
            } else if words.len() > 1 {
                self.page.line(&format!("noun {list}"));
            }
        }
    }
}
