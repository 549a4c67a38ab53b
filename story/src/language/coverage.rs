//! Which of an author's texts and rules the tests reach.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::marks::mark;
use super::source::{self, File, Span};
use crate::model::{Model, RoutineId, Step};

/// What a mark stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    /// One piece of a text, and the whole of it.
    Text {
        piece: Span,
        whole: Span,
    },
    Rule(Span),
}

/// What a routine was written as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Written {
    /// Also a timer or a wanderer. Its one step is an `If`.
    Rule,
    Action,
    Routine,
    Reply,
    Condition,
}

#[derive(Clone, Debug, Default)]
pub struct Coverage {
    pub texts: usize,
    pub rules: usize,
    /// In the order of the source.
    pub gaps: Vec<Gap>,
}

/// A text or a rule that no test reaches.
#[derive(Clone, Debug)]
pub struct Gap {
    pub is_text: bool,
    /// A file and a line.
    pub place: String,
    /// The first piece of the text that never printed, or the rule's heading.
    pub source: String,
}

impl Compiler<'_> {
    pub fn written_as(&self, id: RoutineId) -> Written {
        let source = self.source(self.origins[&id]).to_lowercase();
        let mut words = source.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
        match words.find(|word| !["replace", "extend"].contains(word)).unwrap_or_default() {
            "action" | "meta" | "understand" | "verb" => Written::Action,
            "routine" => Written::Routine,
            "at" | "every" if self.is_classic => Written::Routine,
            "reply" => Written::Reply,
            "condition" => Written::Condition,
            _ => Written::Rule,
        }
    }

    /// Marks the author's rules, and gives what each mark of the game stands for.
    pub fn mark_rules(&mut self) -> Vec<Site> {
        let texts = self.rehearsal.texts.iter();
        let mut sites = Vec::from_iter(texts.map(|&(piece, whole)| Site::Text { piece, whole }));
        let mut own = self.origins.clone();
        own.retain(|_, span| !self.in_library(*span));
        for (&id, &span) in &own {
            let written = self.written_as(id);
            if !matches!(written, Written::Reply | Written::Condition) {
                body_of(&mut self.model, id, written).insert(0, Step::Say(mark(sites.len())));
                sites.push(Site::Rule(span));
            }
        }
        sites
    }
}

/// The steps that run once any conditions in the heading have held.
pub fn body_of(model: &mut Model, id: RoutineId, written: Written) -> &mut Vec<Step> {
    let steps = &mut model.routines[id.0].steps;
    if written != Written::Rule || !matches!(steps[..], [Step::If(..)]) {
        return steps;
    }
    let Step::If(_, body, _) = &mut steps[0] else { unreachable!("it has just been matched") };
    body
}

/// Also gives a warning, ready to print, of each text that never printed.
pub fn measure(
    files: &[File],
    sites: &[Site],
    reached: &BTreeSet<usize>,
) -> (Coverage, Vec<String>) {
    // For each whole text or rule, the first part of it that was missed.
    let mut wholes: BTreeMap<(Span, bool), Option<Span>> = BTreeMap::new();
    for (number, site) in sites.iter().enumerate() {
        let (whole, part) = match *site {
            Site::Text { piece, whole } => ((whole, true), piece),
            Site::Rule(span) => ((span, false), span),
        };
        let missed = wholes.entry(whole).or_default();
        *missed = missed.or((!reached.contains(&number)).then_some(part));
    }
    let texts = wholes.keys().filter(|(_, is_text)| *is_text).count();
    let missed = || wholes.iter().filter_map(|(&(_, is_text), &part)| Some((is_text, part?)));
    let gap = |(is_text, span): (bool, Span)| {
        let file = &files[span.file];
        let source = &file.text[span.start..span.end];
        let source = if is_text { source } else { heading(source) };
        let place = format!("{}:{}", file.name, file.line_of(span.start));
        Gap { is_text, place, source: one_line(source) }
    };
    let coverage =
        Coverage { texts, rules: wholes.len() - texts, gaps: missed().map(gap).collect() };
    let unprinted = missed().filter(|(is_text, _)| *is_text);
    let problems = unprinted.map(|(_, piece)| piece.problem("no test prints this text"));
    (coverage, source::warnings(files, problems.collect()))
}

/// A line up to the first colon that is not in quotes.
pub fn heading(line: &str) -> &str {
    let mut is_quoted = false;
    let is_end = |character| {
        is_quoted ^= super::lexer::is_quote(character);
        character == ':' && !is_quoted
    };
    line.split(is_end).next().unwrap_or_default()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
