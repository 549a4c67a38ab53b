//! Says what the player types to take a passage.
//!
//! A .dat game keeps only the first letters of its words, so they are spelt out from its prose.

use rushlight_story::Spelling;
use rushlight_story::model::{Model, RoutineId, Thing};

use super::passages::{Cause, Passage};
use super::rules::Scene;
use super::{names, things};
use crate::map::text::tidy;

pub struct Commands<'a> {
    model: &'a Model,
    spelling: Spelling,
}

fn words_of(text: &str) -> impl Iterator<Item = String> {
    text.split(|it: char| !it.is_alphanumeric()).map(str::to_uppercase)
}

/// The words that have this meaning.
fn meaning(list: &[Vec<String>], number: Thing) -> Option<&Vec<String>> {
    list.get(usize::from(number.0).checked_sub(1)?).filter(|it| !it.is_empty())
}

impl<'a> Commands<'a> {
    pub fn new(model: &'a Model) -> Self {
        Commands { model, spelling: Spelling::of(model) }
    }

    pub fn describe(&self, passage: &Passage) -> String {
        let command = match passage.cause {
            Cause::Death => return "dying".into(),
            Cause::Entering(thing) => format!("enter {}", names::thing(self.model, thing)),
            Cause::Rule(scene, routine) => {
                let typed = match self.model.nested {
                    true => self.action(scene),
                    false => self.two_words(scene, passage),
                };
                match (typed, self.routine_name(routine)) {
                    (Some(typed), name) if name.is_none() || passage.from.is_some() => typed,
                    (_, name) => return name.unwrap_or("an event".into()),
                }
            }
        };
        tidy(&command.to_uppercase())
    }

    /// The direction, if the command is just to go that way.
    pub fn direction(&self, passage: &Passage) -> Option<Thing> {
        let (model, Cause::Rule(scene, _)) = (self.model, &passage.cause) else { return None };
        let means_go = |verb: Thing| match model.nested {
            true => model.landmarks.actions.get(&verb).is_some_and(|it| it == "go"),
            false => meaning(&model.vocabulary.verbs, verb)
                .is_none_or(|it| it.iter().any(|word| word == "GO")),
        };
        let is_direction = |it: &Thing| (1..=model.directions).contains(&it.0);
        scene
            .direction
            .or(scene.word)
            .filter(|it| is_direction(it) && scene.verb.is_none_or(means_go))
    }

    /// The name of a story's `routine`, as against a rule or an action.
    fn routine_name(&self, routine: RoutineId) -> Option<String> {
        let heading = self.model.origins.get(&routine)?.heading.split_whitespace();
        let mut words = heading.skip_while(|word| matches!(*word, "replace" | "extend"));
        words.next().filter(|word| *word == "routine")?;
        Some(format!("routine {}", words.next()?))
    }

    fn action(&self, scene: Scene) -> Option<String> {
        let action = self.model.landmarks.actions.get(&scene.verb?)?;
        let object = scene.noun.or(scene.direction).filter(|&it| it != Thing::NOTHING);
        Some(format!(
            "{action} {}",
            object.map_or(String::new(), |it| names::thing(self.model, it))
        ))
    }

    fn two_words(&self, scene: Scene, passage: &Passage) -> Option<String> {
        let model = self.model;
        let verb = self.spelling.verb(scene.verb?)?;
        let Some(nouns) = scene.word.and_then(|it| meaning(&model.vocabulary.nouns, it)) else {
            return Some(verb.into());
        };
        let direction = scene.word.filter(|it| it.0 <= model.directions);
        let nearby =
            [direction, scene.fixture, Some(passage.to), passage.from].into_iter().flatten();
        let lying = things(model).filter(|it| Some(it.1) == passage.from).map(|it| it.0);
        let nearby = nearby.chain(lying);
        let nearby = Vec::from_iter(nearby.map(|it| model.names[usize::from(it.0)].as_str()));
        let noun = self.named_in(&nearby.join(". "), nouns);
        Some(format!("{verb} {}", noun.as_deref().or(self.spelling.noun(scene.word?))?))
    }

    /// A word of the text that the game takes for one of the synonyms.
    fn named_in(&self, text: &str, synonyms: &[String]) -> Option<String> {
        let length = self.model.vocabulary.word_length.map_or(usize::MAX, usize::from);
        let fits = |word: &String| {
            let typed = word.get(..length).unwrap_or(word);
            word.len() > 1 && synonyms.iter().any(|it| it.eq_ignore_ascii_case(typed))
        };
        // Of "air vent", where both will do, the noun is the last.
        words_of(text).skip_while(|it| !fits(it)).take_while(fits).last()
    }
}
