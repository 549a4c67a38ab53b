//! What the debugger needs from a story: its names, its rules' lines, and typed statements.

use anyhow::{Result, anyhow, ensure};
use rushlight_engine::Game;

use super::coverage::{Written, heading, one_line};
use super::lexer::{self, Line, Tally};
use super::names::{Kind, Symbol};
use super::reader::Reader;
use super::recorder::Recorder;
use super::rules::Part;
use super::source::{Checked, File, Problem, Span};
use super::suite::{Probe, Stage, Suite};
use super::{Compiler, Context};
use crate::debugger::{Chart, Detail, Event, Named, Setting, Slot, conditions, keep_everything};
use crate::model::{Model, Number, Step, Test, Thing, Variable};
use crate::usage::Usage;
use crate::{Dice, Packing, pack, simplify};

impl Suite {
    pub(crate) fn chart(&self) -> (Model, Chart) {
        let mut compiler = Compiler::run(&self.loaded, &self.known, true);
        // These marks stand for nothing here, but they stop a turn that has no end.
        let events = compiler.mark_rules().iter().map(|_| Event::Unshown).collect();
        let mut chart = Chart::new(self.clone(), compiler.named(), events);
        chart.settings = compiler.settings(&chart);
        compiler.trace_rules(&mut chart);
        (compiler.model, chart)
    }

    /// Compiles the line into another copy of the game, and runs it there on this save block.
    pub(crate) fn evaluate(
        &self,
        typed: &str,
        is_condition: bool,
        dice: Dice,
        block: &mut [u8],
    ) -> Result<String> {
        let mut loaded = (*self.loaded).clone();
        loaded.files.push(File::new("typed".into(), typed.into(), false));
        let mut tally = Tally::default();
        let lines = lexer::lines(loaded.files.len() - 1, typed, &mut tally).map_err(told)?;
        let mut compiler = Compiler::run(&loaded, &self.known, true);
        compiler.mark_rules();
        compiler.problems = tally.problems;
        let steps = lines.first().map(|line| compiler.typed_line(line, is_condition));
        let steps = steps.and_then(|steps| compiler.note(steps));
        if let Some(problem) = compiler.problems.into_iter().next() {
            return Err(told(problem));
        }
        let example = if is_condition { "/if player has lamp" } else { "/do move lamp to here" };
        let steps = steps.ok_or_else(|| anyhow!("Say more, as in: {example}"))?;

        let mut model = compiler.model;
        let probe = Probe { hook: model.hooks.len(), case: Thing::NOTHING };
        let routine = model.add_routine("typed", steps);
        model.hooks.push(routine);
        keep_everything(&mut model);
        simplify(&mut model);
        let packed = pack(&model, Packing::for_host(dice))?;
        let mut game = Game::new(packed.story(), Recorder::default());
        game.begin()?;
        ensure!(game.block().len() == block.len(), "That would change what the game saves.");
        game.block().copy_from_slice(block);
        if is_condition {
            return Ok(if game.holds(probe)? { "Yes." } else { "No." }.into());
        }
        let printed = game.arrange(probe)?;
        block.copy_from_slice(game.block());
        Ok(if printed.is_empty() { "Done.".into() } else { printed })
    }
}

fn is_about_noun(test: &Test) -> bool {
    let used = Usage::of_steps(&[Step::when(test.clone(), Vec::new())]);
    matches!(test, Test::Word(_)) || used.variables_read.contains(&Variable::WORD)
}

fn told(Problem { message, help, .. }: Problem) -> anyhow::Error {
    anyhow!("Error: {message}{}", help.map_or(String::new(), |help| format!("; {help}")))
}

impl<'a> Compiler<'a> {
    fn typed_line(&mut self, line: &'a Line, is_condition: bool) -> Checked<Vec<Step>> {
        self.context = Context { part: Part::Test, ..Context::default() };
        let mut reader = Reader::new(line);
        let steps = if is_condition {
            vec![Step::when(self.condition(&mut reader)?, vec![Step::Stop])]
        } else {
            self.arrangement(&mut reader)?
        };
        reader.finish().map(|()| steps)
    }

    /// Reads part of a condition, and keeps how it was written.
    pub fn clause(
        &mut self,
        reader: &mut Reader,
        read: fn(&mut Self, &mut Reader) -> Checked<Test>,
    ) -> Checked<Test> {
        let start = reader.span();
        let test = read(self, reader)?;
        if self.rehearses {
            self.rehearsal.clauses.insert(reader.since(start), test.clone());
        }
        Ok(test)
    }

    fn named(&self) -> Vec<Named> {
        let named = |(thing, title): (Thing, &String)| {
            let declared = self.things.get(&thing);
            Named {
                name: declared.map_or(title.as_str(), |it| it.name.text).into(),
                title: title.trim().into(),
                is_room: declared.is_some_and(|it| it.kind == Kind::Room),
                is_thing: usize::from(thing.0) >= self.model.first_thing(),
            }
        };
        (0..=255).map(Thing).zip(&self.model.names).map(named).collect()
    }

    fn settings(&self, chart: &Chart) -> Vec<Setting> {
        let choice = |name: &str, index: usize| {
            let it = &self.choices[index];
            let words = Vec::from_iter(it.values.iter().map(|&word| String::from(word)));
            Setting::choice(name, Slot::Variable(it.variable), words)
        };
        let mut symbols = Vec::from_iter(self.story.iter().chain(&self.library));
        symbols.sort_by_key(|(_, (_, span))| (self.in_library(*span), *span));
        let mut settings = Vec::new();
        for (&name, &(symbol, span)) in symbols {
            let is_stock = self.in_library(span) || span == Span::default();
            let mut setting = match symbol {
                Symbol::State(index, true) => {
                    settings.extend(self.state_settings(name, index, chart));
                    continue;
                }
                Symbol::PerThing(index) => {
                    settings.extend(self.number_settings(name, index, chart));
                    continue;
                }
                _ if is_stock && self.story.contains_key(name) => continue,
                Symbol::Flag(flag) => Setting::flag(name, flag),
                Symbol::Number(number, range) | Symbol::Timer(number, range) => {
                    Setting::number(name, number, range.least..=range.most)
                }
                Symbol::Choice(index) => choice(name, index),
                Symbol::Variable(it, _)
                    if it != Variable::HERE && self.model.variables[it.0].saved =>
                {
                    Setting::choice(name, Slot::Variable(it), chart.names())
                }
                _ => continue,
            };
            setting.is_shown = !is_stock || name == "score" && self.maximum_score() != 0;
            settings.push(setting);
        }
        let owned = self.choices.iter().enumerate().filter_map(|(at, it)| Some((at, it.owner?)));
        settings.extend(owned.map(|(index, owner)| choice(chart.name(owner), index).of(owner)));
        settings
    }

    fn state_settings(&self, name: &str, index: usize, chart: &Chart) -> Vec<Setting> {
        let Some(state) = self.states[index].number else { return Vec::new() };
        let mut symbols = self.story.iter().chain(&self.library);
        let opposite = symbols.find(|(_, it)| it.0 == Symbol::State(index, false));
        let opposite = opposite.map_or(format!("not {name}"), |it| it.0.to_string());
        let can_have = |&(&thing, it): &(&Thing, &super::things::Declared)| {
            self.check_state(thing, index, Span::default()).is_ok()
                && (name != "visited" || it.kind == Kind::Room)
        };
        let setting = |(&thing, _)| {
            let words = [opposite.clone(), name.into()];
            Setting::choice(chart.name(thing), Slot::State(thing, state), words).of(thing)
        };
        self.things.iter().filter(can_have).map(setting).collect()
    }

    fn number_settings(&self, name: &str, index: usize, chart: &Chart) -> Vec<Setting> {
        let it = &self.per_thing[index];
        let places = self.model.properties[usize::from(it.property.0)].iter();
        let setting = |&(thing, place): &(Thing, u8)| {
            let name = format!("{name} of {}", chart.name(thing));
            let number = Number::Fixed(usize::from(place / 2));
            Setting::number(&name, number, it.range.least..=it.range.most).of(thing)
        };
        places.filter(|_| it.owners.is_some()).map(setting).collect()
    }

    fn trace_rules(&mut self, chart: &mut Chart) {
        let mut lines = std::mem::take(&mut self.rehearsal.branches);
        for (id, span) in self.origins.clone() {
            let written = self.written_as(id);
            let title = one_line(heading(self.source(span)));
            let short = title.split(" when ").next().unwrap_or_default();
            let name = |title: &str| format!("`{title}` ({})", self.origin(span).place);
            let mut steps = self.model.routines[id.0].steps.clone();
            let detail = if written == Written::Action { Detail::Usual } else { Detail::All };
            self.trace_lines(&mut steps, &mut lines, detail, chart);
            match (written, &mut steps[..]) {
                (Written::Rule, [rule @ Step::If(..)]) => {
                    let is_answer = self.books.rules.iter().any(|it| it.routine == id);
                    let failures = if is_answer { Detail::Usual } else { Detail::All };
                    let name = name(short.trim_end_matches(", runs"));
                    let why_not = |test: &Test| Some(self.why_not(test, span));
                    chart.trace_rule(rule, &name, [Detail::Usual, failures], why_not);
                }
                (Written::Rule, _) => {
                    steps.insert(0, chart.note(Detail::Usual, format!("runs {}", name(short))))
                }
                (Written::Action, _) => {
                    let first_phrase = String::from_iter(title.split_inclusive('"').take(2));
                    let note = format!("runs {}", name(&first_phrase));
                    steps.insert(0, chart.note(Detail::Usual, note));
                }
                (Written::Routine, _) if !self.in_library(span) => {
                    steps.insert(0, chart.note(Detail::All, format!("runs {}", name(&title))));
                }
                _ => continue,
            }
            self.model.routines[id.0].steps = steps;
        }
    }

    /// A classic story has `if` lines where another has rules. One that is for another noun goes
    /// unmentioned, as a rule for another thing would.
    fn trace_lines(
        &self,
        steps: &mut [Step],
        lines: &mut Vec<(Step, Span)>,
        detail: Detail,
        chart: &mut Chart,
    ) {
        for step in steps {
            let span = lines.iter().position(|it| it.0 == *step).map(|at| lines.remove(at).1);
            let Step::If(test, then, otherwise) = step else { continue };
            let is_telling = !conditions(test).into_iter().all(is_about_noun);
            self.trace_lines(then, lines, detail, chart);
            self.trace_lines(otherwise, lines, detail, chart);
            if let Some(span) = span.filter(|_| is_telling) {
                let name =
                    format!("`{}` ({})", one_line(self.source(span)), self.origin(span).place);
                let why_not =
                    |test: &Test| (!is_about_noun(test)).then(|| self.why_not(test, span));
                chart.trace_rule(step, &name, [detail; 2], why_not);
            }
        }
    }

    /// The test is one of the conditions of the rule with this heading.
    fn why_not(&self, test: &Test, rule: Span) -> String {
        match (self.as_written(test, rule), test) {
            (_, Test::Chance(percent)) => format!("its chance of {percent}% did not come up"),
            (Some(written), _) => format!("`{written}` is false"),
            (None, Test::Not(test)) if matches!(**test, Test::Flag(_)) => "it has run once".into(),
            (None, Test::Not(test)) if matches!(**test, Test::AtMost(..)) => "it is at 0".into(),
            (None, _) => "its condition is false".into(),
        }
    }

    fn as_written(&self, test: &Test, rule: Span) -> Option<String> {
        let end = Span { start: rule.end, ..rule };
        let mut clauses = self.rehearsal.clauses.range(rule..end);
        let joined = |tests: &[Test], word| {
            let parts: Option<Vec<_>> = tests.iter().map(|it| self.as_written(it, rule)).collect();
            Some(parts?.join(word))
        };
        match (clauses.find(|it| it.1 == test), test) {
            (Some((&span, _)), _) => Some(one_line(self.source(span))),
            (None, Test::Any(tests)) => joined(tests, " or "),
            (None, Test::All(tests)) => joined(tests, " and "),
            _ => None,
        }
    }
}
