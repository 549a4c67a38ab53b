//! Word lists, as keys. The engine's `words` module describes the format.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rushlight_engine::Cursor;
use rushlight_engine::format::{IS_NAME, KEY_LIMIT, Key, NEW_MEANING};

use super::{Memory, Packing, Part, Storage};
use crate::model::{Model, Vocabulary};

/// With fewer, two words of four letters could be taken for each other.
const FEWEST_BUCKETS: usize = 32;
const MOST_BUCKETS: usize = 256;
/// A word that the game lacks has one chance in 32,768 of matching each word in its bucket.
const WORDS_PER_BUCKET: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub word_length: Option<u8>,
    pub key_size: u8,
    pub buckets: Cursor,
    pub last_bucket: u8,
    pub verbs: Cursor,
    pub nouns: Cursor,
    pub nouns_end: Cursor,
    pub restore_word: Vec<u8>,
    pub slot_verbs: Vec<u8>,
    pub unknown_verb: u8,
    pub unknown_noun: u8,
    pub echoes_lower_case: bool,
}

pub fn pack(model: &Model, packing: Packing, memory: &mut Memory) -> Result<Tables> {
    let vocabulary = &model.vocabulary;
    let key_size = key_size(vocabulary)?;
    let mut tables = Tables {
        word_length: vocabulary.word_length,
        key_size,
        restore_word: vocabulary.restore_word.clone().into_bytes(),
        slot_verbs: if packing.storage == Storage::Tape {
            Vec::new()
        } else {
            slot_verbs(vocabulary)
        },
        unknown_verb: vocabulary.verbs.len() as u8 + 1,
        unknown_noun: vocabulary.nouns.len() as u8 + 1,
        echoes_lower_case: vocabulary.echoes_lower_case && packing.lower_case,
        ..Tables::default()
    };
    if model.grammar.is_some() {
        let buckets = buckets(vocabulary, key_size);
        tables.buckets = memory.cursor();
        tables.last_bucket = (buckets.len() - 1) as u8;
        for bucket in buckets {
            ensure!(bucket.len() < 255, "the story has too many words");
            memory.place(Part::Words, &[&[bucket.len() as u8 + 1], &bucket[..]].concat());
        }
    } else {
        tables.verbs = memory.place(Part::Words, &list(&vocabulary.verbs, key_size));
        tables.nouns = memory.place(Part::Words, &list(&vocabulary.nouns, key_size));
        tables.nouns_end = memory.cursor();
    }
    Ok(tables)
}

fn slot_verbs(vocabulary: &Vocabulary) -> Vec<u8> {
    let meaning = |word: &str| {
        if word == vocabulary.restore_word {
            return Some(vocabulary.verbs.len() + 2);
        }
        let length = vocabulary.word_length.map_or(word.len(), usize::from).min(word.len());
        let is_word = |other: &String| *other == word[..length];
        Some(vocabulary.verbs.iter().position(|words| words.iter().any(is_word))? + 1)
    };
    ["SAVE", "RESTORE"].into_iter().filter_map(meaning).map(|meaning| meaning as u8).collect()
}

fn key(word: &str, size: u8) -> Key {
    let mut key = Key::default();
    word.bytes().for_each(|letter| key.push(letter, size));
    key
}

/// The fewest bytes that keep the game's words apart. Two hold three letters exactly, and three
/// hold four; a longer word that the game lacks has one chance in eight million of matching
/// each word that it has.
fn key_size(vocabulary: &Vocabulary) -> Result<u8> {
    let least = if vocabulary.word_length.is_some_and(|length| length <= 3) { 2 } else { 3 };
    let clash = |size: u8| {
        [&vocabulary.verbs, &vocabulary.nouns].into_iter().find_map(|meanings| {
            let mut words = BTreeMap::new();
            meanings.iter().flatten().find_map(|word| {
                words.insert(key(word, size), word).filter(|other| *other != word).zip(Some(word))
            })
        })
    };
    match (least..=KEY_LIMIT as u8).find(|&size| clash(size).is_none()) {
        Some(size) => Ok(size),
        None => {
            let (one, other) = clash(KEY_LIMIT as u8).expect("no size was free of clashes");
            bail!("the words {one} and {other} cannot be told apart")
        }
    }
}

/// The entries of each bucket. There are enough buckets to keep the game's words apart.
fn buckets(vocabulary: &Vocabulary, size: u8) -> Vec<Vec<u8>> {
    let mut entries = BTreeMap::new();
    for (mark, meanings) in [(0, &vocabulary.verbs), (IS_NAME, &vocabulary.nouns)] {
        for (meaning, words) in (1..).zip(meanings) {
            for word in words {
                entries.entry((key(word, size), mark)).or_insert(meaning);
            }
        }
    }
    let stored = usize::from(size - 1);
    let bucket = |key: &Key, count: usize| usize::from(key.bucket(size, (count - 1) as u8));
    let has_clash = |count: usize| {
        let mut seen = BTreeMap::new();
        entries.keys().any(|(key, _)| {
            *seen.entry((bucket(key, count), &key.bytes[..stored])).or_insert(key) != key
        })
    };
    let mut count = FEWEST_BUCKETS;
    while count < MOST_BUCKETS && (count * WORDS_PER_BUCKET < entries.len() || has_clash(count)) {
        count *= 2;
    }
    let mut buckets = vec![Vec::new(); count];
    for ((key, mark), &meaning) in &entries {
        let entry = [&[key.bytes[0] | mark], &key.bytes[1..stored], &[meaning]].concat();
        buckets[bucket(key, count)].extend(entry);
    }
    buckets
}

fn list(meanings: &[Vec<String>], size: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    for words in meanings {
        let start = bytes.len();
        for word in words {
            bytes.extend(&key(word, size).bytes[..usize::from(size)]);
        }
        if words.is_empty() {
            // It still needs its number, so it gets a key that no short word has.
            bytes.resize(start + usize::from(size), 0xff);
        }
        bytes[start] |= NEW_MEANING;
    }
    bytes
}
