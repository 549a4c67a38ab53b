//! Five to Dawn, played by someone who reads the replies and deals with what comes.

use std::collections::BTreeSet;

use rushlight_engine::Game;
use rushlight_story::{Dice, Packed};

use crate::stage::{Paper, compile, pack_for_host, source, start};

const STORY: &str = "games/dawn.story";
const MOST_COMMANDS: usize = 1000;
/// Each place on foot: the place nearer the square, the way from there, and the way back.
const MAP: [(&str, &str, &str, &str); 14] = [
    ("workshop", "square", "w", "e"),
    ("green", "square", "s", "n"),
    ("churchyard", "green", "w", "e"),
    ("yew", "churchyard", "u", "d"),
    ("crypt", "churchyard", "d", "u"),
    ("lane", "square", "e", "w"),
    ("bakery", "lane", "n", "s"),
    ("chandlery", "lane", "s", "n"),
    ("yard", "lane", "e", "w"),
    ("quay", "yard", "d", "u"),
    ("porch", "square", "n", "s"),
    ("stair", "porch", "u", "d"),
    ("works", "stair", "u", "d"),
    ("belfry", "works", "u", "d"),
];

struct Player<'a> {
    game: Game<'a, Paper>,
    place: &'static str,
    commands: usize,
    /// What the magpie has taken since the nest was last emptied.
    is_robbed: bool,
}

/// The places from this one to the square.
fn way_home(place: &str) -> Vec<&'static str> {
    let entry = |place: &str| MAP.iter().find(|entry| entry.0 == place);
    std::iter::successors(entry(place), |it| entry(it.1)).map(|entry| entry.0).collect()
}

impl Player<'_> {
    fn types(&mut self, commands: &str) -> String {
        let start = self.game.console().text.len();
        for command in commands.split("; ") {
            self.commands += 1;
            assert!(self.commands < MOST_COMMANDS, "stuck:\n{}", self.game.console().text);
            self.game.console().text += &format!("> {command}\n");
            self.game.submit(command.as_bytes());
        }
        let reply = self.game.console().text[start..].to_owned();
        self.is_robbed |= reply.contains("snatches");
        reply
    }

    fn step_towards(&mut self, goal: &str) {
        let ahead = way_home(goal);
        let onward = MAP.iter().find(|entry| entry.1 == self.place && ahead.contains(&entry.0));
        let back = MAP.iter().find(|entry| entry.0 == self.place).map(|it| (it.1, it.3));
        let (place, way) = onward.map(|it| (it.0, it.2)).or(back).unwrap();
        self.types(way);
        self.place = place;
    }

    /// By way of the nest, whenever something is stolen.
    fn go(&mut self, goal: &str) {
        while self.place != goal || self.is_robbed {
            if self.is_robbed && self.place == "yew" {
                self.is_robbed = false;
                self.types("take all from nest");
            } else {
                self.step_towards(if self.is_robbed { "yew" } else { goal });
            }
        }
    }

    fn at(&mut self, place: &str, commands: &str) -> String {
        self.go(place);
        self.types(commands)
    }

    fn play(&mut self) -> String {
        self.types("open chest; take lantern");
        self.at("yew", "take winder");
        self.at("workshop", "wind tock");
        self.at("crypt", "light lantern; tock, open tomb; take iron key; turn lantern off");
        self.at("bakery", "take all");
        self.at("yard", "take poker");
        self.at("quay", "enter punt; e; e; get out; n; give bun to goose; light lantern; u");
        self.types("take bob; d; turn lantern off; s; enter punt; w; w; get out");
        self.at("square", "unlock door; open door");
        self.go("porch");
        self.types("light lantern");
        self.at("works", "hang bob on pendulum; tock, turn crank; push pendulum");
        self.fight();
        self.types("u")
    }

    fn fight(&mut self) {
        loop {
            let reply = self.at("belfry", "attack moth with poker");
            if reply.contains("tatters") {
                return;
            }
            if reply.contains("You wake") {
                self.place = "workshop";
                self.at("chandlery", "fill lantern; light lantern");
            }
        }
    }
}

#[test]
fn it_is_won_under_each_of_a_thousand_seeds() {
    let mut packed: Packed = pack_for_host(&source(STORY));
    let (mut robbed, mut beaten) = (0, 0);
    for seed in 0..1000 {
        packed.dice = Dice::Seeded(seed);
        let mut player =
            Player { game: start(&packed), place: "workshop", commands: 0, is_robbed: false };
        let ending = player.play();
        let transcript = &player.game.console().text;
        assert!(ending.contains("You have won"), "seed {seed}:\n{transcript}");
        robbed += usize::from(transcript.contains("snatches"));
        beaten += usize::from(transcript.contains("You wake"));
    }
    assert!(robbed > 100 && beaten > 10, "robbed in {robbed} games and beaten in {beaten}");
}

#[test]
fn it_is_about_as_large_as_adventureland() {
    let (source, story) = (source(STORY), compile(&source(STORY)));
    let rooms = story.first_thing() - usize::from(story.directions) - 1;
    let is_phrase = |line: &&str| line.starts_with("understand") || line.contains("action \"");
    let own = String::from_iter(source.lines().filter(|line| !is_phrase(line))).replace("\\\"", "");
    let texts = BTreeSet::from_iter(own.split('"').skip(1).step_by(2));
    let length = |text: &&str| Vec::from_iter(text.split_whitespace()).join(" ").len();
    let prose: usize = texts.iter().map(length).sum();
    assert!(rooms >= 20 && story.places.len() > 25 && prose >= 5000, "{rooms} rooms, {prose}");
    assert!(story.grammar.is_some());
}

/// One more row would bring `<MORE>`, which takes the first key that a newcomer types.
#[test]
fn the_opening_leaves_room_for_the_prompt() {
    let opening = crate::support::Folder::default().transcript("boot", "dawn", "");
    assert!(opening.lines().count() <= 12, "{opening}");
}
