//! Compiles a subset of Rust for the Z80 and the 6502, and assembles the result.

pub mod asm;
pub mod front;
pub mod ir;
mod listing;
pub mod native;
pub mod object;
pub mod optimise;
pub mod pcode;
pub mod request;
pub mod restarts;

/// A processor that we compile and assemble for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Z80,
    Mos6502,
}
