//! The words that a player can type, their synonyms, and topics. Either parser builds on these.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_engine::format::PUNCTUATION;

use super::Compiler;
use super::actions::Element;
use super::declare::within;
use super::lexer::Line;
use super::names::{Kind, Symbol};
use super::reader::{Name, Reader};
use super::source::{Checked, MOST_SHOWN, Span};
use crate::characters::plain;
use crate::model::{Test, Thing, Variable, Vocabulary};

/// In the order of the engine's `Role`, from 1.
pub const SMALL_WORDS: [&str; 12] =
    ["the", "oops", "\"", "then", "and", "but", "all", "them", "it", "him", "her", "again"];
/// These never name a thing, whatever else the library says of them.
pub const NOISE: [&str; 7] = ["the", "a", "an", "of", "some", "my", "one"];
pub const MEANING_LIMIT: usize = 253;

/// The two word lists: for each meaning, its words.
pub type Lists = (Vec<Vec<String>>, Vec<Vec<String>>);

#[derive(Default)]
pub struct Words {
    /// Each synonym, and the word that it stands for.
    synonyms: BTreeMap<String, (String, Span)>,
    pub roles: BTreeMap<String, u8>,
    pub names: BTreeMap<String, u8>,
}

pub fn numbers(groups: &[Vec<String>], kind: &str) -> Checked<BTreeMap<String, u8>> {
    if groups.len() > MEANING_LIMIT {
        let message = format!(
            "the story has {} {kind}, synonyms apart; the limit is {MEANING_LIMIT}",
            groups.len()
        );
        return Span::default().fail(message);
    }
    Ok((1..)
        .zip(groups)
        .flat_map(|(number, words)| words.iter().map(move |it| (it.clone(), number)))
        .collect())
}

impl<'a> Compiler<'a> {
    pub fn is_noise(&self, word: &str) -> bool {
        NOISE.contains(&word)
    }

    /// The words of a name that a player could use for it.
    pub fn words_in(&self, name: &str) -> Vec<String> {
        let name = name.to_lowercase();
        let pieces =
            name.split(|it: char| !(it.is_ascii_alphanumeric() || it == '\'' || it == '-'));
        let words = pieces.map(|word| word.trim_matches(['\'', '-']));
        words
            .filter(|it| !it.is_empty() && !self.is_noise(it) && !SMALL_WORDS.contains(it))
            .map(String::from)
            .collect()
    }

    pub fn one_word(&self, text: &str, span: Span) -> Checked<String> {
        let word = plain(text).to_lowercase();
        let is_plain =
            |it: u8| (b'!'..=b'Z').contains(&it.to_ascii_uppercase()) && !PUNCTUATION.contains(&it);
        let is_mark = matches!(word.as_bytes(), [mark] if PUNCTUATION.contains(mark));
        if word.is_empty() || !(is_mark || word.bytes().all(is_plain)) || text.contains('_') {
            return span.fail("this must be one word that a player can type");
        }
        Ok(word)
    }

    /// A word, bare or in quotes.
    pub fn typed_word(&self, reader: &mut Reader) -> Checked<String> {
        let span = if reader.sees_text() { reader.text()? } else { reader.name()?.span };
        self.one_word(&self.source(span).replace('\\', ""), span)
    }

    /// The word that this one is a synonym of, or itself.
    pub fn main_word(&self, word: &str) -> String {
        self.words.synonyms.get(word).map_or(word, |(main, _)| main).into()
    }

    pub fn number_words(&mut self, lines: &'a [Line]) -> Checked<()> {
        // The library's come first, so that a story's can build on them.
        let mut synonyms: Vec<&Line> =
            lines.iter().filter(|line| line.word(0) == "synonym").collect();
        synonyms.sort_by_key(|line| !self.in_library(line.span()));
        for line in synonyms {
            let read = self.synonym(line);
            self.note(read);
        }
        // A story's own verb, such as LEAVE, is not the library's word for something else.
        for phrase in &self.phrases {
            if let Element::Word(verb) = &phrase.elements[0]
                && !self.in_library(phrase.line.span())
                && self.words.synonyms.get(verb).is_some_and(|(_, span)| self.in_library(*span))
            {
                self.words.synonyms.remove(verb);
            }
        }
        let (verbs, nouns) =
            if self.two_words { self.two_word_lists()? } else { self.sentence_lists()? };
        let known: BTreeSet<&str> =
            verbs.iter().chain(&nouns).flatten().map(String::as_str).collect();
        for (main, span) in self.words.synonyms.values() {
            if self.in_library(*span) || self.problems.len() > MOST_SHOWN {
                continue;
            }
            if let Some((other, _)) = self.words.synonyms.get(main) {
                self.problems
                    .push(span.problem(format!("`{main}` is itself a synonym for `{other}`")));
            } else if !known.contains(main.as_str()) {
                let problem = span.problem(format!("the game has no word `{main}`"));
                self.problems.push(problem.suggest(main, known.iter().copied()));
            }
        }
        let capitals = |groups: Vec<Vec<String>>| {
            groups
                .into_iter()
                .map(|words| words.iter().map(|word| word.to_uppercase()).collect())
                .collect()
        };
        let (verbs, nouns) = (capitals(verbs), capitals(nouns));
        self.model.vocabulary =
            Vocabulary { verbs, nouns, echoes_lower_case: true, ..Vocabulary::default() };
        Ok(())
    }

    /// `synonym WORD[, WORD]… for WORD`
    fn synonym(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let words = reader.list(|reader| self.typed_word(reader))?;
        reader.expect("for")?;
        let span = reader.span();
        let main = self.main_word(&self.typed_word(&mut reader)?);
        self.words.synonyms.extend(
            words.into_iter().filter(|it| *it != main).map(|it| (it, (main.clone(), span))),
        );
        reader.finish()
    }

    /// Adds the synonyms of each group's words, but for those that the lists have in their own right.
    /// The library's only serve the words that the library knows them for.
    pub fn with_synonyms(
        &self,
        mut groups: Vec<Vec<String>>,
        from_library: impl Fn(&str) -> bool,
    ) -> Vec<Vec<String>> {
        let places: BTreeMap<String, usize> = groups
            .iter()
            .enumerate()
            .flat_map(|(place, words)| words.iter().map(move |it| (it.clone(), place)))
            .collect();
        for (word, (main, span)) in &self.words.synonyms {
            if let (Some(&place), false) = (places.get(main), places.contains_key(word))
                && (!self.in_library(*span) || from_library(main))
            {
                groups[place].push(word.clone());
            }
        }
        groups
    }

    /// Phrases with each word as its main word.
    pub fn plain_phrases(&self) -> Vec<(Vec<Element>, u8)> {
        let main = |element: &Element| match element {
            Element::Word(word) => Element::Word(self.main_word(word)),
            slot => slot.clone(),
        };
        let numbered =
            self.phrases.iter().filter_map(|it| Some((it, self.actions[it.action].number?)));
        numbered
            .map(|(phrase, action)| (phrase.elements.iter().map(main).collect(), action))
            .collect()
    }

    /// A word in quotes, a thing by any of its words, or a room by the last word of its name.
    pub fn topic(&mut self, reader: &mut Reader) -> Checked<Test> {
        within(self.found.topics.len(), MEANING_LIMIT, "topics", reader.span())?;
        let word = if reader.sees_text() {
            self.typed_word(reader)?
        } else {
            let subject = self.constant(reader.name()?, &[Kind::Thing, Kind::Room])?;
            if self.things[&subject].kind == Kind::Thing {
                return Ok(self.topic_of(subject));
            }
            self.words_in(&self.model.names[usize::from(subject.0)]).pop().unwrap_or_default()
        };
        let names = self.words.names.get(&word).copied().into_iter().collect();
        self.found.topics.extend((!word.is_empty()).then_some(word));
        Ok(is_topic(names))
    }

    pub fn topic_of(&self, thing: Thing) -> Test {
        is_topic(self.names_of(thing))
    }

    pub fn adverb(&self, name: Name) -> Checked<Thing> {
        self.find(name, "an adverb", |symbol| (symbol == Symbol::Adverb).then_some(()))?;
        match self.words.roles.get(name.text) {
            Some(&role) => Ok(Thing(role)),
            None => name.span.fail("adverbs need the full-sentence parser"),
        }
    }
}

fn is_topic(names: Vec<u8>) -> Test {
    Test::Any(
        names
            .into_iter()
            .map(|name| Test::Same(Variable::WORD.into(), Thing(name).into()))
            .collect(),
    )
}
