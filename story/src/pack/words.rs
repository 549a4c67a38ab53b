//! Word lists, as keys. The engine's `words` module describes the format.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use rushlight_engine::Cursor;
use rushlight_engine::format::{KEY_LIMIT, Key, NEW_MEANING};

use super::{Memory, Packing, Part, Storage};
use crate::model::Vocabulary;

#[derive(Clone, Debug)]
pub struct Tables {
    pub word_length: Option<u8>,
    pub key_size: u8,
    pub verbs: Cursor,
    pub nouns: Cursor,
    pub nouns_end: Cursor,
    pub restore_word: Vec<u8>,
    pub slot_verbs: Vec<u8>,
    pub unknown_verb: u8,
    pub unknown_noun: u8,
    pub echoes_lower_case: bool,
}

pub fn pack(vocabulary: &Vocabulary, packing: Packing, memory: &mut Memory) -> Result<Tables> {
    let key_size = key_size(vocabulary)?;
    let verbs = memory.place(Part::Words, &list(&vocabulary.verbs, key_size));
    let nouns = memory.place(Part::Words, &list(&vocabulary.nouns, key_size));
    Ok(Tables {
        word_length: vocabulary.word_length,
        key_size,
        verbs,
        nouns,
        nouns_end: memory.cursor(),
        restore_word: vocabulary.restore_word.clone().into_bytes(),
        slot_verbs: if packing.storage == Storage::Tape {
            Vec::new()
        } else {
            slot_verbs(vocabulary)
        },
        unknown_verb: vocabulary.verbs.len() as u8 + 1,
        unknown_noun: vocabulary.nouns.len() as u8 + 1,
        echoes_lower_case: vocabulary.echoes_lower_case && packing.lower_case,
    })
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
