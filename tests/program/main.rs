//! The whole program, from the command line to the emulated screen.

mod errors;
mod fixtures;
mod images;
mod playing;
mod saving;
mod size;
#[path = "../support/mod.rs"]
pub mod support;
