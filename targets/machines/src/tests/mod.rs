//! Tries the drivers, start-up code and linker with a small program in place of the engine.

mod apple_disk;
mod squeezed;

use crate::link::{Layout, Linker, Payload};
use crate::{Baud, Format, Image, Item, Machine, Part, Target, export};
use rushlight_cross::object::{Object, Piece, PieceKind, Variable};
use rushlight_emulator::{Machine as Emulator, Model};
use rushlight_media::{Signal, apple, cas};

/// Odd sizes, and one that ends a page, for the loops that count bytes.
const LINE_SIZES: [u16; 3] = [40, 256, 259];
const TAPE: Format = Format::Wav(Baud::Low);
/// Each image that has to suit a model.
const PAIRS: [(Machine, Model); 6] = [
    (Machine::Trs80, Model::Trs80Model1),
    (Machine::Trs80, Model::Trs80Model3),
    (Machine::Trs80Model3, Model::Trs80Model3),
    (Machine::Apple2, Model::Apple2Plus),
    (Machine::Apple2, Model::Apple2e),
    (Machine::Apple2e, Model::Apple2e),
];

fn lay_out(target: Target, program: &str, arrays: &[u16], story_size: usize) -> Layout {
    let linker = Linker::new(target).unwrap();
    let rows = linker.board.screen.rows;
    let assembly = format!("ROWS = {rows}\nLINE_SIZE = {}\n{program}", arrays[0]);
    let variable = |(name, size): (&str, &u16)| Variable {
        name: name.into(),
        label: name.into(),
        size: *size,
        zero_page: false,
    };
    let names = ["column", "line", "second", "third"].into_iter();
    let object = Object {
        pieces: vec![Piece { name: "main".into(), kind: PieceKind::Code, assembly }],
        variables: names.zip([2].iter().chain(arrays)).map(variable).collect(),
        stack: 2 + linker.board.environment().driver_stack,
    };
    let story = Item { name: "text".into(), part: Part::Text, size: story_size };
    let payload = Payload { bytes: vec![7; story_size], data: vec![story], ..Payload::default() };
    linker.lay_out(payload, &object).unwrap()
}

fn typewriter(machine: Machine, ram_k: u8, arrays: &[u16], story_size: usize) -> Layout {
    let program = match machine.is_apple() {
        true => include_str!("typewriter.6502.asm"),
        false => include_str!("typewriter.z80.asm"),
    };
    lay_out(Target { ram_k, ..Target::smallest(machine) }, program, arrays, story_size)
}

fn small_image(machine: Machine) -> Image {
    typewriter(machine, 16, &LINE_SIZES[..1], 10).link().unwrap()
}

fn boot(image: &Image, format: Format, model: Model, ram_k: usize) -> Emulator {
    let file = export(image, format, "test").unwrap();
    let mut emulator = Emulator::new(model, ram_k, None).unwrap();
    emulator.load(&rushlight_media::Image::read(&file).unwrap()).unwrap();
    emulator
}

/// Gives the lowest line of the screen afterwards.
fn press(emulator: &mut Emulator, keys: &str) -> String {
    emulator.type_text(keys).unwrap();
    emulator.run_until_waiting().unwrap();
    emulator.screen().last_line()
}

fn save_tape(model: Model, block: &[u8], percent_of_length: u32) -> Signal {
    let mut nominal = Signal::default();
    if model.is_apple() {
        apple::push_record(&mut nominal, block, 1);
    } else {
        nominal = cas::signal(&cas::write(block, Baud::Low), Baud::Low);
    }
    let mut tape = Signal::default();
    for stretch in nominal.stretches() {
        tape.push(stretch.level, stretch.microseconds * percent_of_length / 100);
    }
    tape
}

fn line(emulator: &Emulator, image: &Image, size: u16) -> Vec<u8> {
    (0..size).map(|offset| emulator.peek(image.symbols["line"] + offset)).collect()
}

#[test]
fn every_key_arrives_once_though_keys_bounce_and_overlap() {
    let lines = ["THE QUICK BROWN FOX JUMPS OVER A LAZY", "DOGG  @0456789:;,-./!\"#$%&'()*+<=>?"];
    for (machine, model) in PAIRS {
        let mut emulator = boot(&small_image(machine), TAPE, model, 16);
        for text in lines {
            assert_eq!(press(&mut emulator, &format!("\n{text}\x08")), format!("{text}<"));
        }
    }
}

#[test]
fn scrolling_moves_each_row_and_stops_at_the_top_that_it_is_given() {
    for (machine, model) in PAIRS {
        let mut emulator = boot(&small_image(machine), TAPE, model, 16);
        let letters: Vec<String> = ('A'..='Z').map(|letter| format!("{letter}\n")).collect();
        press(&mut emulator, &letters.concat());
        let kept = &letters[letters.len() + 2 - model.rows() / 2..];
        assert_eq!(emulator.screen().to_string(), format!("\n\n\n{}\n\n", kept.join("\n")));
    }
}

#[test]
fn a_pause_lasts_about_a_second() {
    for (machine, model) in PAIRS {
        let mut emulator = boot(&small_image(machine), TAPE, model, 16);
        let before = emulator.cycles();
        press(&mut emulator, "3");
        let tenths = (emulator.cycles() - before) * 10 / model.cycles_per_second();
        assert!((8..13).contains(&tenths), "{model}: {tenths}");
    }
}

#[test]
fn a_save_is_a_standard_recording_and_touches_only_counted_ram() {
    for ((machine, model), size) in PAIRS.into_iter().zip(LINE_SIZES.into_iter().cycle()) {
        let image = typewriter(machine, 16, &[size], 10).link().unwrap();
        let mut emulator = boot(&image, TAPE, model, 16);
        press(&mut emulator, "SAVED1");
        let block = line(&emulator, &image, size);
        let recording = emulator.take_recording().unwrap();
        if model.is_apple() {
            assert!(apple::records(&recording)[0].bytes.starts_with(&block));
        } else {
            assert!(cas::decode(&recording).unwrap().1.bytes.starts_with(&block));
            let cell = recording.seconds() * 1e6 / f64::from(8 * (256 + size));
            assert!((1960.0..2050.0).contains(&cell), "{model}: a bit lasts {cell} microseconds");
        }
        press(&mut emulator, "OTHER\n32");
        assert_eq!(line(&emulator, &image, size), block, "{model}");
        assert!(emulator.touched_ram() <= image.footprint.total, "{model}");
    }
}

#[test]
fn a_tape_may_run_five_percent_fast_or_slow() {
    for ((machine, model), size) in PAIRS.into_iter().zip(LINE_SIZES.into_iter().cycle()) {
        let image = typewriter(machine, 16, &[size], 10).link().unwrap();
        let mut emulator = boot(&image, TAPE, model, 16);
        for percent in [95, 105] {
            let block: Vec<u8> = (0..size).map(|at| (u32::from(at) * percent) as u8).collect();
            emulator.insert_save_tape(save_tape(model, &block, percent));
            press(&mut emulator, "2");
            assert_eq!(line(&emulator, &image, size), block, "{model} at {percent}%");
        }
    }
}

#[test]
fn a_key_gets_out_of_a_silent_or_cut_tape_and_is_swallowed() {
    for (machine, model) in PAIRS {
        let mut emulator = boot(&small_image(machine), TAPE, model, 16);
        for tape in [Signal::default(), save_tape(model, b"CUT", 100)] {
            emulator.insert_save_tape(tape);
            emulator.type_text("2").unwrap();
            emulator.run(8 * model.cycles_per_second()).unwrap();
            assert!(emulator.is_waiting_for_tape());
            emulator.type_text("X").unwrap();
            emulator.run(model.cycles_per_second()).unwrap();
            assert_eq!(press(&mut emulator, "ON"), "ON", "{model}");
        }
    }
}

#[test]
fn reset_on_an_apple_goes_back_to_the_game() {
    let mut emulator = boot(&small_image(Machine::Apple2), TAPE, Model::Apple2Plus, 16);
    for expected in ["A", "AA"] {
        emulator.press_reset();
        assert_eq!(press(&mut emulator, "A"), expected);
    }
}

#[test]
fn start_up_says_what_is_wrong() {
    let message = |image: &Image, model| boot(image, TAPE, model, 16).screen().last_line();
    for (machine, model) in [PAIRS[0], PAIRS[3]] {
        let large = typewriter(machine, 48, &[40], 16_000).link().unwrap();
        assert_eq!(message(&large, model), "NEEDS 32K OF RAM");
        let mut damaged = small_image(machine);
        *damaged.bytes.last_mut().unwrap() ^= 1;
        assert_eq!(message(&damaged, model), "BAD LOAD: TRY AGAIN");
    }
    assert_eq!(message(&small_image(Machine::Trs80Model3), PAIRS[0].1), "NEEDS A MODEL III");
    assert_eq!(message(&small_image(Machine::Apple2e), PAIRS[3].1), "NEEDS AN APPLE IIE");
}

#[test]
fn the_free_figure_is_exact() {
    for (machine, model) in [PAIRS[0], PAIRS[3]] {
        // The last array is too big for low RAM, and so follows the image.
        let arrays = [40, 200, 900];
        let free = typewriter(machine, 16, &arrays, 0).footprint.free.unsigned_abs();
        let full = typewriter(machine, 16, &arrays, free).link().unwrap();
        assert_eq!((full.footprint.free, full.footprint.total), (0, full.footprint.capacity));
        let mut emulator = boot(&full, TAPE, model, 16);
        assert_eq!(press(&mut emulator, "FULL"), "FULL");
        assert!(emulator.touched_ram() <= full.footprint.total);

        let error = |size| typewriter(machine, 16, &arrays, size).link().unwrap_err().to_string();
        let (barely, hugely) = (error(free + 1), error(70_000));
        assert!(barely.contains("1 byte too big") && barely.contains("--ram 32"), "{barely}");
        assert!(hugely.contains("text (70000)") && hugely.contains("even 48K"), "{hugely}");
    }
}

#[test]
fn a_game_may_fill_48k() {
    for (machine, model) in [PAIRS[0], PAIRS[3]] {
        let free = typewriter(machine, 48, &[40], 0).footprint.free.unsigned_abs();
        let image = typewriter(machine, 48, &[40], free).link().unwrap();
        let format = if model.is_apple() { TAPE } else { Format::Cas(Baud::Low) };
        assert_eq!(press(&mut boot(&image, format, model, 48), "FULL"), "FULL");
        assert!(export(&image, Format::Cmd, "test").is_err());
    }
}

#[test]
fn a_cmd_file_moves_itself_down_over_where_it_was_loaded() {
    for (story_size, ram_k) in [(10, 16), (14_000, 32)] {
        let image = typewriter(Machine::Trs80, 16, &[40], story_size).link().unwrap();
        let mut emulator = boot(&image, Format::Cmd, Model::Trs80Model1, ram_k);
        assert_eq!(press(&mut emulator, "MOVED"), "MOVED");
        assert!(crate::instructions(&image, Format::Cmd, "").contains(&format!("{ram_k}K")));
    }
}

#[test]
fn only_the_drivers_that_are_called_are_linked() {
    let target = Target::smallest(Machine::Trs80);
    let image = lay_out(target, "main: call scroll ; not pause", &[40], 0).link().unwrap();
    let mut names: Vec<_> = image.footprint.functions.iter().map(|item| &item.name).collect();
    names.sort();
    assert_eq!(names, ["key", "main", "put", "scroll", "select_row"]);
}
