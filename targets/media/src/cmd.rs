//! The /CMD files that a TRS-80 DOS loads: records of type, length and contents.

use crate::{Part, Program, Survey};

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

pub(crate) fn survey(mut file: &[u8]) -> Survey {
    let mut survey = Survey::default();
    let mut number = 0;
    loop {
        number += 1;
        let rest = match *file {
            [ENTRY, _, _, _, ..] if survey.parts.is_empty() => {
                return survey.stop("the /CMD file loads nothing".to_owned());
            }
            [ENTRY, _, low, high, ..] => return survey.start_at(u16::from_le_bytes([low, high])),
            [DATA, length, low, high, ref rest @ ..] => {
                let address = u16::from_le_bytes([low, high]);
                let size = usize::from(length.wrapping_sub(3)) + 1;
                rest.split_at_checked(size).map(|(bytes, rest)| {
                    survey.load(Part { number, address, size, time: None, is_sound: true }, bytes);
                    rest
                })
            }
            [] | [..=COPYRIGHT] | [DATA | ENTRY, ..] => None,
            [..=COPYRIGHT, length, ref rest @ ..] => {
                rest.get(usize::from(length.wrapping_sub(1)) + 1..)
            }
            [kind, ..] => {
                return survey.stop(format!(
                    "the /CMD file is damaged: record {number} has the unknown type {kind:02X}"
                ));
            }
        };
        match rest {
            Some(rest) => file = rest,
            None => return survey.stop(format!("the /CMD file is cut off in record {number}")),
        }
    }
}
