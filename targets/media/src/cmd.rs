//! The /CMD files that a TRS-80 DOS loads: records of type, length and contents.

use anyhow::{Context, Result, bail, ensure};

use crate::Program;

/// An address, then data. Lengths 0, 1 and 2 stand for 256, 257 and 258.
const DATA: u8 = 0x01;
/// The entry address, which ends the file.
const ENTRY: u8 = 0x02;
const NAME: u8 = 0x05;
/// The highest type. A loader skips the records that it has no use for.
const COPYRIGHT: u8 = 0x1F;

pub fn write(program: &Program) -> Vec<u8> {
    let mut file = Vec::new();
    for (address, bytes) in program.records() {
        file.extend([DATA, (bytes.len() + 2) as u8]);
        file.extend(address.to_le_bytes());
        file.extend(bytes);
    }
    file.extend([ENTRY, 2]);
    file.extend(program.entry.to_le_bytes());
    file
}

pub(crate) fn begins(file: &[u8]) -> bool {
    matches!(file, [DATA, ..] | [NAME | COPYRIGHT, _, b' '..=b'~', ..])
}

pub fn read(mut file: &[u8]) -> Result<Program> {
    let mut program = Program::default();
    let mut number = 0;
    loop {
        number += 1;
        let cut_off = || format!("the /CMD file is cut off in record {number}");
        match *file {
            [ENTRY, _, low, high, ..] => {
                ensure!(!program.blocks.is_empty(), "the /CMD file loads nothing");
                program.entry = u16::from_le_bytes([low, high]);
                return Ok(program);
            }
            [DATA, length, low, high, ref rest @ ..] => {
                let length = usize::from(length.wrapping_sub(3)) + 1;
                let (bytes, rest) = rest.split_at_checked(length).with_context(cut_off)?;
                program.push(u16::from_le_bytes([low, high]), bytes);
                file = rest;
            }
            [] | [..=COPYRIGHT] | [DATA | ENTRY, ..] => bail!(cut_off()),
            [..=COPYRIGHT, length, ref rest @ ..] => {
                file = rest.get(usize::from(length.wrapping_sub(1)) + 1..).with_context(cut_off)?;
            }
            [kind, ..] => {
                bail!("the /CMD file is damaged: record {number} has the unknown type {kind:02X}")
            }
        }
    }
}
