//! Games in each format, their saves, and what players type at them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use anyhow::Result;
use fastrand::Rng;
use rushlight_engine::Console;
use rushlight_story::{Dice, Model, Packing, Playable, Quirks, Runner};

use super::patch::{self, patched};
use super::{Verdict, mend_save};

const FOLDERS: [&str; 5] =
    ["games", "games/examples", "tests/stories", "tests/dat", "tests/fuzz/seeds"];
const USUAL_COMMANDS: &str = "look;take all;i;n;s;e;w;u;d;drop all;score;undo;wait;save;restore";
const RANDOM_COMMANDS: usize = 25;

struct Game {
    model: Model,
    playable: Playable,
}

/// Our own games, each compiled when it is first needed.
static OURS: LazyLock<Vec<(PathBuf, OnceLock<Game>)>> = LazyLock::new(|| {
    let is_game = |path: &PathBuf| rushlight_story::EXTENSIONS.iter().any(|it| has(path, it));
    FOLDERS.into_iter().flat_map(files).filter(is_game).map(|it| (it, OnceLock::new())).collect()
});

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("this is run from the top of the repository");
    let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

fn has(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

fn ours(choice: u8) -> &'static Game {
    let (path, game) = &OURS[usize::from(choice) % OURS.len()];
    game.get_or_init(|| Game::of(read(path, &fs::read(path).unwrap()).unwrap()).unwrap())
}

fn read(path: &Path, bytes: &[u8]) -> Result<Model> {
    rushlight_story::read_as_written(path, bytes, Quirks::default())
}

impl Game {
    fn of(mut model: Model) -> Result<Game> {
        rushlight_story::simplify(&mut model);
        let packed = rushlight_story::pack(&model, Packing::for_host(Dice::Seeded(1)))?;
        Ok(Game { model, playable: Playable::plain(packed) })
    }

    /// Whatever is typed, the game must end in a state that it would restore.
    fn play(&self, saved: Vec<u8>, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut runner = Runner::new(&self.playable, Notebook { saved, game: self });
        let play = || {
            runner.start()?;
            lines.into_iter().try_for_each(|line| runner.submit(line.as_ref()))?;
            runner.submit("save")
        };
        // The only error is a turn with no end, which a story is free to have.
        let _ = play();
    }

    fn words(&self) -> [Vec<&str>; 2] {
        let lists = [&self.model.vocabulary.verbs, &self.model.vocabulary.nouns];
        lists.map(|list| list.iter().flatten().map(String::as_str).collect())
    }

    fn commands(&self, seed: &[u8]) -> Vec<String> {
        let mut random = Rng::with_seed(seed.iter().map(|&byte| u64::from(byte)).sum());
        let [verbs, nouns] = self.words();
        let mut command = |_| {
            let words =
                [&verbs, &nouns, &verbs, &nouns].map(|it| *random.choice(it).unwrap_or(&""));
            words[..random.choice([1, 2, 2, 2, 4]).unwrap()].join(" ")
        };
        let usual = USUAL_COMMANDS.split(';').map(String::from);
        usual.chain((0..RANDOM_COMMANDS).map(&mut command)).collect()
    }
}

/// Keeps a save, and none of the text.
struct Notebook<'a> {
    saved: Vec<u8>,
    game: &'a Game,
}

impl Console for Notebook<'_> {
    fn print(&mut self, character: u8) {
        assert!(character.is_ascii_graphic(), "the game printed character {character}");
    }

    fn space(&mut self) {}
    fn new_line(&mut self) {}
    fn begin_panel(&mut self) {}
    fn begin_status(&mut self) {}
    fn end_panel(&mut self) {}
    fn pause(&mut self) {}

    fn save(&mut self, _slot: u8, block: &[u8]) -> bool {
        assert_eq!(self.game.playable.packed.impossibility_in(block), None);
        self.saved = block.to_vec();
        true
    }

    fn restore(&mut self, _slot: u8, block: &mut [u8]) {
        block.iter_mut().zip(&self.saved).for_each(|(byte, saved)| *byte = *saved);
    }
}

pub fn story(source: &[u8]) -> Verdict {
    if may_include_a_file(source) {
        return Verdict::Refused;
    }
    match read(Path::new("my.story"), source) {
        Ok(model) => play(model, source),
        Err(error) => {
            assert!(error.to_string().contains("--> my.story"), "{error}");
            Verdict::Refused
        }
    }
}

/// Such a story would read whatever file it named. Zeros may be UTF-16, which hides the word.
fn may_include_a_file(source: &[u8]) -> bool {
    let text = rushlight_story::plain(&String::from_utf8_lossy(source)).to_lowercase();
    let names_no_file = |rest: &str| rest.trim_start_matches(' ').starts_with(char::is_alphabetic);
    source.contains(&0) || !text.split("include").skip(1).all(names_no_file)
}

/// A `.dat` or JSON game, which is also imported and played as a story.
pub fn foreign(name: &str, file: &[u8]) -> Verdict {
    let Ok(model) = read(Path::new(name), file) else { return Verdict::Refused };
    if let Ok(source) = rushlight_story::import(&model, name) {
        match read(Path::new("my.story"), source.as_bytes()) {
            Ok(imported) => drop(play(imported, file)),
            // A game within the limits of its own format may be past those of a story.
            Err(error) => assert!(error.to_string().contains("limit"), "{error}"),
        }
    }
    play(model, file)
}

fn play(model: Model, seed: &[u8]) -> Verdict {
    let Ok(game) = Game::of(model) else { return Verdict::Refused };
    game.play(Vec::new(), game.commands(seed));
    Verdict::Accepted
}

/// The first byte chooses one of our games, and the rest are patches to a save of it. That is
/// restored as it is, and then with its checksum mended.
pub fn save(input: &[u8]) -> Verdict {
    let (&choice, input) = input.split_first().unwrap_or((&0, &[]));
    let game = ours(choice);
    let initial = game.playable.packed.story().initial;
    let mut block = patched(initial, input);
    game.play(block.clone(), ["restore", "look"]);
    block.resize(initial.len(), 0);
    mend_save(&mut block);
    let is_possible = game.playable.packed.impossibility_in(&block).is_none();
    game.play(block, ["restore".to_owned()].into_iter().chain(game.commands(input)));
    if is_possible { Verdict::Accepted } else { Verdict::Refused }
}

/// The first byte chooses one of our games, and the rest is typed. A byte past ASCII and the one
/// after it stand for one of the game's words.
pub fn typing(input: &[u8]) -> Verdict {
    let (&choice, input) = input.split_first().unwrap_or((&0, &[]));
    let game = ours(choice);
    let (words, mut bytes, mut text) = (game.words(), input.iter(), String::new());
    while let Some(&byte) = bytes.next() {
        if let 0xC0.. = byte {
            let list = &words[usize::from(byte % 2)];
            let number = usize::from(byte / 2 % 4) << 8 | usize::from(*bytes.next().unwrap_or(&0));
            text.extend([list[number % list.len()], " "]);
        } else {
            text.push(byte.into());
        }
    }
    game.play(Vec::new(), text.lines());
    Verdict::Accepted
}

pub fn save_seeds() -> Vec<Vec<u8>> {
    patch::seeds(OURS.len() as u8)
}

/// Each game's walkthrough, or else the commands of its tests, or else some usual ones.
pub fn typing_seeds() -> Vec<Vec<u8>> {
    let seed = |(choice, (path, _)): (u8, &(PathBuf, _))| {
        let text = |extension| fs::read_to_string(path.with_extension(extension));
        let lines = text("walkthrough").unwrap_or_else(|_| {
            let tests = text("cases").or(text("story")).unwrap_or_default();
            let commands = tests.lines().filter_map(|line| line.trim().strip_prefix("> "));
            Vec::from_iter(commands.chain(USUAL_COMMANDS.split(';'))).join("\n")
        });
        [&[choice], lines.as_bytes()].concat()
    };
    (0..).zip(&*OURS).map(seed).collect()
}

pub fn sources(extension: &str) -> Vec<Vec<u8>> {
    let paths = OURS.iter().map(|(path, _)| path).filter(|path| has(path, extension));
    paths.map(|path| fs::read(path).unwrap()).collect()
}

/// Our stories, the manual's, and our other games as `import` writes them.
pub fn story_seeds(is_classic: bool) -> Vec<Vec<u8>> {
    let mut seeds = sources("story");
    for page in ["docs", "docs/parts"].into_iter().flat_map(files).filter(|it| has(it, "md")) {
        let page = fs::read_to_string(page).unwrap();
        seeds.extend(page.split("```").filter_map(|it| Some(it.strip_prefix("story")?.into())));
    }
    for (path, _) in OURS.iter().filter(|(path, _)| !has(path, "story")) {
        let model = read(path, &fs::read(path).unwrap()).unwrap();
        seeds.push(rushlight_story::import(&model, "game").unwrap().into());
    }
    seeds.retain(|seed| String::from_utf8_lossy(seed).contains("parser classic") == is_classic);
    seeds
}
