//! `play --record`: adds what was played to the end of the story, as a test.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use rushlight_story::text_file::END_OF_FILE;
use rushlight_story::{Dice, FILE_LIMIT, Model, Outcome, Packing, Playable, Quirks, pack, plain};

use super::expectations;
use super::playthrough::{Past, Playthrough, Turn};
use crate::report::{self, usage};
use crate::script::quoted;
use crate::wording::{count, one_line};
use crate::{files, game};

const USUAL_NAME: &str = "recorded";
/// The largest number that a story can spell.
const SEED_LIMIT: u64 = i32::MAX as u64;

pub struct Recording {
    path: PathBuf,
    name: String,
    /// For when the story has mistakes by the end, and its tests cannot be read.
    earlier_tests: Vec<Outcome>,
}

impl Recording {
    /// Whatever can be refused is refused now, before there is anything to lose.
    pub fn begin(path: &Path, name: Option<&str>, dice: Option<Dice>) -> Result<Recording> {
        let shown = path.display();
        if game::is_bundled(path) || files::extension(path) != "story" {
            let kind = if game::is_bundled(path) { "a bundled game" } else { "not one" };
            return Err(usage(format!(
                "--record adds a test to a .story file, and {shown} is {kind}"
            )));
        }
        if matches!(dice, Some(Dice::Seeded(seed)) if seed > SEED_LIMIT) {
            return Err(usage(format!("a test's --seed is at most {SEED_LIMIT}")));
        }
        let is_read_only = fs::metadata(path)?.permissions().readonly();
        ensure!(!is_read_only, "cannot add a test to {shown}: it is read-only");
        let name = one_line(&plain(name.unwrap_or_default()));
        Ok(Recording {
            path: path.to_owned(),
            name: if name.is_empty() { USUAL_NAME.into() } else { name },
            earlier_tests: tests(&compile(path, &files::read(path, FILE_LIMIT)?)?)?,
        })
    }

    pub fn announce(&self) {
        let path = self.path.display();
        report::note(format!("recording: when you leave, a test is added to {path}"));
    }

    pub fn finish(self, past: &Past, dice: Dice) -> Result<()> {
        // QUIT by itself is only the way out.
        let is_way_out =
            |turn: &Turn| turn.gives_up() && !turn.line.iter().any(|it| it.contains(' '));
        let turns = match past.turns.split_last() {
            Some((last, earlier)) if is_way_out(last) => earlier,
            _ => &past.turns,
        };
        if turns.len() == 1 {
            report::note("nothing was played, so no test was added");
            return Ok(());
        }
        let mut test = Test::of(turns, self.free_name(&self.earlier_tests), dice);
        let added = self.add(&mut test, past);
        if added.is_err() {
            // The error to tell of is the first.
            let _ = writeln!(io::stdout(), "\n{}", test.lines().join("\n"));
        }
        added.context("the test is printed above, since it could not be added")
    }

    fn add(&self, test: &mut Test, past: &Past) -> Result<()> {
        let path = self.path.display();
        let (story, doubt) = loop {
            let story = files::read(&self.path, FILE_LIMIT)?;
            let doubt = self.suit(test, past, &story)?;
            // That took a moment, in which the story may have been saved again.
            if story == files::read(&self.path, FILE_LIMIT)? {
                break (story, doubt);
            }
        };
        files::write(&self.path, &appended(&story, &test.lines()))?;
        let commands = count(test.steps.len(), "command");
        report::note(format!("added the test \"{}\" to {path}, with {commands}", test.name));
        doubt.into_iter().for_each(report::note);
        Ok(())
    }

    /// Fits the test to the story as it now is, and tells of anything amiss.
    fn suit(&self, test: &mut Test, past: &Past, story: &[u8]) -> Result<Option<String>> {
        let Ok(model) = compile(&self.path, story) else {
            return Ok(Some("the story now has mistakes, so the test has not been tried".into()));
        };
        test.name = self.free_name(&tests(&model)?);
        let game = Playable::plain(pack(&model, Packing::for_host(test.dice))?);
        let dropped = test.keep_what_holds(Playthrough::replay(&game, past).turns());

        let with_test = compile(&self.path, &appended(story, &test.lines()));
        let outcomes = tests(&with_test.context("the story has no room for it")?)?;
        Ok(if outcomes.last().is_some_and(|it| it.failure.is_some()) {
            Some("it does not pass: `rushlight check` shows why".into())
        } else {
            let lines = count(dropped, "`expect` line");
            (dropped > 0)
                .then(|| format!("left out {lines}, as the story changed while you played"))
        })
    }

    fn free_name(&self, tests: &[Outcome]) -> String {
        let numbered = (2..).map(|number| format!("{} {number}", self.name));
        let mut names = [self.name.clone()].into_iter().chain(numbered);
        let is_free = |name: &String| !tests.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        names.find(is_free).expect("there is no last number")
    }
}

fn compile(path: &Path, story: &[u8]) -> Result<Model> {
    rushlight_story::read(path, story, Quirks::default())
}

fn tests(model: &Model) -> Result<Vec<Outcome>> {
    model.tests.as_ref().map_or(Ok(Vec::new()), |suite| Ok(suite.run()?.outcomes))
}

struct Test {
    name: String,
    dice: Dice,
    /// Each command, and the texts expected of it.
    steps: Vec<(String, Vec<String>)>,
}

impl Test {
    fn of(turns: &[Turn], name: String, dice: Dice) -> Test {
        let pairs = turns.iter().zip(expectations::of(turns));
        let steps = pairs.filter_map(|(turn, texts)| Some((turn.line.clone()?, texts))).collect();
        Test { name, dice, steps }
    }

    /// Counts the texts that are dropped. What the author never saw does not take their place.
    fn keep_what_holds(&mut self, turns: &[Turn]) -> usize {
        let mut dropped = 0;
        for ((_, texts), turn) in self.steps.iter_mut().zip(&turns[1..]) {
            let words = turn.reply.iter().flat_map(|line| line.text.split_whitespace());
            let reply = words.collect::<Vec<_>>().join(" ");
            dropped += texts.extract_if(.., |text| !reply.contains(text.as_str())).count();
        }
        dropped
    }

    fn lines(&self) -> Vec<String> {
        let dice = match self.dice {
            Dice::Seeded(seed) => format!(", seed {seed}"),
            Dice::Fixed(roll) => format!(", dice {roll}"),
            Dice::Timed => String::new(),
        };
        let mut lines = vec![format!("test {}{dice}", quoted(&self.name))];
        for (command, texts) in &self.steps {
            lines.push(format!("  > {command}").trim_end().into());
            lines.extend(texts.iter().map(|text| format!("  expect {}", quoted(text))));
        }
        lines
    }
}

/// The story's own bytes, then a blank line and these, in its encoding, line ends and margin.
fn appended(story: &[u8], lines: &[String]) -> Vec<u8> {
    let (text, encoding, _) = UTF_8.decode(story);
    let encode = |text: &str| -> Vec<u8> {
        match encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into(),
        }
    };
    let body = text.trim_end_matches(END_OF_FILE);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|it| body.contains(it)).unwrap_or("\n");
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let first = body.split(['\r', '\n']).find(is_code).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];

    let ends = [line_end.repeat(2), line_end.to_owned()];
    let mut addition = line_end.repeat(ends.iter().take_while(|it| !body.ends_with(*it)).count());
    addition.extend(lines.iter().map(|line| format!("{margin}{line}{line_end}")));
    let (head, tail) = story.split_at(story.len() - encode(&text[body.len()..]).len());
    [head, &encode(&addition), tail].concat()
}
