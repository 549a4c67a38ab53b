//! A tape as people record it reads as the clean one does, or says where it is damaged.

mod wear;

use std::io::Cursor;

use fastrand::Rng;
use hound::{WavReader, WavWriter};
use rushlight_media::{Baud, Image, Program, Signal, Tape, apple, cas, system, wav};
use wear::Wear;

/// Noise between runs of the bytes that sound most like a leader.
fn contents(rng: &mut Rng) -> Vec<u8> {
    let mut bytes = [0x01, 0xFF, 0x00, 0x55, 0xAA].map(|byte| [byte; 30]).concat();
    bytes.extend((0..60).map(|_| rng.u8(..)));
    bytes
}

fn trs80_tape(data: &[u8], baud: Baud) -> Vec<u8> {
    wav::write(&cas::signal(&cas::write(data, baud), baud))
}

/// With leaders that are no longer than our reader needs.
fn apple_tape(records: &[&[u8]]) -> Vec<u8> {
    let mut signal = Signal::default();
    records.iter().for_each(|record| apple::push_record(&mut signal, record, 1));
    wav::write(&signal)
}

fn program_tapes(code: &[u8]) -> [Vec<u8>; 3] {
    let data = system::write("GAME", &Program::new(0x4300, code, 0x4301)).unwrap();
    let contents = [&apple::call_line(0x0810), code].concat();
    let [low, high] = (contents.len() as u16 - 1).to_le_bytes();
    let apple = apple_tape(&[&[low, high, 0xD5], &contents]);
    [trs80_tape(&data, Baud::Low), trs80_tape(&data, Baud::High), apple]
}

fn each_trouble_alone() -> Vec<Wear> {
    let none = Wear::NONE;
    vec![
        Wear { rate: 11_025, ..none },
        Wear { wiring: &[-1.0], ..none },
        Wear { volume: 0.002, ..none },
        Wear { hiss: 0.15, ..none },
        Wear { volume: 0.3, offset: -0.6, ..none },
        Wear { treble: 3000.0, ..none },
        Wear { bass: 400.0, ..none },
        Wear { fading: 0.5, ..none },
        Wear { volume: 4.0, ..none },
        Wear { speed: 0.95, ..none },
        Wear { speed: 1.05, ..none },
    ]
}

fn wears(rng: &mut Rng, random_count: usize) -> Vec<Wear> {
    let together = (0..random_count).map(|_| Wear::random(rng));
    together.chain([0.95, 1.05].map(Wear::worst)).collect()
}

#[test]
fn programs_are_read_through_each_trouble_alone_and_together() {
    let mut rng = Rng::with_seed(1);
    for clean in program_tapes(&contents(&mut rng)) {
        let expected = Image::read(&clean).unwrap();
        for wear in [each_trouble_alone(), wears(&mut rng, 20)].concat() {
            let found = Image::read(&wear.record(&clean, &mut rng));
            let found = found.unwrap_or_else(|error| panic!("{error}: {wear:?}"));
            assert_eq!(found.program(), expected.program(), "{wear:?}");
        }
    }
}

#[test]
fn data_is_read_to_its_last_byte() {
    let mut rng = Rng::with_seed(2);
    for wear in wears(&mut rng, 12) {
        let data = contents(&mut rng);
        for clean in [trs80_tape(&data, Baud::Low), apple_tape(&[&data])] {
            let tape = Tape::read(&wear.record(&clean, &mut rng)).unwrap();
            assert!(tape.data().is_some());
            assert_eq!(tape.readings().next(), Some(&data[..]), "{wear:?}");
        }
    }
}

/// Passes each sample of a 16-bit file, with its number, through `change`.
fn edited(file: &[u8], mut change: impl FnMut(usize, i16) -> i16) -> Vec<u8> {
    let reader = WavReader::new(file).unwrap();
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, reader.spec()).unwrap();
    for (index, sample) in reader.into_samples().enumerate() {
        writer.write_sample(change(index, sample.unwrap())).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}

#[test]
fn noise_beside_the_signal_and_an_unfinished_header_do_no_harm() {
    let mut rng = Rng::with_seed(3);
    for clean in program_tapes(&contents(&mut rng)) {
        let quiet = Wear { volume: 0.05, wiring: &[0.0, 1.0], ..Wear::NONE };
        let quiet = quiet.record(&clean, &mut rng);
        let loud_left = edited(&quiet, |index, it| if index % 2 == 0 { rng.i16(..) } else { it });
        let click = edited(&quiet, |index, it| if index / 50 == 400 { i16::MAX } else { it });
        let mut unfinished = quiet;
        unfinished[40..44].copy_from_slice(&0x8000_0000_u32.to_le_bytes());
        for file in [loud_left, click, unfinished] {
            assert_eq!(
                Image::read(&file).unwrap().program(),
                Image::read(&clean).unwrap().program()
            );
        }
    }
}

fn chunk(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [name, &(contents.len() as u32).to_le_bytes(), contents].concat()
}

#[test]
fn headers_as_other_recorders_write_them_are_read() {
    let clean = trs80_tape(b"GAME", Baud::High);
    // 24 bits at the top of each 32.
    let samples = Vec::from_iter(clean[44..].iter().flat_map(|&byte| [0, 0, 0, byte ^ 0x80]));
    let format = |encoding: u16, extension: &[u8]| {
        let rates = [44_100_u32, 4 * 44_100].map(u32::to_le_bytes).concat();
        chunk(
            b"fmt ",
            &[&encoding.to_le_bytes(), &[1, 0][..], &rates, &[4, 0, 32, 0], extension].concat(),
        )
    };
    let pcm_in_24_bits = b"\x16\0\x18\0\x04\0\0\0\x01\0\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
    let (plain, note, whole) = (format(1, &[]), chunk(b"bext", b"odd"), samples.len() as u32);
    for (what, chunks, length) in [
        ("an odd chunk", [&note, &[0][..], &plain].concat(), whole),
        ("an odd chunk with no padding", [&note[..], &plain].concat(), whole),
        ("a long fact chunk", [plain.clone(), chunk(b"fact", &[1; 8])].concat(), whole),
        ("an empty extension", format(1, &[0, 0]), whole),
        ("samples narrower than their bytes", format(0xFFFE, pcm_in_24_bits), whole),
        ("the longest length", plain.clone(), u32::MAX),
        ("no length", plain.clone(), 0),
    ] {
        let file = [&clean[..12], &chunks, b"data", &length.to_le_bytes(), &samples].concat();
        let tape = Tape::read(&file).unwrap_or_else(|error| panic!("{what}: {error}"));
        assert_eq!(tape.readings().next(), Some(&b"GAME"[..]), "{what}");
    }
}

#[test]
fn a_drop_out_is_reported_with_its_block_and_time() {
    let mut rng = Rng::with_seed(4);
    let [low, high, apple] = program_tapes(&contents(&mut rng).repeat(5));
    for (clean, second, complaint) in [
        (low, 11, "block 2, for address 4400, has a bad checksum, at 0:09.4"),
        (high, 4, "block 2, for address 4400, has a bad checksum, at 0:03.6"),
        (apple, 5, "drops out in record 2, at 0:04.9"),
    ] {
        let gap = second * 44_100..second * 44_100 + 2000;
        let file = Wear::NONE.record(&clean, &mut rng);
        let file = edited(&file, |index, sample| if gap.contains(&index) { 0 } else { sample });
        let error = Image::read(&file).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}
