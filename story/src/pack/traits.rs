//! Traits, as rows of bits. They are only read, so rows overlap wherever their bytes agree.

use crate::model::{Model, Thing, Trait};
use crate::usage::Usage;

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub rows: Vec<u16>,
    pub bits: Vec<u8>,
}

/// The traits that get a row, in order: the engine's, and those that some rule tests.
pub fn kept(model: &Model, usage: &Usage) -> Vec<Trait> {
    let is_kept = |it: &Trait| usage.traits.contains(it) || model.nested && *it <= Trait::PLURAL;
    (0..=255).map(Trait).take(model.traits.len()).filter(is_kept).collect()
}

pub fn pack(model: &Model, kept: &[Trait]) -> Tables {
    let mut tables = Tables::default();
    for which in kept {
        let row = bit_row(model, &model.traits[usize::from(which.0)]);
        let agrees = |start: &usize| tables.bits[*start..].iter().zip(&row).all(|(a, b)| a == b);
        let start = (0..tables.bits.len()).find(agrees).unwrap_or(tables.bits.len());
        let shared = row.len().min(tables.bits.len() - start);
        tables.bits.extend(&row[shared..]);
        tables.rows.push(start as u16);
    }
    tables
}

pub fn bit_row(model: &Model, things: &[Thing]) -> Vec<u8> {
    let mut row = vec![0; model.names.len().div_ceil(8)];
    for thing in things {
        row[usize::from(thing.0 / 8)] |= 1 << (thing.0 % 8);
    }
    row
}
