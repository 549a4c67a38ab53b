//! The lines under a room or thing that need rules to say: descriptions, exits, light and timers.

use std::collections::BTreeSet;

use super::Compiler;
use super::lexer::Line;
use super::names::{Kind, Symbol};
use super::reader::Reader;
use super::rules::Part;
use super::source::{Checked, Span};
use crate::model::{Amount, Arithmetic, Step, Test, Thing, Variable};

const MARK_LIMIT: usize = 100;

/// Directions come in pairs.
fn opposite(direction: Thing) -> Thing {
    Thing(((direction.0 - 1) ^ 1) + 1)
}

impl<'a> Compiler<'a> {
    pub fn behaviour(&mut self, owner: Thing, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let is_room = self.things[&owner].kind == Kind::Room;
        match line.word(0) {
            "" => {
                let text = self.line_of_text(reader.text()?)?;
                if self.books.descriptions.insert(owner, text).is_some() {
                    return line
                        .span()
                        .fail("this is a second description; run the first on instead");
                }
            }
            "initially" if !is_room => {
                reader.skip();
                let text = self.line_of_text(reader.text()?)?;
                if self.books.introductions.insert(owner, text).is_some() {
                    return line.span().fail("this has been said already");
                }
            }
            "dark" if is_room => {
                reader.skip();
                match self.optional_when(&mut reader)? {
                    test if test == Test::ALWAYS => self.give(owner, "unlit"),
                    test => self.books.darkness.push(Test::All(vec![
                        Test::Same(Variable::HERE.into(), owner.into()),
                        test,
                    ])),
                }
            }
            "gives" if !is_room => {
                reader.expect("gives light")?;
                let test = self.optional_when(&mut reader)?;
                self.books.lights.push(Test::All(vec![test, Test::InSight(owner.into())]));
            }
            "initially" | "gives" => {
                return reader.span().fail("this belongs under a thing, not a room");
            }
            "dark" => return reader.span().fail("only a room can be dark"),
            "wanders" => return self.wandering(owner, line),
            "timer" => return self.timer(line),
            "instead" | "after" | "every" | "when" => return self.rule(line),
            _ => self.exit(owner, &mut reader)?,
        }
        reader.finish()
    }

    pub fn optional_when(&mut self, reader: &mut Reader<'a>) -> Checked<Test> {
        if reader.eat("when") { self.condition(reader) } else { Ok(Test::ALWAYS) }
    }

    /// `DIRECTION to ROOM [and back] [when CONDITION [else "text"]]` or `DIRECTION "text"`
    pub fn exit(&mut self, room: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        let span = reader.span();
        let direction = self.constant(reader.name()?, &[Kind::Direction])?;
        let mut ways = vec![(room, direction)];
        if reader.sees_text() {
            self.add_exit(room, direction, Thing::NOTHING, span)?;
        } else {
            reader.expect("to")?;
            let to = self.constant(reader.name()?, &[Kind::Room])?;
            self.add_exit(room, direction, to, span)?;
            if reader.eat("and back") {
                ways.push((to, opposite(direction)));
                self.add_exit(to, opposite(direction), room, span)?;
            }
            if !reader.sees("when") {
                return Ok(());
            }
            let barred = !self.optional_when(reader)?;
            self.books.bars.extend(ways.iter().map(|&way| (way, barred.clone())));
            if !reader.eat("else") {
                return Ok(());
            }
        }
        let text = self.line_of_text(reader.text()?)?;
        self.books.refusals.extend(ways.iter().map(|&way| (way, text.clone())));
        Ok(())
    }

    fn add_exit(&mut self, room: Thing, direction: Thing, to: Thing, span: Span) -> Checked<()> {
        if let Some(&earlier) = self.books.exits.get(&(room, direction)) {
            let (room, direction) =
                (self.things[&room].name.text, &self.model.names[usize::from(direction.0)]);
            return span.fail(format!(
                "`{room}` already has an exit {direction}, {}",
                self.whereabouts(earlier)
            ));
        }
        self.books.exits.insert((room, direction), span);
        if to != Thing::NOTHING {
            self.set_property(room, direction, to);
        }
        Ok(())
    }

    /// `from ROOM DIRECTION to ROOM`
    pub fn hang_door(&mut self, door: Thing, reader: &mut Reader<'a>) -> Checked<()> {
        let span = reader.span();
        if !self.has(door, "door") || self.books.doors.iter().any(|it| it.0 == door) {
            return span.fail("only a door has a `from` line, and it has just one");
        }
        let front = self.constant(reader.name()?, &[Kind::Room])?;
        let direction = self.constant(reader.name()?, &[Kind::Direction])?;
        reader.expect("to")?;
        let back = self.constant(reader.name()?, &[Kind::Room])?;
        self.set_stock_property(door, "front", front);
        self.set_stock_property(door, "back", back);
        self.books.doors.push((door, [front, back]));
        self.add_exit(front, direction, door, span)?;
        self.add_exit(back, opposite(direction), door, span)
    }

    /// `timer NAME N turns[, runs when CONDITION]`, with lines `at N:` under it.
    pub fn timer(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let Some(Symbol::Timer(timer, range)) = self.lookup(reader.name()?, Some) else {
            return Ok(());
        };
        reader.skip();
        if !reader.eat("turn") {
            reader.expect("turns")?;
        }
        self.context.part = Part::EveryTurn;
        let mut tests = vec![!Test::AtMost(timer, Amount::Constant(0))];
        if reader.eat(",") {
            reader.expect("runs when")?;
            tests.insert(0, self.condition(&mut reader)?);
        }
        // Only one mark is due, even if its steps start the timer again.
        let mut marks = Vec::new();
        let children = reader.take_children();
        if children.len() > MARK_LIMIT {
            return line.span().fail(format!("the limit is {MARK_LIMIT} marks for one timer"));
        }
        let mut marked = BTreeSet::new();
        for child in children.iter().rev() {
            let mut reader = Reader::new(child);
            let mark = reader.expect("at").and_then(|()| {
                let left = reader.number_in(0, i32::from(range.most) - 1)? as i16;
                if !marked.insert(left) {
                    return child.span().fail(format!("the timer has another mark at {left}"));
                }
                Ok((Test::Equals(timer, Amount::Constant(left)), self.body(&mut reader)?))
            });
            if let Some((due, steps)) = self.note(mark) {
                marks = vec![Step::If(due, steps, marks)];
            }
        }
        let tick = Step::Calculate(timer, Arithmetic::Subtract, Amount::Constant(1));
        let routine = self
            .own_routine(line, vec![Step::when(Test::All(tests), [vec![tick], marks].concat())]);
        self.books.timers.push(Step::call(routine));
        reader.finish()
    }
}
