//! `rushlight test`

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use rushlight_machines::{Machine, Target};
use rushlight_story::{Case, Coverage, Tester};

use crate::files;
use crate::game::{self, Game};
use crate::options::{Hardware, Rules};
use crate::report::{self, plain, usage};
use crate::testing::bench::Bench;
use crate::testing::difference::{as_on_host, is_same, unified};
use crate::testing::transcripts::{self, Transcripts};
use crate::testing::{self, WALKTHROUGH_DICE};
use crate::wording::{count, shortened};

/// More than this would push the tests' own results off the screen.
const MOST_GAPS: usize = 20;
const LONGEST_QUOTE: usize = 60;

const EXAMPLES: &str = "\
--seed and --dice are for the walkthrough, which otherwise has --dice 49. A test has its own.

Examples:
  rushlight test                    The only story in this folder
  rushlight test my.story thief     The tests with \"thief\" in their names
  rushlight test --refresh          Store the transcripts, as they are now
  rushlight test --machine apple2   Also play each test on an emulated Apple II+";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("machine", |it| it.help("Also play each test on this emulated computer")))]
pub struct Arguments {
    /// A game file, or the name of a bundled game [default: the only story in this folder]
    game: Option<PathBuf>,
    /// Play only the tests whose names have this in them
    name: Option<String>,
    /// Store the transcript of each test that passes, in place of comparing it
    #[arg(long)]
    refresh: bool,
    /// List every text and rule that no test reaches, however many there are
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    hardware: Hardware,
    #[command(flatten)]
    rules: Rules,
}

impl Arguments {
    /// The game and the filter. A lone word that names no game is a filter.
    fn subject(&self) -> Result<(PathBuf, Option<String>)> {
        let Some(path) = &self.game else { return Ok((only_story()?, None)) };
        let may_be_filter = self.name.is_none() && path.extension().is_none();
        match only_story() {
            Ok(story) if may_be_filter && !game::is_bundled(path) => {
                let is_its_name = path.as_os_str().eq_ignore_ascii_case(files::stem(&story));
                Ok((story, (!is_its_name).then(|| path.to_string_lossy().into())))
            }
            _ => Ok((path.clone(), self.name.clone())),
        }
    }

    fn target(&self) -> Result<Option<Target>> {
        self.hardware
            .is_given()
            .then(|| self.hardware.or(Target::smallest(Machine::Trs80)))
            .transpose()
    }
}

fn only_story() -> Result<PathBuf> {
    let entries = fs::read_dir(".").context("cannot read this folder")?;
    let names = entries.flatten().map(|entry| PathBuf::from(entry.file_name()));
    // Editors and some systems keep hidden files beside a story, with the same ending.
    let is_story = |it: &PathBuf| {
        files::extension(it) == "story" && !files::stem(it).starts_with('.') && it.is_file()
    };
    let mut stories = Vec::from_iter(names.filter(is_story));
    stories.sort();
    match &stories[..] {
        [] => Err(usage("there is no story in this folder: name a game")),
        [only] => Ok(only.clone()),
        [first, ..] => Err(usage(format!(
            "this folder has {} stories: name one, as in `rushlight test {}`",
            stories.len(),
            first.display()
        ))),
    }
}

enum Verdict {
    /// With a remark on its transcript.
    Passed(&'static str),
    Failed(String),
}

struct Run<'a> {
    tester: Tester,
    bench: Option<Bench<'a>>,
    /// A bundled game has none.
    transcripts: Option<&'a Transcripts>,
    refreshes: bool,
}

impl Run<'_> {
    fn judge(&mut self, case: &Case, path: &Path) -> Result<Verdict> {
        let stored = self.transcripts.map(|_| transcripts::read(path)).transpose()?.flatten();
        let outcome = self.tester.run(case);
        let now = &outcome.transcript;
        let change = stored.as_ref().filter(|stored| !is_same(stored, now));
        let change = change.map(|it| unified((&path.to_string_lossy(), it), ("now", now)));
        match (outcome.failure, &change) {
            // A walkthrough goes wrong long before its end.
            (Some(failure), Some(change)) if case.is_walkthrough() => {
                return Ok(Verdict::Failed(format!("{failure}\n{change}")));
            }
            (Some(failure), _) => return Ok(Verdict::Failed(failure)),
            (None, Some(change)) if !self.refreshes => {
                let advice = "if the change is right, store it with --refresh";
                let failure =
                    format!("error: the transcript has changed\n{change}\nhelp: {advice}");
                return Ok(Verdict::Failed(failure));
            }
            (None, _) => {}
        }
        if let Some(failure) = self.failure_on_machine(case, now)? {
            return Ok(Verdict::Failed(failure));
        }
        let is_due = self.refreshes && (stored.is_none() || change.is_some());
        let Some(transcripts) = self.transcripts.filter(|_| is_due) else {
            return Ok(Verdict::Passed(""));
        };
        transcripts.write(path, now)?;
        Ok(Verdict::Passed(if change.is_some() { " (refreshed)" } else { " (stored)" }))
    }

    fn failure_on_machine(&mut self, case: &Case, on_host: &str) -> Result<Option<String>> {
        let Some(bench) = &mut self.bench else { return Ok(None) };
        let outcome = bench.run(&self.tester, case)?;
        if let Some(failure) = outcome.failure {
            return Ok(Some(format!("{failure}\nnote: it passes on this computer")));
        }
        let on_machine = as_on_host(&outcome.transcript, on_host);
        Ok((!is_same(on_host, &on_machine)).then(|| {
            let change = unified(("this computer", on_host), ("the machine", &on_machine));
            format!("error: the machine prints something else\n{change}")
        }))
    }
}

pub fn run(arguments: Arguments) -> Result<()> {
    let (path, filter) = arguments.subject()?;
    let target = arguments.target()?;
    let game = Game::open(&path, arguments.rules)?;
    if arguments.refresh && game::is_bundled(&path) {
        return Err(usage("--refresh is for a game in a file: a bundled one has no transcripts"));
    }
    let tester = game.tester()?;
    let mut cases = tester.cases().to_vec();
    cases.extend(testing::walkthrough(&game, arguments.rules.dice().unwrap_or(WALKTHROUGH_DICE))?);
    let transcripts = Transcripts::beside(&path, &cases);
    let chosen = choose(&game, &cases, filter.as_deref())?;
    if arguments.refresh {
        let sources = game.sources();
        transcripts.paths.iter().try_for_each(|path| files::ensure_apart(path, &sources))?;
    }

    let mut run = Run {
        tester,
        bench: target.map(|target| Bench::new(game.model(), target)),
        transcripts: (!game::is_bundled(&path)).then_some(&transcripts),
        refreshes: arguments.refresh,
    };
    let mut failures = 0;
    for &index in &chosen {
        let name = plain(&cases[index].name);
        match game.blame(run.judge(&cases[index], &transcripts.paths[index]))? {
            Verdict::Passed(remark) => say(format!("ok      {name}{remark}")),
            Verdict::Failed(failure) => {
                failures += 1;
                say(format!("FAILED  {name}\n\n{failure}\n"));
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} failed", count(chosen.len(), "test"));

    if filter.is_none() {
        show_coverage(&run.tester.coverage().0, arguments.all);
        for stray in run.transcripts.iter().flat_map(|it| it.strays()) {
            report::note(format!(
                "{} is no test's transcript: delete or rename it",
                stray.display()
            ));
        }
    }
    let place = target.map_or(String::new(), |it| format!(", here and on the {}", it.machine));
    say(format!("{}: {} passed{place}", plain(game.name()), count(chosen.len(), "test")));
    Ok(())
}

/// The positions of the tests to play. There is at least one.
fn choose(game: &Game, cases: &[Case], filter: Option<&str>) -> Result<Vec<usize>> {
    if cases.is_empty() {
        let walkthrough = game::walkthrough_path(game.path());
        let block = if game.model().tests.is_some() { "add a `test` block, or " } else { "" };
        bail!(
            "{} has no tests: {block}put the commands that win it in {}",
            game.path().display(),
            walkthrough.display()
        );
    }
    let wanted = deunicode::deunicode(filter.unwrap_or_default()).to_lowercase();
    let is_chosen = |&index: &usize| cases[index].name.to_lowercase().contains(&wanted);
    let chosen = Vec::from_iter((0..cases.len()).filter(is_chosen));
    ensure!(
        !chosen.is_empty(),
        "no test of {} has \"{wanted}\" in its name",
        game.path().display()
    );
    Ok(chosen)
}

fn show_coverage(coverage: &Coverage, shows_all: bool) {
    let Coverage { texts, rules, gaps } = coverage;
    if texts + rules == 0 {
        return;
    }
    if !gaps.is_empty() {
        say("\nNo test reaches:");
    }
    let shown = if shows_all { gaps.len() } else { gaps.len().min(MOST_GAPS) };
    for gap in &gaps[..shown] {
        let source = shortened(&gap.source, LONGEST_QUOTE);
        let what =
            if gap.is_text { format!("text \"{source}\"") } else { format!("rule {source}") };
        say(plain(&format!("  {}: {what}", gap.place)));
    }
    if shown < gaps.len() {
        say(format!("  and {} more, which --all lists", gaps.len() - shown));
    }
    let share = |total: usize, noun| {
        let missed = gaps.iter().filter(|gap| gap.is_text == (noun == "text")).count();
        let percent = ((total - missed) * 100).checked_div(total).unwrap_or(100);
        format!("{} of {} ({percent}%)", total - missed, count(total, noun))
    };
    say(format!("\nThe tests reach {} and {}", share(*texts, "text"), share(*rules, "rule")));
}

/// The tests go on even if nobody reads to the end, so that the status is true.
fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}
