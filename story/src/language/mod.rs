//! The story language. `docs/language.md` is its reference.
//!
//! There is no syntax tree. The lexer makes a tree of lines, and each stage reads the lines that
//! concern it straight into the model: `declare` collects the names, `things` the world as it
//! starts, `actions` and `vocabulary` the words, and `rules` all that happens. A mistake spoils
//! only its own line, so that all are reported at once.

mod actions;
mod behaviour;
mod checks;
mod conditions;
mod declare;
mod lexer;
mod load;
mod names;
mod patterns;
mod reader;
mod rulebooks;
mod rules;
mod source;
mod statements;
mod template;
mod things;
mod two_words;
mod values;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use crate::model::{Model, RoutineId, Thing, Variable};
use crate::simplify::simplify;
use lexer::Line;
use names::{Kind, Scope};
pub use source::Mistakes;
use source::{Checked, File, Problem, Span};

pub fn read(title: &str, path: &Path, bytes: &[u8]) -> Result<Model> {
    let mut loaded = load::load(path, bytes);
    let mut problems = std::mem::take(&mut loaded.problems);
    if loaded.lines.iter().all(|line| loaded.files[line.span().file].is_library)
        && !problems.is_empty()
    {
        return Err(source::errors(&loaded.files, problems).into());
    }
    // Words are numbered before rules are read, yet rules decide which words are needed.
    let survey = Compiler::run(&loaded, Findings::default()).found;
    let mut compiler = Compiler::run(&loaded, survey);
    problems.append(&mut compiler.problems);
    if !problems.is_empty() {
        return Err(source::errors(&loaded.files, problems).into());
    }
    let warnings = source::warnings(&loaded.files, compiler.warnings());
    let mut model = Model { warnings, ..compiler.model };
    if model.title.is_empty() {
        model.title = title.into();
    }
    simplify(&mut model);
    Ok(model)
}

/// What the story's rules turn out to use.
#[derive(Default)]
struct Findings {
    actions: BTreeSet<usize>,
    topics: BTreeSet<String>,
    points: i32,
}

/// What the words of a rule or routine can refer to.
#[derive(Clone, Default)]
struct Context<'a> {
    /// The room or thing that the rule is under.
    owner: Option<Thing>,
    locals: Vec<(&'a str, Variable, Kind)>,
    part: rules::Part,
    /// How deeply the line being read is nested.
    depth: usize,
}

#[derive(Default)]
struct Compiler<'a> {
    files: &'a [File],
    two_words: bool,
    /// What an earlier run found, and what this one has so far.
    known: Findings,
    found: Findings,
    problems: Vec<Problem>,
    model: Model,

    library: Scope<'a>,
    story: Scope<'a>,
    header: declare::Header<'a>,
    /// Every room and thing.
    things: BTreeMap<Thing, things::Declared<'a>>,
    states: Vec<declare::DeclaredState<'a>>,
    choices: Vec<declare::Choice<'a>>,
    /// The definition in force for each routine, reply and condition.
    definitions: BTreeMap<RoutineId, &'a Line>,
    actions: Vec<actions::Action<'a>>,
    phrases: Vec<actions::Phrase<'a>>,
    words: vocabulary::Words,
    books: rulebooks::Books,
    /// Where each routine of the story's own was written.
    origins: BTreeMap<RoutineId, Span>,
    context: Context<'a>,
}

impl<'a> Compiler<'a> {
    fn run(loaded: &'a load::Loaded, known: Findings) -> Compiler<'a> {
        let mut compiler = Compiler {
            files: &loaded.files,
            two_words: loaded.two_words,
            known,
            ..Compiler::default()
        };
        let ready = compiler.declare(&loaded.lines).and_then(|()| {
            compiler.build_world(&loaded.lines);
            compiler.read_actions(&loaded.lines)?;
            compiler.number_words(&loaded.lines)
        });
        if compiler.note(ready).is_some() {
            compiler.read_rules(&loaded.lines);
            compiler.close_books();
            compiler.check_calls();
        }
        compiler
    }

    /// Keeps the problem, if there is one, so that reading can go on.
    fn note<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn source(&self, span: Span) -> &'a str {
        &self.files[span.file].text[span.start..span.end]
    }
}
