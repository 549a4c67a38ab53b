//! The story language, from source text to what a player or an author sees.

#[allow(dead_code)]
#[path = "../common/mod.rs"]
mod common;
mod kinds;
mod limits;
mod manual;
mod mistakes;
mod players;
mod random;
mod rules;
mod saving;
mod suites;
mod words;
mod world;

use std::path::Path;

use common::Player;
use rushlight_story::{Dice, Model, Packing, Quirks, pack, read};

const HALL: &str = "room hall \"Hall\"\n";

fn try_story(bytes: &[u8]) -> Result<Model, String> {
    read(Path::new("my.story"), bytes, Quirks::default()).map_err(|error| format!("{error:#}"))
}

fn story(source: &str) -> Model {
    try_story(source.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// Why the compiler, or failing that the packer, refuses the story.
fn refusal(source: &str) -> String {
    let packing = Packing::for_host(Dice::Timed);
    let packed = try_story(source.as_bytes())
        .and_then(|model| pack(&model, packing).map_err(|error| error.to_string()));
    packed.err().unwrap_or_else(|| "no error".into())
}

fn begin(source: &str, dice: Dice) -> Player<'static> {
    let mut player = common::play(&story(source), dice);
    player.printed();
    player
}

/// Each line of the script is `COMMANDS => REPLY`, with ` / ` between the reply's lines. A reply
/// that starts with `~` need only be among what is printed, and one with `!` must not be.
fn plays(source: &str, script: &str) {
    plays_with(Dice::Fixed(49), source, script);
}

fn plays_with(dice: Dice, source: &str, script: &str) {
    let mut player = begin(source, dice);
    for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (commands, wanted) = line.split_once(" => ").expect("a script's line has an arrow");
        let reply = player.types(commands).replace('\n', " / ");
        let agrees = match wanted.split_at(1) {
            ("~", part) => reply.contains(part),
            ("!", part) => !reply.contains(part),
            _ => reply == wanted,
        };
        assert!(agrees, "{line}\nbut the reply is: {reply}");
    }
}

/// `count` copies of the text, with each `#` as the copy's number from 0.
fn numbered(count: usize, text: &str) -> String {
    (0..count).map(|number| text.replace('#', &number.to_string())).collect()
}
