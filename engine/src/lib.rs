//! Rushlight's game engine, for the host and for 8-bit machines.
//!
//! rustc builds this source for the host, and our cross-compiler builds it again for each game
//! and machine. So it keeps to the subset in `docs/subset.md`, and trusts its tables: the packer
//! has proved that everything fits.
//!
//! Start reading at [`Game`]. A line goes to a front, which finds its words and runs the
//! game's rules; rules change the world and print text to a [`Console`].

#![no_std]
#![forbid(unsafe_code)]

mod console;
mod device;
mod dice;
mod game;
mod op;
mod rules;
mod save;
mod sources;
mod story;
mod terminal;
mod text;
mod two_word;
mod words;
mod world;

pub use console::Console;
pub use device::{Device, ENTER, RUB_OUT, Screen};
pub use game::Game;
pub use op::Op;
pub use sources::SOURCES;
pub use story::{Cursor, Story};
pub use terminal::{Terminal, typed};
pub use world::{Flag, Thing, Variable};

/// What the packer must know to write tables that the engine can read.
pub mod format {
    pub use crate::game::{LINE_LIMIT, STATE_LIMIT};
    pub use crate::rules::CALL_LIMIT;
    pub use crate::save::{HEADER_SIZE, STAMP_SIZE, VERSION, checksum};
    pub use crate::text::{END, LITERAL_OFFSET, NEW_LINE, PAIR_DEPTH_LIMIT, TEXTS_PER_INDEX};
    pub use crate::words::{KEY_LIMIT, Key, NEW_MEANING};
}
