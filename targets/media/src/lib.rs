//! Tape and disk formats of the TRS-80 and the Apple II, one module each.
//!
//! A TRS-80 tape is made in layers: a [`Program`] becomes [`system`] records, those become a
//! [`cas`] bit stream, that a [`Signal`], and that a [`wav`] file. An [`apple`] tape goes straight
//! to a signal. [`Image::read`] takes any of the files apart again, and [`Tape`] also
//! one that is damaged or holds data. A [`disk`] is its sectors, whichever file holds them.

pub mod apple;
mod bits;
pub mod cas;
pub mod cmd;
pub mod disk;
mod image;
mod program;
mod record;
mod signal;
mod sound;
mod survey;
pub mod system;
mod tape;
pub mod wav;

pub use cas::Baud;
pub use image::Image;
pub use program::{Block, Program};
pub use record::{Record, Time};
pub use signal::{Level, Signal, Stretch};
pub use survey::{Part, Survey};
pub use tape::Tape;
