//! A story's own tests, and what comes of running them on the host.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rushlight_engine::{Console, Game};

use super::source::{self, Checked, File, Span};
use crate::model::{Model, Thing};
use crate::simplify::simplify;
use crate::{Dice, Packed, Packing, pack};

/// A text's number stands between two of these, which no story can print.
pub const MARK: char = '^';
/// How much of a reply a failure quotes.
const LONGEST_QUOTE: usize = 400;

/// The `test` blocks of a story.
#[derive(Clone, Debug)]
pub struct Suite {
    pub(super) files: Vec<File>,
    /// The game with its probes and marks.
    pub(super) model: Model,
    pub(super) cases: Vec<Case>,
    pub(super) texts: Vec<(Span, Span)>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub dice: Dice,
    pub moves: Vec<(Move, Span)>,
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
    pub hook: usize,
    pub case: Thing,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub name: String,
    pub dice: Dice,
    /// Up to the failure, if there is one. Each command is on a line that starts `> `.
    pub transcript: String,
    /// With its source line, ready to print.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub outcomes: Vec<Outcome>,
    /// Warnings of the texts that no test printed, ready to print.
    pub unprinted: Vec<String>,
}

impl Suite {
    /// Plays each test from the start of the game.
    pub fn run(&self) -> Result<Report> {
        let mut model = self.model.clone();
        simplify(&mut model);
        let packing = Packing::for_host(Dice::default());
        let mut packed = pack(&model, packing).context("with its tests")?;
        let mut printed = BTreeSet::new();
        let outcomes =
            self.cases.iter().map(|case| self.run_one(case, &mut packed, &mut printed)).collect();
        Ok(Report { outcomes, unprinted: self.unprinted(&printed) })
    }

    fn run_one(&self, case: &Case, packed: &mut Packed, printed: &mut BTreeSet<usize>) -> Outcome {
        packed.dice = case.dice;
        let mut game = Game::new(packed.story(), Recorder::default());
        game.start();
        let played = case.moves.iter().try_for_each(|(step, span)| play(&mut game, step, *span));
        let failure = played.err().map(|mut problem| {
            problem.message = format!("test \"{}\" fails: {}", case.name, problem.message);
            source::errors(&self.files, vec![problem]).to_string()
        });
        let Recorder { transcript, printed: marks, .. } = std::mem::take(game.console());
        printed.extend(marks);
        Outcome { name: case.name.clone(), dice: case.dice, transcript, failure }
    }

    /// Each text is told of once, at the first of its pieces that never printed.
    fn unprinted(&self, printed: &BTreeSet<usize>) -> Vec<String> {
        let mut told = BTreeSet::new();
        let missed = self.texts.iter().enumerate().filter(|(mark, _)| !printed.contains(mark));
        let problems = missed
            .filter(|(_, (_, whole))| told.insert(whole))
            .map(|(_, (piece, _))| piece.problem("no test prints this text"));
        source::warnings(&self.files, problems.collect())
    }
}

fn play(game: &mut Game<Recorder>, step: &Move, span: Span) -> Checked<()> {
    let fault = match step {
        Move::Type(command) => {
            game.console().begin_reply(command);
            game.submit(command.as_bytes());
            None
        }
        Move::Arrange(probe) => {
            game.run_routine(probe.hook as u8, probe.case);
            None
        }
        Move::Expect(probe) => {
            (!game.run_routine(probe.hook as u8, probe.case)).then_some("this is not so")
        }
        Move::ExpectText { text, wanted } => {
            let fault = if *wanted { "the reply lacks this" } else { "the reply has this" };
            (game.console().reply().contains(&one_line(text)) != *wanted).then_some(fault)
        }
    };
    let Some(fault) = fault else { return Ok(()) };
    let mut reply = game.console().reply();
    if reply.len() > LONGEST_QUOTE {
        reply.replace_range(LONGEST_QUOTE.., "...");
    }
    Err(span.problem(fault).help(format!("the reply was: {reply}")))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Keeps what a game prints, less its status line, and the marks that it passes.
#[derive(Default)]
struct Recorder {
    transcript: String,
    reply_start: usize,
    printed: BTreeSet<usize>,
    /// The number of the mark that is being printed.
    mark: Option<usize>,
    is_in_status: bool,
    slots: BTreeMap<u8, Vec<u8>>,
}

impl Recorder {
    fn begin_reply(&mut self, command: &str) {
        self.transcript += &format!("> {command}\n");
        self.reply_start = self.transcript.len();
    }

    fn reply(&self) -> String {
        one_line(&self.transcript[self.reply_start..])
    }
}

impl Console for Recorder {
    fn print(&mut self, character: u8) {
        match (char::from(character), self.mark.take()) {
            (MARK, None) => self.mark = Some(0),
            (MARK, Some(mark)) => self.printed.extend([mark]),
            (_, Some(mark)) => self.mark = Some(mark * 10 + usize::from(character - b'0')),
            _ if self.is_in_status => {}
            (character, None) => self.transcript.push(character),
        }
    }

    fn space(&mut self) {
        self.print(b' ');
    }

    fn new_line(&mut self) {
        self.print(b'\n');
    }

    fn begin_panel(&mut self) {}

    fn begin_status(&mut self) {
        self.is_in_status = true;
    }

    fn end_panel(&mut self) {
        self.is_in_status = false;
    }

    fn pause(&mut self) {}

    fn save(&mut self, slot: u8, block: &[u8]) -> bool {
        self.slots.insert(slot, block.to_vec());
        true
    }

    fn restore(&mut self, slot: u8, block: &mut [u8]) {
        if let Some(saved) = self.slots.get(&slot) {
            block.copy_from_slice(saved);
        }
    }
}
