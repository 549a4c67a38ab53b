//! `play --watch`: notices that a game's files have been saved, and says what came of it.
//!
//! The files are few and small, so they are simply read again in each lull. That works alike on
//! every system and shared folder, and however an editor puts a file in place.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use rushlight_machines::Target;
use rushlight_story::{FILE_LIMIT, Mistakes};

use super::gauge::Gauge;
use super::input::PROMPT;
use super::playthrough::Turn;
use crate::game::{self, Game};
use crate::wording::count;
use crate::{files, report};

/// A hash of each file, if it can be read.
type Snapshot = BTreeMap<PathBuf, Option<u64>>;

pub struct Watch {
    path: PathBuf,
    built: Snapshot,
    latest: Snapshot,
    gauge: Gauge,
}

pub enum News {
    Saved,
    Measured(String),
}

impl Watch {
    pub fn begin(path: &Path, target: Target) -> Result<Watch> {
        if game::is_bundled(path) {
            let name = path.display();
            return Err(report::usage(format!(
                "--watch needs a file, and {name} is a bundled game"
            )));
        }
        let latest = Snapshot::from([(path.to_owned(), hash(path))]);
        let gauge = Gauge::new(target);
        let mut watch = Watch { path: path.to_owned(), built: Snapshot::new(), latest, gauge };
        watch.follow_includes();
        Ok(watch)
    }

    pub fn announce(&self) {
        report::note(format!("each time you save {}, play goes on with it", self.path.display()));
    }

    pub fn measure(&mut self, game: Game) {
        self.gauge.measure(game);
    }

    pub fn news(&mut self) -> Option<News> {
        let now: Snapshot = self.built.keys().map(|path| (path.clone(), hash(path))).collect();
        // In the middle of a save, a file may be empty or missing.
        let is_settled = now == self.latest;
        self.latest = now;
        if is_settled && self.latest != self.built {
            self.follow_includes();
            return Some(News::Saved);
        }
        self.gauge.reading().map(News::Measured)
    }

    /// A file that was known keeps the hash that it had, lest a save just now go unnoticed.
    fn follow_includes(&mut self) {
        let story = contents(&self.path).filter(|_| files::extension(&self.path) == "story");
        let included = story.map(|bytes| rushlight_story::included_files(&self.path, &bytes));
        let paths = included.into_iter().flatten().chain([self.path.clone()]);
        let known = |path: &Path| self.latest.get(path).copied().unwrap_or_else(|| hash(path));
        self.built = paths.map(|path| (path.clone(), known(&path))).collect();
    }
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    files::read(path, FILE_LIMIT).ok()
}

fn hash(path: &Path) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    contents(path)?.hash(&mut hasher);
    Some(hasher.finish())
}

/// Why a saved story cannot be played.
pub fn setback(error: &Error) -> String {
    let cause = match error.downcast_ref::<Mistakes>() {
        Some(mistakes) => format!("{mistakes}\n\n"),
        None => report::line(error),
    };
    format!("\n{cause}{}", report::line("play goes on with the last good version"))
}

/// Which earlier replies a new build has changed, and then the last turn as it now is.
pub fn comparison(before: &[Turn], after: &[Turn]) -> String {
    let (last, earlier) = after.split_last().expect("there is always an opening");
    let mut news = match earlier.len() {
        0 => "rebuilt".to_owned(),
        played => format!("rebuilt, and replayed {}", count(played, "command")),
    };
    let pairs = earlier.iter().zip(before).enumerate();
    let mut changed = pairs.filter(|(_, (new, old))| new.reply != old.reply);
    if let Some((number, (first, _))) = changed.next() {
        news += &match &first.line {
            Some(line) => format!("; the reply to command {number} ({line}) has changed"),
            None => "; the opening has changed".to_owned(),
        };
        match changed.count() {
            0 => {}
            more => news += &format!(", and {more} more"),
        }
    }
    let command = last.line.iter().map(|line| format!("{PROMPT}{line}\n"));
    let reply = last.reply.iter().map(|line| format!("{line}\n"));
    format!("\n{}{}", report::line(news), String::from_iter(command.chain(reply)))
}
