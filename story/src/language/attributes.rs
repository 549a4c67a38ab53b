//! A room's or thing's heading, and the lines under it that say what it is.

use super::Compiler;
use super::declare::{DIRECTIONS, THING_KEYWORDS};
use super::lexer::Line;
use super::names::{Kind, Symbol};
use super::reader::{Name, Reader};
use super::source::Checked;
use super::things::{BEHAVIOUR, as_property};
use crate::model::Thing;

const WORD_LIMIT: usize = 50;
const ATTRIBUTES: [&str; 10] =
    ["also", "article", "carried", "from", "in", "leads", "lockable", "locked", "on", "worn"];

impl<'a> Compiler<'a> {
    /// `room NAME "Title"` or `thing NAME "name"[, also WORDS]`
    pub fn heading(&mut self, thing: Thing, line: &'a Line) -> Checked<()> {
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
        if words.len() > WORD_LIMIT {
            return span.fail(format!("the limit is {WORD_LIMIT} words for one thing"));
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
        let span = reader.span();
        for word in reader.list(|reader| self.typed_word(reader))? {
            match word.as_str() {
                _ if self.things[&thing].words.len() == WORD_LIMIT => {
                    return span.fail(format!("the limit is {WORD_LIMIT} words for one thing"));
                }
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

    pub fn attribute(&mut self, thing: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        let name = reader.name()?;
        let has_more = !reader.is_done() && !reader.sees(",");
        let is_room = self.things[&thing].kind == Kind::Room;
        match name.text {
            _ if is_room
                && has_more
                && self.lookup(name, as_property).is_none()
                && !reader.sees_number() =>
            {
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
                self.set_once(thing, self.stock_property("matching_key"), key, name)?;
                self.begin_in(thing, self.stock(name.text));
            }
            "leads" => {
                reader.expect("to")?;
                let room = self.constant(reader.name()?, &[Kind::Room])?;
                self.set_once(thing, self.stock_property("destination"), room, name)?;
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

    /// A trait, a state, or a property, measure or number and its value.
    fn named_attribute(
        &mut self,
        thing: Thing,
        name: Name,
        reader: &mut Reader<'a>,
    ) -> Checked<()> {
        let fits = |it| {
            matches!(
                it,
                Symbol::Trait(_) | Symbol::State(..) | Symbol::Property(_) | Symbol::PerThing(_)
            )
        };
        match self.lookup(name, |it| Some(it).filter(|&it| fits(it))) {
            Some(Symbol::Trait(which)) => self.model.traits[usize::from(which.0)].push(thing),
            Some(Symbol::Property(property)) => {
                let value = self.constant(reader.name()?, &[Kind::Thing, Kind::Room])?;
                self.set_once(thing, property, value, name)?;
            }
            Some(Symbol::PerThing(index)) => self.state_per_thing(thing, index, reader)?,
            Some(state) => self.begin_in(thing, state),
            None if name.text == "description" => {
                return name.span.fail("a description is just its text, in quotes");
            }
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

    pub fn place(&mut self, thing: Thing, holder: Name) -> Checked<()> {
        let place = self.constant(holder, &[Kind::Room, Kind::Thing])?;
        if std::mem::replace(&mut self.declared(thing).is_placed, true) {
            return holder.span.fail("this thing has been given a place already");
        }
        let Some(index) = usize::from(thing.0).checked_sub(self.model.first_thing()) else {
            return holder.span.fail("a room cannot be put anywhere");
        };
        self.model.places[index] = place;
        Ok(())
    }
}
