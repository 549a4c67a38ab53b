//! Quoted text, and what stands in square brackets within it.

use std::mem::take;

use super::Compiler;
use super::lexer::{self, is_quote};
use super::names::Kind;
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use crate::characters::{can_show, plain};
use crate::model::{Step, Test};

const NESTING_LIMIT: usize = 20;
const CHOICE_LIMIT: usize = 12;

enum Piece {
    Literal(String, Span),
    Brackets(Span),
}

/// An `[if]` or `[one of]` that is not yet ended, and the steps that came before it.
struct Open {
    span: Span,
    before: Vec<Step>,
    /// `[one of]` has none.
    test: Option<Test>,
    /// Those that an `[else]` or `[or]` has closed.
    branches: Vec<Vec<Step>>,
}

impl Open {
    fn end(mut self, last: Vec<Step>) -> Vec<Step> {
        let Some(test) = self.test else {
            // Each branch takes its share of the chance that the earlier ones left.
            let choose = |later, (count, steps): (u8, _)| {
                vec![Step::If(Test::Chance((100 + count / 2) / count), steps, later)]
            };
            return (2..).zip(self.branches.into_iter().rev()).fold(last, choose);
        };
        vec![match self.branches.pop() {
            Some(then) => Step::If(test, then, last),
            None => Step::when(test, last),
        }]
    }
}

impl<'a> Compiler<'a> {
    /// Text that is the same all through the game, such as a name.
    pub fn fixed_text(&self, span: Span) -> Checked<String> {
        let literal = |piece| match piece {
            Piece::Literal(text, _) => Ok(text),
            Piece::Brackets(span) if self.is_classic && self.source(span) == "line" => {
                Ok("\n".into())
            }
            Piece::Brackets(span) => span.fail("this text cannot change in play"),
        };
        Ok(self.pieces(span)?.into_iter().map(literal).collect::<Checked<String>>()?.trim().into())
    }

    pub fn line_of_text(&mut self, span: Span) -> Checked<Vec<Step>> {
        let mut steps = self.text(span)?;
        push_text(&mut steps, "\n");
        Ok(steps)
    }

    pub fn text(&mut self, whole: Span) -> Checked<Vec<Step>> {
        let mut steps = Vec::new();
        let mut open: Vec<Open> = Vec::new();
        for piece in self.pieces(whole)? {
            let span = match piece {
                Piece::Literal(text, span) => {
                    push_text(&mut steps, &(self.mark(span, whole) + &text));
                    continue;
                }
                Piece::Brackets(span) => span,
            };
            let tokens = lexer::tokens(&self.files[span.file].text, span)?;
            if tokens.is_empty() {
                return span.fail("these brackets are empty");
            }
            let mut reader = Reader::over(&tokens);
            let is_choice = reader.eat("one of");
            if is_choice || reader.eat("if") {
                if open.len() == NESTING_LIMIT {
                    return span.fail(format!("this nests past the limit of {NESTING_LIMIT}"));
                }
                let test = if is_choice { None } else { Some(self.condition(&mut reader)?) };
                open.push(Open { span, before: take(&mut steps), test, branches: Vec::new() });
            } else if reader.eat("else") {
                let last = open.last_mut().filter(|it| it.test.is_some() && it.branches.is_empty());
                let last = last.ok_or_else(|| span.problem("this `[else]` has no `[if]`"))?;
                last.branches.push(take(&mut steps));
            } else if reader.eat("or") {
                let last = open.last_mut().filter(|it| it.test.is_none());
                let last = last.ok_or_else(|| span.problem("this `[or]` has no `[one of]`"))?;
                last.branches.push(take(&mut steps));
                if last.branches.len() == CHOICE_LIMIT {
                    return span.fail(format!("the limit is {CHOICE_LIMIT} choices"));
                }
            } else if reader.eat("end") {
                let Some(mut last) = open.pop() else {
                    return span.fail("this `[end]` has no `[if]`");
                };
                let branch = std::mem::replace(&mut steps, take(&mut last.before));
                steps.extend(last.end(branch));
            } else {
                for step in self.guarded_steps(|it| Ok(vec![it.substitution(&mut reader)?]))? {
                    match step {
                        Step::Say(text) => push_text(&mut steps, &text),
                        step => steps.push(step),
                    }
                }
            }
            reader.finish()?;
        }
        open.pop().map_or(Ok(steps), |open| {
            let name = if open.test.is_some() { "if" } else { "one of" };
            open.span.fail(format!("this `[{name}]` has no `[end]`"))
        })
    }

    /// `[NUMBER]`, `[THING]`, `[ROUTINE]`, `[ROUTINE THING]`, or one of a few words.
    fn substitution(&mut self, reader: &mut Reader) -> Checked<Step> {
        let mut after = *reader;
        let name = after.name()?;
        let fixed = match name.text {
            _ if !after.is_done()
                || self.is_local(name)
                || self.story.contains_key(name.text) && !self.in_library(name.span) =>
            {
                None
            }
            "line" => Some(Step::say("\n")),
            "title" => Some(Step::say(&self.model.title)),
            "author" => Some(Step::say(&self.header.author)),
            "maximum_score" => Some(Step::Say(self.maximum_score().to_string())),
            "word" => Some(Step::Echo),
            _ => None,
        };
        if let Some(step) = fixed {
            *reader = after;
            return Ok(step);
        }
        if self.sees_quantity(reader) {
            return Ok(Step::SayNumber(self.number(reader)?.0));
        }
        if after.is_done() && self.lookup(name, super::statements::as_callable).is_none()
            || self.try_value(name).is_some() && after.is_done()
        {
            let value = self.value(reader)?.of_kind(&[Kind::Thing, Kind::Room, Kind::Direction])?;
            return Ok(Step::SayName(value.operand()?));
        }
        // `[The lamp]` calls `capital_the`, where there is one.
        let capital = format!("capital_{}", if name.text == "an" { "a" } else { name.text });
        let capital = Name { text: &capital, ..name };
        let is_capital = self.source(name.span).starts_with(char::is_uppercase);
        let name = if is_capital && self.lookup(capital, Some).is_some() {
            capital
        } else {
            Name { text: if name.text == "an" { "a" } else { name.text }, ..name }
        };
        *reader = after;
        self.call(name, reader).map(Step::Call)
    }

    /// `[you|I]` is settled here, by the story's person.
    fn pieces(&self, span: Span) -> Checked<Vec<Piece>> {
        let part = |start: usize, end: usize| Span { start, end, ..span };
        let mut pieces = Vec::new();
        let mut at = span.start;
        while let Some(offset) = self.source(part(at, span.end)).find('[') {
            pieces.push(self.literal(part(at, at + offset))?);
            let start = at + offset + 1;
            let Some(length) = self.source(part(start, span.end)).find(']') else {
                return part(start - 1, start).fail("this bracket is never closed");
            };
            at = start + length + 1;
            pieces.push(match self.source(part(start, at)).find('|') {
                Some(bar) if self.header.first_person => {
                    self.literal(part(start + bar + 1, at - 1))?
                }
                Some(bar) => self.literal(part(start, start + bar))?,
                None => Piece::Brackets(part(start, at - 1)),
            });
        }
        pieces.push(self.literal(part(at, span.end))?);
        Ok(pieces)
    }

    /// A line break and the space round it is one space.
    fn literal(&self, span: Span) -> Checked<Piece> {
        let source = self.source(span);
        for (offset, character) in source.char_indices() {
            let end = offset + character.len_utf8();
            let escapes = character == '\\' && source[end..].starts_with(is_quote);
            if !escapes && (!can_show(character) || character == ']') {
                let span = Span { start: span.start + offset, end: span.start + end, ..span };
                let problem = span.problem(format!("these machines cannot show {character:?}"));
                let is_newline = source[offset..].starts_with("\\n");
                return Err(if is_newline {
                    problem.help("a line break is [line]")
                } else {
                    problem
                });
            }
        }
        let mut lines: Vec<&str> = source.split('\n').collect();
        for index in 1..lines.len() {
            lines[index - 1] = lines[index - 1].trim_end();
            lines[index] = lines[index].trim_start();
        }
        Ok(Piece::Literal(plain(&lines.join(" ").replace('\\', "")), span))
    }
}

fn push_text(steps: &mut Vec<Step>, text: &str) {
    match steps.last_mut() {
        Some(Step::Say(last)) => *last += text,
        _ if text.is_empty() => {}
        _ => steps.push(Step::say(text)),
    }
}
