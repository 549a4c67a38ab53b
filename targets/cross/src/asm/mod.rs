//! An assembler for the Z80 (Zilog syntax) and the NMOS 6502 (MOS syntax), in lower case.
//!
//! ```text
//! width = 64              ; a name may be used before it is defined
//!         org $4300       ; a later `org` pads forward with zeros
//! clear:  ld b,width
//! .next:  ld (hl),' '     ; this label's full name is clear.next
//!         djnz .next
//!         db "text", 13, %0101, <clear, >clear
//!         dw clear, * + 2
//!         ds 16, $ff
//!         if width > 40
//!         assert * < $8000
//!         else
//!         endif
//! ```
//!
//! Operators bind as in Rust. A leading `<` or `>` takes the low or high byte of all that follows.
//! The 6502's zero page is chosen by value. A relative jump that cannot reach becomes a longer
//! sequence that leaves the same flags.

mod expression;
mod layout;
mod mos6502;
mod statement;
#[cfg(test)]
mod tests;
mod token;
mod z80;

use crate::Cpu;
use anyhow::{Error, Result, anyhow};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembled {
    /// The address of the first byte.
    pub origin: u16,
    pub bytes: Vec<u8>,
    pub symbols: BTreeMap<String, u16>,
}

pub fn assemble(cpu: Cpu, source: &str) -> Result<Assembled> {
    statement::parse(cpu, source).and_then(layout::lay_out).map_err(|Fault { line, error }| {
        let text = source.lines().nth(line).unwrap_or_default().trim();
        anyhow!("line {}: {error}, in `{text}`", line + 1)
    })
}

struct Fault {
    /// Counted from 0.
    line: usize,
    error: Error,
}
