//! The TRS-80's cassette bit stream: leader, sync byte, data. A `.cas` file is that stream packed
//! into bytes.
//!
//! At 500 baud each bit opens with a clock pulse, and a 1 has a second pulse halfway through.
//! At 1500 baud (Model III only) a bit is one cycle, short for a 1, and each data byte follows a
//! 0 start bit.

use std::iter::once;

use anyhow::{Context, Result};

use crate::signal::{bits_of, byte_of};
use crate::{Level, Signal};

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

    /// The leader and its sync byte.
    fn opening(self) -> Vec<u8> {
        match self {
            Baud::Low => [&[0x00; 255][..], &[0xA5]].concat(),
            Baud::High => [&[0x55; 256][..], &[0x7F]].concat(),
        }
    }
}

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

/// The speed of a `.cas` file, and the data after its sync byte.
pub fn read(file: &[u8]) -> Result<(Baud, Vec<u8>)> {
    let bits: Vec<bool> = bits_of(file).collect();
    let openings = [Baud::Low, Baud::High].map(|baud| Some((baud, after_sync(&bits, baud)?)));
    // Data may look like the other speed's opening, so the first in the file counts.
    let (baud, bits) = (openings.into_iter().flatten().max_by_key(|(_, rest)| rest.len()))
        .context("the tape has no leader and sync byte")?;
    Ok((baud, data(bits, baud)))
}

/// The sound of a `.cas` file.
pub fn signal(file: &[u8], baud: Baud) -> Signal {
    let mut signal = Signal::default();
    for bit in bits_of(file) {
        match baud {
            Baud::Low => {
                signal.push_cycle(HALF_PULSE);
                signal.push(Level::Rest, CELL / 2 - 2 * HALF_PULSE);
                if bit {
                    signal.push_cycle(HALF_PULSE);
                    signal.push(Level::Rest, CELL / 2 - 2 * HALF_PULSE);
                } else {
                    signal.push(Level::Rest, CELL / 2);
                }
            }
            Baud::High => signal.push_cycle(if bit { HALF_CYCLE_ONE } else { HALF_CYCLE_ZERO }),
        }
    }
    if baud == Baud::High {
        signal.push_cycle(HALF_CYCLE_ZERO);
    }
    signal
}

/// The speed of a signal and the data after its sync byte, if it is a TRS-80 tape.
pub fn decode(signal: &Signal) -> Option<(Baud, Vec<u8>)> {
    let found = |baud, bits: Vec<bool>| Some((baud, data(after_sync(&bits, baud)?, baud)));
    found(Baud::Low, pulse_bits(signal)).or_else(|| found(Baud::High, cycle_bits(signal)))
}

fn after_sync(bits: &[bool], baud: Baud) -> Option<&[bool]> {
    let opening = baud.opening();
    let mark: Vec<bool> = bits_of(&opening[opening.len() - SHORTEST_OPENING_BYTES..]).collect();
    let start = bits.windows(mark.len()).position(|window| window == mark)?;
    Some(&bits[start + mark.len()..])
}

fn data(bits: &[bool], baud: Baud) -> Vec<u8> {
    match baud {
        Baud::Low => bits.chunks_exact(8).map(byte_of).collect(),
        Baud::High => bits.chunks_exact(9).map(|framed| byte_of(&framed[1..])).collect(),
    }
}

fn pulse_bits(signal: &Signal) -> Vec<bool> {
    let cell = u64::from(CELL);
    let mut bits = Vec::new();
    let mut clock = None;
    for (time, _) in signal.swings() {
        match (clock.map(|clock| time - clock), bits.last_mut()) {
            (Some(since), _) if since < cell * 3 / 10 => {}
            (Some(since), Some(bit)) if since < cell * 4 / 5 => *bit = true,
            _ => {
                clock = Some(time);
                bits.push(false);
            }
        }
    }
    bits
}

fn cycle_bits(signal: &Signal) -> Vec<bool> {
    let halves = signal.half_cycles();
    let cycles = |skip: usize| halves.get(skip..).unwrap_or_default().chunks_exact(2);
    // The halves of one cycle are alike, which tells where cycles begin in either polarity.
    let uneven = |pair: &&[u64]| pair[0].abs_diff(pair[1]) > u64::from(HALF_CYCLE_ONE / 2);
    let lopsided = |skip| cycles(skip).filter(uneven).count();
    let boundary = u64::from(HALF_CYCLE_ZERO + HALF_CYCLE_ONE);
    let skip = usize::from(lopsided(1) < lopsided(0));
    cycles(skip).map(|pair| pair[0] + pair[1] < boundary).collect()
}
