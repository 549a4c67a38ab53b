//! What is measured: each game, the commands typed at it, and the machines it is built for.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rushlight_machines::{Machine, Medium, Target};
use rushlight_story::{Dice, Model, Quirks};

use crate::in_project;
use crate::support::{large, random_script};

pub const ADVENTURELAND: &str = "adv01";
pub const IMPORTED: &str = "adv01, imported";
pub const LARGE: &str = "large";
/// One machine for each CPU.
pub const BOTH: [Machine; 2] = [Machine::Trs80, Machine::Apple2];

const BY_ADAMS_AND_HOWARTH: [&str; 11] = [
    "adv01",
    "adv02",
    "adv04",
    "adv05",
    "adv08",
    "adv13",
    "adv14b",
    "quest2",
    "sampler1",
    "1_baton",
    "5_pulsar7",
];
const BY_ARENZ: [&str; 2] = ["mmsadv01", "mmsadv02"];
const RANDOM_COMMANDS: usize = 200;

pub struct Game {
    pub name: String,
    pub is_published: bool,
    pub model: Model,
    pub script: String,
    /// Never the default: timing stirs those, so any change of speed would change the game's course.
    pub dice: Dice,
    /// What the script must make the game say.
    pub ending: Option<&'static str>,
    pub targets: Vec<Target>,
}

impl Game {
    fn new(file: &Path, source: &[u8], script: String, targets: Vec<Target>) -> Result<Game> {
        let model = rushlight_story::read(file, source, Quirks::default())?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Game {
            name,
            is_published: false,
            model,
            script,
            dice: Dice::Seeded(1),
            ending: None,
            targets,
        })
    }

    fn with_walkthrough(path: &str, targets: Vec<Target>) -> Result<Game> {
        let path = in_project(path);
        let script = fs::read_to_string(path.with_extension("walkthrough"))?;
        Game::new(&path, &read(&path)?, script, targets)
    }
}

pub fn on_tape(machine: Machine, ram_k: u8) -> Target {
    Target { ram_k, ..Target::smallest(machine) }
}

pub fn on_disk(machine: Machine, ram_k: u8) -> Target {
    Target { medium: Medium::Disk, ..on_tape(machine, ram_k) }
}

pub fn own() -> Result<Vec<Game>> {
    let everywhere = Machine::ALL.map(|it| [on_tape(it, 16), on_disk(it, 16)]).concat();
    let bundled = |path| {
        let game = Game::with_walkthrough(path, everywhere.clone())?;
        anyhow::Ok(Game { ending: Some("you have won"), ..game })
    };
    let large::Large { source, tour, .. } = large::with_sentences();
    let held_and_paged = BOTH.map(|it| [on_tape(it, 48), on_disk(it, 32)]).concat();
    Ok(vec![
        bundled("games/cloak.story")?,
        // With real dice no fixed script could win it.
        Game { dice: Dice::Fixed(49), ..bundled("games/dawn.story")? },
        bundled("games/lowtide.story")?,
        Game::with_walkthrough("tests/stories/parser-lab.story", smallest_of_both())?,
        Game::new(Path::new("large.story"), source.as_bytes(), tour, held_and_paged)?,
    ])
}

/// Adventureland with the commands that its original was timed on, as it is and imported. Then all
/// the `.dat` games with random commands, and the JSON games with their walkthroughs.
pub fn published(corpus: &Path) -> Result<Vec<Game>> {
    let path = |name: &str| corpus.join(format!("games/{name}.dat"));
    let script = String::from_utf8(read(&corpus.join("adv01-timing.txt"))?)?;
    let timed = path(ADVENTURELAND);
    let written = rushlight_story::read_as_written(&timed, &read(&timed)?, Quirks::default())?;
    let story = rushlight_story::import(&written, ADVENTURELAND)?;
    let imported = Path::new(IMPORTED).with_extension("story");
    let mut games = vec![
        Game::new(&timed, &read(&timed)?, script.clone(), smallest_of_both())?,
        Game::new(&imported, story.as_bytes(), script, smallest_of_both())?,
    ];
    for (seed, name) in (0..).zip(BY_ADAMS_AND_HOWARTH) {
        let source = read(&path(name))?;
        let script = random_script(&source, seed, RANDOM_COMMANDS);
        let game = Game::new(&path(name), &source, script, smallest_of_both())?;
        games.push(Game { name: format!("{name}, random"), ..game });
    }
    for name in BY_ARENZ {
        let path = corpus.join(format!("json/{name}.json"));
        let script = fs::read_to_string(in_project(&format!("tests/json/{name}.walkthrough")))?;
        games.push(Game::new(&path, &read(&path)?, script, BOTH.map(|it| on_disk(it, 16)).into())?);
    }
    Ok(games.into_iter().map(|game| Game { is_published: true, ..game }).collect())
}

fn smallest_of_both() -> Vec<Target> {
    BOTH.map(Target::smallest).into()
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| path.display().to_string())
}
