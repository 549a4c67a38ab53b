//! The parts of a game's state, by name.

use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use rushlight_engine::Console;

use super::{Chart, Runner};
use crate::language::nearest;
use crate::model::{Flag, Model, Number, State, Thing, Variable};

/// How many are named when several fit what was typed.
const MOST_LISTED: usize = 8;

#[derive(Clone, Default)]
pub struct Named {
    /// As a story's rules write it.
    pub name: String,
    /// As the player sees it.
    pub title: String,
    pub is_room: bool,
    pub is_thing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Flag(Flag),
    Number(Number),
    Variable(Variable),
    State(Thing, State),
    Place(Thing),
}

#[derive(Clone)]
enum Values {
    Range(RangeInclusive<i16>),
    /// By value. One with no name cannot be set.
    Words(Arc<[String]>),
}

pub struct Setting {
    /// A thing's place, states and choices all go by the thing's name.
    pub name: String,
    pub slot: Slot,
    pub owner: Option<Thing>,
    /// The library's own workings are shown only when they are asked for.
    pub is_shown: bool,
    values: Values,
}

impl Setting {
    pub fn choice(name: &str, slot: Slot, words: impl Into<Arc<[String]>>) -> Setting {
        let values = Values::Words(words.into());
        Setting { name: name.into(), slot, owner: None, is_shown: true, values }
    }

    pub fn flag(name: &str, flag: Flag) -> Setting {
        Setting::choice(name, Slot::Flag(flag), ["no".into(), "yes".into()])
    }

    pub fn number(name: &str, number: Number, range: RangeInclusive<i16>) -> Setting {
        Setting { values: Values::Range(range), ..Setting::choice(name, Slot::Number(number), []) }
    }

    pub fn of(self, owner: Thing) -> Setting {
        Setting { owner: Some(owner), ..self }
    }

    pub(super) fn word(&self, value: i16) -> String {
        let Values::Words(words) = &self.values else { return value.to_string() };
        words.get(value as usize).filter(|it| !it.is_empty()).cloned().unwrap_or(value.to_string())
    }

    pub(super) fn claim(&self, value: i16) -> String {
        format!("{} is {}", self.name, self.word(value))
    }

    pub(super) fn value(&self, typed: &str) -> Option<i16> {
        match &self.values {
            Values::Range(range) => typed.parse().ok().filter(|it| range.contains(it)),
            Values::Words(words) => {
                words.iter().position(|it| !it.is_empty() && is_same(it, typed)).map(|it| it as i16)
            }
        }
    }

    pub(super) fn words(&self) -> &[String] {
        if let Values::Words(words) = &self.values { words } else { &[] }
    }

    /// What it can be set to.
    pub(super) fn choices(&self) -> String {
        match &self.values {
            Values::Range(range) => format!("{} to {}", range.start(), range.end()),
            _ if matches!(self.slot, Slot::Place(_)) => {
                "in a room or thing, carried, nowhere".into()
            }
            Values::Words(words) => listed(words),
        }
    }
}

/// Spaces may stand for underscores.
pub fn is_same(name: &str, typed: &str) -> bool {
    name.replace('_', " ") == typed.replace('_', " ")
}

pub fn did_you_mean<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, names).map_or(String::new(), |name| format!(" Did you mean `{name}`?"))
}

fn listed(names: &[String]) -> String {
    let rest = if names.len() > MOST_LISTED { ", ..." } else { "" };
    names[..names.len().min(MOST_LISTED)].join(", ") + rest
}

impl Chart {
    pub fn name(&self, thing: Thing) -> &str {
        &self.named[usize::from(thing.0)].name
    }

    /// What a variable can hold.
    pub fn names(&self) -> Arc<[String]> {
        self.named.iter().map(|it| it.name.clone()).collect()
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (Thing, &Named)> {
        (0..=255).map(Thing).zip(&self.named)
    }

    /// They come before the things' other settings.
    pub(super) fn add_places(&mut self, model: &Model) {
        let place = |(place, it): (Thing, &Named)| match place {
            Thing::NOTHING => "nowhere".into(),
            _ if place == model.player => "carried".into(),
            _ if it.is_room || it.is_thing && model.nested => format!("in {}", it.name),
            _ => String::new(),
        };
        let places: Arc<[String]> = self.all().map(place).collect();
        let things = self.all().filter(|(thing, it)| it.is_thing || *thing == model.player);
        let setting = |(thing, it): (Thing, &Named)| {
            Setting::choice(&it.name, Slot::Place(thing), places.clone()).of(thing)
        };
        let settings = Vec::from_iter(things.map(setting));
        self.settings.splice(..0, settings);
    }

    /// By its name, or else by some words of its title.
    pub(super) fn find(&self, typed: &str, kind: &str, fits: fn(&Named) -> bool) -> Result<Thing> {
        let all = || self.all().filter(|(_, it)| fits(it));
        if let Some((thing, _)) = all().find(|(_, it)| is_same(&it.name, typed)) {
            return Ok(thing);
        }
        let is_titled = |(_, it): &(Thing, &Named)| {
            let title = it.title.to_lowercase();
            let has = |word| title.split(|it: char| !it.is_alphanumeric()).any(|it| it == word);
            typed.split_whitespace().all(has)
        };
        match &Vec::from_iter(all().filter(is_titled))[..] {
            _ if typed.is_empty() => bail!("Name a {kind}."),
            [] => {
                let advice = did_you_mean(typed, all().map(|(_, it)| it.name.as_str()));
                Err(anyhow!("No {kind} is called `{typed}`.{advice}"))
            }
            [(thing, _)] => Ok(*thing),
            several => {
                let each = several.iter().map(|(_, it)| format!("{} ({})", it.name, it.title));
                bail!("Which: {}?", listed(&Vec::from_iter(each)))
            }
        }
    }
}

impl<C: Console> Runner<'_, C> {
    fn variable(&self, variable: Variable) -> rushlight_engine::Variable {
        rushlight_engine::Variable(self.playable.packed.position_of(variable))
    }

    /// In a flat world the player is no thing, and has only a room.
    fn settled(&self, slot: Slot) -> Slot {
        let story = self.playable.packed.story();
        let is_here = slot == Slot::Place(story.player) && !story.nested;
        if is_here { Slot::Variable(Variable::HERE) } else { slot }
    }

    pub(super) fn read(&self, slot: Slot) -> i16 {
        match self.settled(slot) {
            Slot::Flag(flag) => self.game.flag(flag).into(),
            Slot::Number(number) => self.game.number(number.place()) as i16,
            Slot::Variable(variable) => self.game.variable(self.variable(variable)).0.into(),
            Slot::State(thing, state) => self.game.has_state(thing, state).into(),
            Slot::Place(thing) => self.game.parent(thing).0.into(),
        }
    }

    pub(super) fn write(&mut self, slot: Slot, value: i16) {
        let thing = Thing(value as u8);
        match self.settled(slot) {
            Slot::Flag(flag) => self.game.set_flag(flag, value != 0),
            Slot::Number(number) => self.game.set_number(number.place(), value as u16),
            Slot::Variable(variable) => {
                self.game.assign(self.variable(variable), thing);
                if variable == Variable::HERE {
                    self.game.set_flag(Flag::ROOM_CHANGED, true);
                }
            }
            Slot::State(thing, state) => self.game.set_state(thing, state, value != 0),
            Slot::Place(moved) => self.game.move_to(moved, thing),
        }
    }
}
