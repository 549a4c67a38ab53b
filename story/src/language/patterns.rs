//! An action as a rule names it, such as `put on hook` or `give wine to thief`.

use super::Compiler;
use super::actions::{Element, Phrase, words_of};
use super::names::{Kind, Symbol};
use super::reader::{Name, Reader};
use super::rules::Part;
use super::source::{Checked, Problem, Span};
use super::values::Typed;
use crate::model::{Call, Operand, Step, Test, Thing, Value, Variable};

/// Words that end a pattern.
const AFTER_PATTERN: [&str; 10] =
    ["", ",", ":", ")", "when", "and", "or", "except", "reversed", "quietly"];

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Exactly(Operand),
    Described(Symbol),
    /// A test of the topic.
    Topic(Test),
    Anything,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub action: usize,
    /// Each slot of the action, by its variable, and what was written for it.
    pub slots: Vec<(Variable, Option<Wanted>)>,
    /// Some of the action's words were left out.
    is_partial: bool,
}

impl Pattern {
    pub fn bare(action: usize) -> Pattern {
        Pattern { action, slots: Vec::new(), is_partial: false }
    }

    pub fn names_things(&self) -> bool {
        self.slots.iter().any(|(_, wanted)| wanted.is_some())
    }
}

fn variable_for(element: &Element) -> Option<Variable> {
    match element {
        Element::Things { is_second: false, .. } => Some(Variable::NOUN),
        Element::Things { is_second: true, .. } => Some(Variable::SECOND),
        Element::Direction => Some(Variable::DIRECTION),
        Element::Topic => Some(Variable::WORD),
        Element::Word(_) | Element::Command => None,
    }
}

fn at_end(reader: &Reader) -> bool {
    AFTER_PATTERN.contains(&reader.next_word()) && !reader.sees_text()
}

impl<'a> Compiler<'a> {
    /// All the actions that the words fit. `put` fits two, but `take` fits only itself.
    pub fn patterns(&mut self, reader: &mut Reader) -> Checked<Vec<Pattern>> {
        let start = *reader;
        let verb = start.clone().name().map_err(|_| start.expected("an action"))?;
        let mut found = Vec::new();
        let mut furthest: Option<Problem> = None;
        for action in 0..self.actions.len() {
            let is_hidden = self.in_library(verb.span) && !self.actions[action].is_stock;
            if is_hidden || words_of(&self.actions[action].form).first() != Some(&verb.text) {
                continue;
            }
            let mut attempt = start;
            match self.pattern(action, &mut attempt) {
                Ok(pattern) => {
                    found.push(pattern);
                    *reader = attempt;
                }
                Err(problem) => {
                    furthest = furthest.filter(|it| it.span >= problem.span).or(Some(problem))
                }
            }
        }
        if found.iter().any(|it| !it.is_partial) {
            found.retain(|it| !it.is_partial);
        } else if let Some(phrase) =
            self.phrases.iter().find(|it| words_of(&it.elements) == [verb.text])
            && !found.is_empty()
            && !self.in_library(verb.span)
            && found.iter().all(|it| it.action != phrase.action)
        {
            // `get` is short for `get off`, but is far more likely meant as `take`.
            return Err(self.called_otherwise(verb, phrase.action));
        }
        if found.is_empty() {
            // `get hat` fails as `get off`, but is meant as `take hat`.
            let takes_thing = |it: &&Phrase| {
                matches!(&it.elements[..], [Element::Word(word), Element::Things { .. }] if word == verb.text)
                    && words_of(&self.actions[it.action].form).first() != Some(&verb.text)
            };
            if let Some(phrase) = self.phrases.iter().find(takes_thing) {
                return Err(self.called_otherwise(verb, phrase.action));
            }
            return Err(furthest.unwrap_or_else(|| self.no_action(verb)));
        }
        if !self.in_library(verb.span) {
            self.found.actions.extend(found.iter().map(|it| it.action));
        }
        Ok(found)
    }

    pub fn one_action(&mut self, reader: &mut Reader) -> Checked<Pattern> {
        let span = reader.span();
        let mut patterns = self.patterns(reader)?;
        if patterns.len() > 1 {
            let names: Vec<String> =
                patterns.iter().map(|it| self.actions[it.action].name()).collect();
            return reader.since(span).fail(format!("this could be `{}`", names.join("` or `")));
        }
        Ok(patterns.remove(0))
    }

    fn no_action(&self, verb: Name) -> Problem {
        match self.phrases.iter().find(|it| words_of(&it.elements).first() == Some(&verb.text)) {
            Some(phrase) => self.called_otherwise(verb, phrase.action),
            None => {
                let verbs =
                    self.actions.iter().filter_map(|it| words_of(&it.form).first().copied());
                verb.span
                    .problem(format!("there is no action `{}`, unless you declare one", verb.text))
                    .suggest(verb.text, verbs)
            }
        }
    }

    fn called_otherwise(&self, verb: Name, action: usize) -> Problem {
        let problem =
            verb.span.problem(format!("`{}` is a player's word, not an action", verb.text));
        match self.actions[action].stands_for {
            Some(_) => problem.help("name the action that it is understood as"),
            None => problem.help(format!("rules call it `{}`", self.actions[action].name())),
        }
    }

    fn pattern(&mut self, action: usize, reader: &mut Reader) -> Checked<Pattern> {
        let form = self.actions[action].form.clone();
        let mut pattern = Pattern::bare(action);
        for (position, element) in form.iter().enumerate() {
            if let Element::Word(word) = element {
                pattern.is_partial |= at_end(reader);
                if !at_end(reader) {
                    reader.expect(word)?;
                }
            } else if let Some(variable) = variable_for(element) {
                let is_left_out = matches!(form.get(position + 1), Some(Element::Word(word)) if reader.sees(word));
                let wanted = if at_end(reader) || is_left_out {
                    None
                } else {
                    Some(self.wanted(element, reader)?)
                };
                pattern.slots.push((variable, wanted));
            }
        }
        if at_end(reader) { Ok(pattern) } else { Err(reader.expected("the end of the action")) }
    }

    fn wanted(&mut self, slot: &Element, reader: &mut Reader) -> Checked<Wanted> {
        if reader.eat("anything") {
            return Ok(Wanted::Anything);
        }
        if *slot == Element::Topic {
            return self.topic(reader).map(Wanted::Topic);
        }
        let name = reader.name()?;
        if *slot != Element::Direction
            && self.try_value(name).is_none()
            && let Ok(symbol) = self.find_predicate(name)
        {
            return Ok(Wanted::Described(symbol));
        }
        let value = self.named_value(name)?;
        let value = match slot {
            Element::Direction => self.as_direction(value)?,
            _ => value.of_kind(&[Kind::Thing])?,
        };
        value.operand().map(Wanted::Exactly)
    }

    /// Whether the action in hand fits the pattern.
    pub fn fits(&self, pattern: &Pattern, span: Span) -> Checked<Test> {
        let mut tests = vec![self.is_action(Variable::VERB.into(), pattern.action)];
        for (variable, wanted) in &pattern.slots {
            let value = Value::from(*variable);
            tests.push(match wanted {
                Some(Wanted::Exactly(operand)) => Test::Same(value, *operand),
                Some(Wanted::Described(symbol)) => self.described(
                    &Typed { value, kind: Kind::Thing, span },
                    *symbol,
                    Name { text: "", span },
                )?,
                Some(Wanted::Topic(test)) => test.clone(),
                Some(Wanted::Anything) | None => continue,
            });
        }
        Ok(Test::All(tests))
    }

    fn is_action(&self, value: Value, action: usize) -> Test {
        self.actions[action]
            .number
            .map_or(Test::NEVER, |number| Test::Same(value, Thing(number).into()))
    }

    /// What follows `action is`.
    pub fn action_test(&mut self, value: &Value, reader: &mut Reader) -> Checked<Test> {
        let span = reader.span();
        let patterns = self.patterns(reader)?;
        let test = |it: &Pattern| {
            if it.names_things() {
                self.fits(it, span)
            } else {
                Ok(self.is_action(value.clone(), it.action))
            }
        };
        patterns.iter().map(test).collect::<Checked<_>>().map(Test::Any)
    }

    /// A phrase must give all that its action needs and is not told.
    pub fn check_slots(&self, phrase: &[Element], pattern: &Pattern, span: Span) -> Checked<()> {
        if phrase.iter().any(|it| matches!(it, Element::Things { many: true, is_second: true, .. }))
        {
            return span.fail("the second thing cannot be THINGS");
        }
        for (variable, _) in pattern.slots.iter().filter(|(_, wanted)| wanted.is_none()) {
            if !phrase.iter().any(|element| variable_for(element) == Some(*variable))
                && *variable != Variable::WORD
            {
                let name = self.actions[pattern.action].name();
                return span.fail(format!(
                    "`{name}` needs a thing or direction that this phrase does not give"
                ));
            }
        }
        Ok(())
    }

    /// Makes the pattern the action in hand. What it leaves unsaid stays as it is.
    fn become_action(&mut self, pattern: &Pattern, span: Span) -> Checked<Vec<Step>> {
        let number = self.actions[pattern.action].number.unwrap_or(0);
        let mut steps = vec![Step::Assign(Variable::VERB, Thing(number).into())];
        let mut late = Vec::new();
        for variable in [Variable::NOUN, Variable::SECOND, Variable::DIRECTION] {
            match pattern.slots.iter().find(|it| it.0 == variable).map(|it| &it.1) {
                None => late.push(Step::Assign(variable, Thing::NOTHING.into())),
                Some(None) => {}
                // The noun may be about to change.
                Some(Some(Wanted::Exactly(Operand::Variable(Variable::NOUN))))
                    if variable != Variable::NOUN =>
                {
                    let former = self.temporary();
                    steps.push(Step::Assign(former, Variable::NOUN.into()));
                    late.push(Step::Assign(variable, former.into()));
                }
                Some(Some(Wanted::Exactly(operand))) if *operand == variable.into() => {}
                Some(Some(Wanted::Exactly(operand))) => {
                    late.push(Step::Assign(variable, (*operand).into()))
                }
                Some(Some(_)) => return span.fail("this must name the very thing"),
            }
        }
        Ok([steps, late].concat())
    }

    /// `do ACTION` drops the action in hand for another.
    pub fn redirect(&mut self, keyword: Name, reader: &mut Reader) -> Checked<Vec<Step>> {
        if matches!(self.context.part, Part::EveryTurn | Part::Test) {
            return Err(keyword
                .span
                .problem("there is no action here for `do` to replace")
                .help("use `try`"));
        }
        let pattern = self.one_action(reader)?;
        self.redirect_to(&pattern, keyword.span)
    }

    pub fn redirect_to(&mut self, pattern: &Pattern, span: Span) -> Checked<Vec<Step>> {
        let mut steps = self.become_action(pattern, span)?;
        if self.actions[pattern.action].number.is_none() {
            return Ok(vec![Step::Stop]);
        }
        steps.extend([Step::SetFlag(self.stock_flag("redirected"), true), Step::Stop]);
        Ok(steps)
    }

    /// `try ACTION [quietly]` does another action, and then goes on with this one.
    pub fn attempt(&mut self, reader: &mut Reader) -> Checked<Vec<Step>> {
        let span = reader.span();
        if matches!(self.context.part, Part::Instead | Part::After) {
            return Err(span
                .problem("this rule could set itself off through `try`")
                .help("use `do`"));
        }
        let pattern = self.one_action(reader)?;
        let (quiet, is_quiet) = (self.stock_flag("quiet"), reader.eat("quietly"));
        let change = self.become_action(&pattern, span)?;
        let action = &self.actions[pattern.action];
        if action.number.is_none() {
            return Ok(Vec::new());
        }
        let instead =
            Test::Stops(Call { routine: self.stock_routine("instead_rules"), argument: None });
        let mut inner = vec![Step::when(!instead, vec![Step::call(action.routine)])];
        if is_quiet {
            inner = [vec![Step::SetFlag(quiet, true)], inner, vec![Step::SetFlag(quiet, false)]]
                .concat();
        }
        inner.push(Step::SetFlag(self.stock_flag("redirected"), false));
        let (mut keep, mut restore) = (Vec::new(), Vec::new());
        // The library never looks at the direction after it has tried something.
        let direction = (!self.in_library(span)).then_some(Variable::DIRECTION);
        for variable in
            [Variable::VERB, Variable::NOUN, Variable::SECOND].into_iter().chain(direction)
        {
            let kept = self.temporary();
            keep.push(Step::Assign(kept, variable.into()));
            restore.push(Step::Assign(variable, kept.into()));
        }
        Ok([keep, change, inner, restore].concat())
    }
}
