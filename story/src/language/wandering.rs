//! Things that move about by themselves.

use super::Compiler;
use super::conditions::chance;
use super::declare::DIRECTIONS;
use super::lexer::Line;
use super::names::Kind;
use super::reader::Reader;
use super::rulebooks::switch;
use super::rules::Part;
use super::source::{Checked, Span};
use super::things::as_trait;
use crate::model::{Step, Test, Thing, Value, Variable};

impl<'a> Compiler<'a> {
    /// `wanders REGION [CHANCE] [when CONDITION]`, with `arriving "text"` and `leaving "text"`
    /// under it. Every exit must have been read by now.
    pub fn wandering(&mut self, thing: Thing, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        if self.things[&thing].kind == Kind::Room {
            return reader.span().fail("this belongs under a thing, not a room");
        }
        self.context.part = Part::EveryTurn;
        reader.skip();
        let name = reader.name()?;
        let region =
            self.model.traits[usize::from(self.find(name, "a region", as_trait)?.0)].clone();
        let roll = if reader.sees_number() { chance(&mut reader)? } else { Test::ALWAYS };
        let is_restless = Test::All(vec![self.optional_when(&mut reader)?, roll]);
        let [leaving, arriving] = self.passing_texts(thing, reader.take_children())?;
        reader.finish()?;

        let (from, to) = (self.temporary(), self.temporary());
        let choices =
            region.iter().map(|&room| (room, self.choose_way(room, &region, to, name.span)));
        let choices: Vec<_> = choices.filter(|(_, steps)| !steps.is_empty()).collect();
        if choices.is_empty() {
            return name.span.fail(format!("no exit joins two rooms of `{}`", name.text));
        }
        let in_view = |text| Step::when(Test::Visible(thing.into()), text);
        let go = vec![in_view(leaving), Step::Move(thing.into(), to.into()), in_view(arriving)];
        let steps = [
            vec![
                Step::Assign(to, Thing::NOTHING.into()),
                Step::Assign(from, Value::Parent(thing.into())),
            ],
            switch(from, &choices),
            vec![Step::when(!Test::Same(to.into(), Thing::NOTHING.into()), go)],
        ];
        let routine = self.own_routine(line, vec![Step::when(is_restless, steps.concat())]);
        self.books.timers.push(Step::call(routine));
        Ok(())
    }

    /// What the player sees when it leaves, and when it arrives.
    fn passing_texts(&mut self, thing: Thing, lines: &'a [Line]) -> Checked<[Vec<Step>; 2]> {
        let mut texts = [None, None];
        for line in lines {
            let mut reader = Reader::new(line);
            let Some(which) = ["leaving", "arriving"].iter().position(|it| reader.eat(it)) else {
                return Err(reader.expected("`arriving` or `leaving`"));
            };
            if texts[which].replace(self.line_of_text(reader.text()?)?).is_some() {
                return line.span().fail("this has been said already");
            }
            reader.finish()?;
        }
        let [leaving, arriving] = texts;
        let stock = |name| vec![self.stock_call(name, thing)];
        Ok([
            leaving.unwrap_or_else(|| stock("leaves")),
            arriving.unwrap_or_else(|| stock("arrives")),
        ])
    }

    /// Picks evenly among the room's exits into the region, and sets `to` if that one is clear.
    fn choose_way(&self, room: Thing, region: &[Thing], to: Variable, span: Span) -> Vec<Step> {
        let directions = (1..=DIRECTIONS.len() as u8).map(Thing);
        let ways = directions.filter_map(|direction| self.way_out(room, direction, span));
        let ways = ways.filter(|(goal, _)| *goal != room && region.contains(goal));
        (1..).zip(ways).fold(Vec::new(), |others, (count, (goal, is_clear))| {
            let roll = if count == 1 { Test::ALWAYS } else { Test::Chance(100 / count) };
            let take = Step::when(is_clear, vec![Step::Assign(to, goal.into())]);
            vec![Step::If(roll, vec![take], others)]
        })
    }

    /// Where the exit leads, and whether it can be passed just now.
    fn way_out(&self, room: Thing, direction: Thing, span: Span) -> Option<(Thing, Test)> {
        let exits = &self.model.properties[usize::from(direction.0)];
        let goal = Thing(exits.iter().find(|exit| exit.0 == room)?.1);
        if let Some(&(door, [front, back])) = self.books.doors.iter().find(|it| it.0 == goal) {
            let is_open = self.is_in_stock_state(door.into(), "open", span).ok()?;
            return Some((if front == room { back } else { front }, is_open));
        }
        let bar = self.books.bars.iter().find(|(way, _)| *way == (room, direction));
        Some((goal, bar.map_or(Test::ALWAYS, |(_, is_barred)| !is_barred.clone())))
    }
}
