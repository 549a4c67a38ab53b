//! The whole program, from the command line to the emulated screen.

mod check;
mod errors;
mod fixtures;
mod images;
mod nonsense;
mod parser;
mod playing;
mod profile;
mod saving;
mod size;
mod stage;
mod stories;
#[path = "../support/mod.rs"]
pub mod support;
mod wrapping;
