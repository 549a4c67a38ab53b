//! One module for each command.

pub mod boot;
pub mod check;
pub mod completions;
pub mod export;
pub mod import;
pub mod inspect;
pub mod map;
pub mod new;
pub mod play;
pub mod size;
pub mod test;
