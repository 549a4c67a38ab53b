//! Tells hand-written assembly what the linker has decided.

use crate::board::Board;
use anyhow::{Result, ensure};
use rushlight_cross::asm::{self, Assembled};

/// A line that defines `link.NAME` for each.
pub fn define(values: &[(&str, usize)]) -> String {
    values.iter().map(|(name, value)| format!("link.{name} = {value}\n")).collect()
}

/// Code to follow the bytes at `from`, which moves them down and jumps to `entry`.
pub fn mover(
    board: &Board,
    from: usize,
    to: usize,
    length: usize,
    entry: usize,
) -> Result<Assembled> {
    let names = format!("LOADED = {from}\nORIGIN = {to}\nLENGTH = {length}\nENTRY = {entry}\n");
    let mover = asm::assemble(board.cpu, &(names + board.mover))?;
    ensure!(mover.bytes.len() == board.mover_size, "the board gives the wrong size for its mover");
    Ok(mover)
}
