//! Rushlight's replacement boot ROMs and fonts.

mod boot;
mod font;
pub mod narrow;

pub use boot::{APPLE_2_PLUS, APPLE_2E, MODEL_1, MODEL_3, Rom, disk_prom};
pub use font::Font;
