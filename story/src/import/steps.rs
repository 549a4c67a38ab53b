//! The part of a story that acts: its verbs and routines, step by step.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::Writer;
use super::names::Named;
use super::page::{escaped, quoted};
use super::spelling::words_of;
use super::tidy::settled;
use crate::model::{
    Among, Amount, Arithmetic, Call, Operand, RoutineId, Step, Test, Thing, Value, Variable,
};

/// A line of the story, and those under it.
struct Line {
    text: String,
    /// With none, the line has no colon.
    body: Option<Vec<Line>>,
}

impl From<String> for Line {
    fn from(text: String) -> Line {
        Line { text, body: None }
    }
}

impl Writer<'_> {
    pub(super) fn verbs(&mut self) -> Result<()> {
        let exact = quoted(&self.model.vocabulary.restore_word.to_lowercase());
        let list =
            |words: &Vec<String>| Vec::from_iter(words.iter().map(|it| quoted(it))).join(", ");
        let mut headings: Vec<String> = self.spelling.verbs.iter().map(list).collect();
        headings.extend(["unknown".into(), format!("exactly {exact}")]);
        self.page.section("Verbs. One that stops has answered the command");
        for (heading, &id) in headings.iter().zip(&self.model.performed) {
            self.entry_point(format!("verb {heading}"), id)?;
        }
        Ok(())
    }

    pub(super) fn routines(&mut self) -> Result<()> {
        self.page.section("The turn, and all else that an interpreter would do");
        for (heading, &id) in ["at start", "every command"].into_iter().zip(&self.model.hooks) {
            self.entry_point(heading.into(), id)?;
        }
        for id in (0..self.model.routines.len()).map(RoutineId) {
            if self.called.contains(&id) {
                let parameter = self.model.routines[id.0].parameter;
                let given = if parameter.is_some() { " it" } else { "" };
                self.locals = Vec::from_iter(parameter.map(|it| (it, "it".into())));
                let heading = format!("routine {}{given}", self.names.of(Named::Routine(id)));
                self.definition(heading, &self.model.routines[id.0].steps)?;
            }
        }
        let lists = ["for each exit: say \" [it]\"", "for one exit: stop"];
        let text = format!("routine {}", self.names.of(Named::ListExits));
        self.page.gap();
        self.write(&Line { text, body: Some(lists.map(|it| it.to_owned().into()).into()) }, false);
        Ok(())
    }

    /// What the engine calls has no name, so if a rule calls it too, it is written as a routine.
    fn entry_point(&mut self, heading: String, routine: RoutineId) -> Result<()> {
        self.locals.clear();
        if self.called.contains(&routine) {
            return self.definition(heading, &[Step::relay(Call { routine, argument: None })]);
        }
        self.definition(heading, &self.model.routines[routine.0].steps)
    }

    fn definition(&mut self, text: String, steps: &[Step]) -> Result<()> {
        let mut body = self.block(steps)?;
        body.extend(body.is_empty().then(|| "return".to_owned().into()));
        self.page.gap();
        self.write(&Line { text, body: Some(body) }, true);
        Ok(())
    }

    fn write(&mut self, line: &Line, may_join: bool) {
        let Some(body) = &line.body else { return self.page.line(&line.text) };
        let joined = match &body[..] {
            // The test is kept for what it does, such as rolling the dice.
            [] => Some(format!("{}: say \"\"", line.text)),
            [Line { text, body: None }] => {
                Some(format!("{}: {text}", line.text)).filter(|it| may_join && self.page.fits(it))
            }
            _ => None,
        };
        if let Some(joined) = joined {
            return self.page.line(&joined);
        }
        self.page.line(&format!("{}:", line.text));
        self.page.depth += 1;
        body.iter().for_each(|line| self.write(line, true));
        self.page.depth -= 1;
    }

    fn block(&mut self, steps: &[Step]) -> Result<Vec<Line>> {
        let outer = self.locals.len();
        let (steps, mut lines) = (settled(steps), Vec::new());
        let mut rest = &steps[..];
        while let [step, after @ ..] = rest {
            let count = match step {
                _ if is_speech(step) => self.speech(rest, &mut lines)?,
                Step::BeginPanel => {
                    let inside = after.split(|it| *it == Step::EndPanel).next().unwrap_or_default();
                    lines.push(Line { text: "panel".into(), body: Some(self.block(inside)?) });
                    (inside.len() + 2).min(rest.len())
                }
                _ => self.step(step, &mut lines).map(|()| 1)?,
            };
            rest = &rest[count..];
        }
        self.locals.truncate(outer);
        Ok(lines)
    }

    /// Joins steps into one text, as far as the end of a line. Gives how many it took.
    fn speech(&self, steps: &[Step], lines: &mut Vec<Line>) -> Result<usize> {
        let (mut text, mut count) = (String::new(), 0);
        for step in steps.iter().take_while(|step| is_speech(step)) {
            count += 1;
            match step {
                Step::Say(said) => text += &escaped(said),
                Step::SayNumber(number) => {
                    text += &format!("[{}]", self.names.of(Named::Number(*number)))
                }
                Step::SayName(here @ Operand::Variable(Variable::HERE)) => {
                    text += &format!("[{}]", self.operand(*here)?);
                }
                Step::SayName(thing) => text += &self.as_listed(&self.operand(*thing)?),
                _ => text += "[word]",
            }
            if text.ends_with("[line]") {
                break;
            }
        }
        let line = text.strip_suffix("[line]").map(|line| format!("\"{line}\""));
        lines.push(line.unwrap_or_else(|| format!("say \"{text}\"")).into());
        Ok(count)
    }

    fn as_listed(&self, thing: &str) -> String {
        if self.nameless.is_empty() {
            return format!(" [{thing}].");
        }
        format!("[if {thing} is not {}] [{thing}].[end]", self.names.of(Named::Nameless))
    }

    fn step(&mut self, step: &Step, lines: &mut Vec<Line>) -> Result<()> {
        let text = match step {
            Step::If(Test::Stops(call), then, none) if *then == [Step::Stop] && none.is_empty() => {
                self.call(call)?
            }
            Step::If(..) => return self.branches("if", step, lines),
            Step::Each(variable, Among::Contents(place), body) => {
                return self.each(*variable, place, body).map(|line| lines.push(line));
            }
            Step::SayContents(place) => {
                let (place, name) = (self.operand(*place)?, self.as_listed("it"));
                format!("for each thing {}: say \"{name}\"", within(&place))
            }
            Step::Call(call) if self.may_stop(call.routine) => format!("run {}", self.call(call)?),
            Step::Call(call) => self.call(call)?,
            Step::Assign(variable, value) => self.assignment(*variable, value)?,
            Step::Move(thing, Value::Operand(Operand::Thing(Thing::NOTHING))) => {
                format!("remove {}", self.operand(*thing)?)
            }
            Step::Move(thing, to) => {
                format!("move {} to {}", self.operand(*thing)?, self.value(to)?)
            }
            Step::Swap(one, other) => {
                format!("swap {} with {}", self.operand(*one)?, self.value(other)?)
            }
            Step::Go(room) => format!("move player to {}", self.operand(*room)?),
            Step::SetFlag(flag, holds) => {
                format!(
                    "now {}{}",
                    if *holds { "" } else { "not " },
                    self.names.of(Named::Flag(*flag))
                )
            }
            Step::SetState(owner, state, holds) => {
                let is = if *holds { "is" } else { "is not" };
                format!("now {} {is} {}", self.value(owner)?, self.names.of(Named::State(*state)))
            }
            Step::Calculate(number, how, Amount::Constant(figure)) => {
                let number = self.names.of(Named::Number(*number));
                match how {
                    Arithmetic::Set => format!("now {number} is {figure}"),
                    Arithmetic::Add => format!("add {figure} to {number}"),
                    Arithmetic::Subtract => format!("subtract {figure} from {number}"),
                }
            }
            Step::Exchange(one, other) => {
                let [one, other] = [one, other].map(|it| self.names.of(Named::Number(*it)));
                format!("swap {one} with {other}")
            }
            Step::Stop => "stop".into(),
            Step::Return => "return".into(),
            Step::Halt => "halt".into(),
            Step::Pause => "pause".into(),
            Step::Restart => "restart".into(),
            other => bail!("a classic story cannot do {other:?}"),
        };
        lines.push(text.into());
        Ok(())
    }

    fn may_stop(&self, routine: RoutineId) -> bool {
        Step::any(&self.model.routines[routine.0].steps, &|step| *step == Step::Stop)
    }

    fn branches(&mut self, keyword: &str, step: &Step, lines: &mut Vec<Line>) -> Result<()> {
        let Step::If(test, then, otherwise) = step else { return Ok(()) };
        let text = format!("{keyword} {}", self.condition(test)?);
        lines.push(Line { text, body: Some(self.block(then)?) });
        match &otherwise[..] {
            [] => {}
            [next @ Step::If(..)] => self.branches("else if", next, lines)?,
            _ => lines.push(Line { text: "else".into(), body: Some(self.block(otherwise)?) }),
        }
        Ok(())
    }

    fn each(&mut self, variable: Variable, place: &Value, body: &[Step]) -> Result<Line> {
        let mut text = format!("for each thing {}", within(&self.value(place)?));
        self.locals.push((variable, "it".into()));
        let body = match body {
            [Step::If(test, then, none)] if none.is_empty() => {
                text += &format!(" when {}", self.condition(test)?);
                then
            }
            _ => body,
        };
        let body = Some(self.block(body)?);
        self.locals.pop();
        Ok(Line { text, body })
    }

    fn assignment(&mut self, variable: Variable, value: &Value) -> Result<String> {
        let value = self.like(&variable.into(), value)?;
        if let Ok(name) = self.operand(variable.into()) {
            return Ok(format!("now {name} is {value}"));
        }
        let label = self.model.labels.variables.get(&variable).map_or("there", String::as_str);
        let mut name = Vec::from_iter(words_of(label)).join("_");
        while !self.names.is_free(&name) {
            name.insert_str(0, "the_");
        }
        self.locals.push((variable, name.clone()));
        Ok(format!("let {name} be {value}"))
    }

    /// The texts of the game's one table, which a story has under its rooms and things.
    pub(super) fn descriptions(&self) -> Result<BTreeMap<Thing, String>> {
        let mut tables = Vec::new();
        for routine in &self.model.routines {
            Step::each(&routine.steps, &mut |step| {
                let Step::If(test, ..) = step else { return };
                let parts =
                    if let Test::All(parts) = test { parts } else { std::slice::from_ref(test) };
                for part in parts {
                    if let Test::SaysFor(_, table) = part {
                        tables.push(table.clone());
                    }
                }
            });
        }
        tables.dedup();
        ensure!(tables.len() <= 1, "a story has only one description for each thing");
        Ok(tables.into_iter().flatten().collect())
    }
}

fn within(place: &str) -> String {
    if place == "player" { "carried".into() } else { format!("in {place}") }
}

fn is_speech(step: &Step) -> bool {
    matches!(step, Step::Say(_) | Step::SayNumber(_) | Step::SayName(_) | Step::Echo)
}
