//! Stories that say `parser classic`, which is how imported games are written.
//!
//! Such a story has a flat world, two lists of clipped words, and no library: its own rules say
//! what a turn is. `docs/classic.md` is the reference.
//!
//! The engine does not check that what it moves in a flat world is a thing. So here every name
//! has one kind: variables hold rooms, properties hold nouns, and routines are given things.

mod steps;
mod words;
mod world;

use super::Compiler;
use super::declare::{THING_KEYWORDS, is_choice};
use super::lexer::Line;
use super::names::{Callable, Kind, Symbol};
use super::reader::Name;
use super::source::{Checked, Span};
use crate::flat::{DIRECTIONS, NOUN_PROPERTY};
use crate::model::{Flag, Step, Thing};

pub use steps::flattened;
pub use words::Words;

const DIRECTION_NAMES: [&str; 6] = ["north", "south", "east", "west", "up", "down"];

/// What a line may start with, if it is not indented.
pub const DECLARATIONS: &[&str] = &[
    "at",
    "author",
    "condition",
    "every",
    "flag",
    "include",
    "noun",
    "number",
    "parser",
    "property",
    "region",
    "room",
    "routine",
    "start",
    "state",
    "test",
    "thing",
    "title",
    "trait",
    "variable",
    "verb",
];

impl<'a> Compiler<'a> {
    pub fn read_classic(&mut self, lines: &'a [Line]) -> Checked<()> {
        self.declare_classic_built_ins();
        for line in lines {
            let declared = self.classic_declaration(line);
            self.note(declared);
        }
        self.declare_things(lines)?;
        self.number_classic_words(lines)?;
        self.build_classic_world(lines);
        self.read_definitions();
        self.read_verbs(lines);
        for (&name, &(symbol, _)) in &self.story {
            match symbol {
                Symbol::Flag(flag) => self.model.labels.flags.extend([(flag, name.into())]),
                Symbol::Routine(Callable { id, takes_thing: false }) if name == "show_room" => {
                    let catch_up = self.stock_routine("catch_up");
                    self.model.routines[catch_up.0].steps = vec![Step::call(id)];
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The first is the one that names a thing, as in a game of another format.
    pub fn new_classic_property(&mut self, name: Name) -> Checked<Thing> {
        let is_first = self.model.labels.properties.is_empty();
        let property = if is_first { NOUN_PROPERTY } else { self.new_property(name.span)? };
        self.model.labels.properties.insert(property, name.text.into());
        Ok(property)
    }

    fn declare_classic_built_ins(&mut self) {
        self.model.directions = DIRECTIONS.len() as u8;
        self.model.names = [""].into_iter().chain(DIRECTIONS).map(String::from).collect();
        self.model.properties = vec![Vec::new(); self.model.names.len()];
        self.model.flags = usize::from(Flag::OVER.0) + 1;
        let mut add = |name, symbol| self.library.insert(name, (symbol, Span::default()));
        for (number, name) in (1..).zip(DIRECTION_NAMES) {
            add(name, Symbol::Constant(Thing(number), Kind::Direction));
        }
        for (name, kind) in [("here", Kind::Room), ("verb", Kind::Action), ("noun", Kind::Topic)] {
            let variable = self.model.add_variable(Thing::NOTHING, name == "here");
            add(name, Symbol::Variable(variable, kind));
        }
        add("nowhere", Symbol::Constant(Thing::NOTHING, Kind::Room));
        add("over", Symbol::Flag(Flag::OVER));
        add("room_changed", Symbol::Flag(Flag::ROOM_CHANGED));
        self.declare_book("description", false, true);
    }

    fn classic_declaration(&mut self, line: &'a Line) -> Checked<()> {
        match line.word(0) {
            "verb" | "noun" => Ok(()),
            word if THING_KEYWORDS.contains(&word) => Ok(()),
            word if word.is_empty() || DECLARATIONS.contains(&word) || is_choice(line) => {
                self.declaration(line)
            }
            word => {
                let problem = format!("no declaration in a classic story starts with `{word}`");
                Err(line.tokens[0]
                    .span
                    .problem(problem)
                    .suggest(word, DECLARATIONS.iter().copied()))
            }
        }
    }

    /// The kind of a value that, in any other story, is known only in play.
    pub fn any_or(&self, in_classic: Kind) -> Kind {
        if self.is_classic { in_classic } else { Kind::Any }
    }

    pub fn refuse_if_classic(&self, word: &str, span: Span) -> Checked<()> {
        if self.is_classic {
            return span.fail(format!("`{word}` needs the library, which a classic story lacks"));
        }
        Ok(())
    }
}
