//! Gathers a story's own file, those it includes, and the library.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::lexer::{self, Line};
use super::reader::Reader;
use super::source::{Checked, File, Problem, Span};
use crate::FILE_LIMIT;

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
    "verbs.story"
];
const SENTENCES: &[(&str, &str)] = library!["sentences.story"];
const TWO_WORDS: &[(&str, &str)] = library!["two-words.story"];

#[derive(Default)]
pub struct Loaded {
    pub files: Vec<File>,
    /// The story's, with each included file's in its place, and then the library's.
    pub lines: Vec<Line>,
    pub two_words: bool,
    pub problems: Vec<Problem>,
    included: BTreeSet<PathBuf>,
    size: usize,
}

pub fn load(path: &Path, bytes: &[u8]) -> Loaded {
    let mut loaded = Loaded::default();
    loaded.included.extend(fs::canonicalize(path));
    loaded.add_own(path, bytes);
    loaded.two_words = loaded.lines.iter().any(|line| Reader::new(line).sees("parser two words"));
    for (name, text) in
        EVERY_STORY.iter().chain(if loaded.two_words { TWO_WORDS } else { SENTENCES })
    {
        let lines = loaded.add(format!("library/{name}"), text, true);
        loaded.lines.extend(lines);
    }
    loaded
}

impl Loaded {
    fn add(&mut self, name: String, text: &str, is_library: bool) -> Vec<Line> {
        let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
        let damage =
            text.char_indices().find(|&(_, it)| matches!(it, '\0' | char::REPLACEMENT_CHARACTER));
        let file = self.files.len();
        self.files.push(File { name, text, is_library });
        let Some((start, character)) = damage else {
            return lexer::lines(file, &self.files[file].text, &mut self.problems);
        };
        let span = Span { file, start, end: start + character.len_utf8() };
        self.problems
            .push(span.problem("this file is not UTF-8 text").help("save it again as UTF-8"));
        Vec::new()
    }

    fn add_own(&mut self, path: &Path, bytes: &[u8]) {
        self.size += bytes.len();
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        for line in self.add(path.display().to_string(), &text, false) {
            if line.word(0) != "include" {
                self.lines.push(line);
            } else if let Err(problem) = self.include(path, &line) {
                self.problems.push(problem);
            }
        }
    }

    /// `include "FILE"`. A file is read only once, however often it is named.
    fn include(&mut self, from: &Path, line: &Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let span = reader.text()?;
        reader.finish()?;
        let path = from.with_file_name(&self.files[span.file].text[span.start..span.end]);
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
                "a story may include {INCLUDE_LIMIT} files, of {megabytes} MB in all"
            ));
        }
        self.add_own(&path, &bytes);
        Ok(())
    }
}
