//! Finds the game that the command line names, and builds it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rushlight_machines::{Image, Layout, Target};
use rushlight_story::{Dice, EXTENSIONS, FILE_LIMIT, Model, Packed, Packing, RuleCode, Tester};

use crate::options::Rules;
use crate::{files, script};

/// The game that boots when none is named.
pub const FIRST: &str = "dawn";

struct Bundled {
    name: &'static str,
    source: &'static [u8],
    walkthrough: &'static str,
}

macro_rules! bundle {
    ($($name:literal),*) => {
        &[$(Bundled {
            name: $name,
            source: include_bytes!(concat!("../games/", $name, ".story")),
            walkthrough: include_str!(concat!("../games/", $name, ".walkthrough")),
        }),*]
    };
}

const BUNDLED: &[Bundled] = bundle!["cloak", "dawn", "lowtide"];

pub struct Game {
    /// As the user gave it.
    path: PathBuf,
    written: Model,
    /// Simplified.
    model: Model,
    dice: Option<Dice>,
}

/// A file of the same name comes first.
fn bundled(name: &Path) -> Option<&'static Bundled> {
    BUNDLED.iter().find(|game| name.as_os_str().eq_ignore_ascii_case(game.name) && !name.is_file())
}

pub fn is_bundled(name: &Path) -> bool {
    bundled(name).is_some()
}

/// Whether this names a game, as against an image.
pub fn is_named(path: &Path) -> bool {
    EXTENSIONS.contains(&files::extension(path).as_str())
        || path.extension().is_none() && !path.is_file()
}

/// The game before it is simplified.
pub fn read_as_written(path: &Path, rules: Rules) -> Result<Model> {
    let model = match bundled(path) {
        Some(Bundled { name, source, .. }) => {
            let file = Path::new(name).with_extension("story");
            rushlight_story::read_as_written(&file, source, rules.quirks())
        }
        None => {
            ensure!(
                path.extension().is_some() || path.exists(),
                "{} is not a file or a bundled game ({})",
                path.display(),
                Vec::from_iter(BUNDLED.iter().map(|game| game.name)).join(", ")
            );
            rushlight_story::read_as_written(path, &files::read(path, FILE_LIMIT)?, rules.quirks())
        }
    };
    model.with_context(|| path.display().to_string())
}

pub fn walkthrough_path(game: &Path) -> PathBuf {
    files::beside(game, "walkthrough")
}

/// All the files that make up a game, none of which an output may replace.
pub fn sources(path: &Path, model: &Model) -> Vec<PathBuf> {
    let included = model.tests.iter().flat_map(|story| story.included_files()).cloned();
    [path.to_owned(), walkthrough_path(path)].into_iter().chain(included).collect()
}

impl Game {
    pub fn open(path: &Path, rules: Rules) -> Result<Game> {
        let written = read_as_written(path, rules)?;
        let mut model = written.clone();
        rushlight_story::simplify(&mut model);
        Ok(Game { path: path.to_owned(), written, model, dice: rules.dice() })
    }

    pub fn name(&self) -> &str {
        &self.model.title
    }

    pub fn warnings(&self) -> &[String] {
        &self.model.warnings
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn as_written(&self) -> &Model {
        &self.written
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn sources(&self) -> Vec<PathBuf> {
        sources(&self.path, &self.model)
    }

    /// The commands that win it, if its author has written them down.
    pub fn walkthrough(&self) -> Result<Option<Vec<String>>> {
        if let Some(game) = bundled(&self.path) {
            return Ok(Some(game.walkthrough.lines().map(script::typable).collect()));
        }
        let path = walkthrough_path(&self.path);
        path.is_file().then(|| script::read(&path, script::typable)).transpose()
    }

    pub fn tester(&self) -> Result<Tester> {
        self.blame(Tester::of(&self.model))
    }

    /// The tables for this computer, where there are no key timings to stir the dice.
    pub fn pack(&self) -> Result<Packed> {
        let dice = self.dice.unwrap_or_else(|| Dice::Seeded(fastrand::u64(..)));
        self.blame(rushlight_story::pack(&self.model, Packing::for_host(dice)))
    }

    pub fn rule_code(&self, image: &Image) -> Result<Vec<RuleCode>> {
        self.blame(rushlight_machines::rule_code(&self.model, image, self.dice.unwrap_or_default()))
    }

    pub fn build(&self, target: Target) -> Result<Image> {
        self.blame(rushlight_machines::build(&self.model, target, self.dice.unwrap_or_default()))
    }

    pub fn page(&self) -> Result<String> {
        self.blame(rushlight_machines::page(&self.model, self.dice.unwrap_or_default()))
    }

    /// On a disk, if a tape will not do. It works for a game that is too big even for that.
    pub fn lay_out_to_fit(&self, target: Target) -> Result<Layout> {
        let dice = self.dice.unwrap_or_default();
        self.blame(rushlight_machines::lay_out_to_fit(&self.model, target, dice))
    }

    pub fn surely_fits(&self, target: Target) -> Result<bool> {
        let dice = self.dice.unwrap_or_default();
        self.blame(rushlight_machines::surely_fits(&self.model, target, dice))
    }

    /// Puts the game's name before an error.
    pub fn blame<T>(&self, result: Result<T>) -> Result<T> {
        result.with_context(|| self.path.display().to_string())
    }
}
