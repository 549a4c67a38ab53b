//! A signal as sound.

use std::io::{Cursor, Read};
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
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
/// A recorder that cannot go back to its header claims no bytes there, or at least this many.
const UNKNOWN_LENGTH: usize = 0x7FFF_0000;

const RIFF_HEADER_SIZE: usize = 12;
// The format chunk, in its plain form.
const FORMAT_SIZE: usize = 16;
const FRAME_SIZE_PLACE: usize = 12;
/// In place of the encoding, this says that it is given further on.
const EXTENSIBLE: [u8; 2] = [0xFE, 0xFF];
const EXTENSIBLE_ENCODING: Range<usize> = 24..26;

const CUT_OFF: &str = "the WAV file is cut off";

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
    let reader = open(file)?;
    let WavSpec { channels, sample_rate, .. } = reader.spec();
    ensure!(
        sample_rate >= LOWEST_SAMPLE_RATE,
        "the WAV file has {sample_rate} samples a second, and a tape needs {LOWEST_SAMPLE_RATE}"
    );
    ensure!(channels <= MOST_CHANNELS, "the WAV file has more than {MOST_CHANNELS} channels");
    ensure!(
        reader.duration() / sample_rate <= LONGEST_MINUTES * 60,
        "the WAV file is longer than {LONGEST_MINUTES} minutes"
    );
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
    let reader = open(file)?;
    let mut channel = 0;
    let mut deal = |sample: f32| {
        push(&mut listeners[channel], if sample.is_finite() { sample } else { 0.0 });
        channel = if channel + 1 == listeners.len() { 0 } else { channel + 1 };
    };
    let outcome = match reader.spec().sample_format {
        SampleFormat::Float => reader.into_samples().try_for_each(|it| it.map(&mut deal)),
        SampleFormat::Int => {
            reader.into_samples::<i32>().try_for_each(|it| it.map(|sample| deal(sample as f32)))
        }
    };
    outcome.map_err(explain)
}

/// hound is shown only a plain format and whole frames. Left to itself it trips on a chunk of odd
/// size and on an open length, and takes the wrong end of a sample that is narrower than its bytes.
fn open(file: &[u8]) -> Result<WavReader<impl Read>> {
    hound::read_wave_header(&mut &*file).map_err(explain)?;
    let (_, stated) = chunk(file, b"fmt ").context(CUT_OFF)?;
    let mut format = *stated.first_chunk::<FORMAT_SIZE>().context(CUT_OFF)?;
    if format.starts_with(&EXTENSIBLE) {
        format[..2].copy_from_slice(stated.get(EXTENSIBLE_ENCODING).context(CUT_OFF)?);
    }
    let frame_size = u16::from_le_bytes([format[FRAME_SIZE_PLACE], format[FRAME_SIZE_PLACE + 1]]);
    let samples = match chunk(file, b"data").context(CUT_OFF)? {
        (0 | UNKNOWN_LENGTH.., rest) => rest,
        (length, rest) => rest.get(..length).context(CUT_OFF)?,
    };
    let length = u32::try_from(samples.len()).unwrap_or(u32::MAX);
    let header = [
        &file[..RIFF_HEADER_SIZE],
        b"fmt ",
        &(FORMAT_SIZE as u32).to_le_bytes(),
        &format,
        b"data",
        &(length - length % u32::from(frame_size.max(1))).to_le_bytes(),
    ];
    WavReader::new(Cursor::new(header.concat()).chain(samples)).map_err(explain)
}

/// The size that a chunk claims, and the file from its contents on.
fn chunk<'a>(file: &'a [u8], name: &[u8; 4]) -> Option<(usize, &'a [u8])> {
    let mut rest = file.get(RIFF_HEADER_SIZE..)?;
    loop {
        let (size, contents) = rest.get(name.len()..)?.split_first_chunk()?;
        let size = u32::from_le_bytes(*size) as usize;
        if rest.starts_with(name) {
            return Some((size, contents));
        }
        // A zero should follow a chunk of odd size, but some writers leave it out.
        rest = contents.get(size..)?;
        rest = rest.strip_prefix(&[0]).unwrap_or(rest);
    }
}

fn explain(error: hound::Error) -> anyhow::Error {
    match error {
        hound::Error::IoError(_) => anyhow!(CUT_OFF),
        hound::Error::Unsupported | hound::Error::TooWide => {
            anyhow!("the WAV file is compressed or deeper than 32 bits; save it as plain PCM")
        }
        error => anyhow!("not a sound WAV file ({error})"),
    }
}
