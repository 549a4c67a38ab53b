//! A story's files, and the one way that anything wrong with them is told.

use std::fmt;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use crate::characters::drives_terminal;

/// Past this many, the rest are only counted.
pub const MOST_SHOWN: usize = 50;

#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub text: String,
    pub is_library: bool,
    line_starts: Vec<usize>,
}

/// Bytes of one file. The default stands for the story as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
}

pub type Checked<T> = Result<T, Problem>;

/// All that is wrong with a story, ready to print.
#[derive(Debug)]
pub struct Mistakes(String);

impl fmt::Display for Mistakes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Mistakes {}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem { span: self, message: message.into(), help: None }
    }

    pub fn fail<T>(self, message: impl Into<String>) -> Checked<T> {
        Err(self.problem(message))
    }
}

impl Problem {
    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    /// Offers the nearest of the candidates, if one is near.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Problem {
        match nearest(word, candidates) {
            Some(nearest) => self.help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }
}

/// The candidate that the word is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let most = word.len().div_ceil(3).min(4);
    let near = candidates.into_iter().filter(|it| it.len().abs_diff(word.len()) <= most);
    let (distance, nearest) = near.map(|it| (strsim::osa_distance(word, it), it)).min()?;
    (1..=most).contains(&distance).then_some(nearest)
}

impl File {
    pub fn new(name: String, text: String, is_library: bool) -> File {
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(breaks).collect();
        File { name, text, is_library, line_starts }
    }

    /// Lines count from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}

pub fn errors(files: &[File], problems: Vec<Problem>) -> Mistakes {
    Mistakes(render_all(files, problems, &Level::ERROR).join("\n\n"))
}

pub fn warnings(files: &[File], problems: Vec<Problem>) -> Vec<String> {
    render_all(files, problems, &Level::WARNING)
}

fn render_all(files: &[File], mut problems: Vec<Problem>, level: &Level) -> Vec<String> {
    problems.sort();
    problems.dedup();
    let mut shown: Vec<String> = problems
        .iter()
        .take(MOST_SHOWN)
        .map(|it| render(&files[it.span.file], it, level))
        .collect();
    if problems.len() > MOST_SHOWN {
        shown.push(format!("and {} more", problems.len() - MOST_SHOWN));
    }
    shown
}

fn render(file: &File, problem: &Problem, level: &Level) -> String {
    let Span { start, end, .. } = problem.span;
    let number = file.line_of(start);
    let line_start = file.line_starts[number - 1];
    let line = file.text[line_start..].lines().next().unwrap_or_default();
    let marked = start - line_start..(end - line_start).min(line.len());
    let place: Element = if problem.span == Span::default() {
        Origin::path(&file.name).into()
    } else {
        let snippet = Snippet::source(line).path(&file.name).line_start(number);
        snippet.annotation(AnnotationKind::Primary.span(marked)).into()
    };
    let mut report = level.clone().primary_title(&problem.message).element(place);
    if let Some(help) = &problem.help {
        report = report.element(Level::HELP.message(help));
    }
    let rendered = Renderer::plain().render(&[report]);
    rendered.replace(|it: char| drives_terminal(it) && it != '\n', "\u{fffd}")
}
