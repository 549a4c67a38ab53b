//! A story's routines, replies and conditions: declaring, replacing and reading them.

use super::Compiler;
use super::lexer::Line;
use super::names::{Callable, Kind, Symbol};
use super::reader::Reader;
use super::source::{Checked, Span};
use crate::model::{RoutineId, Step};

impl<'a> Compiler<'a> {
    /// `[replace] routine|reply|condition NAME [PARAMETER] …`
    pub fn declare_routine(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let replaces = reader.eat("replace");
        let keyword = reader.name()?;
        let kind: fn(Callable) -> Symbol = match keyword.text {
            "routine" => Symbol::Routine,
            "reply" => Symbol::Reply,
            "condition" => Symbol::Condition,
            "action" | "meta" => return Ok(()),
            _ => {
                return keyword
                    .span
                    .fail("only a routine, reply, condition or action can be replaced");
            }
        };
        let name = reader.name()?;
        let takes_thing = reader.name().is_ok();
        // A story's reply always replaces the library's, so that a misspelt one is noticed.
        if !replaces && (keyword.text != "reply" || self.in_library(name.span)) {
            let id = self.model.add_routine(name.text, Vec::new());
            self.definitions.insert(id, line);
            return self.define(name, kind(Callable { id, takes_thing }));
        }
        let same_kind = |(symbol, _): &(Symbol, Span)| match *symbol {
            Symbol::Routine(it) | Symbol::Reply(it) | Symbol::Condition(it) => {
                Some(it).filter(|it| kind(*it) == *symbol && self.definitions.contains_key(&it.id))
            }
            _ => None,
        };
        let Some(stock) = self.library.get(name.text).and_then(same_kind) else {
            let others = self.library.iter().filter(|it| same_kind(it.1).is_some()).map(|it| *it.0);
            let problem =
                name.span.problem(format!("the library has no {} `{}`", keyword.text, name.text));
            return Err(problem.suggest(name.text, others));
        };
        if takes_thing && !stock.takes_thing {
            return name.span.fail(format!("the library's `{}` is not given a thing", name.text));
        }
        match self.definitions.insert(stock.id, line) {
            Some(earlier) if !self.in_library(earlier.span()) => name.span.fail(format!(
                "`{}` is already replaced, {}",
                name.text,
                self.whereabouts(earlier.span())
            )),
            _ => Ok(()),
        }
    }

    pub fn read_definitions(&mut self) {
        for (id, line) in self.definitions.clone() {
            self.within(None, |compiler| compiler.definition(id, line));
        }
    }

    /// `routine NAME [PARAMETER]:`, `condition NAME [PARAMETER]: CONDITION` or `reply NAME [PARAMETER] "text"`
    fn definition(&mut self, id: RoutineId, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let _ = reader.eat("replace") || reader.eat("extend");
        let keyword = reader.name()?;
        reader.skip();
        let kind = self.any_or(Kind::Thing);
        let parameter = reader.name().ok().map(|name| self.new_local(name.text, kind));
        self.model.routines[id.0].parameter = parameter;
        self.origins.insert(id, line.span());
        self.model.routines[id.0].steps = match keyword.text {
            "routine" => self.body(&mut reader)?,
            "reply" => self.line_of_text(reader.text()?)?,
            _ => vec![Step::when(
                reader.expect(":").and_then(|()| self.condition(&mut reader))?,
                vec![Step::Stop],
            )],
        };
        reader.finish()
    }
}
