//! Seeded stories.

use std::path::Path;

use fastrand::Rng;
use rushlight_story::{Dice, compile, simplify};

use crate::common;

const WORLD: &str = r#"
flag f0, f1
number n0 0 to 5, n1 -3 to 300
variable v
state wet or dry
trait shiny: cup
sky is one of fair, foul
region house: hall, yard
room hall "Hall"
  north to yard and back when not f1
  thing box "box"
    container
  thing cup "cup"
room yard "Yard"
  thing hat "hat"
  person cat "cat"
"#;
/// A story has some of these, so that different parts of the library drop out.
const EXTRAS: [&str; 6] = [
    "    wanders house 1 turn in 2\n",
    "  dark when f0\n",
    "  thing lamp \"lamp\"\n    switchable\n    gives light when on\n",
    "  thing chest \"chest\"\n    container, enterable, locked with cup\n",
    "  thing coat \"coat\"\n    wearable, edible\n    initially \"A coat.\"\n",
    "door gate \"gate\"\n  from hall east to yard\n",
];
const THINGS: [&str; 4] = ["box", "cup", "hat", "cat"];
const NOUNS: [&str; 10] =
    ["box", "cup", "hat", "cat", "lamp", "chest", "coat", "gate", "all", "it"];
const VERBS: [&str; 11] =
    ["take", "take", "drop", "x", "open", "close", "wear", "light", "enter", "unlock", "push"];
const ROUTINES: usize = 4;

struct Author {
    random: Rng,
    /// The names that stand for things just here.
    values: Vec<String>,
    /// Routines and conditions below this number may be called.
    callable: usize,
}

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.random.usize(..choices.len())].into()
    }

    fn value(&mut self) -> String {
        match self.random.bool() {
            true => self.pick(&THINGS),
            false => self.values[self.random.usize(..self.values.len())].clone(),
        }
    }

    fn condition(&mut self) -> String {
        let thing = self.value();
        match self.random.u8(..9) {
            0 => format!("not {}", self.condition()),
            1 => format!("({} and {})", self.condition(), self.condition()),
            2 => format!("({} or {})", self.condition(), self.condition()),
            3 if self.callable > 0 => format!("{thing} is c{}", self.random.usize(..self.callable)),
            4 | 5 => {
                let claims =
                    ["wet", "shiny", "here", "carried", "in box", "hat", "fixed", "visible"];
                format!("{thing} is {}", self.pick(&claims))
            }
            _ => self.pick(&["f0", "f1", "n0 < 3", "n1 > n0", "50%", "50%", "sky is foul", "dark"]),
        }
    }

    fn block(&mut self, depth: usize) -> String {
        let lines = (0..self.random.usize(1..4)).map(|_| self.statement(depth));
        lines.map(|line| format!("\n{}{line}", "  ".repeat(depth))).collect()
    }

    fn statement(&mut self, depth: usize) -> String {
        let thing = self.value();
        match self.random.u8(if depth < 3 { 0..13 } else { 3..13 }) {
            0 => format!("if {}:{}", self.condition(), self.block(depth + 1)),
            1 => {
                let (test, then, indent) =
                    (self.condition(), self.block(depth + 1), "  ".repeat(depth));
                format!("if {test}:{then}\n{indent}else:{}", self.block(depth + 1))
            }
            2 => {
                let head = self.pick(&["each thing", "one portable", "each shiny"]);
                self.values.push(format!("x{depth}"));
                let body = self.block(depth + 1);
                format!("for {head} called {}:{body}", self.values.pop().unwrap())
            }
            3 | 4 if self.callable > 0 => {
                format!(
                    "{}r{} {thing}",
                    self.pick(&["", "run "]),
                    self.random.usize(..self.callable)
                )
            }
            5 => format!("if {}: {}", self.condition(), self.pick(&["stop", "return"])),
            6 => format!("now {thing} is {}", self.pick(&["wet", "dry"])),
            7 => format!("now v is {thing}"),
            8 => format!(
                "move {} to {}",
                self.pick(&["cup", "hat"]),
                self.pick(&["here", "box", "player"])
            ),
            9 => self.pick(&["now f0", "now not f0", "now f1", "now not f1", "now sky is foul"]),
            10 => self.pick(&["add 1 to n0", "subtract 2 from n1", "add n0 to n1", "now n0 is n1"]),
            _ => format!("\"{} [{thing}] [n1]\"", self.random.u8(..)),
        }
    }

    fn story(seed: u64) -> String {
        let values = ["v", "noun", "it"].map(String::from).to_vec();
        let mut author = Author { random: Rng::with_seed(seed), values, callable: 0 };
        let mut source =
            String::from(if seed.is_multiple_of(4) { "parser two words" } else { "" }) + WORLD;
        source.extend(EXTRAS.into_iter().filter(|_| author.random.bool()));
        for number in 0..ROUTINES {
            source += &format!("condition c{number} it: {}\n", author.condition());
            source += &format!("routine r{number} it:{}\n", author.block(1));
            author.callable += 1;
        }
        author.values.pop();
        for _ in 0..6 {
            let headings = [
                "every turn",
                "after take",
                "after drop",
                "after go",
                "instead of push",
                "instead of wait",
            ];
            let (heading, test) = (author.pick(&headings), author.condition());
            source += &format!("{heading} when {test}:{}\n", author.block(1));
        }
        source
    }
}

fn commands(random: &mut Rng) -> String {
    let others =
        ["n", "s", "e", "w", "z", "look", "i", "out", "undo", "put cup in box", "cat, take hat"];
    let command = |_| match random.bool() {
        true => random.choice(others).unwrap().into(),
        false => format!("{} {}", random.choice(VERBS).unwrap(), random.choice(NOUNS).unwrap()),
    };
    Vec::from_iter((0..150).map(command)).join(";")
}

#[test]
fn simplifying_never_changes_what_a_game_prints() {
    for seed in 0..24 {
        let source = Author::story(seed);
        let whole = compile(Path::new("my.story"), source.as_bytes());
        let whole = whole.unwrap_or_else(|error| panic!("{error}"));
        let mut simple = whole.clone();
        simplify(&mut simple);
        let [mut one, mut other] = [&whole, &simple].map(|it| common::play(it, Dice::Seeded(seed)));
        for command in commands(&mut Rng::with_seed(seed)).split(';') {
            let [wanted, got] = [&mut one, &mut other].map(|it| (it.types(command), it.panel()));
            assert_eq!(got, wanted, "seed {seed}, at {command}, in:\n{source}");
        }
    }
}
