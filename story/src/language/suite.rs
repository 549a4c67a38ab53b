//! A game's tests, and what comes of playing them, on the host or on any other stage.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, mem};

use anyhow::{Context, Result};
use rushlight_engine::{Game, typed};

use super::coverage::{self, Coverage, Site, one_line};
use super::cued::Cued;
use super::load::Loaded;
use super::marks::mark;
use super::recorder::Recorder;
use super::source::{self, File, Problem, Span};
use super::{Compiler, Findings};
use crate::model::{Model, RoutineId, Step, Thing};
use crate::simplify::simplify;
use crate::{Dice, Packed, Packing, pack};

/// How much of a reply a failure quotes.
const LONGEST_QUOTE: usize = 400;
const VICTORY: &str = "You have won";

/// A story's source, from which the copies that tests and the debugger play are compiled.
#[derive(Clone)]
pub struct Suite {
    pub(super) loaded: Arc<Loaded>,
    pub(super) known: Findings,
}

/// Something that plays a game. Each method but `holds` gives the lines that were printed.
pub trait Stage {
    fn begin(&mut self) -> Result<String>;
    fn answer(&mut self, command: &str) -> Result<String>;
    fn arrange(&mut self, probe: Probe) -> Result<String>;
    fn holds(&mut self, probe: Probe) -> Result<bool>;

    /// The text, less whatever this stage does not keep as it was written.
    fn comparable(&self, text: &str) -> String {
        one_line(text)
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub dice: Dice,
    pub(super) moves: Vec<(Move, Span)>,
}

#[derive(Clone, Debug)]
pub enum Move {
    Type(String),
    Arrange(Probe),
    Expect(Probe),
    ExpectText { text: String, wanted: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub(super) hook: usize,
    pub(super) case: Thing,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: String,
    pub dice: Dice,
    /// Up to the failure, if there is one. Each command is on a line that starts `> `.
    pub transcript: String,
    /// With its source line if it has one, ready to print.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub outcomes: Vec<Outcome>,
    /// Warnings of the texts that no test printed, ready to print.
    pub unprinted: Vec<String>,
}

/// Plays tests, and keeps count of what they reach.
pub struct Tester {
    cases: Vec<Case>,
    files: Vec<File>,
    /// The game with its probes and marks, and the same packed.
    model: Model,
    packed: Packed,
    first_probe: usize,
    sites: Vec<Site>,
    reached: BTreeSet<usize>,
}

impl fmt::Debug for Suite {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Suite").finish_non_exhaustive()
    }
}

impl Suite {
    /// Plays each `test` block on the host.
    pub fn run(&self) -> Result<Report> {
        Ok(self.tester()?.run_all())
    }

    pub fn included_files(&self) -> &[PathBuf] {
        &self.loaded.named
    }

    pub fn has_tests(&self) -> bool {
        self.loaded.lines.iter().any(super::tests::is_test)
    }

    fn tester(&self) -> Result<Tester> {
        let mut compiler = Compiler::run(&self.loaded, &self.known, true);
        let sites = compiler.mark_rules();
        // A story may have its own words for a win.
        let victory = compiler.stock_routine("victory");
        compiler.model.routines[victory.0].steps.insert(0, Step::Say(mark(sites.len())));
        let Compiler { model, rehearsal, .. } = compiler;
        let mut simple = model.clone();
        simplify(&mut simple);
        Ok(Tester {
            cases: rehearsal.cases,
            files: self.loaded.files.clone(),
            packed: pack(&simple, Packing::for_host(Dice::default())).context("with its tests")?,
            first_probe: model.hooks.len() - rehearsal.hooks,
            model,
            sites,
            reached: BTreeSet::new(),
        })
    }
}

impl Case {
    /// Commands that are to win the game.
    pub fn walkthrough(commands: Vec<String>, dice: Dice) -> Case {
        let moves = commands.into_iter().map(|it| (Move::Type(it), Span::default())).collect();
        Case { name: "walkthrough".into(), dice, moves }
    }

    pub fn is_walkthrough(&self) -> bool {
        self.moves.iter().all(|(_, span)| *span == Span::default())
    }

    /// Whether it does more than type and read.
    pub fn has_probes(&self) -> bool {
        self.moves.iter().any(|(step, _)| matches!(step, Move::Arrange(_) | Move::Expect(_)))
    }
}

impl Tester {
    /// A game that is not a story has no tests of its own, and nothing to count.
    pub fn of(game: &Model) -> Result<Tester> {
        let Some(suite) = &game.tests else {
            return Ok(Tester {
                cases: Vec::new(),
                files: Vec::new(),
                packed: pack(&with_win_marked(game), Packing::for_host(Dice::default()))?,
                first_probe: game.hooks.len(),
                model: game.clone(),
                sites: Vec::new(),
                reached: BTreeSet::new(),
            });
        };
        suite.tester()
    }

    /// The story's `test` blocks.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Plays each `test` block on the host.
    pub fn run_all(mut self) -> Report {
        let outcomes = mem::take(&mut self.cases).iter().map(|case| self.run(case)).collect();
        Report { outcomes, unprinted: self.coverage().1 }
    }

    /// Plays on the host, from the start of the game.
    pub fn run(&mut self, case: &Case) -> Outcome {
        self.packed.dice = case.dice;
        let mut game = Game::new(self.packed.story(), Recorder::default());
        let mut outcome = self.run_on(&mut game, case);
        let reached = mem::take(&mut game.console().reached);
        let reply = one_line(outcome.transcript.rsplit("\n> ").next().unwrap_or_default());
        let is_won = reached.contains(&self.sites.len())
            || reply.to_lowercase().contains(&VICTORY.to_lowercase());
        if case.is_walkthrough() && !is_won {
            let ending = format!("it does not end in \"{VICTORY}\", but in: > {}", quote(&reply));
            outcome.failure.get_or_insert(format!("error: the walkthrough fails: {ending}"));
        }
        self.reached.extend(reached);
        outcome
    }

    /// A case with probes needs a stage that plays the [`Tester::cued`] copy.
    pub fn run_on(&self, stage: &mut impl Stage, case: &Case) -> Outcome {
        let mut take = Take { stage, transcript: String::new(), reply: String::new() };
        let line_size = self.packed.story().line_size.into();
        let first_line = case.moves.first().map_or(Span::default(), |(_, span)| *span);
        let opening = take.stage.begin().map(|text| take.hear(&text));
        let opening =
            opening.map_err(|error| first_line.problem(format!("at the start, {error:#}")));
        let played = opening.and_then(|()| {
            case.moves.iter().try_for_each(|(step, span)| take.play(step, *span, line_size))
        });
        let failure = played.err().map(|mut problem| {
            if case.is_walkthrough() {
                return format!("error: the walkthrough fails: {}", problem.message);
            }
            problem.message = format!("test \"{}\" fails: {}", case.name, problem.message);
            source::errors(&self.files, vec![problem]).to_string()
        });
        Outcome { name: case.name.clone(), dice: case.dice, transcript: take.transcript, failure }
    }

    pub fn cued(&self) -> Result<Cued> {
        Cued::new(self.model.clone(), self.first_probe).context("with its tests")
    }

    /// Of all that has been played on the host, with a warning of each text that never printed.
    pub fn coverage(&self) -> (Coverage, Vec<String>) {
        coverage::measure(&self.files, &self.sites, &self.reached)
    }
}

/// A JSON game has its own words for a win, in a routine of that name.
fn with_win_marked(game: &Model) -> Model {
    let mut model = game.clone();
    if let Some(written) = model.written.take() {
        (model.routines, model.traits) = written;
    }
    // A verb's routine is named for its words, and one might be WIN.
    let mut routines = (0..).map(RoutineId).zip(&mut model.routines);
    let win = routines.find(|(id, it)| it.name == "win" && !game.performed.contains(id));
    if let Some((_, win)) = win {
        win.steps.insert(0, Step::Say(mark(0)));
    }
    simplify(&mut model);
    model
}

/// One playing of a test.
struct Take<'a, S> {
    stage: &'a mut S,
    transcript: String,
    /// All that was printed since the last command.
    reply: String,
}

impl<S: Stage> Take<'_, S> {
    fn hear(&mut self, text: &str) {
        self.transcript += text;
        self.reply += text;
    }

    fn play(&mut self, step: &Move, span: Span, line_size: usize) -> Result<(), Problem> {
        match self.fault_in(step, line_size) {
            Ok(None) => Ok(()),
            Ok(Some(fault)) => {
                let reply = quote(&one_line(&self.reply));
                Err(span.problem(fault).help(format!("the reply was: {reply}")))
            }
            Err(error) => span.fail(format!("{error:#}")),
        }
    }

    fn fault_in(&mut self, step: &Move, line_size: usize) -> Result<Option<&'static str>> {
        let text = match step {
            Move::Type(command) => {
                let keys = command.chars().filter(|&key| typed(key as u8).is_some());
                let command = String::from_iter(keys.take(line_size));
                self.transcript += &format!("> {command}\n");
                self.reply.clear();
                self.stage.answer(&command).with_context(|| format!("after `{command}`"))?
            }
            Move::Arrange(probe) => self.stage.arrange(*probe)?,
            Move::Expect(probe) => {
                return Ok((!self.stage.holds(*probe)?).then_some("this is not so"));
            }
            Move::ExpectText { text, wanted } => {
                let fault = if *wanted { "the reply lacks this" } else { "the reply has this" };
                let (reply, text) =
                    (self.stage.comparable(&self.reply), self.stage.comparable(text));
                return Ok((reply.contains(&text) != *wanted).then_some(fault));
            }
        };
        self.hear(&text);
        Ok(None)
    }
}

fn quote(reply: &str) -> String {
    match reply.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &reply[..end]),
        None => reply.into(),
    }
}
