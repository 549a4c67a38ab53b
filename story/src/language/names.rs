//! What each name stands for. A story's names hide the library's from the story alone.

use std::collections::BTreeMap;

use super::declare::DIRECTIONS;
use super::reader::Name;
use super::source::{Checked, MOST_SHOWN, Problem, Span};
use super::{Compiler, statements};
use crate::model::{Call, Flag, Number, RoutineId, Step, Thing, Trait, Variable};

/// Words of the language that could not be told from a name.
const RESERVED: &[&str] = &[
    "and",
    "anything",
    "by",
    "else",
    "if",
    "is",
    "it",
    "not",
    "nothing",
    "nowhere",
    "of",
    "once",
    "or",
    "to",
    "when",
    "player",
    "here",
    "noun",
    "second",
    "actor",
    "action",
    "direction",
    "adverb",
    "topic",
];

/// Words that a name may hide, though a line with such a name in it might then be misread.
const UNWISE: &str = "a an at author back be called carried catch_up description each end exactly \
    exit from has holds in inside line maximum_score meta noun_matched on one over panel place \
    reachable restored room_changed saved sight stops thing things title unknown verb visible \
    wears with word";

/// Whether a program that writes stories should avoid this name.
pub fn is_keyword(word: &str) -> bool {
    let lists = [RESERVED, statements::KEYWORDS, &DIRECTIONS];
    lists.concat().into_iter().chain(UNWISE.split(' ')).any(|keyword| keyword == word)
}

/// What a value may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Thing,
    Room,
    Direction,
    Action,
    Adverb,
    Topic,
    /// `nothing` in a classic story, where it cannot stand for a thing.
    Nothing,
    /// A classic story's local that starts as `nothing`, and may be given a thing.
    PerhapsThing,
    /// Known only in play.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub least: i16,
    pub most: i16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Callable {
    pub id: RoutineId,
    pub takes_thing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Constant(Thing, Kind),
    Variable(Variable, Kind),
    /// An `is one of` variable, by its place in the compiler's list.
    Choice(usize),
    Flag(Flag),
    Number(Number, Range),
    Timer(Number, Range),
    /// A measure or a number that things have, by its place in the compiler's list.
    PerThing(usize),
    Trait(Trait),
    /// By its place in the compiler's list, and whether this is its own name or its opposite's.
    State(usize, bool),
    Property(Thing),
    Adverb,
    Routine(Callable),
    Reply(Callable),
    Condition(Callable),
}

pub type Scope<'a> = BTreeMap<&'a str, (Symbol, Span)>;

impl Kind {
    pub fn describe(self) -> &'static str {
        match self {
            Kind::Thing => "a thing",
            Kind::Room => "a room",
            Kind::Direction => "a direction",
            Kind::Action => "an action",
            Kind::Adverb => "an adverb",
            Kind::Topic => "a typed word",
            Kind::Nothing => "nothing",
            Kind::PerhapsThing => "perhaps nothing",
            Kind::Any => "a variable",
        }
    }
}

impl Range {
    /// A classic story's numbers do not stop at its ends, but wrap round.
    pub const WHOLE: Range = Range { least: i16::MIN, most: i16::MAX };
}

impl Symbol {
    pub fn describe(self) -> &'static str {
        match self {
            Symbol::Constant(_, kind) => kind.describe(),
            Symbol::Variable(..) | Symbol::Choice(_) => "a variable",
            Symbol::Flag(_) => "a flag",
            Symbol::Number(..) => "a number",
            Symbol::Timer(..) => "a timer",
            Symbol::PerThing(_) => "a figure for each thing",
            Symbol::Trait(_) => "a trait",
            Symbol::State(..) => "a state",
            Symbol::Property(_) => "a property",
            Symbol::Adverb => "an adverb",
            Symbol::Routine(_) => "a routine",
            Symbol::Reply(_) => "a reply",
            Symbol::Condition(_) => "a condition",
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn in_library(&self, span: Span) -> bool {
        self.files[span.file].is_library
    }

    pub fn define(&mut self, name: Name<'a>, symbol: Symbol) -> Checked<()> {
        let in_library = self.in_library(name.span);
        let is_direction =
            matches!(self.library.get(name.text), Some((Symbol::Constant(_, Kind::Direction), _)));
        let is_reserved = RESERVED.contains(&name.text) || self.is_classic && name.text == "verb";
        if !in_library && (is_direction || is_reserved) {
            return name
                .span
                .fail(format!("`{}` is a word of the language, and cannot be a name", name.text));
        }
        let scope = if in_library { &mut self.library } else { &mut self.story };
        if let Some(&other) = scope.get(name.text) {
            let mut both = [other, (symbol, name.span)];
            both.sort_by_key(|(_, span)| *span);
            let [(earlier, first), (_, second)] = both;
            let (what, place) = (earlier.describe(), self.whereabouts(first));
            return second.fail(format!("`{}` is already {what}, {place}", name.text));
        }
        scope.insert(name.text, (symbol, name.span));
        Ok(())
    }

    pub fn whereabouts(&self, span: Span) -> String {
        let file = &self.files[span.file];
        format!("at {}:{}", file.name, file.line_of(span.start))
    }

    fn scopes(&self, span: Span) -> impl Iterator<Item = &Scope<'a>> {
        [&self.story, &self.library].into_iter().skip(usize::from(self.in_library(span)))
    }

    /// The first meaning of the name that `pick` accepts.
    pub fn lookup<T>(&self, name: Name, pick: impl Fn(Symbol) -> Option<T>) -> Option<T> {
        self.scopes(name.span).find_map(|scope| pick(scope.get(name.text)?.0))
    }

    /// As `lookup`, but says what was `wanted` if there is none.
    pub fn find<T>(
        &self,
        name: Name,
        wanted: &str,
        pick: impl Fn(Symbol) -> Option<T>,
    ) -> Checked<T> {
        self.lookup(name, &pick)
            .ok_or_else(|| self.not_found(name, wanted, &[], |it| pick(it).is_some()))
    }

    /// `keywords` may also stand where the name does.
    pub fn not_found(
        &self,
        name: Name,
        wanted: &str,
        keywords: &[&str],
        fits: impl Fn(Symbol) -> bool,
    ) -> Problem {
        if let Some(symbol) = self.lookup(name, Some) {
            return name.span.problem(format!(
                "`{}` is {}, but this needs {wanted}",
                name.text,
                symbol.describe()
            ));
        }
        let candidates = self.scopes(name.span).flatten().filter(|it| fits(it.1.0)).map(|it| *it.0);
        let problem = name.span.problem(format!("`{}` is not the name of {wanted}", name.text));
        // A search of all the names for each of a flood of mistakes would take minutes.
        if self.problems.len() > 4 * MOST_SHOWN {
            return problem;
        }
        problem.suggest(name.text, candidates.chain(keywords.iter().copied()))
    }

    pub fn constant(&self, name: Name, kinds: &[Kind]) -> Checked<Thing> {
        let wanted: Vec<_> = kinds.iter().map(|kind| kind.describe()).collect();
        self.find(name, &wanted.join(" or "), |symbol| match symbol {
            Symbol::Constant(thing, kind) if kinds.contains(&kind) => Some(thing),
            _ => None,
        })
    }

    /// One that the compiler relies on the library to have.
    pub fn stock(&self, name: &str) -> Symbol {
        self.library.get(name).unwrap_or_else(|| panic!("the library has no `{name}`")).0
    }

    pub fn stock_routine(&self, name: &str) -> RoutineId {
        match self.stock(name) {
            Symbol::Routine(it) | Symbol::Reply(it) | Symbol::Condition(it) => it.id,
            other => panic!("the library's `{name}` is {}", other.describe()),
        }
    }

    pub fn stock_call(&self, name: &str, given: Thing) -> Step {
        Step::Call(Call { routine: self.stock_routine(name), argument: Some(given.into()) })
    }

    pub fn stock_flag(&self, name: &str) -> Flag {
        let Symbol::Flag(flag) = self.stock(name) else {
            panic!("the library's `{name}` is no flag")
        };
        flag
    }
}
