//! The layout of the state and the save block. It follows from the declarations alone.

use anyhow::{Result, ensure};
use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE, STATE_LIMIT, VERSION};
use rushlight_engine::{self as engine, Thing};

use super::thing_at;
use crate::model::{Model, Variable};

const NUMBER_LIMIT: usize = 128;
const FLAG_LIMIT: usize = 256;

#[derive(Clone, Debug)]
pub struct Layout {
    pub initial: Vec<u8>,
    /// With the unsaved variables.
    pub size: usize,
    pub flags_at: usize,
    pub traits_at: Vec<u16>,
    pub numbers_at: usize,
    pub parents_at: usize,
    pub variables_at: usize,
    pub first_thing: Thing,
    pub last_thing: Thing,
    pub player: Thing,
    pub directions: u8,
    pub first_variable: engine::Variable,
    pub signed_numbers: bool,
    variables: Vec<engine::Variable>,
}

impl Layout {
    pub fn variable(&self, variable: Variable) -> engine::Variable {
        self.variables[variable.0]
    }
}

pub fn lay_out(model: &Model) -> Result<Layout> {
    check_counts(model)?;
    let mut block = vec![0; HEADER_SIZE];
    let mut append = |bytes: Vec<u8>| {
        block.extend(&bytes);
        block.len() - bytes.len()
    };
    let flags_at = append(vec![0; model.flags.div_ceil(8)]);
    let numbers_at = append(model.numbers.iter().flat_map(|it| it.to_le_bytes()).collect());
    let parents_at = append(model.places.iter().map(|place| place.0).collect());
    let traits_at =
        model.traits.iter().map(|things| append(bit_row(model, things)) as u16).collect();

    // Saved variables come first. The unsaved run backward, so that the engine's own are last.
    let (mut order, unsaved): (Vec<usize>, Vec<usize>) =
        (0..model.variables.len()).partition(|&variable| model.variables[variable].saved);
    let variables_at = append(order.iter().map(|&it| model.variables[it].initial.0).collect());
    order.extend(unsaved.iter().rev());
    let first_variable = 256 - order.len();
    let mut variables = vec![engine::Variable(0); order.len()];
    for (position, &variable) in order.iter().enumerate() {
        variables[variable] = engine::Variable((first_variable + position) as u8);
    }

    let size = block.len() + unsaved.len();
    ensure!(size <= STATE_LIMIT, "the game's state takes {size} bytes; the limit is {STATE_LIMIT}");
    let layout = [model.flags, numbers_at, parents_at, variables_at, block.len()];
    block[..STAMP_SIZE].copy_from_slice(&stamp(model, &layout));
    Ok(Layout {
        initial: block,
        size,
        flags_at,
        traits_at,
        numbers_at,
        parents_at,
        variables_at,
        first_thing: thing_at(model.first_thing()),
        last_thing: thing_at(model.names.len() - 1),
        player: model.player,
        directions: model.directions,
        first_variable: engine::Variable(first_variable as u8),
        signed_numbers: model.signed_numbers,
        variables,
    })
}

fn check_counts(model: &Model) -> Result<()> {
    // Names and variables share the values of a byte, as do the meanings of words.
    let spare = 256usize.saturating_sub(model.variables.len());
    let reserved = usize::from(model.directions) + 1;
    ensure!(
        model.names.len() <= spare,
        "the game has {} rooms and things, and with its variables the limit is {}",
        model.names.len() - reserved,
        spare.saturating_sub(reserved)
    );
    for (list, kind) in [(&model.vocabulary.verbs, "verbs"), (&model.vocabulary.nouns, "nouns")] {
        let limit = spare - 3;
        ensure!(list.len() <= limit, "the game has {} {kind}; the limit is {limit}", list.len());
    }
    let (numbers, flags) = (model.numbers.len(), model.flags);
    ensure!(numbers <= NUMBER_LIMIT, "the game has {numbers} numbers; the limit is {NUMBER_LIMIT}");
    ensure!(flags <= FLAG_LIMIT, "the game has {flags} flags; the limit is {FLAG_LIMIT}");
    Ok(())
}

fn bit_row(model: &Model, things: &[Thing]) -> Vec<u8> {
    let mut row = vec![0; model.names.len().div_ceil(8)];
    for thing in things {
        row[usize::from(thing.0 / 8)] |= 1 << (thing.0 % 8);
    }
    row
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
