//! Exits and other properties: a byte for each thing from the first that has one to the last.

use rushlight_engine::Cursor;

use super::program::Program;
use super::{Memory, Part};
use crate::model::Model;

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub values: Vec<Cursor>,
    pub firsts: Vec<u8>,
    pub counts: Vec<u8>,
}

pub fn pack(model: &Model, program: &Program, memory: &mut Memory) -> Tables {
    let mut tables = Tables::default();
    let for_messages = Some(&program.message_property).filter(|it| !it.is_empty());
    for property in model.properties.iter().chain(for_messages) {
        let owners = || property.iter().map(|(thing, _)| thing.0);
        let first = owners().min().unwrap_or(0);
        let mut values = vec![0; owners().max().map_or(0, |last| usize::from(last - first) + 1)];
        for &(thing, value) in property {
            values[usize::from(thing.0 - first)] = value;
        }
        tables.values.push(memory.place(Part::Rules, &values));
        tables.firsts.push(first);
        tables.counts.push(values.len() as u8);
    }
    tables
}
