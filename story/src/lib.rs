//! Reads text adventures and packs them into tables for Rushlight's engine.
//!
//! Each reader lowers its format to one [`Model`], and [`pack`] turns that into the engine's
//! tables.

mod characters;
mod debugger;
mod flat;
mod halving;
mod import;
mod json;
mod language;
pub mod model;
mod pack;
mod patience;
mod scott;
mod simplify;
pub mod text_file;
mod usage;
mod word_list;

use std::path::Path;

use anyhow::{Result, bail, ensure};

pub use characters::{drives_terminal, plain};
pub use debugger::{Playable, Runner};
pub use import::{Spelling, import};
pub use language::{Case, Coverage, Cued, Gap, Outcome, Probe, Report, Stage, Suite, Tester};
pub use language::{Mistakes, compile, included_files};
pub use model::Model;
pub use pack::{Bindings, Dice, DiskPlan, Packed, Packing, Part, RuleCode, Storage, pack};
pub use scott::Quirks;
pub use simplify::simplify;

/// The largest game file that we read.
pub const FILE_LIMIT: usize = 4 << 20;

/// The extensions of the game files that we read.
pub const EXTENSIONS: &[&str] = &["story", "dat", "sao", "json"];

/// Reads a game in the format that the path's extension names, ready to pack.
pub fn read(path: &Path, bytes: &[u8], quirks: Quirks) -> Result<Model> {
    let mut model = read_as_written(path, bytes, quirks)?;
    simplify(&mut model);
    Ok(model)
}

/// As [`read`], but with every rule still as its author wrote it.
pub fn read_as_written(path: &Path, bytes: &[u8], quirks: Quirks) -> Result<Model> {
    ensure!(bytes.len() <= FILE_LIMIT, "a game file may be at most {} MB", FILE_LIMIT >> 20);
    let title = path.file_stem().unwrap_or_default().to_string_lossy();
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "story" => Ok(compile(path, bytes)?),
        "dat" | "sao" => scott::read(&title, bytes, quirks),
        "json" => json::read(&title, bytes),
        _ => bail!("a game's file name ends in .{}", EXTENSIONS.join(" or .")),
    }
}
