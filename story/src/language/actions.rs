//! Actions, and the phrases by which a player asks for them.

use super::Compiler;
use super::declare::within;
use super::lexer::Line;
use super::names::Symbol;
use super::reader::{Name, Reader};
use super::source::{Checked, Span};
use super::things::as_trait;
use crate::model::RoutineId;

const EXPANSION_LIMIT: usize = 200;
const LENGTH_LIMIT: usize = 12;
const ACTION_LIMIT: usize = 200;
const PHRASE_LIMIT: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Element {
    Word(String),
    Things { many: bool, is_second: bool, filter: Option<Filter> },
    Direction,
    Topic,
    Command,
}

/// The trait, state or condition that says which things suit a slot.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Filter {
    pub name: String,
    pub in_library: bool,
}

pub struct Action<'a> {
    /// Its first phrase, by which rules name it.
    pub form: Vec<Element>,
    pub line: &'a Line,
    pub routine: RoutineId,
    pub is_meta: bool,
    /// The library declared it, even if the story has replaced it.
    pub is_stock: bool,
    /// `None` if the game does without it.
    pub number: Option<u8>,
    is_wanted: bool,
    /// For `understand "turn crank" as use winch`: what follows `as`.
    pub stands_for: Option<Reader<'a>>,
}

pub struct Phrase<'a> {
    pub elements: Vec<Element>,
    pub action: usize,
    pub line: &'a Line,
}

impl Action<'_> {
    pub fn name(&self) -> String {
        words_of(&self.form).join(" ")
    }
}

pub fn words_of(elements: &[Element]) -> Vec<&str> {
    elements
        .iter()
        .filter_map(|it| if let Element::Word(word) = it { Some(word.as_str()) } else { None })
        .collect()
}

fn shape_of(elements: &[Element]) -> Vec<Element> {
    elements.iter().map(Element::shape).collect()
}

pub fn is_action(line: &Line) -> bool {
    let mut reader = Reader::new(line);
    reader.eat("replace");
    reader.sees("action") || reader.sees("meta")
}

impl<'a> Compiler<'a> {
    pub fn read_actions(&mut self, lines: &'a [Line]) -> Checked<()> {
        let (library, own): (Vec<&Line>, Vec<&Line>) =
            lines.iter().partition(|it| self.in_library(it.span()));
        for line in library.iter().chain(&own).filter(|line| is_action(line)) {
            let read = self.action(line);
            self.note(read);
            self.check_counts(line)?;
        }
        for line in lines {
            let read = match line.word(0) {
                "understand" => self.understand(line),
                "use" => self.use_actions(line),
                _ => Ok(()),
            };
            self.note(read);
            self.check_counts(line)?;
        }
        self.number_actions();
        Ok(())
    }

    fn check_counts(&self, line: &Line) -> Checked<()> {
        within(self.actions.len(), ACTION_LIMIT, "actions", line.span())?;
        within(self.phrases.len(), PHRASE_LIMIT, "phrases", line.span())
    }

    /// `[replace] [meta] action "PHRASE"[, "PHRASE"]… [needs TRAIT [or TRAIT]… | if used]:`
    fn action(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let (replaces, is_meta) = (reader.eat("replace"), reader.eat("meta"));
        reader.expect("action")?;
        let span = reader.span();
        let phrases = reader.list(|reader| self.phrase(reader.text()?))?.concat();
        let mut is_wanted = !reader.eat("if used");
        if reader.eat("needs") {
            is_wanted = false;
            loop {
                let which = self.find(reader.name()?, "a trait", as_trait)?;
                is_wanted |= self.model.traits[usize::from(which.0)]
                    .iter()
                    .any(|&it| it != self.model.player);
                if !reader.eat("or") {
                    break;
                }
            }
        }
        reader.expect(":")?;
        let form = phrases[0].clone();
        let name = words_of(&form).join(" ");
        let index = match (self.actions.iter().position(|it| it.name() == name), replaces) {
            (Some(index), true) if self.in_library(self.actions[index].line.span()) => {
                let action = &mut self.actions[index];
                (action.line, action.is_meta, action.is_wanted) = (line, is_meta, true);
                // A phrase that is said again takes its new filters.
                let restated = Vec::from_iter(phrases.iter().map(|it| shape_of(it)));
                self.phrases
                    .retain(|it| it.action != index || !restated.contains(&shape_of(&it.elements)));
                index
            }
            (Some(index), _) => {
                let place = self.whereabouts(self.actions[index].line.span());
                let problem = span.problem(format!("there is already an action `{name}`, {place}"));
                return Err(problem.help("write a rule for it, or put `replace` before this"));
            }
            (None, true) => return span.fail(format!("the library has no action `{name}`")),
            (None, false) => {
                let routine = self.model.add_routine(&name, Vec::new());
                self.actions.push(Action {
                    is_stock: self.in_library(line.span()),
                    form,
                    line,
                    routine,
                    is_meta,
                    number: None,
                    is_wanted,
                    stands_for: None,
                });
                self.actions.len() - 1
            }
        };
        self.phrases.extend(phrases.into_iter().map(|elements| Phrase {
            elements,
            action: index,
            line,
        }));
        Ok(())
    }

    /// `understand "PHRASE"[, "PHRASE"]… as ACTION [THINGS] [reversed]`
    fn understand(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let span = reader.span();
        let mut phrases = reader.list(|reader| self.phrase(reader.text()?))?.concat();
        reader.expect("as")?;
        let target = reader;
        let pattern = self.one_action(&mut reader)?;
        if reader.eat("reversed") {
            for element in phrases.iter_mut().flatten() {
                if let Element::Things { is_second, .. } = element {
                    *is_second = !*is_second;
                }
            }
        }
        reader.finish()?;
        for elements in &phrases {
            self.check_slots(elements, &pattern, span)?;
        }
        let mut action = pattern.action;
        if !self.in_library(span) {
            self.actions[action].is_wanted = true;
        }
        if pattern.names_things() {
            let routine = self.model.add_routine(&words_of(&phrases[0]).join(" "), Vec::new());
            let (form, is_meta) = (Vec::new(), self.actions[action].is_meta);
            let stands_for = Some(target);
            self.actions.push(Action {
                is_stock: self.in_library(line.span()),
                form,
                line,
                routine,
                is_meta,
                number: None,
                is_wanted: true,
                stands_for,
            });
            action = self.actions.len() - 1;
        }
        self.phrases.extend(phrases.into_iter().map(|elements| Phrase { elements, action, line }));
        Ok(())
    }

    /// `use ACTION[, ACTION]…` carries these although no rule names them.
    fn use_actions(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        for pattern in reader.list(|reader| self.patterns(reader))?.concat() {
            self.actions[pattern.action].is_wanted = true;
        }
        reader.finish()
    }

    fn number_actions(&mut self) {
        let mut carried: Vec<usize> = (0..self.actions.len())
            .filter(|index| self.actions[*index].is_wanted || self.known.actions.contains(index))
            .collect();
        carried.sort_by_key(|&index| self.actions[index].is_meta);
        for (number, index) in (1..).zip(carried) {
            self.actions[index].number = Some(number);
            self.model.performed.push(self.actions[index].routine);
        }
        // Of two phrases alike the earlier wins, and the story's come before the library's.
        let mut phrases = std::mem::take(&mut self.phrases);
        phrases.retain(|phrase| self.actions[phrase.action].number.is_some());
        phrases.sort_by_key(|it| {
            (
                !matches!(it.elements[0], Element::Word(_)),
                self.in_library(it.line.span()),
                it.line.span(),
            )
        });
        let mut seen = std::collections::BTreeSet::new();
        phrases.retain(|phrase| seen.insert(shape_of(&phrase.elements)));
        self.phrases = phrases;
    }

    pub fn first_meta(&self) -> u8 {
        self.actions.iter().filter(|it| it.number.is_some() && !it.is_meta).count() as u8 + 1
    }

    /// Words, `a/b` for either word, and slots in capitals. Gives each way of choosing the words.
    fn phrase(&self, span: Span) -> Checked<Vec<Vec<Element>>> {
        let mut phrases = vec![Vec::new()];
        let mut slots = 0;
        let source = self.source(span);
        for piece in source.split_whitespace() {
            let start = span.start + (piece.as_ptr() as usize - source.as_ptr() as usize);
            let choices =
                self.element(piece, Span { start, end: start + piece.len(), ..span }, &mut slots)?;
            if phrases.len() * choices.len() > EXPANSION_LIMIT || phrases[0].len() == LENGTH_LIMIT {
                return span.fail(format!(
                    "the limit for a phrase is {LENGTH_LIMIT} words, and {EXPANSION_LIMIT} ways to say it"
                ));
            }
            if !choices.is_empty() {
                let longer = |start: &Vec<Element>| {
                    choices
                        .iter()
                        .map(|it| [start.clone(), vec![it.clone()]].concat())
                        .collect::<Vec<_>>()
                };
                phrases = phrases.iter().flat_map(longer).collect();
            }
        }
        match phrases[0].split_last() {
            None => span.fail("this phrase has no words"),
            Some((_, before))
                if before.iter().any(|it| matches!(it, Element::Topic | Element::Command)) =>
            {
                span.fail("TOPIC and COMMAND can only come last")
            }
            Some(_) => Ok(phrases),
        }
    }

    fn element(&self, piece: &str, span: Span, slots: &mut usize) -> Checked<Vec<Element>> {
        let (slot, filter) =
            piece.split_once(':').map_or((piece, None), |(slot, filter)| (slot, Some(filter)));
        Ok(vec![match slot {
            "THING" | "THINGS" if *slots == 2 => {
                return span.fail("a phrase has at most two things");
            }
            "THING" | "THINGS" => {
                *slots += 1;
                let name = filter.map(str::to_lowercase);
                if let Some(text) = &name {
                    self.find_predicate(Name { text, span })?;
                }
                let filter = name.map(|name| Filter { name, in_library: self.in_library(span) });
                Element::Things { many: slot == "THINGS", is_second: *slots == 2, filter }
            }
            "DIRECTION" => Element::Direction,
            "TOPIC" => Element::Topic,
            "COMMAND" => Element::Command,
            _ if piece.len() > 1 && slot.chars().all(char::is_uppercase) => {
                let problem =
                    span.problem(format!("there is no slot `{slot}`; words go in small letters"));
                return Err(
                    problem.suggest(slot, ["THING", "THINGS", "DIRECTION", "TOPIC", "COMMAND"])
                );
            }
            _ => {
                let words =
                    piece.split('/').map(|word| self.one_word(&word.replace('\\', ""), span));
                let words = words
                    .collect::<Checked<Vec<_>>>()?
                    .into_iter()
                    .filter(|word| !self.is_noise(word));
                return Ok(words.map(Element::Word).collect());
            }
        }])
    }

    pub fn filter_symbol(&self, filter: &Filter) -> Symbol {
        let file =
            self.files.iter().position(|file| file.is_library == filter.in_library).unwrap_or(0);
        let name = Name { text: &filter.name, span: Span { file, ..Span::default() } };
        self.find_predicate(name).expect("the phrase was checked")
    }
}

impl Element {
    /// What the player types for it, which leaves out a slot's details.
    pub fn shape(&self) -> Element {
        match self {
            Element::Things { .. } => {
                Element::Things { many: false, is_second: false, filter: None }
            }
            other => other.clone(),
        }
    }
}
