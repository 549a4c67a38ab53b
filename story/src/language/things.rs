//! Rooms and things as they start: their names, places, traits and states.

use super::Compiler;
use super::declare::{DIRECTIONS, THING_KEYWORDS, is_choice};
use super::lexer::Line;
use super::names::{Kind, Symbol};
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use crate::model::{State, Thing, Trait, Variable};

/// A byte numbers them, with nothing, the directions and the player.
const THING_LIMIT: usize = 256 - 2 - DIRECTIONS.len();
/// Lines that start so are read with the rules.
pub const BEHAVIOUR: [&str; 9] =
    ["after", "dark", "every", "gives", "initially", "instead", "timer", "wanders", "when"];

pub struct Declared<'a> {
    pub name: Name<'a>,
    pub kind: Kind,
    pub line: &'a Line,
    /// As the player may type them. The noun that ends the thing's name is first.
    pub words: Vec<String>,
    /// How many of the last words are the rest of its name, which a two-word game does without.
    pub adjectives: usize,
    pub plurals: Vec<String>,
    pub is_placed: bool,
}

pub fn declares_thing(line: &Line) -> bool {
    THING_KEYWORDS.contains(&line.word(0)) && !line.word(1).is_empty()
}

/// Such a line under a room or thing says what it does, and not what it is.
pub fn is_behaviour(line: &Line, kind: Kind) -> bool {
    let is_exit = kind == Kind::Room && DIRECTIONS.contains(&line.word(0));
    Reader::new(line).sees_text() || BEHAVIOUR.contains(&line.word(0)) || is_exit
}

/// Each thing's line in order, with the line that it is under.
fn gather<'a>(
    lines: &'a [Line],
    holder: Option<&'a Line>,
    found: &mut Vec<(&'a Line, Option<&'a Line>)>,
) {
    for line in lines {
        let is_thing =
            declares_thing(line) || holder.is_none() && THING_KEYWORDS.contains(&line.word(0));
        if is_thing {
            found.push((line, holder));
        }
        if is_thing || holder.is_none() && line.word(0) == "room" {
            gather(&line.children, Some(line), found);
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn declare_things(&mut self, lines: &'a [Line]) -> Checked<()> {
        let is_limbo = |line: &&Line| self.is_classic && line.word(1) == "nowhere";
        let (limbo, rooms): (Vec<&Line>, Vec<&Line>) =
            lines.iter().filter(|line| line.word(0) == "room").partition(is_limbo);
        let mut things = Vec::new();
        gather(lines, None, &mut things);
        let all: Vec<&Line> = rooms.iter().copied().chain(things.iter().map(|it| it.0)).collect();
        // The player does not count.
        if all.len() - 1 > THING_LIMIT {
            let message = format!(
                "the story has {} rooms and things; the limit is {THING_LIMIT}",
                all.len() - 1
            );
            return all[THING_LIMIT].span().fail(message);
        }
        if rooms.iter().all(|line| self.in_library(line.span())) {
            return Err(Span::default()
                .problem("the story has no room")
                .help("begin with: room hall \"Hall\""));
        }
        let first = self.model.names.len();
        let number = |line: &Line| {
            let position = all.iter().position(|other| std::ptr::eq(*other, line));
            position.map_or(Thing::NOTHING, |position| Thing((first + position) as u8))
        };
        self.model.places = things.iter().map(|it| it.1.map_or(Thing::NOTHING, number)).collect();
        // The library's only room or thing is the player.
        let player = all.iter().find(|line| self.in_library(line.span()));
        self.model.player = number(player.expect("the library has a player"));
        for line in limbo {
            let declared = self.declare_thing(Thing::NOTHING, line, true);
            self.note(declared);
        }
        for (position, &line) in all.iter().enumerate() {
            self.model.names.push(String::new());
            let declared = self.declare_thing(number(line), line, position < rooms.len());
            self.note(declared);
        }
        Ok(())
    }

    fn declare_thing(&mut self, thing: Thing, line: &'a Line, is_room: bool) -> Checked<()> {
        let name = Reader::new(line).after(1).name()?;
        let kind = if is_room { Kind::Room } else { Kind::Thing };
        let (words, plurals) = Default::default();
        let declared =
            Declared { name, kind, line, words, adjectives: 0, plurals, is_placed: false };
        if self.things.insert(thing, declared).is_some() {
            return line.span().fail("this has been said already");
        }
        for child in &line.children {
            let declared = match child.word(0) {
                _ if is_choice(child) => self.declare_choice(child, Some(thing)),
                "timer" => self.declare_timer(child),
                _ => Ok(()),
            };
            self.note(declared);
        }
        if thing == Thing::NOTHING {
            Ok(())
        } else {
            self.define(name, Symbol::Constant(thing, kind))
        }
    }

    pub fn build_world(&mut self, lines: &'a [Line]) {
        let things: Vec<_> =
            self.things.iter().map(|(&thing, it)| (thing, it.line, it.kind)).collect();
        for &(thing, line, kind) in &things {
            let named = self.heading(thing, line);
            self.note(named);
            let is_attribute =
                |it: &&Line| !(is_behaviour(it, kind) || declares_thing(it) || is_choice(it));
            for child in line.children.iter().filter(is_attribute) {
                let mut reader = Reader::new(child);
                let read = reader
                    .list(|reader| self.attribute(thing, reader))
                    .and_then(|_| reader.finish());
                self.note(read);
            }
        }
        self.read_members(lines);
        self.share_traits_of_player();
        let started = self.place_player();
        self.note(started);
        for &(thing, ..) in &things {
            let settled = self.settle(thing);
            self.note(settled);
        }
        self.number_states();
        for index in 0..self.per_thing.len() {
            let settled = self.settle_per_thing(index);
            self.note(settled);
        }
        for index in 0..self.personal.len() {
            let settled = self.settle_personal_number(index);
            self.note(settled);
        }
        self.identify();
    }

    pub fn read_members(&mut self, lines: &'a [Line]) {
        for line in lines.iter().filter(|line| matches!(line.word(0), "trait" | "region" | "state"))
        {
            let read = self.members(line);
            self.note(read);
        }
    }

    /// `trait NAME: THINGS`, and the same for a region or a state.
    fn members(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let Some(symbol) = reader.name().ok().and_then(|name| self.lookup(name, Some)) else {
            return Ok(());
        };
        while line.word(0) == "state" && !reader.is_done() && !reader.sees(":") {
            reader.skip();
        }
        if reader.eat(":") {
            let kinds = if line.word(0) == "region" {
                &[Kind::Room][..]
            } else {
                &[Kind::Thing, Kind::Room]
            };
            for thing in reader.list(|reader| self.constant(reader.name()?, kinds))? {
                match symbol {
                    Symbol::Trait(which) => self.model.traits[usize::from(which.0)].push(thing),
                    state => self.begin_in(thing, state),
                }
            }
        }
        reader.finish()
    }

    pub fn starting_room(&self) -> Checked<Thing> {
        let first_room = Thing(self.model.directions + 1);
        self.header.start.map_or(Ok(first_room), |name| self.constant(name, &[Kind::Room]))
    }

    fn place_player(&mut self) -> Checked<()> {
        let room = self.starting_room()?;
        self.model.variables[Variable::HERE.0].initial = room;
        *self.model.places.last_mut().expect("the library has a player") = room;
        Ok(())
    }

    pub fn start_place(&self, thing: Thing) -> Option<Thing> {
        self.model.places.get(usize::from(thing.0).checked_sub(self.model.first_thing())?).copied()
    }

    /// Draws out what the thing's traits imply, and checks that it all makes sense.
    fn settle(&mut self, thing: Thing) -> Checked<()> {
        let name = self.things[&thing].name;
        let says = |word| self.things[&thing].line.children.iter().any(|it| it.word(0) == word);
        let (says_from, is_introduced) = (says("from"), says("initially"));
        if is_introduced {
            self.give(thing, "introduced");
        }
        if self.has(thing, "door") || self.has(thing, "lockable") {
            self.give(thing, "openable");
        }
        if self.has(thing, "openable") && !self.begins_in(thing, self.stock("open")) {
            self.begin_in(thing, self.stock("shut"));
        }
        if self.begins_in(thing, self.stock("open")) && self.begins_in(thing, self.stock("locked"))
        {
            return name.span.fail(format!("`{}` cannot start both open and locked", name.text));
        }
        if self.has(thing, "door") && !says_from && self.books.doors.iter().all(|it| it.0 != thing)
        {
            return Err(name
                .span
                .problem("this door joins no rooms")
                .help("add a line: from hall north to vault"));
        }
        let holders = std::iter::successors(self.start_place(thing), |&it| self.start_place(it));
        if holders.take(THING_LIMIT).any(|holder| holder == thing) {
            return name.span.fail(format!("`{}` would start inside itself", name.text));
        }
        let holder = self.start_place(thing).and_then(|it| Some((it, self.things.get(&it)?)));
        if let Some((holder, Declared { kind: Kind::Thing, name: holder_name, .. })) = holder
            && holder != self.model.player
            && !["container", "supporter", "person"].iter().any(|it| self.has(holder, it))
        {
            let message = format!(
                "`{}` starts in `{}`, which cannot hold things",
                name.text, holder_name.text
            );
            return Err(name
                .span
                .problem(message)
                .help("make that a `container` or a `supporter`"));
        }
        for state in 0..self.states.len() {
            match [true, false].map(|holds| self.begins_in(thing, Symbol::State(state, holds))) {
                [false, false] => {}
                [true, true] => {
                    return name
                        .span
                        .fail(format!("`{}` starts in a state and in its opposite", name.text));
                }
                _ => self.check_state(thing, state, name.span)?,
            }
        }
        Ok(())
    }

    /// Only a `switchable` thing can be on or off, and so forth.
    pub fn check_state(&self, thing: Thing, state: usize, span: Span) -> Checked<()> {
        let (Some(needs), Some(declared)) = (self.states[state].needs, self.things.get(&thing))
        else {
            return Ok(());
        };
        if self.model.traits[usize::from(self.find(needs, "a trait", as_trait)?.0)].contains(&thing)
        {
            return Ok(());
        }
        span.fail(format!(
            "`{}` is not `{}`, so it has no such state",
            declared.name.text, needs.text
        ))
    }

    /// A state that nothing could have takes no room. The engine's own is always there.
    pub fn number_states(&mut self) {
        for things in &mut self.model.traits {
            things.sort();
            things.dedup();
        }
        for index in 0..self.states.len() {
            let needs = self.states[index].needs.map(|name| self.find(name, "a trait", as_trait));
            let needs = needs.and_then(|found| self.note(found));
            let number = State(self.model.states.len() as u8);
            if number == State::SHUT
                || needs.is_none_or(|it| !self.model.traits[usize::from(it.0)].is_empty())
            {
                self.states[index].number = Some(number);
                self.model.states.push(self.states[index].things.clone());
            }
        }
    }

    /// Saves outlast a change to the story's prose, but not one to the names that it declares.
    pub fn identify(&mut self) {
        let is_stored = |symbol| {
            !matches!(symbol, Symbol::Routine(_) | Symbol::Condition(_) | Symbol::Trait(_))
        };
        let mut names: Vec<_> = self.story.iter().filter(|it| is_stored(it.1.0)).collect();
        names.sort_by_key(|(_, (_, span))| *span);
        let names: Vec<&str> = names.into_iter().map(|(name, _)| *name).collect();
        self.model.identity = format!("{} {}", self.model.title, names.join(" ")).into_bytes();
    }

    pub fn declared(&mut self, thing: Thing) -> &mut Declared<'a> {
        self.things.get_mut(&thing).expect("only declared things are described")
    }

    /// Gives one of the library's traits.
    pub fn give(&mut self, thing: Thing, name: &str) {
        let which = as_trait(self.stock(name)).expect("the library declares it as a trait");
        self.model.traits[usize::from(which.0)].push(thing);
    }

    pub fn has(&self, thing: Thing, name: &str) -> bool {
        let which = self.library.get(name).and_then(|&(symbol, _)| as_trait(symbol));
        which.is_some_and(|it| self.model.traits[usize::from(it.0)].contains(&thing))
    }

    pub fn begin_in(&mut self, thing: Thing, state: Symbol) {
        match state {
            Symbol::State(index, true) => self.states[index].things.push(thing),
            Symbol::State(index, false) => self.states[index].opposites.push(thing),
            _ => {}
        }
    }

    fn begins_in(&self, thing: Thing, state: Symbol) -> bool {
        match state {
            Symbol::State(index, true) => self.states[index].things.contains(&thing),
            Symbol::State(index, false) => self.states[index].opposites.contains(&thing),
            _ => false,
        }
    }

    pub fn set_once(
        &mut self,
        thing: Thing,
        property: Thing,
        value: Thing,
        name: Name,
    ) -> Checked<()> {
        if self.model.properties[usize::from(property.0)].iter().any(|it| it.0 == thing) {
            return name.span.fail("this has been said already");
        }
        self.set_property(thing, property, value);
        Ok(())
    }

    pub fn set_property(&mut self, thing: Thing, property: Thing, value: Thing) {
        self.model.properties[usize::from(property.0)].push((thing, value.0));
    }

    pub fn set_stock_property(&mut self, thing: Thing, name: &str, value: Thing) {
        self.set_property(thing, self.stock_property(name), value);
    }

    pub fn stock_property(&self, name: &str) -> Thing {
        as_property(self.stock(name)).expect("the library declares it as a property")
    }
}

pub fn as_trait(symbol: Symbol) -> Option<Trait> {
    if let Symbol::Trait(which) = symbol { Some(which) } else { None }
}

pub fn as_property(symbol: Symbol) -> Option<Thing> {
    if let Symbol::Property(property) = symbol { Some(property) } else { None }
}
