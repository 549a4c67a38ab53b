//! Links a game, the engine and drivers into an image for one machine.

mod export;
mod footprint;
mod image;
mod target;

pub use export::{Format, export, instructions, load_seconds};
pub use footprint::{Footprint, Item, Part};
pub use image::Image;
pub use rushlight_media::Baud;
pub use target::{Machine, Target};
