//! Apple II tapes. A record is a leader tone, a short sync cycle, the data at one cycle a bit, and
//! a checksum; it carries no address, length or name.
//!
//! Applesoft's `LOAD` reads two records: a length with a flag that says "run", then a BASIC
//! program. A one-line program that is a `CALL` starts the machine code behind it.

use anyhow::{Context, Result, ensure};

use crate::bits::{bits_of, byte_of};
use crate::{Level, Part, Record, Signal, Survey};

/// Where `LOAD` puts the program.
pub const LOAD_ADDRESS: u16 = 0x0801;
/// The first address after a [`call_line`].
pub const CODE_ADDRESS: u16 = LOAD_ADDRESS + 13;

/// Enough for a real cassette's blank start.
pub const FIRST_LEADER_SECONDS: u32 = 10;
/// The ROM is deaf for the first 3.5 seconds of a leader.
pub const LEADER_SECONDS: u32 = 5;

// Half-cycles, in microseconds.
const LEADER: u32 = 650;
const SYNC: [u32; 2] = [200, 250];
const ZERO: u32 = 250;
const ONE: u32 = 500;

/// A reader trusts a leader of this many cycles.
const SHORTEST_LEADER: usize = 200;
/// The length and the flag.
const HEADER_SIZE: usize = 3;
const RUN_FLAG: u8 = 0xD5;
const CALL_TOKEN: u8 = 0x8C;

/// The BASIC program `0 CALL entry`, which fills the addresses up to [`CODE_ADDRESS`].
pub fn call_line(entry: u16) -> Vec<u8> {
    let end_of_program = CODE_ADDRESS - 2;
    let digits = format!("{entry:05}");
    [&end_of_program.to_le_bytes()[..], &[0, 0, CALL_TOKEN], digits.as_bytes(), &[0, 0, 0]].concat()
}

/// The tape that `LOAD` reads and starts. Its code goes at [`CODE_ADDRESS`] or above.
pub fn write(address: u16, code: &[u8], entry: u16) -> Result<Signal> {
    ensure!(address >= CODE_ADDRESS, "a LOAD tape cannot put code below {CODE_ADDRESS:04X}");
    let mut contents = call_line(entry);
    contents.resize(usize::from(address - LOAD_ADDRESS), 0);
    contents.extend(code);
    let length = u16::try_from(contents.len() - 1).context("the program is too long for a tape")?;
    let [low, high] = length.to_le_bytes();
    let mut signal = Signal::default();
    push_record(&mut signal, &[low, high, RUN_FLAG], FIRST_LEADER_SECONDS);
    push_record(&mut signal, &contents, LEADER_SECONDS);
    Ok(signal)
}

pub fn push_record(signal: &mut Signal, data: &[u8], leader_seconds: u32) {
    for _ in 0..leader_seconds * 1_000_000 / (2 * LEADER) {
        signal.push_cycle(LEADER);
    }
    signal.push(Level::High, SYNC[0]);
    signal.push(Level::Low, SYNC[1]);
    for bit in bits_of(data).chain(bits_of(&[checksum(data)])) {
        signal.push_cycle(if bit { ONE } else { ZERO });
    }
    // The ROM waits for ever unless an edge closes the last bit.
    signal.push_cycle(LEADER);
}

/// The bytes of each record, checksum last. A few stray ones may follow it.
pub fn records(signal: &Signal) -> Vec<Record> {
    let edges = signal.edges();
    let halves: Vec<u64> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let is_leader = |half: &u64| (500..850).contains(half);
    let mut starts = Vec::new();
    let mut leader = 0;
    for (index, half) in halves.iter().enumerate() {
        if leader >= 2 * SHORTEST_LEADER && *half < u64::from(ZERO + ONE) / 2 {
            starts.push(index + SYNC.len());
        }
        leader = if is_leader(half) { leader + 1 } else { 0 };
    }
    // A run of ones on a slow tape looks like a leader, but is shorter than the real one's cycle.
    let mut records = Vec::new();
    let mut end = 0;
    for start in starts {
        if start < end || start >= halves.len() {
            continue;
        }
        let leader_tail = &halves[start - SYNC.len() - SHORTEST_LEADER..start - SYNC.len()];
        let leader_cycle = 2 * leader_tail.iter().sum::<u64>() / SHORTEST_LEADER as u64;
        let nominal = |pair: &[u64]| (pair[0] + pair[1]) * u64::from(2 * LEADER) / leader_cycle;
        let bits: Vec<bool> = (halves[start..].chunks_exact(2).map(nominal))
            .take_while(|&cycle| cycle < u64::from(ONE + LEADER) + 50)
            .map(|cycle| cycle > u64::from(ZERO + ONE))
            .collect();
        end = start + 2 * bits.len();
        let bytes: Vec<u8> = bits.chunks_exact(8).map(byte_of).collect();
        let microseconds = edges[start..].iter().copied().step_by(16).take(bytes.len()).collect();
        // A flaw in a leader starts a record with nothing in it.
        if !bytes.is_empty() {
            records.push(Record { bytes, microseconds });
        }
    }
    records
}

/// A first record that is longer than `LOAD`'s, with its checksum and a stray byte, is data.
pub(crate) fn begins(record: &[u8]) -> bool {
    record.len() <= HEADER_SIZE + 2
}

/// The program in the [`records`] of a self-starting tape, as one block with its BASIC line.
pub(crate) fn survey(records: &[Record]) -> Result<Survey> {
    let mut survey = Survey::default();
    let (header, fault) = examine(records, 1, HEADER_SIZE);
    if let Some(fault) = fault {
        return Ok(survey.stop(fault));
    }
    let length = usize::from(u16::from_le_bytes([header[0], header[1]])) + 1;
    let (contents, fault) = examine(records, 2, length);
    if let Some(record) = records.get(1) {
        let (size, time, is_sound) = (contents.len(), record.time(0), fault.is_none());
        survey.load(Part { number: 2, address: LOAD_ADDRESS, size, time, is_sound }, contents);
    }
    if let Some(fault) = fault {
        return Ok(survey.stop(fault));
    }
    let entry = called_address(contents)
        .filter(|_| header[2] & 0x80 != 0)
        .context("the tape holds a BASIC program that does not start machine code by itself")?;
    Ok(survey.start_at(entry))
}

/// As much as there is of a record's data, and what is wrong with it.
fn examine(records: &[Record], number: usize, length: usize) -> (&[u8], Option<String>) {
    let Some(record) = records.get(number - 1) else {
        return (&[], Some(format!("the tape is cut off before record {number}")));
    };
    let fault = match record.bytes.get(..=length).map(checked) {
        Some(Some(_)) => None,
        Some(None) => {
            Some(format!("the tape is damaged: record {number} has a bad checksum{}", record.at(0)))
        }
        None => Some(format!(
            "the tape is cut off or drops out in record {number}{}",
            record.at(length)
        )),
    };
    (record.bytes.get(..length).unwrap_or(&record.bytes), fault)
}

/// The data before a checksum, if it agrees.
pub(crate) fn checked(record: &[u8]) -> Option<&[u8]> {
    let (&sum, data) = record.split_last()?;
    (sum == checksum(data)).then_some(data)
}

fn called_address(contents: &[u8]) -> Option<u16> {
    let operand = contents.get(4..)?.strip_prefix(&[CALL_TOKEN])?;
    let digits = operand.iter().take_while(|byte| byte.is_ascii_digit()).count();
    str::from_utf8(&operand[..digits]).ok()?.parse().ok()
}

fn checksum(data: &[u8]) -> u8 {
    data.iter().fold(0xFF, |sum, byte| sum ^ byte)
}
