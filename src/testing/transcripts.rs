//! The transcripts that are stored beside a game.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rushlight_story::{Case, text_file};

use crate::files;

const TRANSCRIPT_LIMIT: usize = 64 << 20;
/// Leaves room for the rest of the path on any system.
const NAME_LIMIT: usize = 60;

pub struct Transcripts {
    pub folder: PathBuf,
    /// One for each test, in order.
    pub paths: Vec<PathBuf>,
}

impl Transcripts {
    pub fn beside(game: &Path, cases: &[Case]) -> Transcripts {
        let folder = files::beside(game, "transcripts");
        let mut uses = BTreeMap::new();
        let path = |case: &Case| {
            let stem = if case.is_walkthrough() { case.name.clone() } else { stem(&case.name) };
            let name = match uses.entry(stem.clone()).and_modify(|it| *it += 1).or_insert(1) {
                1 => format!("{stem}.txt"),
                count => format!("{stem}.{count}.txt"),
            };
            files::beside(&folder.join(name), "txt")
        };
        Transcripts { paths: cases.iter().map(path).collect(), folder }
    }

    pub fn write(&self, path: &Path, transcript: &str) -> Result<()> {
        files::make_folder(&self.folder)?;
        files::write(path, transcript.as_bytes())
    }

    /// Transcripts of tests that have been renamed or removed.
    pub fn strays(&self) -> Vec<PathBuf> {
        let found = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        let is_stray =
            |path: &PathBuf| files::extension(path) == "txt" && !self.paths.contains(path);
        let mut strays = Vec::from_iter(found.filter(is_stray));
        strays.sort();
        strays
    }
}

/// `None` if there is none yet.
pub fn read(path: &Path) -> Result<Option<String>> {
    Ok(files::read_if_present(path, TRANSCRIPT_LIMIT)?.map(|bytes| text_file::decode(&bytes)))
}

/// The first word keeps it from being the walkthrough's name, or one that a system reserves.
fn stem(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut stem = Vec::from_iter(["test"].into_iter().chain(words)).join("-").to_lowercase();
    stem.truncate(NAME_LIMIT);
    stem
}
