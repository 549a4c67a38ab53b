//! The sentence parser's tables. The engine's `grammar` module describes the format.

use anyhow::{Result, ensure};
use rushlight_engine::format::{
    COMMAND_SLOT, DIRECTION_SLOT, FIRST_THING_SLOT, SLOT_IS_SECOND, SLOT_TAKES_MANY, TOPIC_SLOT,
};
use rushlight_engine::{Cursor, Grammar, Role, Uses};

use super::program::Program;
use super::state::Layout;
use super::{Memory, Part};
use crate::model::{self, Model, Slot, Token};

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub sentences: bool,
    numbers: Grammar<'static>,
    topic_words: Vec<Role>,
    slot_flags: Vec<u8>,
    slot_filters: Vec<u8>,
    thing_names: Vec<Cursor>,
}

impl Tables {
    pub fn for_engine(&self) -> Grammar<'_> {
        let Tables { topic_words, slot_flags, slot_filters, thing_names, .. } = self;
        Grammar { topic_words, slot_flags, slot_filters, thing_names, ..self.numbers }
    }
}

pub fn pack(
    model: &Model,
    program: &Program,
    state: &Layout,
    memory: &mut Memory,
) -> Result<Tables> {
    let Some(grammar) = &model.grammar else { return Ok(Tables::default()) };
    let first_slot = usize::from(grammar.first_adverb.0);
    let first_action = first_slot + usize::from(FIRST_THING_SLOT) + grammar.slots.len();
    let count = first_action + model.performed.len();
    ensure!(count <= 256, "the grammar has {count} words, slots and actions; the limit is 256");
    let (first_slot, first_action) = (first_slot as u8, first_action as u8);

    let mut coded = Vec::new();
    let mut topic_words = Vec::new();
    for (tokens, action) in &grammar.lines {
        let code = |token: &Token| match *token {
            Token::Word(role) => role.0,
            Token::Slot(slot) => first_slot + slot,
        };
        let codes: Vec<u8> = tokens.iter().map(code).chain([first_action + (action - 1)]).collect();
        coded.push(codes);
        if let [.., Token::Word(role), Token::Slot(TOPIC_SLOT)] = tokens[..]
            && role != Role::QUOTE
            && !topic_words.contains(&role)
        {
            topic_words.push(role);
        }
    }
    let lines = memory.place(Part::Words, &in_groups(coded, first_slot)?);
    let lines_end = memory.cursor();
    let mut thing_names =
        Vec::from_iter(grammar.thing_names.iter().map(|names| memory.place(Part::Words, names)));
    thing_names.push(memory.cursor());
    let flags = |slot: &Slot| {
        u8::from(slot.takes_many) * SLOT_TAKES_MANY + u8::from(slot.is_second) * SLOT_IS_SECOND
    };
    Ok(Tables {
        sentences: true,
        numbers: Grammar {
            lines,
            lines_end,
            last_verb: grammar.last_verb,
            first_adverb: grammar.first_adverb,
            first_slot,
            first_action,
            first_meta: grammar.first_meta,
            first_plural: grammar.first_plural,
            it: state.variable(grammar.it),
            uses: uses(grammar, model),
            ..Grammar::default()
        },
        topic_words,
        thing_names,
        slot_flags: grammar.slots.iter().map(flags).collect(),
        slot_filters: grammar.slots.iter().map(|slot| program.number(slot.filter)).collect(),
    })
}

fn in_groups(mut lines: Vec<Vec<u8>>, first_slot: u8) -> Result<Vec<u8>> {
    // Lines that begin with a slot may rival each other, so they keep their order.
    lines.sort_by_key(|codes| codes[0].min(first_slot));
    let mut groups: Vec<Vec<u8>> = Vec::new();
    for codes in &lines {
        ensure!(codes.len() < 255, "a phrase has {} words; the limit is 253", codes.len() - 1);
        let (first, rest) = (codes[0], &codes[1..]);
        match groups.last_mut() {
            Some(group) if group[0] == first && group.len() + rest.len() <= 255 => {
                group.extend(rest);
            }
            _ => groups.push([&[first, 0], rest].concat()),
        }
    }
    for group in &mut groups {
        group[1] = group.len() as u8;
    }
    Ok(groups.concat())
}

fn uses(grammar: &model::Grammar, model: &Model) -> Uses {
    let lines = || grammar.lines.iter().map(|(tokens, _)| tokens);
    let has_slot = |slot| lines().any(|tokens| tokens.contains(&Token::Slot(slot)));
    let adjoin = |pair: &[Token]| {
        matches!(pair, [Token::Slot(FIRST_THING_SLOT..), Token::Slot(DIRECTION_SLOT..)])
    };
    Uses {
        adverbs: model.vocabulary.verbs.len() >= usize::from(grammar.first_adverb.0),
        orders: has_slot(COMMAND_SLOT),
        topics: has_slot(TOPIC_SLOT),
        plurals: model.vocabulary.nouns.len() >= usize::from(grammar.first_plural),
        adjoining_slots: lines().any(|tokens| tokens.windows(2).any(adjoin)),
    }
}
