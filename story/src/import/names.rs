//! Chooses a name for everything in a game, from what the game says about it.

use std::collections::{BTreeMap, BTreeSet};

use super::spelling::{Spelling, words_of};
use crate::language::is_keyword;
use crate::model::{
    Flag, Model, Number, Operand, RoutineId, State, Step, Test, Thing, Trait, Variable,
};

const USUAL_WORDS: usize = 3;
/// A name takes more words, up to this many, to differ from another.
const MOST_WORDS: usize = 6;
const LONGEST_WORD: usize = 14;
const SMALL_WORDS: &str = "a am an and are as at be behind by can for from has have here i im in \
    into is it its just me my near of on or over s some that the there theres this to under very \
    was which with you your youre";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Thing(Thing),
    Flag(Flag),
    Number(Number),
    Variable(Variable),
    Trait(Trait),
    State(State),
    Property(Thing),
    Routine(RoutineId),
    /// The routine that stands for the engine's way of listing exits.
    ListExits,
    /// The trait of things that no list shows.
    Nameless,
}

#[derive(Default)]
pub struct Names {
    chosen: BTreeMap<Named, String>,
    taken: BTreeSet<String>,
}

impl Names {
    /// Those that a reader labelled have first choice.
    pub fn choose(model: &Model, spelling: &Spelling) -> Names {
        let mut names = Names::default();
        let built_in = [
            (Named::Thing(Thing::NOTHING), "nowhere"),
            (Named::Thing(model.player), "player"),
            (Named::Variable(Variable::HERE), "here"),
            (Named::Variable(Variable::VERB), "verb"),
            (Named::Variable(Variable::WORD), "noun"),
            (Named::Flag(Flag::OVER), "over"),
            (Named::Flag(Flag::ROOM_CHANGED), "room_changed"),
        ];
        names.chosen.extend(built_in.map(|(named, name)| (named, name.into())));
        names.add(Named::ListExits, "list exits", "routine");
        names.add(Named::Nameless, "nameless", "trait");
        names.add_labelled(model);
        for (number, text) in (0..=u8::MAX).zip(&model.names) {
            let thing = Named::Thing(Thing(number));
            if (1..=model.directions).contains(&number) {
                names.chosen.insert(thing, text.trim().to_lowercase());
            } else {
                let kind = if number > model.player.0 { "item" } else { "room" };
                let clause = text.split(['.', ',', '!', '(', '\n']).next().unwrap_or_default();
                let usual = telling_words(clause).len().clamp(1, USUAL_WORDS);
                names.add_words(thing, telling_words(text), usual, kind);
            }
        }
        let mut deeds = Deeds { spelling, found: BTreeMap::new() };
        for (verb, id) in (1..=u8::MAX).zip(&model.performed) {
            deeds.search(&model.routines[id.0].steps, spelling.verb(Thing(verb)), None);
        }
        model.routines.iter().for_each(|routine| deeds.search(&routine.steps, None, None));
        for flag in (0..model.flags).map(|it| Flag(it as u8)) {
            names.add(
                Named::Flag(flag),
                deeds.found.get(&flag).map_or("other flag", String::as_str),
                "flag",
            );
        }
        names
    }

    fn add_labelled(&mut self, model: &Model) {
        let labels = &model.labels;
        labels.flags.iter().for_each(|(&it, text)| self.add(Named::Flag(it), text, "flag"));
        labels.numbers.iter().for_each(|(&it, text)| self.add(Named::Number(it), text, "number"));
        labels.traits.iter().for_each(|(&it, text)| self.add(Named::Trait(it), text, "trait"));
        labels.states.iter().for_each(|(&it, text)| self.add(Named::State(it), text, "state"));
        for (&it, text) in &labels.properties {
            self.add(Named::Property(it), text, "word");
        }
        for (&it, text) in labels.variables.iter().filter(|it| !model.is_local(*it.0)) {
            self.add(Named::Variable(it), text, "place");
        }
        for (id, routine) in (0..).map(RoutineId).zip(&model.routines) {
            let is_verb = model.performed.contains(&id);
            let label =
                if is_verb { format!("verb {}", routine.name) } else { routine.name.clone() };
            self.add(Named::Routine(id), &label, "routine");
        }
    }

    fn add(&mut self, named: Named, label: &str, kind: &str) {
        self.add_words(named, words_of(label).collect(), MOST_WORDS, kind);
    }

    /// `kind` makes up for words that cannot be a name by themselves.
    fn add_words(&mut self, named: Named, mut words: Vec<String>, usual: usize, kind: &str) {
        if self.chosen.contains_key(&named) {
            return;
        }
        words.iter_mut().for_each(|word| word.truncate(LONGEST_WORD));
        if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
            words.insert(0, kind.into());
        }
        let first = |count: usize| words[..count.min(words.len())].join("_");
        let mut stem = first(usual);
        if is_keyword(&stem) {
            stem = format!("{stem}_{kind}");
        }
        let longer = (usual..=MOST_WORDS).map(first);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut choices = longer.chain([stem.clone()]).chain(numbered);
        let name = choices.find(|name| self.is_free(name)).expect("there is no last number");
        self.taken.insert(name.clone());
        self.chosen.insert(named, name);
    }

    pub fn is_free(&self, name: &str) -> bool {
        !is_keyword(name) && !self.taken.contains(name)
    }

    pub fn of(&self, named: Named) -> &str {
        &self.chosen[&named]
    }

    pub fn thing(&self, thing: Thing) -> &str {
        self.of(Named::Thing(thing))
    }
}

fn telling_words(text: &str) -> Vec<String> {
    words_of(text).filter(|word| !SMALL_WORDS.split(' ').any(|small| small == word)).collect()
}

/// A `.dat` game only numbers its flags, so each is named after the first thing that sets it.
struct Deeds<'a> {
    spelling: &'a Spelling,
    found: BTreeMap<Flag, String>,
}

impl Deeds<'_> {
    fn search(&mut self, steps: &[Step], verb: Option<&str>, noun: Option<&str>) {
        for step in steps {
            match step {
                Step::If(test, then, otherwise) => {
                    let spelling = self.spelling;
                    let typed = match *test {
                        Test::Word(Operand::Thing(meaning)) => spelling.noun(meaning),
                        _ => noun,
                    };
                    self.search(then, verb, typed);
                    self.search(otherwise, verb, noun);
                }
                Step::SetFlag(flag, true) if !self.found.contains_key(flag) => {
                    let deed = verb.map(|verb| format!("did {verb} {}", noun.unwrap_or_default()));
                    self.found.extend(deed.or_else(|| news(steps)).map(|label| (*flag, label)));
                }
                _ => {}
            }
        }
    }
}

fn news(steps: &[Step]) -> Option<String> {
    let mut texts = steps.iter().filter_map(|step| match step {
        Step::Say(text) => Some(telling_words(text)),
        _ => None,
    });
    let words = texts.find(|words| !words.is_empty())?;
    Some(format!("told {}", words[..words.len().min(USUAL_WORDS)].join(" ")))
}
