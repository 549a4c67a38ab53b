//! A signal as sound.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

use crate::sound::{Meter, Trigger};
use crate::{Level, Signal, Stretch};

const SAMPLE_RATE: u32 = 44_100;
/// 78% of full scale.
const AMPLITUDE: i8 = 100;
/// Gives a deck and its automatic level control time to settle.
const SILENCE_FIRST: Stretch = Stretch { level: Level::Rest, microseconds: 1_000_000 };
const SILENCE_LAST: Stretch = Stretch { level: Level::Rest, microseconds: 100_000 };

/// Below this the shortest pulses fall between samples.
const LOWEST_SAMPLE_RATE: u32 = 11_025;
const LONGEST_MINUTES: u32 = 45;
const MOST_CHANNELS: u16 = 8;
/// A recorder that cannot go back to its header claims at least this many bytes there.
const UNKNOWN_LENGTH: u64 = 0x7FFF_0000;

/// Mono, 8 bits, 44,100 Hz, after a second of silence.
pub fn write(signal: &Signal) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    write_samples(signal, &mut file).expect("memory takes any write");
    file.into_inner()
}

fn write_samples(signal: &Signal, file: &mut Cursor<Vec<u8>>) -> hound::Result<()> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 8,
        sample_format: SampleFormat::Int,
    };
    let mut writer = WavWriter::new(file, spec)?;
    let mut microseconds = 0;
    for stretch in [SILENCE_FIRST].iter().chain(signal.stretches()).chain(&[SILENCE_LAST]) {
        let sample = match stretch.level {
            Level::Low => -AMPLITUDE,
            Level::Rest => 0,
            Level::High => AMPLITUDE,
        };
        // Counting from the start keeps rounding errors from adding up.
        microseconds += u64::from(stretch.microseconds);
        for _ in u64::from(writer.len())..microseconds * u64::from(SAMPLE_RATE) / 1_000_000 {
            writer.write_sample(sample)?;
        }
    }
    // A RIFF chunk must end on an even byte.
    if writer.len() % 2 == 1 {
        writer.write_sample(0)?;
    }
    writer.finalize()
}

pub fn begins(file: &[u8]) -> bool {
    file.starts_with(b"RIFF")
}

/// Reads integer or floating-point samples. Of the channels that have a leader, it takes the
/// loudest. They are never mixed, since two in opposite phase would cancel.
pub fn read(file: &[u8]) -> Result<Signal> {
    let WavSpec { channels, sample_rate, .. } = WavReader::new(file).map_err(explain)?.spec();
    ensure!(
        sample_rate >= LOWEST_SAMPLE_RATE,
        "the WAV file has {sample_rate} samples a second, and a tape needs {LOWEST_SAMPLE_RATE}"
    );
    ensure!(channels <= MOST_CHANNELS, "the WAV file has more than {MOST_CHANNELS} channels");
    let mut meters = vec![Meter::new(sample_rate); channels.into()];
    feed(file, &mut meters, Meter::push)?;
    let loudnesses = Vec::from_iter(meters.iter().map(Meter::loudness));
    let mut triggers = Vec::from_iter(meters.into_iter().map(Meter::into_trigger));
    feed(file, &mut triggers, Trigger::push)?;

    let heard = triggers.into_iter().map(Trigger::finish).zip(loudnesses);
    let mut heard = Vec::from_iter(heard.filter(|(_, loudness)| *loudness > 0.0));
    ensure!(!heard.is_empty(), "the WAV file is silent");
    heard.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = heard.iter().position(|(signal, _)| signal.has_leader()).unwrap_or(0);
    Ok(heard.swap_remove(best).0)
}

/// Gives each channel's samples to its own listener.
fn feed<T>(file: &[u8], listeners: &mut [T], push: impl Fn(&mut T, f32)) -> Result<()> {
    let reader = WavReader::new(file).map_err(explain)?;
    let WavSpec { channels, sample_rate, sample_format, bits_per_sample } = reader.spec();
    let sample_size = u64::from(bits_per_sample.div_ceil(8));
    let claimed = u64::from(reader.len()) * sample_size;
    let is_open_ended = claimed >= UNKNOWN_LENGTH;
    ensure!(is_open_ended || claimed <= file.len() as u64, CUT_OFF);
    let frames = claimed.min(file.len() as u64) / (sample_size * u64::from(channels));
    ensure!(
        frames / u64::from(sample_rate) <= u64::from(LONGEST_MINUTES) * 60,
        "the WAV file is longer than {LONGEST_MINUTES} minutes"
    );
    let mut channel = 0;
    let mut deal = |sample: f32| {
        push(&mut listeners[channel], if sample.is_finite() { sample } else { 0.0 });
        channel = if channel + 1 == listeners.len() { 0 } else { channel + 1 };
    };
    let outcome = match sample_format {
        SampleFormat::Float => reader.into_samples().try_for_each(|it| it.map(&mut deal)),
        SampleFormat::Int => {
            reader.into_samples::<i32>().try_for_each(|it| it.map(|sample| deal(sample as f32)))
        }
    };
    match outcome {
        Err(hound::Error::IoError(_)) if is_open_ended => Ok(()),
        outcome => outcome.map_err(explain),
    }
}

const CUT_OFF: &str = "the WAV file is cut off";

fn explain(error: hound::Error) -> anyhow::Error {
    match error {
        hound::Error::IoError(_) => anyhow!(CUT_OFF),
        hound::Error::Unsupported | hound::Error::TooWide => {
            anyhow!("the WAV file is compressed or deeper than 32 bits; save it as plain PCM")
        }
        error => anyhow!("not a sound WAV file ({error})"),
    }
}
