//! Traits, as rows of bits. They are only read, so rows overlap wherever their bytes agree.

use crate::model::{Model, Thing};

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub rows: Vec<u16>,
    pub bits: Vec<u8>,
}

pub fn pack(model: &Model) -> Tables {
    let mut tables = Tables::default();
    for things in &model.traits {
        let row = bit_row(model, things);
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
