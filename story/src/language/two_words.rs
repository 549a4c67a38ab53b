//! The words and tables of a story that has the two-word parser.
//!
//! It keeps the phrases that two words can say. One with two things serves too, if the second
//! can be guessed. Each thing has one noun, so things that share a word share them all.

use std::collections::BTreeMap;

use super::Compiler;
use super::actions::{Element, Filter};
use super::declare::DIRECTIONS;
use super::rulebooks::stop_if;
use super::source::{Checked, Span};
use super::vocabulary::{Lists, numbers};
use crate::model::{Step, Test, Thing, Variable};

/// What a verb does with no noun, a thing, a direction, or one particular word.
#[derive(Default, PartialEq)]
struct Verb {
    bare: Option<u8>,
    with_noun: Option<u8>,
    with_direction: Option<u8>,
    phrases: Vec<(String, u8)>,
}

impl Compiler<'_> {
    /// Warns of the story's own lines that have no phrase that two words can say.
    fn doubt_long_phrases(&mut self) {
        let mut lines: BTreeMap<Span, bool> = BTreeMap::new();
        for phrase in &self.phrases {
            *lines.entry(phrase.line.span()).or_default() |= matches!(
                phrase.elements[..],
                [_] | [Element::Word(_), _]
                    | [
                        Element::Word(_),
                        Element::Things { .. },
                        Element::Word(_),
                        Element::Things { filter: Some(_), .. }
                    ]
            );
        }
        let help = "a second thing needs a filter, as in \"tie THING to THING:post\"";
        let unsaid = lines.into_iter().filter(|(_, can_be_said)| !can_be_said);
        self.doubts
            .extend(unsaid.map(|(span, _)| span.problem("two words cannot say this").help(help)));
    }

    pub fn two_word_lists(&mut self) -> Checked<Lists> {
        self.doubt_long_phrases();
        let mut verbs: BTreeMap<String, Verb> = BTreeMap::new();
        let mut filters: [BTreeMap<u8, Filter>; 2] = Default::default();
        let (mut with_topic, mut with_second) = (Vec::new(), Vec::new());
        // An action that has a phrase for one thing alone can do without its second.
        let mut without_second = Vec::new();
        let mut phrases = self.plain_phrases();
        phrases.sort_by_key(|(elements, _)| elements.len() > 2);
        for (elements, action) in phrases {
            let Some((Element::Word(word), rest)) = elements.split_first() else { continue };
            let verb = verbs.entry(word.clone()).or_default();
            let (filter, second) = match rest {
                [] => (&mut verb.bare, [&None, &None]),
                [Element::Direction] => (&mut verb.with_direction, [&None, &None]),
                [Element::Topic] => (&mut verb.with_noun, [&None, &None]),
                [Element::Things { filter, is_second: false, .. }] => {
                    (&mut verb.with_noun, [filter, &None])
                }
                [
                    Element::Things { filter, is_second: false, .. },
                    Element::Word(_),
                    Element::Things { filter: second @ Some(_), .. },
                ] => (&mut verb.with_noun, [filter, second]),
                [Element::Word(word)] => {
                    verb.phrases.push((word.clone(), action));
                    continue;
                }
                _ => continue,
            };
            if *filter.get_or_insert(action) != action {
                continue;
            }
            if rest == [Element::Topic] {
                with_topic.push(is_verb(action));
            } else if matches!(rest, [Element::Things { .. }]) {
                without_second.push(action);
            } else if second[1].is_some()
                && self.needs_second(action)
                && !without_second.contains(&action)
            {
                with_second.push(is_verb(action));
            }
            for (filters, filter) in filters.iter_mut().zip(second) {
                filters.extend(
                    filter
                        .clone()
                        .filter(|_| !filters.contains_key(&action))
                        .map(|it| (action, it)),
                );
            }
        }
        self.write_book("takes_topic", |_| stop_if(with_topic));
        self.write_book("takes_second", |_| stop_if(with_second));
        for (name, filters) in ["suited_to_noun", "suited_to_second"].into_iter().zip(filters) {
            let id = self.stock_routine(name);
            let given = self.model.routines[id.0].parameter.expect("it is given a thing");
            let suits = |(action, filter): (&u8, &Filter)| {
                Test::All(vec![is_verb(*action), self.filter_test(filter, given)])
            };
            let steps = filters.iter().map(|it| Step::when(suits(it), vec![Step::Stop])).collect();
            self.write_book(name, |_| steps);
        }

        let mut alike: Vec<(Vec<String>, Verb)> = Vec::new();
        for (word, verb) in verbs
            .into_iter()
            .filter(|(word, it)| *it != Verb::default() && !DIRECTIONS.contains(&word.as_str()))
        {
            match alike.iter_mut().find(|(_, other)| *other == verb) {
                Some((words, _)) => words.push(word),
                None => alike.push((vec![word], verb)),
            }
        }
        alike.sort_by_key(|(_, verb)| {
            (verb.with_noun.is_some(), verb.bare.is_none(), verb.with_direction.is_none())
        });
        let (words, verbs): (Vec<_>, Vec<_>) = alike.into_iter().unzip();
        let words = self.with_synonyms(words, |_| true);
        numbers(&words, "verbs")?;
        let nouns = self.two_word_nouns(&verbs)?;
        self.verb_tables(&verbs);
        let unknown = Test::Same(Variable::WORD.into(), Thing(nouns.len() as u8 + 1).into());
        self.write_book("word_unknown", |_| stop_if(vec![unknown]));
        Ok((words, nouns))
    }

    fn needs_second(&self, number: u8) -> bool {
        let action = self.actions.iter().find(|action| action.number == Some(number));
        action.is_some_and(|it| {
            it.form.iter().any(|it| matches!(it, Element::Things { is_second: true, .. }))
        })
    }

    fn two_word_nouns(&mut self, verbs: &[Verb]) -> Checked<Vec<Vec<String>>> {
        let own =
            self.things.values().map(|it| it.words[..it.words.len() - it.adjectives].to_vec());
        let others =
            verbs.iter().flat_map(|verb| &verb.phrases).map(|it| &it.0).chain(&self.known.topics);
        let mut nouns: Vec<Vec<String>> = Vec::new();
        for mut words in own.chain(others.map(|word| vec![word.clone()])) {
            words.retain(|word| !DIRECTIONS.contains(&word.as_str()));
            words.extend(
                nouns
                    .extract_if(.., |other| other.iter().any(|word| words.contains(word)))
                    .flatten()
                    .collect::<Vec<_>>(),
            );
            words.sort();
            words.dedup();
            nouns.extend((!words.is_empty()).then_some(words));
        }
        let nouns = DIRECTIONS.into_iter().map(|it| vec![it.into()]).chain(nouns).collect();
        let nouns = self.with_synonyms(nouns, |main| DIRECTIONS.contains(&main));
        self.words.names = numbers(&nouns, "nouns")?;
        let named = self
            .things
            .iter()
            .filter_map(|(&thing, it)| Some((thing, *self.words.names.get(it.words.first()?)?)));
        for (thing, noun) in named.collect::<Vec<_>>() {
            self.set_stock_property(thing, "noun_word", Thing(noun));
        }
        Ok(nouns)
    }

    fn verb_tables(&mut self, verbs: &[Verb]) {
        let mut phrases = Vec::new();
        for (number, verb) in (1..).map(Thing).zip(verbs) {
            let tables = [
                ("bare_action", verb.bare),
                ("noun_action", verb.with_noun),
                ("direction_action", verb.with_direction),
            ];
            for (table, action) in
                tables.into_iter().filter_map(|(table, action)| Some((table, action?)))
            {
                self.set_stock_property(number, table, Thing(action));
            }
            for (word, action) in &verb.phrases {
                let word = Test::Same(Variable::WORD.into(), Thing(self.words.names[word]).into());
                let steps = vec![Step::Assign(Variable::VERB, Thing(*action).into()), Step::Stop];
                phrases.push(Step::when(Test::All(vec![is_verb(number.0), word]), steps));
            }
        }
        self.write_book("set_phrase", |_| phrases);
        let unknown = Thing(verbs.len() as u8 + 1);
        let go = self.phrases.iter().find(|phrase| phrase.elements == [Element::Direction]);
        if let Some(go) = go.and_then(|phrase| self.actions[phrase.action].number) {
            self.set_stock_property(unknown, "direction_action", Thing(go));
        }
        self.write_book("verb_unknown", |_| stop_if(vec![is_verb(unknown.0)]));
        let past_directions = Thing(DIRECTIONS.len() as u8 + 1);
        let is_direction = Test::Below(Variable::WORD.into(), past_directions.into());
        self.write_book("word_is_direction", |_| stop_if(vec![is_direction]));
    }
}

/// The variable holds first the verb, and then its action.
fn is_verb(number: u8) -> Test {
    Test::Same(Variable::VERB.into(), Thing(number).into())
}
