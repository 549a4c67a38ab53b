//! Reads the rules, routines and actions' bodies.

use super::actions::Element;
use super::conditions::chance;
use super::lexer::Line;
use super::names::Kind;
use super::patterns::{Pattern, Wanted};
use super::reader::Reader;
use super::rulebooks::{About, Rule};
use super::source::{Checked, Span};
use super::things::is_behaviour;
use super::{Compiler, Context};
use crate::model::{Call, Operand, RoutineId, Step, Test, Thing, Variable};

/// Where steps are being read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    #[default]
    Routine,
    Instead,
    After,
    Order,
    /// Also timers, wandering and `at start`.
    EveryTurn,
    Test,
}

impl<'a> Compiler<'a> {
    pub fn read_rules(&mut self, lines: &'a [Line]) {
        let owned = self.things.iter().flat_map(|(&owner, it)| {
            it.line
                .children
                .iter()
                .filter(|line| is_behaviour(line, it.kind))
                .map(move |line| (line, Some(owner)))
        });
        let is_rule =
            |line: &&Line| matches!(line.word(0), "instead" | "after" | "every" | "at" | "timer");
        let mut all: Vec<_> =
            owned.chain(lines.iter().filter(is_rule).map(|line| (line, None))).collect();
        // Wandering needs all the exits.
        all.sort_by_key(|(line, _)| (line.word(0) == "wanders", line.span()));
        for (line, owner) in all {
            self.within(owner, |compiler| match owner {
                Some(owner) => compiler.behaviour(owner, line),
                None if line.word(0) == "timer" => compiler.timer(line),
                None => compiler.rule(line),
            });
        }
        self.read_definitions();
        self.join_extensions();
        for action in 0..self.actions.len() {
            self.within(None, |compiler| compiler.action_body(action));
        }
    }

    pub fn within(&mut self, owner: Option<Thing>, read: impl FnOnce(&mut Self) -> Checked<()>) {
        self.context = Context { owner, ..Context::default() };
        let result = read(self);
        self.note(result);
    }

    fn action_body(&mut self, index: usize) -> Checked<()> {
        let action = &self.actions[index];
        let (line, routine) = (action.line, action.routine);
        if action.number.is_none() && self.in_library(line.span()) {
            return Ok(());
        }
        self.origins.insert(routine, line.span());
        self.model.routines[routine.0].steps = match action.stands_for {
            Some(mut reader) => {
                let pattern = self.one_action(&mut reader)?;
                let absent = pattern.slots.iter().filter_map(|(variable, wanted)| match wanted {
                    Some(Wanted::Exactly(thing)) if *variable != Variable::DIRECTION => {
                        Some(!Test::Visible(*thing))
                    }
                    _ => None,
                });
                let refusal = vec![Step::call(self.stock_routine("not_here")), Step::Stop];
                let check = Step::when(Test::Any(absent.collect()), refusal);
                [vec![check], self.redirect_to(&pattern, line.span())?].concat()
            }
            None => {
                if action
                    .form
                    .iter()
                    .any(|it| matches!(it, Element::Things { many: true, is_second: true, .. }))
                {
                    return line.span().fail("the second thing cannot be THINGS");
                }
                let mut reader = Reader::new(line);
                while !reader.sees(":") {
                    reader.skip();
                }
                self.body(&mut reader)?
            }
        };
        Ok(())
    }

    pub fn own_routine(&mut self, line: &Line, steps: Vec<Step>) -> RoutineId {
        let id = self
            .model
            .add_routine(self.source(line.span()).lines().next().unwrap_or_default(), steps);
        self.origins.insert(id, line.span());
        id
    }

    /// `instead of ACTIONS`, `after ACTIONS`, `when told to ACTIONS`, `when asked about TOPICS`,
    /// `every turn` or `at start`; then `[when CONDITION][, CHANCE][, once]:`
    pub fn rule(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let heading = self.rule_heading(&mut reader);
        let test =
            heading.as_ref().map_err(Clone::clone).and_then(|_| self.qualifiers(&mut reader, line));
        // The body is read even so, for its own mistakes.
        while test.is_err() && !reader.is_done() && !reader.sees(":") {
            reader.skip();
        }
        let body = self.body(&mut reader);
        let ((test, first), matches) = (test?, heading?);
        let mut steps = [first, body?].concat();
        let part = self.context.part;
        if matches!(part, Part::Instead | Part::Order) {
            steps.push(Step::Stop);
        }
        let always_stops =
            test == Test::ALWAYS && !Step::any(&steps, &|step| *step == Step::Return);
        let routine = self.own_routine(line, vec![Step::when(test, steps)]);
        let call = Call { routine, argument: None };
        match line.word(0) {
            "at" => self.books.openings.push(Step::Call(call)),
            "every" => {
                let room = self.context.owner.filter(|owner| self.things[owner].kind == Kind::Room);
                let is_in = room
                    .map_or(Test::ALWAYS, |room| Test::Same(Variable::HERE.into(), room.into()));
                self.books.every_turn.push(Step::when(is_in, vec![Step::Call(call)]));
            }
            _ => {
                let rule = |(about, tests)| Rule {
                    part,
                    about,
                    tests,
                    routine,
                    always_stops,
                    span: line.span(),
                };
                self.books.rules.extend(matches.into_iter().map(rule));
            }
        }
        Ok(())
    }

    /// Where the rule is filed, each with the ways that an action can fit it there.
    fn rule_heading(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<(About, Vec<Test>)>> {
        let span = reader.span();
        let person = self.context.owner.filter(|&owner| self.has(owner, "person"));
        self.context.part = Part::EveryTurn;
        if reader.eat("every turn") || self.context.owner.is_none() && reader.eat("at start") {
            return Ok(Vec::new());
        }
        self.context.part = if reader.eat("after") { Part::After } else { Part::Instead };
        if self.context.part == Part::After || reader.eat("instead of") {
            return self.file_under_owner(reader);
        }
        let Some(person) = person.filter(|_| reader.sees("when")) else {
            return Err(match reader.next_word() {
                "when" => span.problem("only a person can be told or asked"),
                "every" => reader.expected("`every turn`"),
                "at" => reader.expected("`at start`"),
                _ => reader.expected("`instead of`"),
            });
        };
        if reader.eat("when told to") {
            self.context.part = Part::Order;
            let (patterns, all_but) = self.action_list(reader)?;
            let tests = patterns.iter().map(|it| self.fits(it, span)).collect::<Checked<_>>()?;
            return Ok(vec![(
                About::Actor(person),
                if all_but { vec![!Test::Any(tests)] } else { tests },
            )]);
        }
        let name = if reader.eat("when told about") { "tell about" } else { "ask about" };
        if name == "ask about" && !reader.eat("when asked about") {
            return Err(reader.expected("`when told to`, `when told about` or `when asked about`"));
        }
        let Some(action) = self.actions.iter().position(|it| it.name() == name) else {
            return span.fail("this needs the full-sentence parser");
        };
        self.found.actions.insert(action);
        let mut topics = Vec::new();
        while topics.is_empty() || !is_qualifier(reader) && reader.eat(",") {
            topics.push(if reader.eat("anything") { Test::ALWAYS } else { self.topic(reader)? });
        }
        let asked = self.fits(&Pattern::bare(action), span)?;
        Ok(vec![(
            About::Noun(person),
            topics.into_iter().map(|it| Test::All(vec![asked.clone(), it])).collect(),
        )])
    }

    /// `anything [except ACTIONS]` or `ACTIONS`. Tells whether they are the exceptions.
    fn action_list(&mut self, reader: &mut Reader<'a>) -> Checked<(Vec<Pattern>, bool)> {
        let all_but = reader.eat("anything");
        let mut patterns = Vec::new();
        let mut more = !all_but || reader.eat("except");
        while more {
            let span = reader.span();
            let (known, found) = (self.found.actions.clone(), self.patterns(reader)?);
            if all_but {
                self.found.actions = known;
            } else if found.iter().any(|it| self.actions[it.action].is_meta) {
                return reader.since(span).fail("this is a meta action, which never reaches rules");
            }
            patterns.extend(found);
            more = !is_qualifier(reader) && reader.eat(",");
        }
        Ok((patterns, all_but))
    }

    /// A rule under a thing is about that thing: it takes the first slot left open.
    fn file_under_owner(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<(About, Vec<Test>)>> {
        let span = reader.span();
        let (patterns, all_but) = self.action_list(reader)?;
        let places = match self.context.owner.map(|owner| (owner, self.things[&owner].kind)) {
            None => vec![About::Story],
            Some((room, Kind::Room)) => vec![About::Room(room)],
            Some((thing, _)) if all_but => vec![About::Second(thing), About::Noun(thing)],
            Some((thing, _)) => return self.file_under_thing(thing, patterns, reader.since(span)),
        };
        let tests: Vec<Test> =
            patterns.iter().map(|it| self.fits(it, span)).collect::<Checked<_>>()?;
        let tests = if all_but { vec![!Test::Any(tests)] } else { tests };
        Ok(places.into_iter().map(|about| (about, tests.clone())).collect())
    }

    fn file_under_thing(
        &self,
        thing: Thing,
        patterns: Vec<Pattern>,
        span: Span,
    ) -> Checked<Vec<(About, Vec<Test>)>> {
        let mut filed: Vec<(About, Vec<Test>)> = Vec::new();
        for mut pattern in patterns {
            let named = Some(Wanted::Exactly(Operand::Thing(thing)));
            let with = |wanted: &Option<Wanted>| {
                pattern.slots.iter().position(|it| {
                    matches!(it.0, Variable::NOUN | Variable::SECOND) && it.1 == *wanted
                })
            };
            let Some(slot) = with(&named).or(with(&None)) else {
                let (action, thing) =
                    (self.actions[pattern.action].name(), self.things[&thing].name.text);
                let problem = span.problem(format!("this `{action}` has no place for `{thing}`"));
                return Err(problem.help("move the rule under a room, or to the top level"));
            };
            let (variable, _) = pattern.slots.remove(slot);
            let about =
                if variable == Variable::NOUN { About::Noun(thing) } else { About::Second(thing) };
            let test = self.fits(&pattern, span)?;
            match filed.iter_mut().find(|it| it.0 == about) {
                Some((_, tests)) => tests.push(test),
                None => filed.push((about, vec![test])),
            }
        }
        Ok(filed)
    }

    /// The rule's test, and a step that must come first if it is to run only once.
    fn qualifiers(&mut self, reader: &mut Reader<'a>, line: &Line) -> Checked<(Test, Vec<Step>)> {
        let mut tests = vec![self.optional_when(reader)?];
        let mut first = Vec::new();
        while reader.eat(",") {
            if reader.eat("once") {
                let done = self.new_flag(line.span())?;
                tests.insert(0, !Test::Flag(done));
                first.push(Step::SetFlag(done, true));
            } else if reader.sees_number() {
                tests.push(chance(reader)?);
            } else {
                return Err(reader.expected("`once`, or a chance such as `1 in 4`"));
            }
        }
        tests.retain(|test| *test != Test::ALWAYS);
        Ok((Test::All(tests), first))
    }
}

fn is_qualifier(reader: &Reader) -> bool {
    reader.after(1).sees("once") || reader.after(1).sees_number()
}
