//! The words and grammar of a story that has the sentence parser.
//!
//! Words that are used in just the same ways share a number, so synonyms cost only their keys.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_engine::format::{COMMAND_SLOT, DIRECTION_SLOT, FIRST_THING_SLOT, TOPIC_SLOT};

use super::Compiler;
use super::actions::{Element, Filter};
use super::declare::DIRECTIONS;
use super::names::{Kind, Symbol};
use super::reader::Name;
use super::rulebooks::switch;
use super::source::{Checked, Span};
use super::values::Typed;
use super::vocabulary::{Lists, NOISE, SMALL_WORDS, numbers};
use crate::model::{Grammar, Role, RoutineId, Slot, Step, Test, Thing, Token, Variable};

/// Groups the words that have the same uses, in order of their first word's first use.
fn group<T: Ord>(uses: Vec<(String, T)>) -> Vec<Vec<String>> {
    let mut order = Vec::new();
    let mut by_word: BTreeMap<String, BTreeSet<T>> = BTreeMap::new();
    for (word, usage) in uses {
        order.extend((!by_word.contains_key(&word)).then(|| word.clone()));
        by_word.entry(word).or_default().insert(usage);
    }
    let mut groups: Vec<Vec<String>> = Vec::new();
    let mut places = BTreeMap::new();
    for word in order {
        let place = *places.entry(&by_word[&word]).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(word);
    }
    groups
}

fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if noun.ends_with(['s', 'x']) || noun.ends_with("ch") || noun.ends_with("sh") => {
            format!("{noun}es")
        }
        _ => format!("{noun}s"),
    }
}

impl<'a> Compiler<'a> {
    pub fn sentence_lists(&mut self) -> Checked<Lists> {
        let phrases = self.plain_phrases();
        let mut roles: Vec<Vec<String>> =
            SMALL_WORDS.into_iter().chain(DIRECTIONS).map(|it| vec![it.into()]).collect();
        roles[0] = NOISE.map(String::from).to_vec();
        let fixed: BTreeSet<String> = roles.iter().flatten().cloned().collect();
        let mut uses = Vec::new();
        for (elements, action) in &phrases {
            for (position, element) in elements.iter().enumerate() {
                if let Element::Word(word) = element
                    && !fixed.contains(word)
                {
                    uses.push((
                        word.clone(),
                        (&elements[..position], &elements[position + 1..], action),
                    ));
                }
            }
        }
        let starts_phrase = |words: &Vec<String>| {
            phrases.iter().any(|it| it.0[0] == Element::Word(words[0].clone()))
        };
        let (verbs, prepositions): (Vec<_>, Vec<_>) =
            group(uses).into_iter().partition(starts_phrase);
        roles.extend(verbs);
        let last_verb = roles.len();
        roles.extend(prepositions);
        let first_adverb = roles.len() + 1;
        for adverb in self.header.adverbs.clone() {
            if roles.iter().flatten().any(|word| *word == self.main_word(adverb.text)) {
                self.problems.push(adverb.span.problem("this word is already part of the grammar"));
            }
            roles.push(vec![adverb.text.into()]);
        }
        let roles = self.with_synonyms(roles, |_| true);
        self.words.roles = numbers(&roles, "verbs and other words")?;

        let (names, first_plural) = self.name_groups();
        let names = self.with_synonyms(names, |main| DIRECTIONS.contains(&main));
        self.words.names = numbers(&names, "names for things")?;
        let (lines, slots) = self.grammar_lines(&phrases);
        let Symbol::Variable(it, _) = self.stock("pronoun_it") else {
            unreachable!("the library keeps IT")
        };
        self.model.grammar = Some(Grammar {
            lines,
            last_verb: Role(last_verb as u8),
            first_adverb: Role(first_adverb as u8),
            first_meta: self.first_meta(),
            slots,
            thing_names: self.thing_names(),
            first_plural: first_plural as u8,
            it,
        });
        Ok((roles, names))
    }

    /// A thing's plurals: those given, and its noun's if another thing has that too.
    fn plurals(&self, thing: Thing) -> Vec<String> {
        let declared = &self.things[&thing];
        let shared = declared.words.first().filter(|&noun| {
            let is_alike = |it: &&super::things::Declared| it.words.first() == Some(noun);
            self.things.values().filter(is_alike).count() > 1 && !self.has(thing, "plural")
        });
        let given = declared.plurals.iter().cloned();
        given
            .chain(shared.filter(|_| declared.plurals.is_empty()).map(|noun| plural(noun)))
            .collect()
    }

    /// The groups of names, and the number of the first that is plural.
    fn name_groups(&self) -> (Vec<Vec<String>>, usize) {
        let mut owners: BTreeMap<&String, BTreeSet<Thing>> = BTreeMap::new();
        for (&thing, declared) in &self.things {
            declared.words.iter().for_each(|word| owners.entry(word).or_default().extend([thing]));
        }
        let mut uses = Vec::new();
        let mut plurals = BTreeSet::new();
        for (&thing, declared) in &self.things {
            // Being the noun only matters to a word that other things have too.
            let is_noun = |word| declared.words.first() == Some(word) && owners[word].len() > 1;
            uses.extend(
                declared
                    .words
                    .iter()
                    .map(|word| (word.clone(), (thing, is_noun(word), String::new()))),
            );
            for word in self.plurals(thing) {
                plurals.insert(word.clone());
                uses.push((word, (thing, false, "plural".into())));
            }
        }
        uses.extend(
            self.known
                .topics
                .iter()
                .map(|word| (word.clone(), (Thing::NOTHING, false, word.clone()))),
        );
        let (several, single): (Vec<_>, Vec<_>) =
            group(uses).into_iter().partition(|it| plurals.contains(&it[0]));
        let first_plural = single.len() + 1;
        ([single, several].concat(), first_plural)
    }

    pub fn names_of(&self, thing: Thing) -> Vec<u8> {
        let mut names = Vec::new();
        let words = self
            .things
            .get(&thing)
            .map_or(Vec::new(), |it| [it.words.clone(), self.plurals(thing)].concat());
        for name in words.iter().filter_map(|word| self.words.names.get(word)) {
            names.extend((!names.contains(name)).then_some(name));
        }
        names
    }

    fn thing_names(&self) -> Vec<Vec<u8>> {
        (self.model.first_thing()..self.model.names.len())
            .map(|it| self.names_of(Thing(it as u8)))
            .collect()
    }

    fn grammar_lines(
        &mut self,
        phrases: &[(Vec<Element>, u8)],
    ) -> (Vec<(Vec<Token>, u8)>, Vec<Slot>) {
        let mut lines: Vec<(Vec<Token>, u8)> = Vec::new();
        let mut slots = Vec::new();
        let mut filters = BTreeMap::new();
        // The words that a question may have to supply, and the beginnings that lines have claimed.
        let mut prepositions = BTreeMap::new();
        let mut claimed = BTreeSet::new();
        for (elements, action) in phrases {
            let mut tokens = Vec::new();
            for element in elements {
                tokens.push(match element {
                    Element::Word(word) => Token::Word(Role(self.words.roles[word])),
                    Element::Direction => Token::Slot(DIRECTION_SLOT),
                    Element::Topic => Token::Slot(TOPIC_SLOT),
                    Element::Command => Token::Slot(COMMAND_SLOT),
                    Element::Things { many, is_second, filter } => {
                        let portable = || Filter { name: "portable".into(), in_library: true };
                        let filter = filter.clone().or(many.then(portable));
                        let filter = *filters
                            .entry(filter)
                            .or_insert_with_key(|it| self.filter_routine(it.as_ref()));
                        let slot = Slot { filter, takes_many: *many, is_second: *is_second };
                        slots.extend((!slots.contains(&slot)).then_some(slot));
                        let position =
                            slots.iter().position(|other| *other == slot).unwrap_or_default();
                        Token::Slot(FIRST_THING_SLOT.saturating_add(position as u8))
                    }
                });
            }
            for (position, pair) in elements.windows(2).enumerate().skip(1) {
                if let [
                    Element::Word(word),
                    Element::Things { .. } | Element::Direction | Element::Topic,
                ] = pair
                    && claimed
                        .insert(elements[..position].iter().map(Element::shape).collect::<Vec<_>>())
                {
                    prepositions
                        .entry(Thing(self.words.roles[word]))
                        .or_insert(vec![Step::Say(format!("{word} "))]);
                }
            }
            if lines.iter().all(|line| line.0 != tokens) {
                lines.push((tokens, *action));
            }
        }
        self.write_book("preposition", |_| {
            switch(Variable::WORD, &prepositions.into_iter().collect::<Vec<_>>())
        });
        (lines, slots)
    }

    /// Whether the thing in the variable suits a slot.
    pub fn filter_test(&self, filter: &Filter, variable: Variable) -> Test {
        let subject = Typed { value: variable.into(), kind: Kind::Thing, span: Span::default() };
        let name = Name { text: &filter.name, span: subject.span };
        self.described(&subject, self.filter_symbol(filter), name)
            .expect("a variable can be in any state")
    }

    fn filter_routine(&mut self, filter: Option<&Filter>) -> RoutineId {
        if let Some(Symbol::Condition(condition)) = filter.map(|filter| self.filter_symbol(filter))
        {
            return condition.id;
        }
        let parameter = self.model.add_variable(Thing::NOTHING, false);
        let steps =
            filter.map(|filter| Step::when(self.filter_test(filter, parameter), vec![Step::Stop]));
        let id = self
            .model
            .add_routine(filter.map_or("any thing", |it| &it.name), steps.into_iter().collect());
        self.model.routines[id.0].parameter = Some(parameter);
        id
    }
}
