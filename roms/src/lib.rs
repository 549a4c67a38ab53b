//! Rushlight's replacement boot ROMs and fonts.

mod font;

pub use font::Font;
