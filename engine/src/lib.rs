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

mod command;
mod console;
mod device;
mod dice;
mod disk;
mod game;
mod grammar;
mod hook;
mod nouns;
mod op;
mod pager;
mod rules;
mod save;
mod scope;
mod slots;
mod sources;
mod state;
mod story;
mod terminal;
mod text;
mod tokens;
mod two_word;
mod words;
mod world;

pub use console::Console;
pub use device::{Device, ENTER, Outcome, RUB_OUT, Screen};
pub use disk::Disk;
pub use game::Game;
pub use grammar::{Grammar, Uses};
pub use hook::Hook;
pub use op::Op;
pub use sources::SOURCES;
pub use state::{Flag, State, Trait, Variable};
pub use story::{Cursor, Story};
pub use terminal::{Terminal, typed};
pub use tokens::Role;
pub use world::Thing;

/// What the packer must know to write tables that the engine can read.
pub mod format {
    pub use crate::disk::SECTOR_SIZE;
    pub use crate::game::{LINE_LIMIT, STATE_LIMIT};
    pub use crate::grammar::{COMMAND_SLOT, DIRECTION_SLOT, FIRST_THING_SLOT, TOPIC_SLOT};
    pub use crate::nouns::{SLOT_IS_SECOND, SLOT_TAKES_MANY};
    pub use crate::pager::{FRAME_LIMIT, PAGE_LIMIT, page_sum};
    pub use crate::rules::{CALL_LIMIT, FOLD_CODES};
    pub use crate::save::{HEADER_SIZE, STAMP_SIZE, VERSION, checksum};
    pub use crate::slots::SLOTS;
    pub use crate::text::{END, LITERAL_OFFSET, NEW_LINE, PAIR_DEPTH_LIMIT};
    pub use crate::words::{IS_NAME, KEY_LIMIT, Key, NEW_MEANING, PUNCTUATION};
}
