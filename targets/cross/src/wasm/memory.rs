//! Gives each static an address: the variables first, then the tables, each from small to large.
//!
//! A pointer is a word, so what it can reach must lie in the first 64K. A table that is only ever
//! indexed may run past that, which lets a game's bytes have the whole range of a word to themselves.

use crate::ir::{Address, Expression, Program, Storage, walk};
use anyhow::{Result, ensure};
use std::ops::Range;

/// A page of WebAssembly's memory, and the reach of a word.
pub const PAGE: usize = 0x10000;

pub struct Memory {
    places: Vec<Range<usize>>,
    /// The bytes of all the variables.
    pub variables: usize,
    /// What follows the variables.
    pub tables: Vec<u8>,
}

impl Memory {
    pub fn lay_out(program: &Program) -> Result<Memory> {
        let kind_and_size = |id: usize| match &program.statics[id].storage {
            Storage::Variable { size } => (false, usize::from(*size)),
            Storage::Table(bytes) => (true, bytes.len()),
        };
        let mut order = Vec::from_iter(0..program.statics.len());
        order.sort_by_key(|&id| kind_and_size(id));
        let mut memory = Memory { places: vec![0..0; order.len()], variables: 0, tables: vec![] };
        for id in order {
            let start = memory.end();
            match &program.statics[id].storage {
                Storage::Variable { size } => memory.variables += usize::from(*size),
                Storage::Table(bytes) => memory.tables.extend(bytes),
            }
            memory.places[id] = start..memory.end();
        }

        let mut pointed_at = Vec::new();
        for body in program.functions.iter().flat_map(|function| &function.body) {
            walk::expressions(body, &mut |part| {
                if let Expression::AddressOf(Address { base: Some(base), .. }) = part {
                    pointed_at.push(base.0);
                }
            });
        }
        for id in pointed_at {
            let name = &program.statics[id].name;
            ensure!(memory.places[id].end < PAGE, "`{name}` lies beyond the reach of a pointer");
        }
        Ok(memory)
    }

    fn end(&self) -> usize {
        self.variables + self.tables.len()
    }

    /// The static that an address is in, or for a pointer all that it can reach.
    pub fn place(&self, at: &Address) -> Range<usize> {
        at.base.map_or(0..PAGE, |base| self.places[base.0].clone())
    }

    /// Enough that no index can trap, so that a load is safe even where its value is not wanted.
    pub fn pages(&self) -> u64 {
        (self.end() + PAGE + 1).div_ceil(PAGE) as u64
    }
}
