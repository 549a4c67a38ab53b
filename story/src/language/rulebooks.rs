//! Gathers what the story says into the routines that the library calls by name.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::names::{Callable, Symbol};
use super::rules::Part;
use super::source::Span;
use crate::halving::{Case, by_halves};
use crate::model::{Call, Operand, RoutineId, Step, Test, Thing, Value, Variable};
use crate::usage::Usage;

/// Each is a routine or a condition, and may be given a thing.
const BOOKS: [(&str, bool, bool); 22] = [
    ("opening_rules", false, false),
    ("instead_rules", false, false),
    ("after_rules", false, false),
    ("turn_rules", false, false),
    ("order_answered", true, false),
    ("description", false, true),
    ("introduction", false, true),
    ("exit_refusal", false, false),
    ("barred", true, true),
    ("place_doors", false, false),
    ("dark_for_now", true, false),
    ("light_in_sight", true, false),
    ("named_by_topic", true, true),
    ("preposition", false, false),
    ("set_phrase", true, false),
    ("verb_unknown", true, false),
    ("word_unknown", true, false),
    ("word_is_direction", true, false),
    ("takes_topic", true, false),
    ("takes_second", true, false),
    ("suited_to_noun", true, true),
    ("suited_to_second", true, true),
];

/// In the order of the engine's `Hook`.
const HOOKS: [&str; 21] = [
    "begin",
    "act",
    "end_turn",
    "label",
    "empty_line",
    "line_too_long",
    "unknown_word",
    "nothing_to_correct",
    "nothing_to_repeat",
    "no_verb",
    "not_understood",
    "not_here",
    "no_meaning",
    "only_one",
    "nothing_suits",
    "guess",
    "ask_what",
    "ask_which",
    "ask_which_one",
    "choice",
    "last_choice",
];

/// More cases than this are found by halving.
const LONGEST_CHAIN: usize = 12;
const BYTES_A_CASE: usize = 4;
const BYTES_A_TABLE: usize = 20;

/// Rules are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    Actor(Thing),
    Second(Thing),
    Noun(Thing),
    Room(Thing),
    Story,
}

pub struct Rule {
    pub part: Part,
    pub about: About,
    /// The action must pass one of these.
    pub tests: Vec<Test>,
    pub routine: RoutineId,
    pub always_stops: bool,
    pub span: Span,
}

/// A room and a direction.
type Way = (Thing, Thing);

#[derive(Default)]
pub struct Books {
    pub rules: Vec<Rule>,
    pub openings: Vec<Step>,
    pub timers: Vec<Step>,
    pub every_turn: Vec<Step>,
    pub descriptions: BTreeMap<Thing, Vec<Step>>,
    pub introductions: BTreeMap<Thing, Vec<Step>>,
    pub exits: BTreeMap<Way, Span>,
    pub bars: Vec<(Way, Test)>,
    pub refusals: Vec<(Way, Vec<Step>)>,
    pub doors: Vec<(Thing, [Thing; 2])>,
    pub darkness: Vec<Test>,
    pub lights: Vec<Test>,
}

/// Runs the case for the variable's value. The cases are in order.
pub fn switch(variable: Variable, cases: &[Case]) -> Vec<Step> {
    let link = |rest, (value, steps): &Case| {
        vec![Step::If(Test::Same(variable.into(), (*value).into()), steps.clone(), rest)]
    };
    by_halves(variable, cases, LONGEST_CHAIN, &|cases| cases.iter().rfold(Vec::new(), link))
}

fn say_for<'a>(
    given: Variable,
    texts: impl Iterator<Item = (&'a Thing, &'a Vec<Step>)>,
) -> Vec<Step> {
    let cases = texts.map(|(&thing, text)| (thing, [text, &[Step::Stop][..]].concat()));
    switch(given, &Vec::from_iter(cases))
}

/// Descriptions that never change go in a table, if there are enough to pay for it.
fn describe(given: Variable, texts: &BTreeMap<Thing, Vec<Step>>) -> Vec<Step> {
    let as_fixed = |(&thing, steps): (&Thing, &Vec<Step>)| match &steps[..] {
        [Step::Say(text)] => Some((thing, text.clone())),
        _ => None,
    };
    let fixed = Vec::from_iter(texts.iter().filter_map(as_fixed));
    let span = fixed.first().zip(fixed.last()).map_or(0, |(first, last)| last.0.0 - first.0.0);
    if fixed.len() * BYTES_A_CASE <= usize::from(span) + BYTES_A_TABLE {
        return say_for(given, texts.iter());
    }
    let changing = say_for(given, texts.iter().filter(|&it| as_fixed(it).is_none()));
    [stop_if(vec![Test::SaysFor(given.into(), fixed)]), changing].concat()
}

pub fn stop_if(tests: Vec<Test>) -> Vec<Step> {
    vec![Step::when(Test::Any(tests), vec![Step::Stop])]
}

fn is_way((room, direction): Way, asked: Variable) -> Test {
    Test::All(vec![
        Test::Same(Variable::HERE.into(), room.into()),
        Test::Same(asked.into(), direction.into()),
    ])
}

impl Compiler<'_> {
    pub fn declare_books(&mut self) {
        for (name, is_condition, takes_thing) in BOOKS {
            self.declare_book(name, is_condition, takes_thing);
        }
    }

    pub fn declare_book(&mut self, name: &'static str, is_condition: bool, takes_thing: bool) {
        let id = self.model.add_routine(name, Vec::new());
        self.model.routines[id.0].parameter =
            takes_thing.then(|| self.model.add_variable(Thing::NOTHING, false));
        let kind = if is_condition { Symbol::Condition } else { Symbol::Routine };
        self.library.insert(name, (kind(Callable { id, takes_thing }), Span::default()));
    }

    pub fn write_descriptions(&mut self) {
        let texts = self.books.descriptions.clone();
        self.write_book("description", |given| describe(given, &texts));
    }

    /// `steps` is given the routine's parameter, if it has one.
    pub fn write_book(&mut self, name: &str, steps: impl FnOnce(Variable) -> Vec<Step>) {
        let id = self.stock_routine(name);
        let routine = &mut self.model.routines[id.0];
        routine.steps = steps(routine.parameter.unwrap_or(Variable::NOUN));
    }

    pub fn close_books(&mut self) {
        let hooks = if self.two_words { &HOOKS[..2] } else { &HOOKS };
        self.model.hooks = hooks.iter().map(|name| self.stock_routine(name)).collect();
        let (instead, orders, after) =
            (self.book(Part::Instead), self.book(Part::Order), self.after_book());
        self.write_book("instead_rules", |_| instead);
        self.write_book("order_answered", |_| orders);
        self.write_book("after_rules", |_| after);
        self.write_descriptions();

        let books = std::mem::take(&mut self.books);
        self.write_book("opening_rules", |_| books.openings.clone());
        self.write_book("turn_rules", |_| [&books.timers[..], &books.every_turn].concat());
        self.write_book("introduction", |given| say_for(given, books.introductions.iter()));
        self.write_book("barred", |given| {
            stop_if(
                books
                    .bars
                    .iter()
                    .map(|(way, test)| Test::All(vec![is_way(*way, given), test.clone()]))
                    .collect(),
            )
        });
        let refusal = |(way, text): &(Way, Vec<Step>)| {
            Step::when(is_way(*way, Variable::DIRECTION), [text, &[Step::Stop][..]].concat())
        };
        self.write_book("exit_refusal", |_| books.refusals.iter().map(refusal).collect());
        let here = Value::from(Variable::HERE);
        let fetch = |(door, rooms): &(Thing, [Thing; 2])| {
            let sides = rooms.iter().map(|&room| Test::Same(here.clone(), room.into())).collect();
            Step::when(Test::Any(sides), vec![Step::Move(Operand::Thing(*door), here.clone())])
        };
        self.write_book("place_doors", |_| books.doors.iter().map(fetch).collect());
        self.write_book("dark_for_now", |_| stop_if(books.darkness.clone()));
        self.write_book("light_in_sight", |_| stop_if(books.lights.clone()));
        self.write_names_of_characters();
        self.books = books;
    }

    fn book(&self, part: Part) -> Vec<Step> {
        let mut filed: BTreeMap<About, Vec<Step>> = BTreeMap::new();
        for rule in self.books.rules.iter().filter(|rule| rule.part == part) {
            let call = Call { routine: rule.routine, argument: None };
            let step = if part == Part::After { Step::Call(call) } else { Step::relay(call) };
            filed
                .entry(rule.about)
                .or_default()
                .push(Step::when(Test::Any(rule.tests.clone()), vec![step]));
        }
        let cases = |variable: Variable, about: fn(Thing) -> About| {
            let owned = filed.range(about(Thing(0))..=about(Thing(255)));
            let owners = owned.filter_map(|(about, steps)| match *about {
                About::Actor(it) | About::Second(it) | About::Noun(it) | About::Room(it) => {
                    Some((it, steps.clone()))
                }
                About::Story => None,
            });
            switch(variable, &owners.collect::<Vec<_>>())
        };
        let books = [
            cases(Variable::ACTOR, About::Actor),
            cases(Variable::SECOND, About::Second),
            cases(Variable::NOUN, About::Noun),
            cases(Variable::HERE, About::Room),
            filed.get(&About::Story).cloned().unwrap_or_default(),
        ];
        books.concat()
    }

    /// It stops if a rule printed something, or if no report is wanted.
    fn after_book(&mut self) -> Vec<Step> {
        let answered = self.stock_flag("answered");
        let routines: BTreeSet<RoutineId> = self
            .books
            .rules
            .iter()
            .filter(|rule| rule.part == Part::After)
            .map(|rule| rule.routine)
            .collect();
        let all = (0..).map(RoutineId).zip(&self.model.routines);
        let printers = all.filter(|(_, it)| !Usage::of_steps(&it.steps).texts.is_empty());
        let speakers = self.model.with_callers(printers.map(|(id, _)| id).collect());
        for id in routines {
            mark_speech(
                &mut self.model.routines[id.0].steps,
                &Step::SetFlag(answered, true),
                &speakers,
            );
        }
        let is_done = stop_if(vec![Test::Flag(answered), Test::Flag(self.stock_flag("quiet"))]);
        [vec![Step::SetFlag(answered, false)], self.book(Part::After), is_done].concat()
    }
}

/// Puts the mark before the first step of each list that prints.
fn mark_speech(steps: &mut Vec<Step>, mark: &Step, speakers: &BTreeSet<RoutineId>) {
    for position in 0..steps.len() {
        match &mut steps[position] {
            Step::Call(call) | Step::If(Test::Stops(call), ..)
                if speakers.contains(&call.routine) =>
            {
                return steps.insert(position, mark.clone());
            }
            Step::Say(_) => return steps.insert(position, mark.clone()),
            Step::If(_, then, otherwise) => {
                mark_speech(then, mark, speakers);
                mark_speech(otherwise, mark, speakers);
            }
            Step::Each(_, _, body) | Step::Block(_, body) => mark_speech(body, mark, speakers),
            _ => {}
        }
    }
}
