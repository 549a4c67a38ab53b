//! Makes the copy of a game that the debugger plays, and a chart of what is in it.

use std::mem;
use std::path::Path;

use anyhow::Result;
use rushlight_engine::Hook;

use super::settings::{Named, Setting};
use crate::language::marks::{blank, mark};
use crate::language::switch;
use crate::model::{Call, Flag, Model, RoutineId, State, Step, Test, Thing, Variable};
use crate::{Suite, compile, import, simplify};

/// The library's routine that describes a changed room.
const DESCRIBER: &str = "catch_up";
/// The library's routine that begins an action, whether or not it was typed.
const ATTEMPT: &str = "attempt_once";

pub struct Chart {
    /// By number: nothing, the directions, the rooms and the things.
    pub named: Vec<Named>,
    pub settings: Vec<Setting>,
    /// What each mark stands for.
    pub events: Vec<Event>,
    /// A story's source.
    pub suite: Suite,
    pub(super) player: Thing,
    /// The hook that describes the room, if it has changed.
    pub(super) describer: u8,
}

/// How much a trace shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    None,
    Usual,
    All,
}

pub enum Event {
    Unshown,
    Note(Detail, String),
    /// The value of one of the next `Command`'s fields.
    Value(u8),
    Command {
        is_typed: bool,
        fields: Vec<Field>,
    },
}

/// Part of a command, and what to call each of its values. An empty name is not worth showing.
pub struct Field {
    pub name: &'static str,
    pub values: Vec<String>,
}

impl Chart {
    pub fn new(suite: Suite, named: Vec<Named>, events: Vec<Event>) -> Chart {
        Chart { named, settings: Vec::new(), events, suite, player: Thing::NOTHING, describer: 0 }
    }

    /// A game that is not a story has no names or lines, so it is charted as `import` writes it.
    pub(super) fn of(game: &Model) -> Result<(Model, Chart)> {
        let Some(suite) = &game.tests else {
            let story = compile(Path::new("imported.story"), import(game, "a game")?.as_bytes())?;
            let (model, chart) = Chart::of(&story)?;
            // Its state is laid out alike, so with this the two share their saves.
            return Ok((Model { identity: game.identity.clone(), ..model }, chart));
        };
        let (mut model, mut chart) = suite.chart();
        chart.player = model.player;
        chart.add_places(&model);
        chart.trace_commands(&mut model, game);
        let describer = find(&model, DESCRIBER);
        let hook = model.add_routine("describe", Vec::from_iter(describer.map(Step::call)));
        chart.describer = model.hooks.len() as u8;
        model.hooks.push(hook);
        keep_everything(&mut model);
        simplify(&mut model);
        Ok((model, chart))
    }

    fn mark(&mut self, event: Event) -> Step {
        self.events.push(event);
        Step::Say(mark(self.events.len() - 1))
    }

    pub fn note(&mut self, detail: Detail, text: String) -> Step {
        self.mark(Event::Note(detail, text))
    }

    /// Makes a rule's `If` tell that it runs, or else which of its conditions failed first.
    pub fn trace_rule(
        &mut self,
        rule: &mut Step,
        name: &str,
        [successes, failures]: [Detail; 2],
        why_not: impl Fn(&Test) -> Option<String>,
    ) {
        let Step::If(test, body, otherwise) = rule else { return };
        let mut steps =
            [vec![self.note(successes, format!("runs {name}"))], mem::take(body)].concat();
        for test in conditions(test).into_iter().rev() {
            let failure =
                why_not(test).map(|why| self.note(failures, format!("skips {name}: {why}")));
            steps = vec![Step::If(test.clone(), steps, [failure.as_slice(), otherwise].concat())];
        }
        *rule = Step::when(Test::ALWAYS, steps);
    }

    fn trace_commands(&mut self, model: &mut Model, game: &Model) {
        let given = model.add_variable(Thing::NOTHING, false);
        let case = |value| (Thing(value), vec![self.mark(Event::Value(value))]);
        let routine =
            model.add_routine("tell", switch(given, &Vec::from_iter((0..=255).map(case))));
        model.routines[routine.0].parameter = Some(given);

        let mut places = vec![(model.hooks[Hook::Act as usize], true)];
        places.extend(find(model, ATTEMPT).filter(|_| model.nested).map(|id| (id, false)));
        for (id, is_typed) in places {
            let is_words = is_typed && model.grammar.is_none();
            let (variables, fields): (Vec<_>, _) =
                if is_words { word_fields(model) } else { self.action_fields(game) }
                    .into_iter()
                    .unzip();
            let tell = |it: Variable| Step::Call(Call { routine, argument: Some(it.into()) });
            let mut steps = Vec::from_iter(variables.into_iter().map(tell));
            steps.push(self.mark(Event::Command { is_typed, fields }));
            model.routines[id.0].steps.splice(..0, steps);
        }
        if model.grammar.is_some() {
            for hook in Hook::EmptyLine as usize..=Hook::AskWhichOne as usize {
                let routine = &mut model.routines[model.hooks[hook].0];
                routine
                    .steps
                    .insert(0, self.note(Detail::Usual, format!("parser: {}", routine.name)));
            }
        }
    }

    fn action_fields(&self, game: &Model) -> Vec<(Variable, Field)> {
        let things = |usual: Thing| {
            let name = |(number, it): (usize, &Named)| {
                if [0, usual.0.into()].contains(&number) { String::new() } else { it.name.clone() }
            };
            self.named.iter().enumerate().map(name).collect()
        };
        // A phrase that stands for an action on certain things has no name of its own.
        let named = |it| game.landmarks.actions.get(&Thing(it)).filter(|it| !it.is_empty());
        let action = |it| named(it).map_or("set phrase".into(), String::clone);
        let mut fields = vec![
            (Variable::VERB, "action", (0..=255).map(action).collect()),
            (Variable::NOUN, "noun", things(Thing::NOTHING)),
            (Variable::SECOND, "second", things(Thing::NOTHING)),
            (Variable::DIRECTION, "direction", things(Thing::NOTHING)),
            (Variable::ACTOR, "actor", things(game.player)),
        ];
        if game.grammar.is_some() {
            fields.push((Variable::ADVERB, "adverb", first_words(&game.vocabulary.verbs)));
            fields.push((Variable::WORD, "topic", first_words(&game.vocabulary.nouns)));
        }
        fields.into_iter().map(|(it, name, values)| (it, Field { name, values })).collect()
    }
}

fn word_fields(model: &Model) -> Vec<(Variable, Field)> {
    let mut verbs = first_words(&model.vocabulary.verbs);
    verbs.push(model.vocabulary.restore_word.to_lowercase());
    let nouns = first_words(&model.vocabulary.nouns);
    vec![
        (Variable::VERB, Field { name: "verb", values: verbs }),
        (Variable::WORD, Field { name: "noun", values: nouns }),
    ]
}

/// By meaning, from 0 to the one for an unknown word. Words that are used alike share a meaning.
fn first_words(meanings: &[Vec<String>]) -> Vec<String> {
    let shown = |words: &Vec<String>| match &words[..] {
        [first, second, third, _, ..] => format!("{first}/{second}/{third}/..."),
        few => few.join("/"),
    };
    let known = meanings.iter().map(|words| shown(words).to_lowercase());
    [String::new()].into_iter().chain(known).chain(["unknown".into()]).collect()
}

pub fn conditions(test: &Test) -> Vec<&Test> {
    if let Test::All(tests) = test {
        tests.iter().flat_map(conditions).collect()
    } else {
        vec![test]
    }
}

fn find(model: &Model, name: &str) -> Option<RoutineId> {
    model.routines.iter().position(|routine| routine.name == name).map(RoutineId)
}

/// Adds a hook, never called, that reads and sets all that can be saved. Without it the simplifier
/// would drop a flag that nothing reads, and every test of one that nothing sets.
pub fn keep_everything(model: &mut Model) {
    let anything = || Variable::VERB.into();
    let mut steps = Vec::new();
    for flag in (0..model.flags).map(|it| Flag(it as u8)) {
        steps.push(Step::when(Test::Flag(flag), vec![Step::SetFlag(flag, true), blank()]));
    }
    for state in (0..model.states.len()).map(|it| State(it as u8)) {
        let set = Step::SetState(anything(), state, true);
        steps.push(Step::when(Test::HasState(anything(), state), vec![set, blank()]));
    }
    let saved = (0..model.variables.len()).filter(|&it| model.variables[it].saved).map(Variable);
    for variable in saved.filter(|&it| it != Variable::HERE) {
        let set = Step::Assign(variable, anything());
        steps.push(Step::when(Test::Same(anything(), variable.into()), vec![set, blank()]));
    }
    let hook = model.add_routine("keep", steps);
    model.hooks.push(hook);
}
