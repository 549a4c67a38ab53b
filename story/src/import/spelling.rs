//! Guesses the whole of each word that a game has clipped, such as "lamp" for LAM.
//!
//! A wrong guess does no harm, since the story clips its words again.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{Model, Thing};
use crate::usage::Usage;

/// A game's text seldom has the verbs that it takes. Where two start alike, the likelier is first.
const VERBS: &str = "go get drop look help examine inventory say jump swim again answer attack blow break bribe \
    build burn carry catch charge chop clean climb close cover crawl cross cut dance describe \
    destroy dig drink drive eat empty enter exit extinguish feed feel fill find fire fold follow \
    give grab hello hide hit hold ignite insert kick kill kiss knock launch leave lift light \
    listen load lock lower make melt move offer open pay pick play point pour press pull push put \
    quit raise read release remove repair ride ring rub run sail save score scream search see \
    shake shoot shout sing sleep smash smell smoke speak spill stand start steal stop swing \
    take talk taste tell throw tie touch turn unlock unlight untie use wait wake walk wash wave \
    wear wind yell";

pub struct Spelling {
    /// The words of each meaning, from 1.
    pub verbs: Vec<Vec<String>>,
    pub nouns: Vec<Vec<String>>,
}

/// The runs of letters and digits, in small letters.
pub fn words_of(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '\'');
    words.map(|word| word.replace('\'', "").to_lowercase()).filter(|word| !word.is_empty())
}

impl Spelling {
    pub fn of(model: &Model) -> Spelling {
        let texts = Usage::of(model).texts;
        let in_texts = by_frequency(texts.keys());
        let in_names = by_frequency(model.names.iter());
        let known_verbs = Vec::from_iter(words_of(VERBS));
        let length = model.vocabulary.word_length.map_or(0, usize::from);
        let spell = |words: &[String], sources: &[&[String]]| {
            let whole = |word: &String| {
                let word = word.to_lowercase();
                let mut guesses = sources.iter().copied().flatten().enumerate();
                let is_clipped = word.len() == length;
                let guess =
                    guesses.find(|it| *it.1 == word || is_clipped && it.1.starts_with(&word));
                guess.map_or((usize::MAX, word.clone()), |(rank, it)| (rank, it.clone()))
            };
            let mut words = Vec::from_iter(words.iter().map(whole));
            words.sort();
            words.into_iter().map(|(_, word)| word).collect::<Vec<_>>()
        };
        let verb = |words: &Vec<String>| spell(words, &[&known_verbs, &in_texts]);
        let noun = |(meaning, words): (u8, &Vec<String>)| {
            let handled = model.properties[0].iter().filter(|it| it.1 == meaning);
            let own = by_frequency(handled.map(|(thing, _)| &model.names[usize::from(thing.0)]));
            let direction = model.names[..=model.directions.into()].get(usize::from(meaning));
            spell(words, &[&by_frequency(direction.into_iter()), &own, &in_names, &in_texts])
        };
        Spelling {
            verbs: model.vocabulary.verbs.iter().map(verb).collect(),
            nouns: (1..=u8::MAX).zip(&model.vocabulary.nouns).map(noun).collect(),
        }
    }

    pub fn noun(&self, meaning: Thing) -> Option<&str> {
        first_word(&self.nouns, meaning)
    }

    pub fn verb(&self, meaning: Thing) -> Option<&str> {
        first_word(&self.verbs, meaning)
    }
}

fn first_word(meanings: &[Vec<String>], meaning: Thing) -> Option<&str> {
    Some(meanings.get(usize::from(meaning.0).checked_sub(1)?)?.first()?)
}

fn by_frequency<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    texts.flat_map(|text| words_of(text)).for_each(|word| *counts.entry(word).or_default() += 1);
    let mut words = Vec::from_iter(counts);
    words.sort_by_key(|(word, count)| (Reverse(*count), word.len()));
    words.into_iter().map(|(word, _)| word).collect()
}
