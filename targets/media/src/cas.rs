//! The TRS-80's cassette bit stream: leader, sync byte, data. A `.cas` file is that stream packed
//! into bytes.
//!
//! At 500 baud each bit opens with a clock pulse, and a 1 has a second pulse halfway through.
//! At 1500 baud (Model III only) a bit is one cycle, short for a 1, and each data byte follows a
//! 0 start bit.

use std::iter::once;

use anyhow::{Context, Result};

use crate::bits::{bits_of, byte_of};
use crate::{Level, Record, Signal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baud {
    /// 500 baud.
    Low,
    /// 1500 baud.
    High,
}

impl Baud {
    pub fn bits_per_second(self) -> u32 {
        match self {
            Baud::Low => 500,
            Baud::High => 1500,
        }
    }

    /// With the start bit, if there is one.
    fn bits_per_byte(self) -> usize {
        match self {
            Baud::Low => 8,
            Baud::High => 9,
        }
    }

    /// The leader and its sync byte.
    fn opening(self) -> Vec<u8> {
        match self {
            Baud::Low => [&[0x00; LEADER][..], &[0xA5]].concat(),
            Baud::High => [&[0x55; 256][..], &[0x7F]].concat(),
        }
    }
}

// In bytes, at 500 baud.
const LEADER: usize = 255;
const SHORT_LEADER: usize = 83;

/// This much of the opening must be there for a reader to trust it.
const SHORTEST_OPENING_BYTES: usize = 9;

// All in microseconds.
const CELL: u32 = 2008;
const HALF_PULSE: u32 = 128;
const HALF_CYCLE_ZERO: u32 = 376;
const HALF_CYCLE_ONE: u32 = 188;

/// The `.cas` file that carries this data.
pub fn write(data: &[u8], baud: Baud) -> Vec<u8> {
    let mut file = baud.opening();
    match baud {
        Baud::Low => file.extend(data),
        Baud::High => {
            let bytes = data.chunks(1).flat_map(|byte| once(false).chain(bits_of(byte)));
            // The spare bit's first edge closes the last real one.
            let bits: Vec<bool> = bytes.chain(once(false)).collect();
            file.extend(bits.chunks(8).map(byte_of));
        }
    }
    file
}

/// The same with the leader that a Model III writes, which at 500 baud is the shorter by 2.8
/// seconds. A Model I reads it too.
pub fn write_with_short_leader(data: &[u8], baud: Baud) -> Vec<u8> {
    write(data, baud).split_off(if baud == Baud::Low { LEADER - SHORT_LEADER } else { 0 })
}

/// The speed of a `.cas` file, and the data after its sync byte.
pub fn read(file: &[u8]) -> Result<(Baud, Vec<u8>)> {
    let bits: Vec<bool> = bits_of(file).collect();
    let openings = [Baud::Low, Baud::High].map(|baud| Some((baud, after_sync(&bits, baud)?)));
    // Data may look like the other speed's opening, so the first in the file counts.
    let (baud, start) = (openings.into_iter().flatten().min_by_key(|&(_, start)| start))
        .context("the tape has no leader and sync byte")?;
    Ok((baud, data(&bits[start..], baud)))
}

/// The sound of a `.cas` file.
pub fn signal(file: &[u8], baud: Baud) -> Signal {
    let mut signal = Signal::default();
    for bit in bits_of(file) {
        match baud {
            Baud::Low => {
                push_half_cell(&mut signal, true);
                push_half_cell(&mut signal, bit);
            }
            Baud::High => signal.push_cycle(if bit { HALF_CYCLE_ONE } else { HALF_CYCLE_ZERO }),
        }
    }
    if baud == Baud::High {
        signal.push_cycle(HALF_CYCLE_ZERO);
    }
    signal
}

fn push_half_cell(signal: &mut Signal, has_pulse: bool) {
    let half_pulse = if has_pulse { HALF_PULSE } else { 0 };
    signal.push_cycle(half_pulse);
    signal.push(Level::Rest, CELL / 2 - 2 * half_pulse);
}

/// The speed of a signal and the data after its sync byte, if it is a TRS-80 tape.
pub fn decode(signal: &Signal) -> Option<(Baud, Record)> {
    let low = decode_pulses(signal).map(|record| (Baud::Low, record));
    low.or_else(|| Some((Baud::High, decode_cycles(signal)?)))
}

/// Where the data starts.
fn after_sync(bits: &[bool], baud: Baud) -> Option<usize> {
    let opening = baud.opening();
    let mark: Vec<bool> = bits_of(&opening[opening.len() - SHORTEST_OPENING_BYTES..]).collect();
    Some(bits.windows(mark.len()).position(|window| window == mark)? + mark.len())
}

fn data(bits: &[bool], baud: Baud) -> Vec<u8> {
    let bytes = bits.chunks_exact(baud.bits_per_byte());
    bytes.map(|framed| byte_of(&framed[framed.len() - 8..])).collect()
}

/// `times` has the start of each bit.
fn record(bits: &[bool], times: impl Iterator<Item = u64>, baud: Baud) -> Record {
    let bytes = data(bits, baud);
    let microseconds = times.step_by(baud.bits_per_byte()).take(bytes.len()).collect();
    Record { bytes, microseconds }
}

fn decode_pulses(signal: &Signal) -> Option<Record> {
    let cell = u64::from(CELL);
    let (mut bits, mut clocks) = (Vec::new(), Vec::new());
    for (time, _) in signal.swings() {
        match (clocks.last().map(|clock| time - clock), bits.last_mut()) {
            (Some(since), _) if since < cell * 3 / 10 => {}
            (Some(since), Some(bit)) if since < cell * 4 / 5 => *bit = true,
            _ => {
                clocks.push(time);
                bits.push(false);
            }
        }
    }
    let start = after_sync(&bits, Baud::Low)?;
    Some(record(&bits[start..], clocks.into_iter().skip(start), Baud::Low))
}

fn decode_cycles(signal: &Signal) -> Option<Record> {
    let edges = signal.edges();
    let boundary = u64::from(HALF_CYCLE_ZERO + HALF_CYCLE_ONE);
    let reading = |skip: usize| {
        let cycles = || edges.windows(3).skip(skip).step_by(2);
        let bits: Vec<bool> = cycles().map(|cycle| cycle[2] - cycle[0] < boundary).collect();
        let start = after_sync(&bits, Baud::High)?;
        let opening = cycles().take(start).skip(start - 8 * SHORTEST_OPENING_BYTES);
        let unevenness: u64 = opening.map(|it| (it[1] - it[0]).abs_diff(it[2] - it[1])).sum();
        let times = cycles().skip(start).map(|cycle| cycle[0]);
        Some((unevenness, record(&bits[start..], times, Baud::High)))
    };
    // The halves of one cycle are alike, which tells where cycles begin in either polarity.
    let readings = [reading(0), reading(1)].into_iter().flatten();
    readings.min_by_key(|(unevenness, _)| *unevenness).map(|(_, record)| record)
}
