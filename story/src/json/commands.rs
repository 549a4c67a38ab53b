//! Sorts the rules by the commands that they match, and gives each verb its routine.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::library::Stock;
use super::lower::Lowering;
use super::order::{BuiltIn, Changes, when_all};
use super::rule::Rule;
use crate::flat::{
    self, DIRECTIONS, DROP, GET, GO, NOUN_PROPERTY, choose_by_noun, no_noun, refuse, split_pair,
};
use crate::model::{Call, Origin, RoutineId, Step, Test, Thing, Variable, Vocabulary};
use crate::word_list::WordList;

const WORD_LENGTH: usize = 3;
const MEANING_LIMIT: usize = 240;
const RULES_PER_COMMAND: usize = 200;
/// Stands for the entry of a word that the game lacks.
const ADDED: usize = usize::MAX;

/// The commands that every game has.
const COMMANDS: [(&str, Alone); 9] = [
    ("LOO", Alone::Does(Stock::Look)),
    ("I", Alone::Does(Stock::Inventory)),
    ("INV", Alone::Does(Stock::Inventory)),
    ("SCO", Alone::Does(Stock::Score)),
    ("QUI", Alone::Does(Stock::Quit)),
    ("HEL", Alone::Does(Stock::Help)),
    ("?", Alone::Does(Stock::Help)),
    ("SAV", Alone::TakesGame(Stock::Save)),
    ("LOA", Alone::TakesGame(Stock::Load)),
];

/// What a verb means with no noun after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Alone {
    Nothing,
    Does(Stock),
    /// The word is its own noun.
    Names(Thing),
    /// As `Does`, but also with GAME, or any noun that has no rule.
    TakesGame(Stock),
}

/// The rules of one verb, by noun, each with its number.
type ByNoun<'r> = BTreeMap<Thing, Vec<(usize, &'r Rule)>>;

struct Nouns {
    list: WordList,
    /// The meaning of each noun that makes a difference, by its entry.
    meanings: BTreeMap<usize, Thing>,
}

impl Nouns {
    fn find(&self, word: &str) -> Option<Thing> {
        self.meanings.get(&self.list.find(word)?).copied()
    }
}

fn is_direction(entry: usize) -> bool {
    (1..=DIRECTIONS.len()).contains(&entry)
}

impl Lowering<'_> {
    pub fn words_and_rules(&mut self) -> Result<()> {
        let mut verbs = WordList::last_wins(&self.file.verbs, WORD_LENGTH);
        let mut nouns = WordList::last_wins(&self.file.nouns, WORD_LENGTH);
        COMMANDS.iter().for_each(|(word, _)| verbs.add(word, ADDED));
        nouns.add_initials();
        nouns.add("ALL", ADDED);

        let matched = self.matched(&verbs, &nouns)?;
        let nouns = self.number_nouns(nouns, &matched)?;
        let used: BTreeSet<usize> = matched.values().flatten().copied().collect();
        let mut rules = BTreeMap::new();
        for index in used {
            rules.insert(index, self.rule(&self.file.vocab[index], index, false)?);
        }
        let mut by_verb: BTreeMap<usize, ByNoun> = BTreeMap::new();
        let mut by_direction = ByNoun::new();
        for (&(verb, noun), indexes) in &matched {
            let by_noun = if is_direction(noun) {
                &mut by_direction
            } else {
                by_verb.entry(verb).or_default()
            };
            by_noun.insert(
                nouns.meanings[&noun],
                indexes.iter().map(|it| (*it, &rules[it])).collect(),
            );
        }
        let (first, events) = self.events(rules.values())?;

        let walked = |_: &Self, _| BuiltIn {
            answers: None,
            changes: Changes { room: true, ..Changes::default() },
        };
        let steps = self.by_noun(&by_direction, walked);
        self.add_going(steps);
        let mut idle = Vec::new();
        for verb in verbs.reachable() {
            let by_noun = by_verb.remove(&verb).unwrap_or_default();
            idle.extend(self.verb(verb, verbs.words_for(verb), &by_noun, &nouns));
        }
        if !idle.is_empty() {
            let nothing = self.model.add_routine("other verbs", Vec::new());
            self.model.performed.push(nothing);
            self.model.vocabulary.verbs.push(idle);
        }
        let count = self.model.performed.len();
        ensure!(count <= MEANING_LIMIT, "the game has {count} verbs; the limit is {MEANING_LIMIT}");
        self.add_turn(first, events);
        Ok(())
    }

    /// The rules for each verb and noun that can be typed.
    fn matched(
        &self,
        verbs: &WordList,
        nouns: &WordList,
    ) -> Result<BTreeMap<(usize, usize), BTreeSet<usize>>> {
        let (verbs, nouns) = (verbs.reachable(), nouns.reachable());
        let mut matched: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
        for (index, line) in self.file.vocab.iter().enumerate() {
            for &pair in &line.matches {
                let [verb, noun] = split_pair(pair.into()).map(|it| it as usize);
                // A direction turns any verb into GO.
                let has_verb = if is_direction(noun) { verb == GO } else { verbs.contains(&verb) };
                if has_verb && nouns.contains(&noun) {
                    let rules = matched.entry((verb, noun)).or_default();
                    rules.insert(index);
                    ensure!(
                        rules.len() <= RULES_PER_COMMAND,
                        "rule {index} passes the limit of {RULES_PER_COMMAND} rules for one command"
                    );
                }
            }
        }
        Ok(matched)
    }

    /// A noun that no rule or item names acts just as an unknown word does, so it is left out.
    fn number_nouns(
        &mut self,
        list: WordList,
        matched: &BTreeMap<(usize, usize), BTreeSet<usize>>,
    ) -> Result<Nouns> {
        let reachable = list.reachable();
        let entry_of = |short: &String| {
            let is_spelt_so = |entry: &usize| self.file.nouns.get(*entry) == Some(short);
            reachable.iter().copied().rfind(is_spelt_so).filter(|_| !short.is_empty())
        };
        let portable: Vec<(Thing, usize)> = self
            .items()
            .filter_map(|(thing, item)| Some((thing, entry_of(item.short.as_ref()?)?)))
            .collect();
        let mut entries: BTreeSet<usize> = (1..=DIRECTIONS.len()).collect();
        entries.extend(matched.keys().map(|it| it.1).chain(portable.iter().map(|it| it.1)));
        entries.extend(list.find("ALL"));
        let count = entries.len();
        ensure!(count <= MEANING_LIMIT, "the game has {count} nouns; the limit is {MEANING_LIMIT}");

        self.model.vocabulary = Vocabulary {
            word_length: Some(WORD_LENGTH as u8),
            nouns: entries.iter().map(|&entry| list.words_for(entry)).collect(),
            restore_word: "RESTORE".into(),
            ..Vocabulary::default()
        };
        let nouns =
            Nouns { list, meanings: entries.into_iter().zip((1..=255).map(Thing)).collect() };
        self.all = nouns.find("ALL").unwrap_or_default();
        self.model.properties[usize::from(NOUN_PROPERTY.0)] =
            portable.iter().map(|(thing, entry)| (*thing, nouns.meanings[entry].0)).collect();
        Ok(nouns)
    }

    /// Synonyms that differ when typed alone get meanings of their own, and call the first.
    /// Returns the words that do nothing.
    fn verb(
        &mut self,
        verb: usize,
        words: Vec<String>,
        by_noun: &ByNoun,
        nouns: &Nouns,
    ) -> Vec<String> {
        let is_idle = by_noun.is_empty() && ![GO, GET, DROP].contains(&verb);
        let is_look = verb != ADDED && words.iter().any(|word| word == "LOO");
        let mut meanings: BTreeMap<Alone, Vec<String>> = BTreeMap::new();
        for word in words {
            let matters = |noun: &Thing| {
                is_direction(noun.0.into())
                    || by_noun.contains_key(noun)
                    || [GET, DROP].contains(&verb) && !self.named(*noun).is_empty()
            };
            let command = COMMANDS.iter().find(|it| it.0 == word).map(|it| it.1);
            let alone = match (command, nouns.find(&word).filter(matters)) {
                (Some(command), None) => command,
                // Our help gives way to the game's own.
                (Some(command), Some(_)) if word != "HEL" => command,
                (_, Some(noun)) => Alone::Names(noun),
                (None, None) if is_look => Alone::Does(Stock::Look),
                (None, None) => Alone::Nothing,
            };
            meanings.entry(alone).or_default().push(word);
        }
        let idle = if is_idle { meanings.remove(&Alone::Nothing) } else { None };
        let mut first: Option<RoutineId> = None;
        for (alone, words) in meanings {
            let mut steps = self.alone(alone, by_noun, nouns);
            match first {
                _ if is_idle => {}
                Some(routine) => steps.push(Step::relay(Call { routine, argument: None })),
                None => steps.extend(self.verb_steps(verb, by_noun)),
            }
            let heading = words.join(", ");
            let routine = self.model.add_routine(&heading, steps);
            first.get_or_insert(routine);
            self.model.origins.insert(routine, Origin { heading, place: "verb".into() });
            self.model.performed.push(routine);
            self.model.vocabulary.verbs.push(words);
        }
        idle.unwrap_or_default()
    }

    fn alone(&mut self, alone: Alone, by_noun: &ByNoun, nouns: &Nouns) -> Vec<Step> {
        let steps = match alone {
            Alone::Nothing => return Vec::new(),
            Alone::Does(stock) => vec![self.call(stock), Step::Stop],
            Alone::Names(noun) if is_direction(noun.0.into()) => {
                vec![Step::Assign(Variable::WORD, noun.into()), self.call(Stock::Go), Step::Stop]
            }
            Alone::Names(noun) => vec![Step::Assign(Variable::WORD, noun.into())],
            Alone::TakesGame(stock) => {
                let others = by_noun.keys().filter(|&&noun| Some(noun) != nouns.find("GAME"));
                let tests = others.map(|&noun| !Test::Word(noun.into())).collect();
                return when_all(tests, vec![self.call(stock), Step::Stop]);
            }
        };
        vec![Step::when(no_noun(), steps)]
    }

    /// Steps that stop if they have answered the command.
    fn verb_steps(&mut self, verb: usize, by_noun: &ByNoun) -> Vec<Step> {
        let (stock, refusal) = match verb {
            GET => (Stock::Take, flat::CANNOT_TAKE),
            DROP => (Stock::Drop, flat::CANNOT_DROP),
            _ => {
                let ask = (verb == GO).then(|| refuse(no_noun(), "Which way?\n"));
                let rules = self.by_noun(by_noun, |_, _| BuiltIn::default());
                return ask.into_iter().chain(rules).collect();
            }
        };
        let call = Call { routine: self.stock(stock), argument: None };
        let rules = self.by_noun(by_noun, |game, noun| {
            let mut items = game.named(noun);
            for (thing, item) in game.items() {
                if verb == GET && item.fake_take {
                    items.remove(&thing);
                } else if verb == DROP && noun == game.all {
                    items.insert(thing);
                }
            }
            BuiltIn {
                answers: (!items.is_empty()).then(|| Test::Stops(call.clone())),
                changes: Changes { items, ..Changes::default() },
            }
        });
        let others = vec![Step::relay(call), Step::say(refusal), Step::Stop];
        [vec![refuse(no_noun(), "What?\n")], rules, others].concat()
    }

    fn by_noun(
        &mut self,
        by_noun: &ByNoun,
        built_in: impl Fn(&Self, Thing) -> BuiltIn,
    ) -> Vec<Step> {
        let mut cases = BTreeMap::new();
        for (&noun, rules) in by_noun {
            let built_in = built_in(self, noun);
            cases.insert(noun, self.command(rules, built_in));
        }
        choose_by_noun(cases).collect()
    }

    fn named(&self, noun: Thing) -> BTreeSet<Thing> {
        self.nouns_of_items().iter().filter(|it| it.1 == noun.0).map(|it| it.0).collect()
    }
}
