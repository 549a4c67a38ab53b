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
const BEHAVIOUR: [&str; 8] =
    ["after", "dark", "every", "gives", "initially", "instead", "timer", "when"];
const ATTRIBUTES: [&str; 10] =
    ["also", "article", "carried", "from", "in", "leads", "lockable", "locked", "on", "worn"];

pub struct Declared<'a> {
    pub name: Name<'a>,
    pub kind: Kind,
    pub line: &'a Line,
    /// As the player may type them. The noun that ends the thing's name is first.
    pub words: Vec<String>,
    /// How many of the last words are the rest of its name, which a two-word game does without.
    pub adjectives: usize,
    pub plurals: Vec<String>,
    is_placed: bool,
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
        let rooms: Vec<&Line> = lines.iter().filter(|line| line.word(0) == "room").collect();
        let mut things = Vec::new();
        gather(lines, None, &mut things);
        let all: Vec<&Line> = rooms.iter().copied().chain(things.iter().map(|it| it.0)).collect();
        // The library's last thing is the player, who does not count.
        if all.len() - 1 > THING_LIMIT {
            let message = format!(
                "the story has {} rooms and things; the limit is {THING_LIMIT}",
                all.len() - 1
            );
            return all[THING_LIMIT].span().fail(message);
        }
        if rooms.is_empty() {
            return Err(Span::default()
                .problem("the story has no room")
                .help("begin with: room hall \"Hall\""));
        }
        let number = |line: &Line| {
            let position = all.iter().position(|other| std::ptr::eq(*other, line));
            position
                .map_or(Thing::NOTHING, |position| Thing((DIRECTIONS.len() + 1 + position) as u8))
        };
        self.model.places = things.iter().map(|it| it.1.map_or(Thing::NOTHING, number)).collect();
        self.model.player = number(all[all.len() - 1]);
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
        self.things.insert(
            thing,
            Declared { name, kind, line, words, adjectives: 0, plurals, is_placed: false },
        );
        for child in &line.children {
            let declared = match child.word(0) {
                _ if is_choice(child) => self.declare_choice(child, Some(thing)),
                "timer" => self.declare_timer(child),
                _ => Ok(()),
            };
            self.note(declared);
        }
        self.define(name, Symbol::Constant(thing, kind))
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
        for line in lines.iter().filter(|line| matches!(line.word(0), "trait" | "region" | "state"))
        {
            let read = self.members(line);
            self.note(read);
        }
        let started = self.place_player();
        self.note(started);
        for &(thing, ..) in &things {
            let settled = self.settle(thing);
            self.note(settled);
        }
        self.number_states();
        self.identify();
    }

    /// `room NAME "Title"` or `thing NAME "name"[, also WORDS]`
    fn heading(&mut self, thing: Thing, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(2);
        reader.take_children();
        let span = reader.text()?;
        let name = self.fixed_text(span)?;
        self.model.names[usize::from(thing.0)].clone_from(&name);
        if line.word(0) == "room" {
            return reader.finish();
        }
        if line.word(0) != "thing" {
            self.give(thing, line.word(0));
        }
        let mut words = self.words_in(&name);
        // The noun of "coil of rope" is rope, but that of "heron on her nest" is heron.
        let is_link = |word: &String| {
            ["in", "on", "with", "for", "under", "at", "to"].contains(&word.as_str())
        };
        let noun = words.iter().skip(1).position(is_link).unwrap_or(words.len().saturating_sub(1));
        if words.is_empty() {
            return span.fail("this name has no word that a player could type");
        }
        let noun = words.remove(noun);
        words.retain(|word| !is_link(word));
        let declared = self.declared(thing);
        declared.adjectives = words.len();
        declared.words = [vec![noun], words].concat();
        if name.starts_with(|it: char| it.is_ascii_uppercase()) && line.word(0) == "person" {
            self.give(thing, "proper");
        } else if name.starts_with(['a', 'e', 'i', 'o', 'u', 'A', 'E', 'I', 'O', 'U']) {
            self.give(thing, "takes_an");
        }
        if reader.eat(",") {
            reader.expect("also")?;
            self.also(thing, &mut reader)?;
        }
        reader.finish()
    }

    fn also(&mut self, thing: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        for word in reader.list(|reader| self.typed_word(reader))? {
            match word.as_str() {
                "he" | "him" => self.give(thing, "male"),
                "she" | "her" => self.give(thing, "female"),
                _ => {
                    let declared = self.declared(thing);
                    declared.words.insert(declared.words.len() - declared.adjectives, word);
                }
            }
        }
        Ok(())
    }

    fn attribute(&mut self, thing: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        let name = reader.name()?;
        let has_more = !reader.is_done() && !reader.sees(",");
        let is_room = self.things[&thing].kind == Kind::Room;
        match name.text {
            _ if is_room && has_more && self.lookup(name, as_property).is_none() => {
                let problem =
                    name.span.problem(format!("no line under a room starts with `{}`", name.text));
                return Err(problem.suggest(
                    name.text,
                    DIRECTIONS.into_iter().chain(BEHAVIOUR).chain(THING_KEYWORDS),
                ));
            }
            "also" => self.also(thing, reader)?,
            "in" | "on" if has_more => self.place(thing, reader.name()?)?,
            "carried" | "worn" if has_more || name.text == "carried" => {
                reader.expect("by")?;
                self.place(thing, reader.name()?)?;
                if name.text == "worn" {
                    self.give(thing, "wearable");
                    self.begin_in(thing, self.stock("worn"));
                }
            }
            "locked" | "lockable" if has_more => {
                reader.expect("with")?;
                let key = self.constant(reader.name()?, &[Kind::Thing])?;
                self.give(key, "opener");
                self.give(thing, "lockable");
                self.set_stock_property(thing, "matching_key", key);
                self.begin_in(thing, self.stock(name.text));
            }
            "leads" => {
                reader.expect("to")?;
                let room = self.constant(reader.name()?, &[Kind::Room])?;
                self.set_stock_property(thing, "destination", room);
            }
            "from" => self.hang_door(thing, reader)?,
            "article" => self.article(thing, reader)?,
            "plural" if has_more => {
                let word = self.typed_word(reader)?;
                self.declared(thing).plurals.push(word);
            }
            _ => return self.named_attribute(thing, name, reader),
        }
        Ok(())
    }

    /// A trait, a state, or a property and its value.
    fn named_attribute(
        &mut self,
        thing: Thing,
        name: Name,
        reader: &mut Reader<'a>,
    ) -> Checked<()> {
        let fits = |it| matches!(it, Symbol::Trait(_) | Symbol::State(..) | Symbol::Property(_));
        match self.lookup(name, |it| Some(it).filter(|&it| fits(it))) {
            Some(Symbol::Trait(which)) => self.model.traits[usize::from(which.0)].push(thing),
            Some(Symbol::Property(property)) => {
                let value = self.constant(reader.name()?, &[Kind::Thing, Kind::Room])?;
                self.set_property(thing, property, value);
            }
            Some(state) => self.begin_in(thing, state),
            None => {
                let keywords = [&ATTRIBUTES[..], &BEHAVIOUR, &THING_KEYWORDS].concat();
                return Err(self.not_found(name, "a trait, state or property", &keywords, fits));
            }
        }
        Ok(())
    }

    /// `article "a"`, `"an"`, `"some"` or `""`
    fn article(&mut self, thing: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        let span = reader.text()?;
        for inferred in ["takes_an", "proper"] {
            let Symbol::Trait(which) = self.stock(inferred) else { continue };
            self.model.traits[usize::from(which.0)].retain(|&other| other != thing);
        }
        match self.source(span) {
            "a" => {}
            "an" => self.give(thing, "takes_an"),
            "some" => self.give(thing, "takes_some"),
            "" => self.give(thing, "proper"),
            _ => return span.fail("the article may be \"a\", \"an\", \"some\" or \"\""),
        }
        Ok(())
    }

    fn place(&mut self, thing: Thing, holder: Name) -> Checked<()> {
        let place = self.constant(holder, &[Kind::Room, Kind::Thing])?;
        if std::mem::replace(&mut self.declared(thing).is_placed, true) {
            return holder.span.fail("this thing has been given a place already");
        }
        let index = usize::from(thing.0) - self.model.first_thing();
        self.model.places[index] = place;
        Ok(())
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

    fn place_player(&mut self) -> Checked<()> {
        let first_room = Thing(DIRECTIONS.len() as u8 + 1);
        let room =
            self.header.start.map_or(Ok(first_room), |name| self.constant(name, &[Kind::Room]))?;
        self.model.variables[Variable::HERE.0].initial = room;
        *self.model.places.last_mut().expect("the library has a player") = room;
        Ok(())
    }

    pub fn start_place(&self, thing: Thing) -> Option<Thing> {
        self.model.places.get(usize::from(thing.0).checked_sub(self.model.first_thing())?).copied()
    }

    /// Draws out what the thing's traits imply, and checks that it all makes sense.
    fn settle(&mut self, thing: Thing) -> Checked<()> {
        let Declared { name, line, .. } = self.things[&thing];
        let says = |word: &str| {
            let attributes = line
                .children
                .iter()
                .filter(|it| !is_behaviour(it, Kind::Thing) && !declares_thing(it));
            attributes
                .into_iter()
                .any(|it| (0..it.tokens.len()).any(|position| it.word(position) == word))
        };
        if self.has(thing, "door") || self.has(thing, "lockable") {
            self.give(thing, "openable");
        }
        if self.has(thing, "openable") && !says("open") {
            self.begin_in(thing, self.stock("shut"));
        }
        if self.has(thing, "door") && !says("from") {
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
        let started =
            (0..self.states.len()).filter(|&state| self.states[state].things.contains(&thing));
        started.into_iter().try_for_each(|state| self.check_state(thing, state, name.span))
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
    fn number_states(&mut self) {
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
    fn identify(&mut self) {
        let is_stored = |symbol| {
            !matches!(symbol, Symbol::Routine(_) | Symbol::Condition(_) | Symbol::Trait(_))
        };
        let mut names: Vec<_> = self.story.iter().filter(|it| is_stored(it.1.0)).collect();
        names.sort_by_key(|(_, (_, span))| *span);
        let names: Vec<&str> = names.into_iter().map(|(name, _)| *name).collect();
        self.model.identity = format!("{} {}", self.model.title, names.join(" ")).into_bytes();
    }

    fn declared(&mut self, thing: Thing) -> &mut Declared<'a> {
        self.things.get_mut(&thing).expect("only declared things are described")
    }

    /// Gives one of the library's traits.
    pub fn give(&mut self, thing: Thing, name: &str) {
        let which = as_trait(self.stock(name)).expect("the library declares it as a trait");
        self.model.traits[usize::from(which.0)].push(thing);
    }

    pub fn has(&self, thing: Thing, name: &str) -> bool {
        as_trait(self.stock(name))
            .is_some_and(|it| self.model.traits[usize::from(it.0)].contains(&thing))
    }

    fn begin_in(&mut self, thing: Thing, state: Symbol) {
        if let Symbol::State(index, true) = state {
            self.states[index].things.push(thing);
        }
    }

    pub fn set_property(&mut self, thing: Thing, property: Thing, value: Thing) {
        self.model.properties[usize::from(property.0)].push((thing, value.0));
    }

    pub fn set_stock_property(&mut self, thing: Thing, name: &str, value: Thing) {
        let property =
            as_property(self.stock(name)).expect("the library declares it as a property");
        self.set_property(thing, property, value);
    }
}

pub fn as_trait(symbol: Symbol) -> Option<Trait> {
    if let Symbol::Trait(which) = symbol { Some(which) } else { None }
}

pub fn as_property(symbol: Symbol) -> Option<Thing> {
    if let Symbol::Property(property) = symbol { Some(property) } else { None }
}
