//! A classic story's rooms and things.

use crate::language::Compiler;
use crate::language::declare::is_choice;
use crate::language::lexer::Line;
use crate::language::names::{Kind, Symbol};
use crate::language::reader::Reader;
use crate::language::source::Checked;
use crate::language::things::declares_thing;
use crate::model::{Thing, Variable};

impl<'a> Compiler<'a> {
    pub(super) fn build_classic_world(&mut self, lines: &'a [Line]) {
        for (thing, line) in Vec::from_iter(self.things.iter().map(|(&thing, it)| (thing, it.line)))
        {
            self.within(Some(thing), |compiler| compiler.classic_heading(thing, line));
            for child in line.children.iter().filter(|it| !declares_thing(it) && !is_choice(it)) {
                self.within(Some(thing), |compiler| compiler.classic_line(thing, child));
            }
        }
        self.read_members(lines);
        let start = self.starting_room();
        self.model.variables[Variable::HERE.0].initial = self.note(start).unwrap_or_default();
        self.number_states();
        self.identify();
        self.write_descriptions();
    }

    /// `room NAME "TEXT"` or `thing NAME "TEXT"`
    fn classic_heading(&mut self, thing: Thing, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let keyword = reader.name()?;
        if !matches!(keyword.text, "room" | "thing") {
            self.refuse_if_classic(keyword.text, keyword.span)?;
        }
        reader.skip();
        reader.take_children();
        self.model.names[usize::from(thing.0)] = self.fixed_text(reader.text()?)?;
        if self.start_place(thing).is_some_and(|place| self.start_place(place).is_some()) {
            return line.span().fail("in a classic story, a thing cannot hold another");
        }
        reader.finish()
    }

    /// A description, an exit, or a list of attributes.
    fn classic_line(&mut self, owner: Thing, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        if reader.sees_text() {
            return self.behaviour(owner, line);
        }
        if self.things[&owner].kind == Kind::Room && reader.after(1).sees("to") {
            self.exit(owner, &mut reader)?;
            if self.books.bars.pop().is_some() {
                let problem = line.span().problem("in a classic story, an exit is always open");
                return Err(problem.help("for one that can be shut, add a line to the verb \"go\""));
            }
        } else {
            reader.list(|reader| self.classic_attribute(owner, reader))?;
        }
        reader.finish()
    }

    /// `in ROOM`, `carried by player`, `PROPERTY "WORD"`, a trait or a state
    fn classic_attribute(&mut self, owner: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        if reader.eat("in") || reader.eat("carried by") {
            let place = reader.name()?;
            self.constant(place, &[Kind::Room])?;
            return self.place(owner, place);
        }
        let name = reader.name()?;
        let fits = |it| matches!(it, Symbol::Trait(_) | Symbol::State(..) | Symbol::Property(_));
        match self.find(name, "a trait, state or property", |it| fits(it).then_some(it))? {
            Symbol::Trait(which) => self.model.traits[usize::from(which.0)].push(owner),
            Symbol::Property(property) => {
                let noun = self.noun(reader.text()?)?;
                self.set_once(owner, property, noun, name)?;
            }
            state => self.begin_in(owner, state),
        }
        Ok(())
    }
}
