//! The whole program, from the command line to the emulated screen.

mod check;
mod cookbook;
mod debugging;
mod disk_saves;
mod editors;
mod encodings;
mod errors;
mod fixtures;
mod flagship;
mod forgeries;
mod images;
mod import;
mod inspect;
mod limits;
mod map;
mod moving;
mod new;
mod nonsense;
#[path = "../support/page.rs"]
mod page;
mod paging;
mod parser;
mod playing;
mod profile;
mod record;
mod recordings;
mod released;
mod saving;
mod size;
mod stage;
mod stories;
#[path = "../support/mod.rs"]
pub mod support;
#[cfg(unix)]
mod terminal;
mod testing;
mod tutorial;
mod watch;
#[path = "../../targets/media/tests/recordings/wear.rs"]
mod wear;
mod web;
mod wide;
mod wrapping;
