//! The records that the TRS-80's `SYSTEM` command loads.
//!
//! ```text
//! 55 name                                    six characters, padded with spaces
//! 3C count address-low address-high data sum repeated; a count of 0 means 256
//! 78 entry-low entry-high
//! ```

use anyhow::{Context, Result, ensure};

use crate::{Part, Program, Record, Survey};

const HEADER: u8 = 0x55;
const DATA: u8 = 0x3C;
const END: u8 = 0x78;
/// The ROM skips any byte between records. Skipping others than this could hide a lost block.
const FILLER: u8 = 0x00;
const BASIC_HEADER: [u8; 3] = [0xD3; 3];
const NAME_LENGTH: usize = 6;

/// The ROM calls this address after the end record, so a jump loaded here starts the program.
pub const START_HOOK: u16 = 0x41E2;
const JUMP: u8 = 0xC3;

/// The program with a last block that starts it as soon as it is loaded.
pub fn self_starting(mut program: Program) -> Program {
    let [low, high] = program.entry.to_le_bytes();
    program.push(START_HOOK, &[JUMP, low, high]);
    program
}

/// Where the program starts without the player's `/`, if it does.
pub fn self_start(program: &Program) -> Option<u16> {
    program.blocks.iter().rev().find_map(|block| {
        match *block.bytes.get(usize::from(START_HOOK.checked_sub(block.address)?)..)? {
            [JUMP, low, high, ..] => Some(u16::from_le_bytes([low, high])),
            _ => None,
        }
    })
}

/// The data for [`crate::cas::write`].
pub fn write(name: &str, program: &Program) -> Result<Vec<u8>> {
    // Anything else may be taken for the start of a record, or cannot be typed.
    let plain = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    ensure!(
        plain && (1..=NAME_LENGTH).contains(&name.len()),
        "a tape's name is one to six capitals or digits, not {name:?}"
    );
    let mut data = vec![HEADER];
    data.extend(format!("{name:NAME_LENGTH$}").bytes());
    for (address, bytes) in program.records() {
        data.extend([DATA, bytes.len() as u8]);
        data.extend(address.to_le_bytes());
        data.extend(bytes);
        data.push(checksum(address, bytes));
    }
    data.push(END);
    data.extend(program.entry.to_le_bytes());
    Ok(data)
}

/// Data that starts otherwise is no program.
pub(crate) fn begins(data: &[u8]) -> bool {
    data.first().is_none_or(|&first| first == HEADER) || data.starts_with(&BASIC_HEADER)
}

/// The name and the program. The ROM would load a damaged block; here it is a fault.
pub(crate) fn survey(record: &Record) -> Result<(String, Survey)> {
    let mut data = &record.bytes[..];
    ensure!(!data.starts_with(&BASIC_HEADER), "the tape holds a BASIC program, not a SYSTEM one");
    let header = data.split_off(..1 + NAME_LENGTH).context("the tape is cut off in its name")?;
    let name = String::from_utf8_lossy(&header[1..]).trim_end().to_owned();
    Ok((name, survey_blocks(record, data)))
}

fn survey_blocks(record: &Record, mut data: &[u8]) -> Survey {
    let mut survey = Survey::default();
    let mut number = 0;
    loop {
        number += 1;
        data = &data[data.iter().take_while(|&&byte| byte == FILLER).count()..];
        let start = record.bytes.len() - data.len();
        let (time, at) = (record.time(start), record.at(start));
        let cut_off = || format!("the tape is cut off in block {number}{at}");
        match *data {
            [END, low, high, ..] => return survey.start_at(u16::from_le_bytes([low, high])),
            [DATA, count, low, high, ref rest @ ..] => {
                let address = u16::from_le_bytes([low, high]);
                let size = usize::from(count.wrapping_sub(1)) + 1;
                let Some((bytes, [sum, rest @ ..])) = rest.split_at_checked(size) else {
                    return survey.stop(cut_off());
                };
                let is_sound = *sum == checksum(address, bytes);
                if !is_sound {
                    survey.faults.push(format!(
                        "the tape is damaged: block {number}, for address {address:04X}, \
                         has a bad checksum{at}"
                    ));
                }
                survey.load(Part { number, address, size, time, is_sound }, bytes);
                data = rest;
            }
            [] | [END | DATA, ..] => return survey.stop(cut_off()),
            _ => {
                return survey.stop(format!(
                    "the tape is damaged: nothing can be read from block {number} on{at}"
                ));
            }
        }
    }
}

fn checksum(address: u16, bytes: &[u8]) -> u8 {
    address.to_le_bytes().iter().chain(bytes).fold(0, |sum, &byte| sum.wrapping_add(byte))
}
