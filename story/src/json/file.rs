//! The shape of a JSON game. Keys that play no part are passed over, and a list's order numbers it.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::characters::plain;

const LIST_LIMIT: usize = 4000;
const TEXT_LIMIT: usize = 8000;
const NOT_A_GAME: &str = "this is JSON, but not a game: a game is an object with \"headers\", \
    \"verbs\", \"nouns\", \"rooms\" and \"items\"";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct File {
    pub headers: Headers,
    pub verbs: Vec<String>,
    pub nouns: Vec<String>,
    pub rooms: Vec<Room>,
    pub items: Vec<Item>,
    #[serde(default)]
    pub vocab: Vec<Line>,
    #[serde(default)]
    pub events: Vec<Line>,
    #[serde(default)]
    pub bit_flag_info: Vec<FlagInfo>,
    /// By number, among comments.
    #[serde(default)]
    pub messages: BTreeMap<String, Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "the headers, as an object")]
pub struct Headers {
    pub origin: i64,
    pub max_carry: u32,
    #[serde(default)]
    pub title: Text,
    #[serde(default)]
    pub author: Text,
    #[serde(default)]
    pub intro_text: Text,
    #[serde(default)]
    pub game_won_message: Text,
    #[serde(default)]
    pub death_message: Text,
    #[serde(default)]
    pub light_time: u32,
    pub light_on_item_id: Option<i64>,
    pub light_off_item_id: Option<i64>,
}

#[derive(Deserialize)]
#[serde(expecting = "a room, as an object")]
pub struct Room {
    pub name: Text,
    #[serde(default)]
    pub desc: Text,
    #[serde(default)]
    pub dark: bool,
    /// The first is unused.
    pub exits: Vec<Option<i64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an item, as an object")]
pub struct Item {
    pub name: Text,
    pub loc: i64,
    #[serde(default)]
    pub article: Text,
    /// The noun that makes it portable.
    pub short: Option<String>,
    #[serde(default)]
    pub inv_modifier: Text,
    #[serde(default)]
    pub fake_take: bool,
}

/// A rule has `matches`, and an event has `prob`.
#[derive(Deserialize)]
#[serde(expecting = "a rule or event, as an object")]
pub struct Line {
    #[serde(default)]
    pub matches: Vec<u32>,
    #[serde(default)]
    pub prob: f64,
    pub conditions: Vec<u32>,
    pub actions: Vec<u32>,
    /// A map, since an object may have several comments, all with the key `//`.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(expecting = "a flag's label and value, as an object")]
pub struct FlagInfo {
    #[serde(default)]
    pub label: Text,
    #[serde(default)]
    pub value: i16,
}

/// A string, in the characters that every machine can show.
#[derive(Default, Deserialize)]
#[serde(try_from = "Option<String>")]
pub struct Text(pub String);

impl TryFrom<Option<String>> for Text {
    type Error = String;

    fn try_from(text: Option<String>) -> Result<Text, String> {
        let text = plain(&text.unwrap_or_default());
        match text.len() {
            ..=TEXT_LIMIT => Ok(Text(text.trim().into())),
            length => {
                Err(format!("a text has {length} characters, past the limit of {TEXT_LIMIT},"))
            }
        }
    }
}

impl Line {
    pub fn comment(&self) -> Option<String> {
        let comment = plain(self.others.get("//")?.as_str()?).to_lowercase();
        let words: Vec<&str> = comment.split_whitespace().take(12).collect();
        comment.contains(char::is_alphabetic).then(|| words.join(" "))
    }
}

pub fn parse(text: &str) -> Result<File> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    match serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text) {
        Ok(keys) => ensure!(keys.contains_key("headers"), NOT_A_GAME),
        Err(error) if error.is_data() => bail!(NOT_A_GAME),
        Err(error) if error.is_eof() => bail!("the file is cut off at line {}", error.line()),
        Err(error) => bail!("the file is not valid JSON: {error}"),
    }
    let file: File = serde_json::from_str(text).map_err(|error| anyhow!("{error}"))?;
    let counts = [
        ("verbs", file.verbs.len()),
        ("nouns", file.nouns.len()),
        ("matches in its rules", file.vocab.iter().map(|line| line.matches.len()).sum()),
        ("events", file.events.len()),
        ("flags in bitFlagInfo", file.bit_flag_info.len()),
    ];
    for (kind, count) in counts {
        ensure!(count <= LIST_LIMIT, "the game has {count} {kind}; the limit is {LIST_LIMIT}");
    }
    Ok(file)
}
