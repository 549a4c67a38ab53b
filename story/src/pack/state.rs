//! The layout of the state and the save block. It follows from the declarations alone.

use anyhow::{Result, ensure};
use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE, STATE_LIMIT, VERSION};
use rushlight_engine::{self as engine, Thing};

use super::traits::bit_row;
use crate::model::{Model, State, Variable};
use crate::usage::Usage;

/// Each of these is named by a byte.
const NAME_LIMIT: usize = 256;
const MEANING_LIMIT: usize = 253;
const VARIABLE_LIMIT: usize = 256 - HEADER_SIZE;
const NUMBER_LIMIT: usize = 128;
const FLAG_LIMIT: usize = 256;

#[derive(Clone, Debug)]
pub struct Layout {
    pub initial: Vec<u8>,
    pub block_at: usize,
    pub flags_at: usize,
    pub numbers_at: usize,
    pub parents_at: usize,
    pub state_rows: Vec<u16>,
    pub first_thing: Thing,
    pub last_thing: Thing,
    pub player: Thing,
    pub directions: u8,
    pub nested: bool,
    pub can_shut: bool,
    pub signed_numbers: bool,
    /// The saved variables that hold a room or a thing.
    pub saved_things: Vec<engine::Variable>,
    variables: Vec<engine::Variable>,
}

impl Layout {
    pub fn variable(&self, variable: Variable) -> engine::Variable {
        self.variables[variable.0]
    }

    /// The locals lie just before the block, counting down.
    pub fn local(&self, slot: usize) -> engine::Variable {
        engine::Variable((self.block_at - 1 - slot) as u8)
    }
}

/// `locals` is how many bytes the routines' own variables share.
pub fn lay_out(model: &Model, locals: usize) -> Result<Layout> {
    let shared = (0..model.variables.len()).map(Variable).filter(|&it| !model.is_local(it));
    let (saved, unsaved): (Vec<Variable>, Vec<Variable>) =
        shared.partition(|it| model.variables[it.0].saved);
    let first = usize::from(engine::Variable::VERB.0);
    let block_at = first + unsaved.len() + locals;
    check_counts(model, saved.len() + block_at)?;

    let mut variables = vec![engine::Variable(0); model.variables.len()];
    let positions = (first..).zip(&unsaved).chain((block_at + HEADER_SIZE..).zip(&saved));
    for (position, variable) in positions {
        variables[variable.0] = engine::Variable(position as u8);
    }

    let mut block = vec![0; HEADER_SIZE];
    let mut append = |bytes: Vec<u8>| {
        block.extend(&bytes);
        block_at + block.len() - bytes.len()
    };
    append(saved.iter().map(|variable| model.variables[variable.0].initial.0).collect());
    let flags_at = append(vec![0; model.flags.div_ceil(8)]);
    let numbers_at = append(model.numbers.iter().flat_map(|it| it.to_le_bytes()).collect());
    let parents_at = append(model.places.iter().map(|place| place.0).collect());
    let state_rows = model.states.iter().map(|it| append(bit_row(model, it)) as u16).collect();

    let size = block_at + block.len();
    ensure!(size <= STATE_LIMIT, "the game's state takes {size} bytes; the limit is {STATE_LIMIT}");
    let counts = [saved.len(), model.flags, model.numbers.len(), model.places.len(), block.len()];
    block[..STAMP_SIZE].copy_from_slice(&stamp(model, &counts));
    let saved_things = saved.iter().filter(|it| !model.variables[it.0].is_choice);
    Ok(Layout {
        initial: block,
        block_at,
        flags_at,
        numbers_at,
        parents_at,
        state_rows,
        first_thing: Thing(model.first_thing() as u8),
        last_thing: Thing((model.names.len() - 1) as u8),
        player: model.player,
        directions: model.directions,
        nested: model.nested,
        can_shut: can_shut(model),
        signed_numbers: model.signed_numbers,
        saved_things: saved_things.map(|it| variables[it.0]).collect(),
        variables,
    })
}

fn can_shut(model: &Model) -> bool {
    model.states.first().is_some_and(|shut| !shut.is_empty())
        || Usage::of(model).states_set.contains(&State::SHUT)
}

fn check_counts(model: &Model, variables: usize) -> Result<()> {
    let reserved = usize::from(model.directions) + 1;
    let counts = [
        ("rooms and things", model.names.len() - reserved, NAME_LIMIT - reserved),
        ("verbs and other words, synonyms apart", model.vocabulary.verbs.len(), MEANING_LIMIT),
        ("names for things, synonyms apart", model.vocabulary.nouns.len(), MEANING_LIMIT),
        ("variables", variables, VARIABLE_LIMIT),
        ("numbers", model.numbers.len(), NUMBER_LIMIT),
        ("flags", model.flags, FLAG_LIMIT),
    ];
    for (kind, count, limit) in counts {
        ensure!(count <= limit, "the game has {count} {kind}; the limit is {limit}");
    }
    Ok(())
}

fn stamp(model: &Model, layout: &[usize]) -> [u8; STAMP_SIZE] {
    let crc = crc::Crc::<u32>::new(&crc::CRC_24_OPENPGP);
    let mut digest = crc.digest();
    digest.update(&model.identity);
    for &number in layout {
        digest.update(&(number as u16).to_le_bytes());
    }
    let [low, middle, high, _] = digest.finalize().to_le_bytes();
    [VERSION, low, middle, high]
}
