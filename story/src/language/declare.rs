//! The first stage: gives every name a meaning, so that any line may use any of them.

use super::Compiler;
use super::characters::Personal;
use super::lexer::{Lexeme, Line};
use super::names::{Kind, Range, Symbol};
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use crate::model::{Flag, Number, State, Thing, Trait, Variable};

pub const DIRECTIONS: [&str; 12] = [
    "north",
    "south",
    "east",
    "west",
    "northeast",
    "southwest",
    "northwest",
    "southeast",
    "up",
    "down",
    "in",
    "out",
];
pub const THING_KEYWORDS: [&str; 4] = ["thing", "scenery", "person", "door"];
const KEYWORDS: &[&str] = &[
    "action",
    "adverb",
    "after",
    "at",
    "author",
    "condition",
    "door",
    "every",
    "extend",
    "first",
    "flag",
    "include",
    "instead",
    "maximum",
    "measure",
    "meta",
    "number",
    "parser",
    "person",
    "property",
    "region",
    "replace",
    "reply",
    "room",
    "routine",
    "scenery",
    "second",
    "start",
    "state",
    "synonym",
    "test",
    "thing",
    "timer",
    "title",
    "trait",
    "understand",
    "use",
    "variable",
];
/// The sum of any two numbers fits in 16 bits.
pub const LARGEST_NUMBER: i32 = 16_000;
/// Flags, traits, states and properties are each numbered by a byte.
const COUNT_LIMIT: usize = 255;
/// A byte gives the place of each number's two bytes.
const NUMBER_LIMIT: usize = 128;
/// Leaves some of the bytes that can be named for rules to work in.
const VARIABLE_LIMIT: usize = 150;

#[derive(Default)]
pub struct Header<'a> {
    pub author: String,
    pub start: Option<Name<'a>>,
    pub first_person: bool,
    pub maximum_score: Option<i32>,
    pub adverbs: Vec<Name<'a>>,
    variables: usize,
    seen: Vec<&'a str>,
}

#[derive(Default)]
pub struct DeclaredState<'a> {
    /// Only things with this trait have it.
    pub needs: Option<Name<'a>>,
    /// Those that are said to start in it, and in its opposite.
    pub things: Vec<Thing>,
    pub opposites: Vec<Thing>,
    /// `None` if nothing in this story could have it.
    pub number: Option<State>,
}

/// `NAME is one of VALUE, VALUE…`. It holds the position of its value.
pub struct Choice<'a> {
    pub owner: Option<Thing>,
    pub variable: Variable,
    pub values: Vec<&'a str>,
}

pub fn is_choice(line: &Line) -> bool {
    Reader::new(line).after(1).sees("is one of")
}

impl<'a> Compiler<'a> {
    pub fn declare(&mut self, lines: &'a [Line]) -> Checked<()> {
        self.declare_built_ins();
        // A thing that lacks a number is given the first, so that must be nobody's.
        let has_owners = |line: &Line| {
            (0..line.tokens.len()).any(|at| line.word(at) == "for" && line.word(at + 1) != "player")
        };
        if lines.iter().any(|line| line.word(0) == "number" && has_owners(line)) {
            self.model.add_number(0);
        }
        // The library goes first, so that its numbers are the engine's and stories can replace it.
        let (library, own): (Vec<&Line>, Vec<&Line>) =
            lines.iter().partition(|it| self.in_library(it.span()));
        for line in library.into_iter().chain(own) {
            let declared = self.declaration(line);
            self.note(declared);
        }
        self.declare_things(lines)
    }

    fn declare_built_ins(&mut self) {
        self.model.nested = true;
        self.model.directions = DIRECTIONS.len() as u8;
        self.model.names = ["nothing"].into_iter().chain(DIRECTIONS).map(String::from).collect();
        self.model.properties = vec![Vec::new(); self.model.names.len()];
        let mut add = |name, symbol| self.library.insert(name, (symbol, Span::default()));
        for (number, name) in (1..).zip(DIRECTIONS) {
            add(name, Symbol::Constant(Thing(number), Kind::Direction));
        }
        let variables = [
            ("here", Kind::Room),
            ("action", Kind::Action),
            ("topic", Kind::Topic),
            ("noun", Kind::Thing),
            ("second", Kind::Thing),
            ("actor", Kind::Thing),
            ("direction", Kind::Direction),
            ("adverb", Kind::Adverb),
        ];
        for (name, kind) in variables {
            add(
                name,
                Symbol::Variable(self.model.add_variable(Thing::NOTHING, name == "here"), kind),
            );
        }
        for (name, flag) in
            [("over", Flag::OVER), ("dark", Flag::DARK), ("interrupted", Flag::INTERRUPTED)]
        {
            add(name, Symbol::Flag(flag));
        }
        self.model.flags = usize::from(Flag::INTERRUPTED.0) + 1;
        self.declare_books();
    }

    pub fn declaration(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        if is_choice(line) {
            let name = reader.name()?;
            self.declare_choice(line, None)?;
            return self.define(name, Symbol::Choice(self.choices.len() - 1));
        }
        let keyword = reader.name().map_err(|_| match reader.peek() {
            Some(Lexeme::Command(_)) => line.span().problem("a command belongs under a `test`"),
            Some(Lexeme::Text(_)) => {
                line.span().problem("text belongs under a room, a thing or a rule")
            }
            _ => reader.expected("a declaration"),
        })?;
        match keyword.text {
            "title" | "author" | "start" | "first" | "second" | "parser" | "maximum" => {
                self.header_line(keyword, &mut reader)?;
            }
            "flag" | "number" | "variable" | "property" | "measure" | "adverb" => {
                reader.list(|reader| self.declare_one(keyword.text, reader))?;
            }
            "trait" | "region" => return self.declare_trait(reader.name()?),
            "state" => return self.declare_state(&mut reader),
            "timer" => return self.declare_timer(line),
            "routine" | "reply" | "condition" | "replace" => return self.declare_routine(line),
            "extend" => return self.declare_extension(line),
            known if KEYWORDS.contains(&known) => return Ok(()),
            unknown => {
                let problem =
                    keyword.span.problem(format!("no declaration starts with `{unknown}`"));
                if unknown == "before" {
                    return Err(
                        problem.help("write `instead of`, and end the rule with `continue`")
                    );
                }
                if super::things::is_behaviour(line, Kind::Room) {
                    return Err(problem.help("indent this under its room or thing"));
                }
                return Err(problem.suggest(unknown, KEYWORDS.iter().copied()));
            }
        }
        reader.finish()
    }

    fn header_line(&mut self, keyword: Name<'a>, reader: &mut Reader<'a>) -> Checked<()> {
        let subject = if keyword.text == "second" { "first" } else { keyword.text };
        if self.header.seen.contains(&subject) {
            return keyword.span.fail("the story has said this already");
        }
        self.header.seen.push(subject);
        match keyword.text {
            "title" => self.model.title = self.fixed_text(reader.text()?)?,
            "author" => self.header.author = self.fixed_text(reader.text()?)?,
            "start" => self.header.start = Some(reader.expect("in").and_then(|()| reader.name())?),
            "maximum" => {
                reader.expect("score")?;
                self.header.maximum_score = Some(reader.number_in(0, LARGEST_NUMBER)?);
            }
            "parser" if reader.eat("two words") || reader.eat("full sentences") => {}
            "parser" if reader.eat("classic") => self.word_length(reader)?,
            "parser" => return Err(reader.expected("`two words`, `full sentences` or `classic`")),
            person => {
                reader.expect("person")?;
                self.header.first_person = person == "first";
            }
        }
        Ok(())
    }

    fn declare_one(&mut self, keyword: &str, reader: &mut Reader<'a>) -> Checked<()> {
        let name = reader.name()?;
        let symbol = match keyword {
            "flag" => Symbol::Flag(self.new_flag(name.span)?),
            "number" if self.is_classic => {
                let (least, most) = (Range::WHOLE.least.into(), Range::WHOLE.most.into());
                let start =
                    if reader.eat("starts at") { reader.number_in(least, most)? } else { 0 };
                self.model.signed_numbers |= start < 0;
                Symbol::Number(self.new_number(start as i16, name.span)?, Range::WHOLE)
            }
            "number" => return self.declare_number(name, reader),
            "variable" => Symbol::Variable(self.new_variable(name.span)?, self.any_or(Kind::Room)),
            "property" if self.is_classic => Symbol::Property(self.new_classic_property(name)?),
            "property" => Symbol::Property(self.new_property(name.span)?),
            "measure" => return self.declare_measure(name, reader),
            _ => {
                numbered(self.header.adverbs.len(), "adverbs", name.span)?;
                self.header.adverbs.push(name);
                Symbol::Adverb
            }
        };
        self.define(name, symbol)
    }

    pub fn new_flag(&mut self, span: Span) -> Checked<Flag> {
        self.model.flags += 1;
        numbered(self.model.flags - 1, "flags and `once` rules", span).map(Flag)
    }

    pub fn new_property(&mut self, span: Span) -> Checked<Thing> {
        self.model.properties.push(Vec::new());
        numbered(self.model.properties.len() - 1, "properties and measures", span).map(Thing)
    }

    fn new_variable(&mut self, span: Span) -> Checked<Variable> {
        self.header.variables += 1;
        within(self.header.variables, VARIABLE_LIMIT, "variables", span)?;
        Ok(self.model.add_variable(Thing::NOTHING, true))
    }

    pub fn new_number(&mut self, start: i16, span: Span) -> Checked<Number> {
        within(self.model.numbers.len() + 1, NUMBER_LIMIT, "numbers and timers", span)?;
        Ok(self.model.add_number(start))
    }

    /// `number NAME LEAST to MOST [starts at N] [for TRAIT | for player]`
    fn declare_number(&mut self, name: Name<'a>, reader: &mut Reader<'a>) -> Checked<()> {
        let range = (|| {
            let least = reader.number_in(-LARGEST_NUMBER, LARGEST_NUMBER)?;
            reader.expect("to")?;
            let most = reader.number_in(least, LARGEST_NUMBER)?;
            let start = if reader.eat("starts at") {
                reader.number_in(least, most)?
            } else {
                0.clamp(least, most)
            };
            Ok((least, most, start))
        })();
        // It is defined even so, or every use would be a second error.
        let (least, most, start) = *range.as_ref().unwrap_or(&(-LARGEST_NUMBER, LARGEST_NUMBER, 0));
        self.model.signed_numbers |= least < 0;
        let bounds = Range { least: least as i16, most: most as i16 };
        let is_personal = reader.eat("for player");
        if reader.eat("for") {
            self.declare_per_thing(name, bounds, start as i16, Some(reader.name()?))?;
        } else {
            let number = self.new_number(start as i16, name.span)?;
            self.define(name, Symbol::Number(number, bounds))?;
            if is_personal {
                let (start, span) = (start as i16, name.span);
                self.personal.push(Personal { number, start, span, property: None });
            }
        }
        range.map(|_| ())
    }

    /// `timer NAME N turns …`. One with `runs when` starts full, and any other waits for `start`.
    pub fn declare_timer(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let name = reader.name()?;
        let most = reader.number_in(1, LARGEST_NUMBER)? as i16;
        let number =
            self.new_number(if reader.after(1).is_done() { 0 } else { most }, name.span)?;
        self.define(name, Symbol::Timer(number, Range { least: 0, most }))
    }

    fn declare_trait(&mut self, name: Name<'a>) -> Checked<()> {
        let number = numbered(self.model.traits.len(), "traits and regions", name.span)?;
        self.model.traits.push(Vec::new());
        self.define(name, Symbol::Trait(Trait(number)))
    }

    /// `state NAME [or OPPOSITE] [for TRAIT] [: THINGS]`
    fn declare_state(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        let (name, index) = (reader.name()?, self.states.len());
        numbered(index, "states", name.span)?;
        self.states.push(DeclaredState::default());
        self.define(name, Symbol::State(index, true))?;
        if reader.eat("or") {
            self.define(reader.name()?, Symbol::State(index, false))?;
        }
        if reader.eat("for") {
            self.states[index].needs = Some(reader.name()?);
        }
        if reader.sees(":") { Ok(()) } else { reader.finish() }
    }

    pub fn declare_choice(&mut self, line: &'a Line, owner: Option<Thing>) -> Checked<()> {
        let mut reader = Reader::new(line).after(4);
        let mut values = Vec::new();
        for value in reader.list(Reader::name)? {
            numbered(values.len(), "values", value.span)?;
            let mut siblings =
                self.choices.iter().filter(|it| owner.is_some() && it.owner == owner);
            if values.contains(&value.text) || siblings.any(|it| it.values.contains(&value.text)) {
                return value.span.fail(format!("`{}` is already one of the values", value.text));
            }
            values.push(value.text);
        }
        let variable = self.new_variable(line.span())?;
        self.model.variables[variable.0].is_choice = true;
        self.choices.push(Choice { owner, variable, values });
        reader.finish()
    }
}

fn numbered(index: usize, kind: &str, span: Span) -> Checked<u8> {
    within(index + 1, COUNT_LIMIT, kind, span).map(|()| index as u8)
}

pub fn within(count: usize, limit: usize, kind: &str, span: Span) -> Checked<()> {
    if count > limit {
        return span.fail(format!("with the library's, the limit is {limit} {kind}"));
    }
    Ok(())
}
