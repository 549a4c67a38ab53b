//! The optional parts of the library, and `extend`, by which they and stories add to a routine.

use super::Compiler;
use super::lexer::Line;
use super::names::Symbol;
use super::reader::Reader;
use super::source::Checked;
use crate::model::{Call, Step};

macro_rules! parts {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../library/parts/", $name, ".story")))),*]
    };
}

/// Each part's name and source. They are read in this order, whatever the order of `include`s,
/// since the layout of a save follows from it.
pub const PARTS: &[(&str, &str)] = parts![
    "weight",
    "capacity",
    "under",
    "backdrops",
    "readiness",
    "liquids",
    "vehicles",
    "water",
    "manner",
    "people",
    "combat",
    "injuries",
    "characters",
    "treasures",
    "death",
];

impl<'a> Compiler<'a> {
    /// `extend routine|condition NAME [PARAMETER]:`
    pub fn declare_extension(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line).after(1);
        let is_condition = reader.eat("condition");
        if !is_condition {
            reader.expect("routine").map_err(|_| reader.expected("`routine` or `condition`"))?;
        }
        let name = reader.name()?;
        let wanted = if is_condition { "a condition" } else { "a routine" };
        let base = self.find(name, wanted, |symbol| match (symbol, is_condition) {
            (Symbol::Routine(it), false) | (Symbol::Condition(it), true) => Some(it),
            _ => None,
        })?;
        if !self.definitions.contains_key(&base.id) {
            return name
                .span
                .fail(format!("`{}` is made from rules; write one instead", name.text));
        }
        if reader.name().is_ok() && !base.takes_thing {
            return name.span.fail(format!("`{}` is not given a thing", name.text));
        }
        let id = self.model.add_routine(name.text, Vec::new());
        self.definitions.insert(id, line);
        self.extensions.push((base.id, id));
        Ok(())
    }

    /// An extension runs first, the latest first of all, and its `stop` stops the routine.
    pub fn join_extensions(&mut self) {
        for (base, extension) in std::mem::take(&mut self.extensions) {
            let takes_thing = self.model.routines[extension.0].parameter.is_some();
            if takes_thing && self.model.routines[base.0].parameter.is_none() {
                self.model.routines[base.0].parameter = Some(self.temporary());
            }
            let base = &mut self.model.routines[base.0];
            let argument = base.parameter.filter(|_| takes_thing).map(Into::into);
            base.steps.insert(0, Step::relay(Call { routine: extension, argument }));
        }
    }
}
