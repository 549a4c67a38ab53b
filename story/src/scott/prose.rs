//! A game's strings, made fit for a screen of any width.

use crate::characters::plain;

/// A line this long, with the next word, was broken to fit the original 64 columns.
const FULL_LINE: usize = 56;

pub fn message(text: &str) -> String {
    let text = plain(&text.replace('`', "\""));
    let mut lines = text.split('\n').map(str::trim_end).peekable();
    let mut flowed = String::new();
    let mut joined = false;
    while let Some(line) = lines.next() {
        flowed += if joined { line.trim_start() } else { line };
        if let Some(next) = lines.peek() {
            joined = breaks_only_for_width(line, next);
            flowed.push(if joined { ' ' } else { '\n' });
        }
    }
    flowed
}

fn breaks_only_for_width(line: &str, next: &str) -> bool {
    let Some(next_word) = next.split_whitespace().next() else { return false };
    let runs_on = line.ends_with(|it: char| it.is_alphanumeric() || it == ',')
        && next_word.starts_with(|it: char| it.is_lowercase());
    runs_on || (!line.is_empty() && line.len() + next_word.len() >= FULL_LINE)
}

pub fn room(text: &str) -> String {
    let whole = text.strip_prefix('*').map_or_else(|| format!("I'm in a {text}"), String::from);
    message(&whole).trim().into()
}

/// An item's name, and the word between slashes at its end if it has one.
pub fn item(text: &str) -> (String, Option<&str>) {
    let text = text.trim_end();
    let closed = text.strip_suffix('/').and_then(|it| it.rsplit_once('/'));
    // Some games forget the closing slash, and other interpreters let them.
    let is_word = |word: &str| word == "*" || word.bytes().all(|it| it.is_ascii_uppercase());
    let split = closed.or_else(|| text.rsplit_once('/').filter(|(_, word)| is_word(word)));
    let (name, word) = split.map_or((text, None), |(name, word)| (name, Some(word)));
    (message(name).trim().into(), word.filter(|word| !matches!(*word, "" | "*")))
}
