//! The story language. `docs/language.md` is its reference.
//!
//! There is no syntax tree. The lexer makes a tree of lines, and each stage reads the lines that
//! concern it straight into the model: `declare` collects the names, `things` the world as it
//! starts, `actions` and `vocabulary` the words, and `rules` all that happens. A mistake spoils
//! only its own line, so that all are reported at once.

mod actions;
mod attributes;
mod behaviour;
mod changes;
mod characters;
mod checks;
mod classic;
mod conditions;
mod coverage;
mod cued;
mod debugging;
mod declare;
mod guards;
mod landmarks;
mod lexer;
mod load;
pub(crate) mod marks;
mod names;
mod numbers;
mod parts;
mod patterns;
mod reader;
mod recorder;
mod routines;
mod rulebooks;
mod rules;
mod sentences;
mod source;
mod statements;
mod suite;
mod template;
mod tests;
mod things;
mod two_words;
mod values;
mod vocabulary;
mod wandering;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::model::{Model, Origin, RoutineId, Test, Thing, Variable};
pub use coverage::{Coverage, Gap};
pub use cued::Cued;
use lexer::Line;
use load::Parser;
pub use load::included_files;
pub use names::is_keyword;
use names::{Kind, Scope};
pub(crate) use rulebooks::switch;
pub use source::Mistakes;
pub(crate) use source::nearest;
use source::{Checked, File, Problem, Span};
pub use suite::{Case, Outcome, Probe, Report, Stage, Suite, Tester};

/// Makes a story into a model that still has all of the library. Files that it includes are
/// found beside the path.
pub fn compile(path: &Path, bytes: &[u8]) -> Result<Model, Mistakes> {
    let loaded = load::load(path, bytes);
    if loaded.is_unreadable {
        return Err(source::errors(&loaded.files, loaded.problems));
    }
    // Words are numbered before rules are read, yet rules decide which words are needed.
    let survey = Compiler::run(&loaded, &Findings::default(), false).found;
    let game = Compiler::run(&loaded, &survey, false);
    let has_tests = loaded.lines.iter().any(tests::is_test);
    let tested = has_tests.then(|| Compiler::run(&loaded, &survey, true));

    let found = [&game].into_iter().chain(&tested).flat_map(|compiler| &compiler.problems);
    let fresh = found.filter(|problem| !loaded.is_spoilt(problem.span));
    let problems: Vec<Problem> = loaded.problems.iter().chain(fresh).cloned().collect();
    if !problems.is_empty() {
        return Err(source::errors(&loaded.files, problems));
    }
    let warnings = source::warnings(&loaded.files, game.warnings());
    let origins = game.origins.iter().map(|(&id, &span)| (id, game.origin(span))).collect();
    let landmarks = game.landmarks();
    let mut model = Model { warnings, origins, landmarks, ..game.model };
    model.tests = Some(Box::new(Suite { loaded: loaded.into(), known: survey }));
    if model.title.is_empty() {
        model.title = path.file_stem().unwrap_or_default().to_string_lossy().into();
    }
    Ok(model)
}

/// What the story's rules turn out to use.
#[derive(Clone, Default)]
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
    /// What must hold for the statement or condition being read to be safe.
    guards: Vec<Test>,
}

#[derive(Default)]
struct Compiler<'a> {
    files: &'a [File],
    two_words: bool,
    is_classic: bool,
    /// This is the copy of the game that tests play.
    rehearses: bool,
    /// What an earlier run found, and what this one has so far.
    known: Findings,
    found: Findings,
    problems: Vec<Problem>,
    /// Warnings that arise in reading.
    doubts: Vec<Problem>,
    model: Model,

    library: Scope<'a>,
    story: Scope<'a>,
    header: declare::Header<'a>,
    /// Every room and thing.
    things: BTreeMap<Thing, things::Declared<'a>>,
    states: Vec<declare::DeclaredState<'a>>,
    choices: Vec<declare::Choice<'a>>,
    per_thing: Vec<numbers::PerThing<'a>>,
    personal: Vec<characters::Personal>,
    /// The definition in force for each routine, reply and condition.
    definitions: BTreeMap<RoutineId, &'a Line>,
    /// Each extension, after the routine that it extends.
    extensions: Vec<(RoutineId, RoutineId)>,
    actions: Vec<actions::Action<'a>>,
    phrases: Vec<actions::Phrase<'a>>,
    words: vocabulary::Words,
    classic: classic::Words,
    books: rulebooks::Books,
    /// Where each routine of the story's own was written.
    origins: BTreeMap<RoutineId, Span>,
    rehearsal: tests::Rehearsal,
    context: Context<'a>,
}

impl<'a> Compiler<'a> {
    fn run(loaded: &'a load::Loaded, known: &Findings, rehearses: bool) -> Compiler<'a> {
        let mut compiler = Compiler {
            files: &loaded.files,
            two_words: loaded.parser != Parser::Sentences,
            is_classic: loaded.parser == Parser::Classic,
            rehearses,
            known: known.clone(),
            ..Compiler::default()
        };
        let read = match loaded.parser {
            Parser::Classic => compiler.read_classic(&loaded.lines),
            _ => compiler.read_with_library(&loaded.lines),
        };
        if compiler.note(read).is_some() {
            if rehearses {
                compiler.read_tests(&loaded.lines);
            }
            compiler.check_calls();
            let size = compiler.check_size();
            compiler.note(size);
        }
        compiler
    }

    fn read_with_library(&mut self, lines: &'a [Line]) -> Checked<()> {
        self.declare(lines)?;
        self.build_world(lines);
        self.read_actions(lines)?;
        self.number_words(lines)?;
        self.read_rules(lines);
        self.close_books();
        Ok(())
    }

    /// Keeps the problem, if there is one, so that reading can go on.
    fn note<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn origin(&self, span: Span) -> Origin {
        let file = &self.files[span.file];
        let heading = self.source(span).split([':', '\n']).next().unwrap_or_default();
        let place = format!("{}:{}", file.name, file.line_of(span.start));
        Origin { heading: heading.trim().into(), place }
    }

    fn source(&self, span: Span) -> &'a str {
        &self.files[span.file].text[span.start..span.end]
    }
}
