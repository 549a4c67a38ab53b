//! Compares a game with the story that it is imported as, on the host's engine.

use std::path::Path;

use fastrand::Rng;
use rushlight_engine::{Console, Game, Story};
use rushlight_story::{Dice, Model, Packing, Quirks, import, pack, read, read_as_written};

const COMMANDS_A_ROUND: usize = 300;

/// Everything that a game does to its console, panels and pauses too.
#[derive(Default)]
struct Log {
    text: String,
    saved: Vec<u8>,
}

impl Console for Log {
    fn print(&mut self, character: u8) {
        self.text.push(character.into());
    }

    fn space(&mut self) {
        self.text.push(' ');
    }

    fn new_line(&mut self) {
        self.text.push('\n');
    }

    fn begin_panel(&mut self) {
        self.text.push('{');
    }

    fn begin_status(&mut self) {
        self.text.push('[');
    }

    fn end_panel(&mut self) {
        self.text.push('}');
    }

    fn pause(&mut self) {
        self.text.push('~');
    }

    fn save(&mut self, _slot: u8, block: &[u8]) -> bool {
        self.saved = block.to_vec();
        true
    }

    fn restore(&mut self, _slot: u8, block: &mut [u8]) {
        block.iter_mut().zip(&self.saved).for_each(|(byte, saved)| *byte = *saved);
    }
}

/// Random commands seldom get far into a game. So every round but the first begins in a random
/// room, with the things strewn about it.
#[track_caller]
pub fn assert_import_plays_alike(path: &Path, bytes: &[u8], rounds: u64) {
    let written = read_as_written(path, bytes, Quirks::default()).unwrap();
    let story = import(&written, "a test").unwrap();
    let models = [(path, bytes), (Path::new("imported.story"), story.as_bytes())]
        .map(|(path, bytes)| read(path, bytes, Quirks::default()))
        .map(|model| model.unwrap_or_else(|error| panic!("{}: {error}", path.display())));
    let mut packed = models.map(|it| pack(&it, Packing::for_host(Dice::default())).unwrap());
    for round in 0..rounds {
        packed.iter_mut().for_each(|it| it.dice = Dice::Seeded(round));
        let blocks = packed.each_ref().map(|it| strewn(&it.story(), round));
        let mut games = [0, 1].map(|which| {
            Game::new(Story { initial: &blocks[which], ..packed[which].story() }, Log::default())
        });
        games.iter_mut().for_each(Game::start);
        let mut dice = Rng::with_seed(round);
        for _ in 0..COMMANDS_A_ROUND {
            let command = random_command(&written, &mut dice);
            let [original, imported] = games.each_mut().map(|game| {
                game.submit(command.as_bytes());
                std::mem::take(&mut game.console().text)
            });
            assert_eq!(original, imported, "{}, round {round}: {command}", path.display());
        }
    }
}

fn strewn(story: &Story, round: u64) -> Vec<u8> {
    let mut block = story.initial.to_vec();
    if round > 0 {
        let mut dice = Rng::with_seed(round);
        let here = dice.u8(story.directions + 1..story.player.0);
        block[usize::from(story.here.0) - story.block_at] = here;
        let count = usize::from(story.last_thing.0 + 1 - story.first_thing.0);
        for place in &mut block[story.parents_at - story.block_at..][..count] {
            *place = dice.choice([*place, here, here, story.player.0, 0]).unwrap();
        }
    }
    block
}

fn random_command(model: &Model, dice: &mut Rng) -> String {
    let mut word = |meanings: &[Vec<String>]| {
        let meaning = dice.choice(meanings).unwrap();
        dice.choice(meaning).cloned().unwrap_or_default()
    };
    let (verb, noun) = (word(&model.vocabulary.verbs), word(&model.vocabulary.nouns));
    match dice.u8(..40) {
        0 => "restore".into(),
        1 => "save game".into(),
        2 => format!("{verb} xyzzyx"),
        3 | 4 => noun,
        5..8 => verb,
        _ => format!("{verb} {noun}"),
    }
}
