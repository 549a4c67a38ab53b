//! Tapes and `.cmd` files, read as `boot` and `inspect` read them.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use rushlight_machines::disk::is_sound_save;
use rushlight_machines::{Format, Machine, Target, build, disk, export};
use rushlight_media::{Baud, Image, Level, Program, Signal, Tape, apple, cas, system, wav};
use rushlight_story::{Dice, Quirks};

use super::patch::patches;
use super::{Verdict, refusal};

/// The layers of a recording that a patch can be for. Any other is the `.wav` file.
const BYTES: u8 = 0;
const TIMES: u8 = 1;
const MICROSECONDS_A_STEP: u32 = 24;
/// As much of a TRS-80's leader as a reader needs, and a little more.
const SPARE_LEADER: usize = 240;

static CLOAK: LazyLock<rushlight_machines::Image> = LazyLock::new(|| {
    let source = include_bytes!("../../../games/cloak.story");
    let model = rushlight_story::read(Path::new("cloak.story"), source, Quirks::default()).unwrap();
    build(&model, Target::smallest(Machine::Trs80Model3), Dice::default()).unwrap()
});

/// A whole game, and one cut down to a few bytes.
pub fn seeds(format: Format) -> Vec<Vec<u8>> {
    let small = rushlight_machines::Image { bytes: CLOAK.bytes[..8].to_vec(), ..CLOAK.clone() };
    [&*CLOAK, &small].map(|image| export(image, format, "cloak").unwrap()).into()
}

pub fn file(file: &[u8]) -> Verdict {
    if let Some(Err(error)) = disk::read(file, "") {
        refusal(&error);
    }
    match Image::survey_cmd(file) {
        Some((image, survey)) => program(survey.check().map(|()| image)),
        None => tape(Tape::read(file)),
    }
}

fn tape(tape: Result<Tape>) -> Verdict {
    program(tape.and_then(|tape| {
        assert!(tape.signal.sounding_seconds() <= tape.signal.seconds());
        let _save = tape.readings().find(|block| is_sound_save(block));
        let (image, survey) = tape.survey()?;
        survey.check().map(|()| image)
    }))
}

fn program(image: Result<Image>) -> Verdict {
    match image {
        Ok(image) => {
            system::self_start(image.program());
            Verdict::Accepted
        }
        Err(error) => refusal(&error),
    }
}

/// The first byte chooses the speed, and the rest are patches.
pub fn trs80_sound(input: &[u8]) -> Verdict {
    let (&choice, input) = input.split_first().unwrap_or((&0, &[]));
    let baud = if choice % 2 == 0 { Baud::Low } else { Baud::High };
    let records = system::write("A", &Program::new(0x4300, &[1, 2], 0x4300)).unwrap();
    sound(records, input, |records| cas::signal(&cas::write(records, baud)[SPARE_LEADER..], baud))
}

/// The first byte chooses a program or data, and the rest are patches. Checksums follow them.
pub fn apple_sound(input: &[u8]) -> Verdict {
    let (&choice, input) = input.split_first().unwrap_or((&0, &[]));
    let line = apple::call_line(apple::CODE_ADDRESS);
    let bytes = [&[line.len() as u8 - 1, 0, 0xD5], &line[..]].concat();
    sound(bytes, input, |bytes| {
        let (header, rest) = bytes.split_at(if choice % 2 == 0 { bytes.len().min(3) } else { 0 });
        let mut signal = Signal::default();
        for record in [header, rest].into_iter().filter(|record| !record.is_empty()) {
            apple::push_record(&mut signal, record, 1);
        }
        signal
    })
}

/// Making and hearing the samples is slow, so it is done only for an input that patches them.
fn sound(mut bytes: Vec<u8>, input: &[u8], record: impl Fn(&[u8]) -> Signal) -> Verdict {
    let of_layer = |layer| patches(input).filter(move |patch| patch.layer == layer);
    of_layer(BYTES).for_each(|patch| patch.apply(&mut bytes));
    let mut signal = record(&bytes);
    if of_layer(TIMES).next().is_some() {
        let mut times = times(&signal);
        of_layer(TIMES).for_each(|patch| patch.apply(&mut times));
        signal = from_times(&times);
    }
    let mut of_file = patches(input).filter(|patch| patch.layer > TIMES).peekable();
    if of_file.peek().is_none() {
        return tape(Tape::from_signal(signal));
    }
    let mut samples = wav::write(&signal);
    of_file.for_each(|patch| patch.apply(&mut samples));
    file(&samples)
}

/// A byte for each stretch: its length, then two bits for its level.
fn times(signal: &Signal) -> Vec<u8> {
    let steps = |microseconds: u32| (microseconds / MICROSECONDS_A_STEP).min(63) as u8;
    signal.stretches().iter().map(|it| steps(it.microseconds) << 2 | it.level as u8).collect()
}

fn from_times(times: &[u8]) -> Signal {
    let mut signal = Signal::default();
    for &byte in times {
        let level = [Level::Low, Level::Rest, Level::High, Level::Rest][usize::from(byte & 3)];
        signal.push(level, u32::from(byte >> 2) * MICROSECONDS_A_STEP + 1);
    }
    signal
}
