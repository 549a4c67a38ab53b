//! A game's two word lists, cut down to what can be typed and what makes a difference.

use std::collections::{BTreeMap, BTreeSet};

use crate::characters::plain;
use crate::flat::DIRECTIONS;

pub struct WordList {
    length: usize,
    /// Each word that can be typed, and the entry that it stands for.
    entries: BTreeMap<String, usize>,
    /// Each entry's own word.
    spellings: Vec<String>,
}

impl WordList {
    /// Of a word that is listed twice, the first use counts.
    pub fn new(words: &[String], length: usize) -> WordList {
        WordList::read(words, length, false)
    }

    pub fn last_wins(words: &[String], length: usize) -> WordList {
        WordList::read(words, length, true)
    }

    fn read(words: &[String], length: usize, last_wins: bool) -> WordList {
        let mut list = WordList { length, entries: BTreeMap::new(), spellings: Vec::new() };
        let mut main = 0;
        for (entry, word) in words.iter().enumerate() {
            let synonym = word.strip_prefix('*');
            if synonym.is_none() {
                main = entry;
            }
            let spelling = list.cut(synonym.unwrap_or(word));
            // Entry 0 is not a word, and lists are padded with blanks and dots.
            if main != 0 && !matches!(spelling.as_str(), "" | ".") && !spelling.contains(' ') {
                if last_wins {
                    list.entries.remove(&spelling);
                }
                list.add(&spelling, main);
            }
            list.spellings.push(spelling);
        }
        list
    }

    fn cut(&self, word: &str) -> String {
        let cut: String = plain(word).to_uppercase().chars().take(self.length).collect();
        cut.trim_end().into()
    }

    /// The first use of a word wins.
    pub fn add(&mut self, word: &str, entry: usize) {
        self.entries.entry(self.cut(word)).or_insert(entry);
    }

    /// Lets a noun list's directions be typed as one letter.
    pub fn add_initials(&mut self) {
        for (entry, direction) in (1..).zip(DIRECTIONS) {
            self.add(&direction[..1], entry);
        }
    }

    pub fn find(&self, word: &str) -> Option<usize> {
        self.entries.get(&self.cut(word)).copied()
    }

    /// The entry whose own word this is, which a synonym is not.
    pub fn find_main(&self, word: &str) -> Option<usize> {
        self.find(word).filter(|&entry| self.spellings.get(entry) == Some(&self.cut(word)))
    }

    /// Entries that only a synonym can reach, as an earlier one is spelt the same, with that one.
    pub fn repeats(&self) -> Vec<(usize, usize)> {
        let first = |entry: usize| self.find_main(self.spellings.get(entry)?);
        let pairs = self.reachable().into_iter().filter_map(|entry| Some((entry, first(entry)?)));
        pairs.filter(|(entry, first)| entry != first).collect()
    }

    /// The entries that some word stands for.
    pub fn reachable(&self) -> BTreeSet<usize> {
        self.entries.values().copied().collect()
    }

    pub fn words_for(&self, entry: usize) -> Vec<String> {
        self.entries.iter().filter(|it| *it.1 == entry).map(|it| it.0.clone()).collect()
    }
}
