//! Seeded random sentences, and what an image gives away.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::parser::{CLOAK, LAB, LOW_TIDE, SENTENCES};
use crate::stage::{Stage, source, start};

const VERBS: &str = "take get drop open close x wear remove eat enter climb light search unlock go \
    read give kill feed swing cut dig tie hang put";
const FORMS: [&str; 12] = [
    "V N",
    "V N",
    "take N",
    "put N in N",
    "put N on N",
    "V N with N",
    "take all but N from N",
    "V N and N then V it",
    "N, V N",
    "tell N \"V N\" V them",
    "give N N",
    "N",
];
const SMALL_WORDS: &str = "n s e w u d in out ne se n s e w u d all but and then , . \" it them him \
    her again oops undo the on off from to with about ask tell me i look wait carefully zorkle";

/// The words of the names of a story's things.
fn nouns(story: &str) -> Vec<&str> {
    let kinds = ["thing ", "person ", "door ", "scenery "];
    let things = story.lines().filter(|line| kinds.iter().any(|it| line.trim().starts_with(it)));
    let names = things.filter_map(|line| line.split('"').nth(1));
    names.flat_map(str::split_whitespace).filter(|word| word.is_ascii()).collect()
}

fn random_line(dice: &mut Rng, nouns: &[&str]) -> String {
    let verbs = Vec::from_iter(VERBS.split(' '));
    let small = Vec::from_iter(SMALL_WORDS.split(' '));
    let form = match dice.u8(..20) {
        0..3 => "S".to_owned(),
        3..7 => (0..dice.u8(1..8)).flat_map(|_| dice.choice(["V ", "N ", "S ", "S "])).collect(),
        7 if dice.bool() => (0..dice.u8(..97)).map(|_| dice.char(' '..='Z')).collect(),
        7 => (0..dice.u8(..97)).flat_map(|_| dice.choice([",", "\"", ".", "n ", "i "])).collect(),
        _ => dice.choice(FORMS).unwrap().to_owned(),
    };
    let fill = |character: char| match character {
        'V' => dice.choice(&verbs).unwrap().to_string(),
        'N' => dice.choice(nouns).unwrap().to_string(),
        'S' => dice.choice(&small).unwrap().to_string(),
        other => other.to_string(),
    };
    let mut line: String = form.chars().map(fill).collect();
    line.truncate(96);
    line
}

fn stages() -> [(&'static Stage, String); 4] {
    [
        (&*LAB, source("tests/stories/parser-lab.story")),
        (&*SENTENCES, source("tests/stories/sentences.story")),
        (&*CLOAK, source("games/cloak.story")),
        (&*LOW_TIDE, source("games/lowtide.story")),
    ]
}

#[test]
fn random_sentences_give_the_same_game_everywhere() {
    for (stage, story) in stages() {
        let (nouns, mut dice) = (nouns(&story), Rng::with_seed(1));
        let line_size = usize::from(stage.packed.story().line_size);
        let line = |_| format!("{:.line_size$}\n", random_line(&mut dice, &nouns));
        stage.agreed(&(0..70).map(line).collect::<String>());
    }
}

/// A thing has one byte for its place, so it is in one place if that leads to a room or nowhere.
#[test]
fn random_sentences_are_answered_and_keep_the_world_sound() {
    for (stage, story) in stages() {
        let (nouns, tables) = (nouns(&story), stage.packed.story());
        let count = usize::from(tables.last_thing.0 - tables.first_thing.0) + 1;
        let mut worlds = BTreeSet::new();
        for seed in 0..30 {
            let (mut game, mut dice) = (start(&stage.packed), Rng::with_seed(seed));
            for _ in 0..50 {
                for _ in 0..10 {
                    let (line, before) =
                        (random_line(&mut dice, &nouns), game.console().text.len());
                    game.submit(line.as_bytes());
                    assert!(game.console().text.len() > before, "seed {seed}: no reply to {line}");
                }
                game.submit(b"save");
                let paper = game.console();
                let places = &paper.saved[tables.parents_at - tables.block_at..][..count];
                let holder = |&place: &u8| {
                    Some(places[usize::from(place.checked_sub(tables.first_thing.0)?)])
                };
                for &place in places {
                    let depth = std::iter::successors(Some(place), holder).take(count + 1).count();
                    assert!(
                        depth <= count,
                        "seed {seed}: a thing is inside itself\n{}",
                        paper.text
                    );
                }
                worlds.insert(places.to_vec());
            }
        }
        assert!(worlds.len() > 5, "the sentences moved too little");
    }
}

#[test]
fn after_random_sentences_nothing_is_listed_twice() {
    let story = source("tests/stories/parser-lab.story");
    let (nouns, mut dice, mut game) = (nouns(&story), Rng::with_seed(2), start(&LAB.packed));
    for _ in 0..1000 {
        for _ in 0..5 {
            game.submit(random_line(&mut dice, &nouns).as_bytes());
        }
        game.console().text.clear();
        game.submit(b"look then inventory");
        let text = &game.console().text;
        for thing in ["a red ball", "a hat", "a sack", "a box", "a glass jar", "a coin", "a lamp"] {
            assert!(text.matches(thing).count() <= 1, "{thing}\n{text}");
        }
    }
}

#[test]
fn no_text_or_word_can_be_read_in_an_image() {
    for (stage, story) in stages() {
        // A dump on an Apple ignores the top bit.
        let dump: String = stage.dump.iter().map(|it| char::from(it & 0x7f)).collect();
        let (dump, story) = (dump.to_uppercase(), story.to_uppercase());
        assert!(dump.contains("<MORE>"), "the terminal's own words are no secret");
        let mut words = story.split(|it: char| !it.is_ascii_alphabetic());
        let is_secret = |word: &str| word.len() >= 5 && !["READY", "NEEDS"].contains(&word);
        assert_eq!(words.find(|word| is_secret(word) && dump.contains(word)), None);
    }
}
