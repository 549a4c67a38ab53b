//! The syntax of a `.dat` file: numbers and quoted strings, in a fixed order.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::flat::{split_condition, split_pair};

/// No section of a real game comes near this many entries.
const SECTION_LIMIT: i64 = 10_000;

/// The header, less its first number, which only the original loader used.
pub type Header = [i64; 11];

#[derive(Debug)]
pub struct File {
    pub header: Header,
    pub carrying_limit: i64,
    pub start_room: i64,
    pub treasures: i64,
    pub word_length: usize,
    pub light: i64,
    pub treasure_room: i64,
    pub lines: Vec<Line>,
    pub verbs: Vec<String>,
    pub nouns: Vec<String>,
    pub rooms: Vec<Room>,
    pub messages: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub struct Line {
    pub verb: usize,
    /// For verb 0, a percentage.
    pub noun: usize,
    /// Each a condition's number and its value.
    pub conditions: [(i64, i64); 5],
    pub ops: [i64; 4],
}

#[derive(Debug)]
pub struct Room {
    pub exits: [i64; 6],
    pub text: String,
}

#[derive(Debug)]
pub struct Item {
    pub text: String,
    pub place: i64,
}

/// The notes and trailer after the items are never shown, and some files lack them.
pub fn parse(text: &str) -> Result<File> {
    let mut tokens = Tokens { text, rest: text };
    let [_, header @ ..] =
        tokens.numbers::<12>().map_err(|error| anyhow!("not a Scott Adams game: {error}"))?;
    let [items, lines, words, rooms, carrying_limit, start_room, treasures, ..] = header;
    let [.., word_length, light, messages, treasure_room] = header;
    ensure!((1..=30).contains(&word_length), "the header gives a word length of {word_length}");
    ensure!(rooms >= 0, "the header says that there are no rooms");

    let lines = tokens.section("action line", lines, Tokens::line)?;
    let words = tokens.section("word", words, |it| Ok((it.string()?, it.string()?)))?;
    let (verbs, nouns) = words.into_iter().unzip();
    let room = |it: &mut Tokens| Ok(Room { exits: it.numbers()?, text: it.string()? });
    let item = |it: &mut Tokens| Ok(Item { text: it.string()?, place: it.number()? });
    Ok(File {
        header,
        carrying_limit,
        start_room,
        treasures,
        word_length: word_length as usize,
        light,
        treasure_room,
        lines,
        verbs,
        nouns,
        rooms: tokens.section("room", rooms, room)?,
        messages: tokens.section("message", messages, Tokens::string)?,
        items: tokens.section("item", items, item)?,
    })
}

struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl Tokens<'_> {
    /// The header gives the last index, not the count.
    fn section<T>(
        &mut self,
        kind: &str,
        last: i64,
        entry: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        ensure!(
            (-1..SECTION_LIMIT).contains(&last),
            "the header gives {last} as the last {kind}; the limit is {}",
            SECTION_LIMIT - 1
        );
        (0..=last).map(|it| entry(self).with_context(|| format!("{kind} {it} of {last}"))).collect()
    }

    fn line(&mut self) -> Result<Line> {
        // Some tools wrote these as signed 16-bit numbers.
        let numbers =
            self.numbers::<8>()?.map(|it| if it < 0 { it.rem_euclid(1 << 16) } else { it });
        let [words, conditions @ .., first, second] = numbers;
        let [[verb, noun], [a, b], [c, d]] = [words, first, second].map(split_pair);
        Ok(Line {
            verb: verb as usize,
            noun: noun as usize,
            conditions: conditions.map(split_condition),
            ops: [a, b, c, d],
        })
    }

    fn numbers<const N: usize>(&mut self) -> Result<[i64; N]> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn number(&mut self) -> Result<i64> {
        self.skip_space()?;
        // Ctrl-Z ends a file from CP/M or DOS.
        let ends = |it: char| it.is_whitespace() || it == '"' || it == '\x1a';
        let (digits, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        let number: i32 = digits.parse().map_err(|_| self.expected("a number"))?;
        self.rest = rest;
        Ok(number.into())
    }

    fn string(&mut self) -> Result<String> {
        self.skip_space()?;
        ensure!(self.rest.starts_with('"'), self.expected("a string in quotes"));
        let mut pieces = Vec::new();
        // Two quotes together stand for one.
        while let Some(inside) = self.rest.strip_prefix('"') {
            let (piece, rest) =
                inside.split_once('"').context("the file is cut off in a string")?;
            pieces.push(piece);
            self.rest = rest;
        }
        Ok(pieces.join("\"").replace("\r\n", "\n").replace('\r', "\n"))
    }

    fn skip_space(&mut self) -> Result<()> {
        self.rest = self.rest.trim_start();
        match (self.rest, self.text.trim()) {
            (_, "") => bail!("the file is empty"),
            ("", _) => bail!("the file is cut off"),
            _ => Ok(()),
        }
    }

    fn expected(&self, kind: &str) -> anyhow::Error {
        let line = self.text[..self.text.len() - self.rest.len()].matches('\n').count() + 1;
        let found: String = self.rest.chars().take_while(|it| *it != '\n').take(12).collect();
        anyhow!("line {line} should have {kind}, but has {:?}", found.trim_end())
    }
}
