//! Reads `test` blocks.
//!
//! They go into a second copy of the game, so that the real one is no larger for them. In that
//! copy each line that sets something up or expects something is a *probe*, which the runner can
//! call between commands, and each of the author's texts carries a mark that tells when it prints.

use std::collections::BTreeMap;

use super::lexer::{Lexeme, Line};
use super::marks::mark;
use super::names::Kind;
use super::reader::Reader;
use super::rulebooks::switch;
use super::rules::Part;
use super::source::{Checked, Span};
use super::suite::{Case, Move, Probe};
use super::{Compiler, Context};
use crate::Dice;
use crate::model::{Step, Test, Thing};

/// A byte picks one of a hook's probes.
const PROBES_PER_HOOK: usize = 256;

#[derive(Default)]
pub struct Rehearsal {
    pub cases: Vec<Case>,
    /// By its mark's number, each piece of text, with the whole text that it is part of.
    pub texts: Vec<(Span, Span)>,
    /// Each part of a condition, by where it was written.
    pub clauses: BTreeMap<Span, Test>,
    /// How many of the last hooks are probes.
    pub hooks: usize,
    /// A classic story's lone `if` statements, with their headings.
    pub branches: Vec<(Step, Span)>,
    probes: Vec<Vec<Step>>,
}

pub fn is_test(line: &Line) -> bool {
    line.word(0) == "test"
}

impl<'a> Compiler<'a> {
    pub fn read_tests(&mut self, lines: &'a [Line]) {
        for line in lines.iter().filter(|line| is_test(line)) {
            let case = self.test(line);
            let case = self.note(case);
            self.rehearsal.cases.extend(case);
        }
        for probes in std::mem::take(&mut self.rehearsal.probes).chunks(PROBES_PER_HOOK) {
            let cases: Vec<_> = (0..=u8::MAX).map(Thing).zip(probes.iter().cloned()).collect();
            let chosen = self.temporary();
            let hook = self.model.add_routine("tests", switch(chosen, &cases));
            self.model.routines[hook.0].parameter = Some(chosen);
            self.model.hooks.push(hook);
            self.rehearsal.hooks += 1;
        }
    }

    /// What goes before a piece of text, so that the runner can see it print.
    pub fn mark(&mut self, piece: Span, whole: Span) -> String {
        let is_prose = self.source(piece).contains(char::is_alphanumeric);
        if !self.rehearses || !is_prose || self.in_library(piece) || self.context.part == Part::Test
        {
            return String::new();
        }
        self.rehearsal.texts.push((piece, whole));
        mark(self.rehearsal.texts.len() - 1)
    }

    /// `test "name"[, dice N | , seed N]`
    fn test(&mut self, line: &'a Line) -> Checked<Case> {
        let mut reader = Reader::new(line).after(1);
        let mut moves = Vec::new();
        for child in reader.take_children() {
            self.context = Context { part: Part::Test, ..Context::default() };
            let read = self.test_line(child);
            moves.extend(self.note(read).map(|it| (it, child.span())));
        }
        let name = self.fixed_text(reader.text()?)?;
        let dice = if !reader.eat(",") {
            Dice::Seeded(0)
        } else if reader.eat("dice") {
            Dice::Fixed(reader.number_in(0, 99)? as u8)
        } else if reader.eat("seed") {
            Dice::Seeded(reader.number_in(0, i32::MAX)? as u64)
        } else {
            return Err(reader.expected("`dice` or `seed`"));
        };
        reader.finish()?;
        if line.children.is_empty() {
            return Err(line.span().problem("this test is empty").help("indent `> look` under it"));
        }
        Ok(Case { name, dice, moves })
    }

    /// `> COMMAND`, `expect [not] "text"`, `expect CONDITION`, `start …` or any statement
    fn test_line(&mut self, line: &'a Line) -> Checked<Move> {
        let mut reader = Reader::new(line);
        let read = if let Some(Lexeme::Command(command)) = reader.peek() {
            reader.skip();
            Move::Type(command.clone())
        } else if reader.eat("expect") {
            self.expectation(&mut reader)?
        } else {
            let steps = self.arrangement(&mut reader)?;
            Move::Arrange(self.probe(steps))
        };
        reader.finish().map(|()| read)
    }

    /// `start …` or any statement, after which the game notices what has changed.
    pub fn arrangement(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        let is_start = reader.sees("start in") || reader.sees("start with");
        let steps = if is_start { self.start(reader)? } else { self.statement(reader)? };
        Ok([steps, vec![Step::call(self.stock_routine("catch_up"))]].concat())
    }

    fn expectation(&mut self, reader: &mut Reader<'a>) -> Checked<Move> {
        let wanted = !(reader.after(1).sees_text() && reader.eat("not"));
        if !reader.sees_text() {
            let test = self.condition(reader)?;
            return Ok(Move::Expect(self.probe(vec![Step::when(test, vec![Step::Stop])])));
        }
        let span = reader.span();
        match self.fixed_text(reader.text()?)? {
            text if text.is_empty() => span.fail("every reply holds an empty text"),
            text => Ok(Move::ExpectText { text, wanted }),
        }
    }

    /// `start [in ROOM] [with THING[, THING]…]`
    fn start(&mut self, reader: &mut Reader<'a>) -> Checked<Vec<Step>> {
        reader.skip();
        let player = self.model.player;
        let mut steps = Vec::new();
        if reader.eat("in") {
            let room = self.constant(reader.name()?, &[Kind::Room])?;
            steps.extend(self.moving(player.into(), room.into()));
        }
        if reader.eat("with") {
            for thing in reader.list(|reader| self.constant(reader.name()?, &[Kind::Thing]))? {
                steps.extend(self.moving(thing.into(), player.into()));
            }
        }
        Ok(steps)
    }

    fn probe(&mut self, steps: Vec<Step>) -> Probe {
        let count = self.rehearsal.probes.len();
        self.rehearsal.probes.push(steps);
        Probe {
            hook: self.model.hooks.len() + count / PROBES_PER_HOOK,
            case: Thing((count % PROBES_PER_HOOK) as u8),
        }
    }
}
