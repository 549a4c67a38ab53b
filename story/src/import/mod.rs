//! Writes a `.dat` or JSON game as a classic story.
//!
//! It prints the model that the game's reader made, routine by routine. So the story holds the
//! interpreter's part too, and no rule of either format is written a second time here.

mod conditions;
mod names;
mod page;
mod spelling;
mod steps;
mod tidy;
mod world;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::model::{Model, RoutineId, Thing, Variable};
use crate::usage::Usage;
use names::Names;
use page::Page;
pub use spelling::Spelling;

struct Writer<'a> {
    model: &'a Model,
    spelling: Spelling,
    names: Names,
    /// The routines that some step calls.
    called: BTreeSet<RoutineId>,
    nameless: BTreeSet<Thing>,
    page: Page,
    /// The local variables that are in scope, with their names.
    locals: Vec<(Variable, String)>,
}

/// `model` is the game as it was written. `source` names its file.
pub fn import(model: &Model, source: &str) -> Result<String> {
    ensure!(!model.nested, "it is a story already");
    let spelling = Spelling::of(model);
    let names = Names::choose(model, &spelling);
    let callees = model.routines.iter().map(|routine| Usage::of_steps(&routine.steps).calls);
    let called = callees.flat_map(|calls| calls.into_keys()).collect();
    let mut writer = Writer {
        model,
        spelling,
        names,
        called,
        nameless: world::nameless(model),
        page: Page::default(),
        locals: Vec::new(),
    };
    writer.header(source);
    let descriptions = writer.descriptions()?;
    writer.rooms(&descriptions);
    writer.things(&descriptions);
    writer.declarations();
    writer.nouns();
    writer.verbs()?;
    writer.routines()?;
    Ok(writer.page.finish())
}
