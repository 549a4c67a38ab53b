//! The TRS-80 and the Apple II as plain values: no window, no files, no host clock.
//!
//! A [`Machine`] has the same verbs for every [`Model`]. Inside, `trs80` and `apple2` each wire a
//! processor to an address decoder. What they have in common is a `board`: memory, the clock, and
//! the owner, who types (`typist`), works the cassette deck (`deck`), changes disks (`bay`) and
//! copies down what the screen says (`scribe`).

mod apple2;
mod bay;
mod board;
mod deck;
mod load;
mod machine;
mod model;
mod profile;
mod screen;
mod scribe;
mod script;
mod trs80;
mod typist;
mod watch;

pub use machine::Machine;
pub use model::Model;
pub use screen::{Cell, HIRES_SIZE, Screen};
pub use script::Transcript;
