//! Gathers a story's own file, those it includes, and the library.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::lexer::{self, Line, Tally};
use super::parts::PARTS;
use super::reader::Reader;
use super::source::{Checked, File, Problem, Span};
use crate::{FILE_LIMIT, text_file};

const INCLUDE_LIMIT: usize = 100;

macro_rules! library {
    ($($file:literal),*) => {
        &[$(($file, include_str!(concat!("../../library/", $file)))),*]
    };
}

const EVERY_STORY: &[(&str, &str)] = library![
    "world.story",
    "describing.story",
    "turns.story",
    "moving.story",
    "handling.story",
    "verbs.story",
    "wandering.story"
];
const SENTENCES: &[(&str, &str)] = library!["sentences.story"];
const TWO_WORDS: &[(&str, &str)] = library!["two-words.story"];
const CLASSIC: &[(&str, &str)] = library!["classic.story"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parser {
    #[default]
    Sentences,
    TwoWords,
    Classic,
}

#[derive(Clone, Default)]
pub struct Loaded {
    pub files: Vec<File>,
    /// The story's, with each included file's in its place, and then the library's.
    pub lines: Vec<Line>,
    pub parser: Parser,
    pub problems: Vec<Problem>,
    /// A whole file is missing, so that any other mistake found would be in doubt.
    pub is_unreadable: bool,
    /// Each file that an `include` names, whether or not it could be read.
    pub named: Vec<PathBuf>,
    tally: Tally,
    included: BTreeSet<PathBuf>,
    /// By their places in `PARTS`.
    parts: BTreeSet<usize>,
    first_part: Option<Span>,
    size: usize,
}

pub fn load(path: &Path, bytes: &[u8]) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.included.extend(fs::canonicalize(path));
    loaded.add_own(path, bytes);
    let says = |words| loaded.lines.iter().any(|line| Reader::new(line).sees(words));
    let (parser, library) = if says("parser classic") {
        (Parser::Classic, [CLASSIC, &[]])
    } else if says("parser two words") {
        (Parser::TwoWords, [EVERY_STORY, TWO_WORDS])
    } else {
        (Parser::Sentences, [EVERY_STORY, SENTENCES])
    };
    loaded.parser = parser;
    for (name, text) in library.concat() {
        let lines = loaded.add_library(name, text);
        loaded.lines.extend(lines);
    }
    match loaded.first_part.filter(|_| parser == Parser::Classic) {
        Some(span) => loaded.problems.push(span.problem("a classic story has no library")),
        None => loaded.add_parts(),
    }
    loaded.problems.append(&mut loaded.tally.problems);
    loaded.tally.spoilt.sort();
    loaded
}

/// The files that a story includes, at any depth, even if it has mistakes or they are missing.
pub fn included_files(path: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    load(path, bytes).named
}

impl Loaded {
    /// Whether this is on a line whose mistake the lexer has told of.
    pub fn is_spoilt(&self, span: Span) -> bool {
        let spoilt = &self.tally.spoilt;
        let count =
            spoilt.partition_point(|line| (line.file, line.start) <= (span.file, span.start));
        span != Span::default()
            && spoilt[..count]
                .last()
                .is_some_and(|line| line.file == span.file && span.start < line.end)
    }

    fn add(&mut self, name: String, bytes: &[u8], is_library: bool) -> usize {
        self.files.push(File::new(name, text_file::decode(bytes), is_library));
        self.files.len() - 1
    }

    fn add_library(&mut self, name: &str, text: &str) -> Vec<Line> {
        let file = self.add(format!("library/{name}"), text.as_bytes(), true);
        let lines = lexer::lines(file, &self.files[file].text, &mut Tally::default());
        lines.expect("the library is within the limits")
    }

    /// A part may include only those before it.
    fn add_parts(&mut self) {
        let mut parts = Vec::new();
        while let Some(index) = self.parts.pop_last() {
            let (name, text) = PARTS[index];
            let mut lines = self.add_library(&format!("parts/{name}.story"), text);
            for line in lines.extract_if(.., |line| line.word(0) == "include") {
                self.include_parts(&line).expect("a part includes only other parts");
                assert!(self.parts.last() < Some(&index), "{name} includes a later part");
            }
            parts.push(lines);
        }
        self.lines.extend(parts.into_iter().rev().flatten());
    }

    /// `include PART, PART…`
    fn include_parts(&mut self, line: &Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        for name in reader.list(Reader::name)? {
            let index = PARTS.iter().position(|part| part.0 == name.text).ok_or_else(|| {
                let names = PARTS.iter().map(|part| part.0);
                let problem = name.span.problem(format!("the library has no part `{}`", name.text));
                problem.help("a file's name goes in quotes").suggest(name.text, names)
            })?;
            self.parts.insert(index);
            self.first_part.get_or_insert(name.span);
        }
        reader.finish()
    }

    fn add_own(&mut self, path: &Path, bytes: &[u8]) {
        self.size += bytes.len();
        let file = self.add(path.display().to_string(), bytes, false);
        let read = self.lex(file).and_then(|lines| {
            lines.into_iter().try_for_each(|line| match line.word(0) {
                "include" if !line.word(1).is_empty() => self.include_parts(&line),
                "include" => self.include(path, &line),
                _ => {
                    self.lines.push(line);
                    Ok(())
                }
            })
        });
        self.is_unreadable |= read.is_err();
        self.problems.extend(read.err());
    }

    fn lex(&mut self, file: usize) -> Checked<Vec<Line>> {
        let text = &self.files[file].text;
        match text.match_indices(text_file::DAMAGE).next() {
            None => lexer::lines(file, text, &mut self.tally),
            Some((start, damage)) => Err(Span { file, start, end: start + damage.len() }
                .problem("this file is not UTF-8 text")
                .help("save it again as UTF-8")),
        }
    }

    /// `include "FILE"`. A file is read only once, however often it is named.
    fn include(&mut self, from: &Path, line: &Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let span = reader.text()?;
        reader.finish()?;
        let path = from
            .with_file_name(self.files[span.file].text[span.start..span.end].replace('\\', "/"));
        self.named.push(path.clone());
        let unreadable = |error| span.problem(format!("cannot read {}: {error}", path.display()));
        if !self.included.insert(fs::canonicalize(&path).map_err(unreadable)?) {
            return Ok(());
        }
        if !path.is_file() {
            return span.fail(format!("{} is not a file", path.display()));
        }
        let mut bytes = Vec::new();
        let file = fs::File::open(&path).map_err(unreadable)?;
        file.take(FILE_LIMIT as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if self.files.len() > INCLUDE_LIMIT || self.size + bytes.len() > FILE_LIMIT {
            let megabytes = FILE_LIMIT >> 20;
            return span.fail(format!(
                "the limit is {INCLUDE_LIMIT} included files, and {megabytes} MB in all"
            ));
        }
        self.add_own(&path, &bytes);
        Ok(())
    }
}
