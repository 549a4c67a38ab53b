//! Links a game, the engine and drivers into an image for one machine, or into a web page.

mod assembly;
mod board;
mod build;
pub mod disk;
mod drivers;
mod export;
mod footprint;
mod heat;
mod hires;
mod image;
mod link;
mod memory;
mod profile;
mod restarts;
mod squeeze;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod web;

pub use build::{build, build_apart, lay_out_to_fit, measure, rule_code, surely_fits};
pub use export::{Format, export, instructions, load_seconds};
pub use footprint::{Footprint, Item, Part};
pub use image::Image;
pub use link::Layout;
pub use profile::Cost;
pub use rushlight_media::Baud;
pub use squeeze::quickest;
pub use target::{Machine, Medium, Target};
pub use web::page;
