//! The statements and conditions that only a classic story has, or that differ in one.

use crate::flat;
use crate::language::Compiler;
use crate::language::names::Kind;
use crate::language::reader::{Name, Reader};
use crate::language::source::Checked;
use crate::language::values::Typed;
use crate::model::{Operand, Step, Test, Thing, Value, Variable};

impl<'a> Compiler<'a> {
    /// `None` for a statement that is the same in every story.
    pub fn classic_statement(
        &mut self,
        keyword: Name<'a>,
        reader: &mut Reader<'a>,
    ) -> Checked<Option<Vec<Step>>> {
        let step = match keyword.text {
            "move" => self.classic_move(reader)?,
            "swap" if self.sees_quantity(reader) => {
                let (one, _) = self.number(reader)?;
                reader.expect("with")?;
                Step::Exchange(one, self.number(reader)?.0)
            }
            "let" if reader.after(1).sees("be exit noun of") => {
                let name = reader.name()?;
                *reader = reader.after(4);
                let room = self.room(reader)?.value;
                let exit = Value::Property(Box::new(room), Variable::WORD.into());
                let local = self.new_local(name.text, Kind::Room);
                let none = Step::Assign(local, Thing::NOTHING.into());
                Step::If(is_direction(), vec![Step::Assign(local, exit)], vec![none])
            }
            "let" if reader.after(1).sees("be nothing") || reader.after(1).sees("be nowhere") => {
                let kind =
                    if reader.after(2).sees("nothing") { Kind::PerhapsThing } else { Kind::Room };
                let local = self.new_local(reader.name()?.text, kind);
                *reader = reader.after(2);
                Step::Assign(local, Thing::NOTHING.into())
            }
            "if" if self.rehearses => {
                let test = self.condition(reader)?;
                let heading = reader.since(keyword.span);
                let step = Step::when(test, self.body(reader)?);
                self.rehearsal.branches.push((step.clone(), heading));
                step
            }
            "panel" => {
                let body = self.body(reader)?;
                if Step::any(&body, &|it| matches!(it, Step::Stop | Step::Return | Step::Halt)) {
                    return keyword.span.fail("a panel must run to its end");
                }
                return Ok(Some([vec![Step::BeginPanel], body, vec![Step::EndPanel]].concat()));
            }
            "report" | "nearby" | "score" | "do" | "try" => {
                return self.refuse_if_classic(keyword.text, keyword.span).map(|()| None);
            }
            _ => return Ok(None),
        };
        Ok(Some(vec![step]))
    }

    /// `move player to ROOM` or `move THING to ROOM`
    fn classic_move(&mut self, reader: &mut Reader) -> Checked<Step> {
        if reader.eat("player to") {
            return Ok(Step::Go(self.room(reader)?.operand()?));
        }
        let thing = self.value(reader)?;
        let is_doubtful = thing.kind == Kind::PerhapsThing;
        let thing = if is_doubtful { thing } else { thing.of_kind(&[Kind::Thing])? }.operand()?;
        reader.expect("to")?;
        let step = Step::Move(thing, self.room(reader)?.value);
        let is_there = !Test::Same(thing.into(), Thing::NOTHING.into());
        Ok(if is_doubtful { Step::when(is_there, vec![step]) } else { step })
    }

    /// What follows `now noun is`, or the same for a local that may be nothing.
    pub fn classic_assignment(
        &mut self,
        subject: &Typed,
        reader: &mut Reader,
    ) -> Checked<Option<Step>> {
        let (kinds, variable) = match (subject.kind, subject.operand()) {
            (Kind::Topic, Ok(Operand::Variable(it))) => ([Kind::Topic, Kind::Direction], it),
            (Kind::PerhapsThing, Ok(Operand::Variable(it))) => {
                ([Kind::Thing, Kind::PerhapsThing], it)
            }
            _ => return Ok(None),
        };
        Ok(Some(Step::Assign(variable, self.value(reader)?.of_kind(&kinds)?.value)))
    }

    fn room(&mut self, reader: &mut Reader) -> Checked<Typed> {
        self.value(reader)?.of_kind(&[Kind::Room])
    }

    /// What follows `is`, after a verb, a noun or the player.
    pub fn classic_predicate(
        &mut self,
        subject: &Typed,
        reader: &mut Reader,
    ) -> Checked<Option<Test>> {
        let is_typed = subject.value == Variable::WORD.into();
        let is = |other: Operand| Test::Same(subject.value.clone(), other);
        Ok(Some(match subject.kind {
            Kind::Action => is(self.verb(reader)?.into()),
            Kind::Topic if is_typed && reader.eat("a direction") => is_direction(),
            Kind::Topic if reader.eat("unknown") => is(self.unknown_noun().into()),
            Kind::Topic => match self.value(reader)?.of_kind(&[Kind::Topic, Kind::Direction])? {
                other if is_typed && other.constant().is_some_and(|it| it != Thing::NOTHING) => {
                    Test::Word(other.operand()?)
                }
                other => match other.operand() {
                    Ok(other) => is(other),
                    Err(_) => Test::Same(other.value, subject.operand()?),
                },
            },
            _ if subject.constant() == Some(self.model.player) && reader.eat("in") => {
                let here = Typed { value: Variable::HERE.into(), ..subject.clone() };
                self.predicate(&here, reader)?
            }
            _ => return Ok(None),
        }))
    }
}

fn is_direction() -> Test {
    Test::All(vec![!flat::no_noun(), flat::is_direction()])
}

/// The test as it is in a world where no thing holds or hides another.
pub fn flattened(test: Test) -> Test {
    match test {
        Test::Not(test) => !flattened(*test),
        Test::Within(thing, place) => Test::In(thing, place),
        Test::InSight(thing) | Test::Visible(thing) | Test::Reachable(thing) => {
            Test::CarriedOrHere(thing)
        }
        test => test,
    }
}
