//! A signal as sound.

use std::io::Cursor;

use anyhow::{Result, anyhow, ensure};
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};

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
/// How quickly the rest level follows a drifting offset.
const DRIFT_SECONDS: f32 = 0.02;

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

/// Reads integer or floating-point samples, taking the loudest channel.
pub fn read(file: &[u8]) -> Result<Signal> {
    let reader = WavReader::new(file).map_err(explain)?;
    let WavSpec { channels, sample_rate, sample_format, .. } = reader.spec();
    ensure!(
        sample_rate >= LOWEST_SAMPLE_RATE,
        "the WAV file has {sample_rate} samples a second, and a tape needs {LOWEST_SAMPLE_RATE}"
    );
    ensure!(reader.len() as usize <= file.len(), CUT_OFF);
    ensure!(
        reader.duration() / sample_rate <= LONGEST_MINUTES * 60,
        "the WAV file is longer than {LONGEST_MINUTES} minutes"
    );
    let samples: hound::Result<Vec<f32>> = match sample_format {
        SampleFormat::Float => reader.into_samples().collect(),
        SampleFormat::Int => reader.into_samples::<i32>().map(|read| Ok(read? as f32)).collect(),
    };
    let samples = samples.map_err(explain)?;
    let (sound, loudness) = (0..usize::from(channels))
        .map(|channel| {
            let sound = centred(samples.iter().skip(channel).step_by(channels.into()), sample_rate);
            let loudness = loudness(&sound, sample_rate);
            (sound, loudness)
        })
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|(_, loudness)| *loudness > 0.0)
        .ok_or_else(|| anyhow!("the WAV file is silent"))?;
    Ok(levels(&sound, loudness, sample_rate))
}

const CUT_OFF: &str = "the WAV file is cut off";

fn explain(error: hound::Error) -> anyhow::Error {
    match error {
        hound::Error::IoError(_) => anyhow!(CUT_OFF),
        hound::Error::Unsupported => anyhow!("the WAV file is compressed; save it as plain PCM"),
        error => anyhow!("not a sound WAV file ({error})"),
    }
}

/// Takes out any offset, as the capacitor at a machine's cassette input does.
fn centred<'a>(samples: impl Iterator<Item = &'a f32>, sample_rate: u32) -> Vec<f32> {
    let pull = 1.0 / (DRIFT_SECONDS * sample_rate as f32);
    let mut offset = None;
    let centre = |&sample: &f32| {
        let offset = offset.get_or_insert(sample);
        *offset += (sample - *offset) * pull;
        sample - *offset
    };
    samples.map(centre).collect()
}

/// The peak that is reached for half a second in all, so that a click does not count.
fn loudness(sound: &[f32], sample_rate: u32) -> f32 {
    let peak = |window: &[f32]| window.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let mut peaks: Vec<f32> = sound.chunks(sample_rate as usize / 100).map(peak).collect();
    peaks.sort_by(|a, b| b.total_cmp(a));
    peaks.get((peaks.len() / 20).min(50)).copied().unwrap_or(0.0)
}

/// A level is harder to enter than to keep, so that hiss does not make it flutter.
fn levels(sound: &[f32], loudness: f32, sample_rate: u32) -> Signal {
    let (enter, keep) = (loudness * 0.35, loudness * 0.2);
    let microseconds = |samples: usize| samples as u64 * 1_000_000 / u64::from(sample_rate);
    let mut signal = Signal::default();
    let (mut level, mut since) = (Level::Rest, 0);
    for (index, &sample) in sound.iter().enumerate() {
        let next = match level {
            _ if sample > enter => Level::High,
            _ if sample < -enter => Level::Low,
            Level::High if sample > keep => Level::High,
            Level::Low if sample < -keep => Level::Low,
            _ => Level::Rest,
        };
        if next != level {
            signal.push(level, (microseconds(index) - microseconds(since)) as u32);
            (level, since) = (next, index);
        }
    }
    signal.push(level, (microseconds(sound.len()) - microseconds(since)) as u32);
    signal
}
