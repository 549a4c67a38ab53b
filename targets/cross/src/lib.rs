//! Compiles a subset of Rust for the Z80, the 6502 and WebAssembly.

pub mod asm;
pub mod front;
pub mod ir;
pub mod native;
pub mod object;
pub mod optimise;
pub mod pcode;
mod repeats;
pub mod request;
pub mod restarts;
pub mod wasm;

/// A processor that we compile and assemble for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    Z80,
    Mos6502,
}
