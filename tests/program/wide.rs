//! `--screen 64x16` on an Apple II.

use rushlight_emulator::{HIRES_SIZE, Machine, Model};
use rushlight_media::Image;
use serde_json::Value;

use crate::fixtures::{Hall, noise};
use crate::support::*;

const WIDE: &str = "boot --screen 64x16";
const CLOAK: &str = include_str!("../../games/cloak.walkthrough");

/// With their case, but for the commands, which a machine echoes in capitals.
fn words(transcript: &str) -> Vec<&str> {
    let answers = transcript.lines().filter(|line| !line.starts_with('>'));
    answers.flat_map(str::split_whitespace).collect()
}

fn loaded(folder: &Folder, game: &str, options: &str, model: Model) -> Machine {
    folder.succeed(&format!("export {game} -o game.wav --dice 49 {options}"));
    let mut machine = Machine::new(model, 32, None).unwrap();
    machine.load(&Image::read(&folder.read("game.wav")).unwrap()).unwrap();
    machine
}

/// Nothing is lit in the margins or between the rows, where no glyph is looked for.
fn assert_no_stray_dots(machine: &Machine) {
    let dots = machine.screen().dots.expect("the hi-res page is on show");
    for index in (0..dots.len()).filter(|&index| dots[index]) {
        let (x, y) = (index % HIRES_SIZE.0, index / HIRES_SIZE.0);
        let is_border = y % 12 == 3;
        assert!(x >= 14 && y % 12 < 8 && (is_border || x < 270 && x % 4 != 1), "{x}, {y}");
    }
}

#[test]
fn an_exported_tape_boots_with_no_options_and_gives_the_hosts_transcript() {
    let folder = Folder::default();
    let printed = folder.succeed("export cloak --screen 64x16 --dice 49 -o cloak.wav").output;
    assert!(printed.contains("32K Apple II+ at 64x16"), "{printed}");
    let expected = folder.transcript(HOST, "cloak --dice 49", CLOAK);
    assert_eq!(words(&folder.transcript("boot", "cloak.wav", CLOAK)), words(&expected));
    assert!(says(&folder.transcript("boot --ram 16", "cloak.wav", ""), "NEEDS 32K OF RAM"));
    folder.refuse("boot cloak.wav --screen 64x16 --terminal", 2, "already built");
}

#[test]
fn every_screen_is_the_model_3s_and_outlasts_reset() {
    let folder = Folder::default();
    let mut trs80 = loaded(&folder, "lowtide", "--machine trs80-3", Model::Trs80Model3);
    let mut apple = loaded(&folder, "lowtide", "--screen 64x16", Model::Apple2Plus);
    let slip = format!("{}{}look", "x".repeat(90), "\x08".repeat(90));
    let walkthrough = include_str!("../../games/lowtide.walkthrough").lines();
    for (turn, command) in [slip.as_str()].into_iter().chain(walkthrough).enumerate() {
        trs80.submit(command).unwrap();
        apple.submit(command).unwrap();
        if turn == 5 {
            apple.press_reset();
            apple.run(Model::Apple2Plus.cycles_per_second()).unwrap();
        }
        assert_eq!(apple.screen().to_string(), trs80.screen().to_string(), "{command}");
        assert_no_stray_dots(&apple);
    }
    assert_eq!(apple.transcript(), trs80.transcript());

    let size = folder.succeed("size lowtide --screen 64x16 --dice 49 --json").output;
    let total = serde_json::from_str::<Value>(&size).unwrap()["total"].as_u64().unwrap();
    assert!((total / 2..=total).contains(&(apple.touched_ram() as u64)), "{}", apple.touched_ram());
}

#[test]
fn every_character_is_drawn_at_each_place_in_a_byte_and_long_words_wrap_whole() {
    let mut random = fastrand::Rng::with_seed(64);
    // The packer turns the rest of ASCII into these.
    let letters = Vec::from_iter(('!'..='Z').chain('a'..='z').filter(|&it| it != '"'));
    let mut letter = || *random.choice(&letters).unwrap();
    let word = |index: usize| String::from_iter((0..=index * 7 % 20).map(|_| letter()));
    let text = Vec::from_iter((0..400).map(word)).join(" ");
    let folder = Folder::with("game.dat", Hall::reading(&text).dat());
    let mut machine = loaded(&folder, "game.dat", "--screen 64x16", Model::Apple2e);
    let transcript = machine.run_script("read").unwrap().text;
    let options = textwrap::Options::new(64).word_separator(textwrap::WordSeparator::AsciiSpace);
    let rows = textwrap::wrap(&text, options.word_splitter(textwrap::WordSplitter::NoHyphenation));
    assert!(transcript.contains(&rows.join("\n")), "{transcript}");
    assert_no_stray_dots(&machine);
}

#[test]
fn a_story_that_loads_over_the_whole_page_is_moved_above_it() {
    let folder = Folder::with("game.dat", noise(16_000));
    let expected = folder.transcript(HOST, "game.dat", "read\nn");
    assert_eq!(letters(&folder.transcript(WIDE, "game.dat", "read\nn")), letters(&expected));
}

#[test]
fn a_paged_disk_boots_with_no_options_and_keeps_a_save() {
    let large::Large { source, tour, .. } = large::with_sentences();
    let folder = Folder::with("large.story", source);
    let printed = folder.succeed("export large.story --screen 64x16 --dice 49 -o game.dsk").output;
    assert!(printed.contains("read as needed"), "{printed}");
    let script = format!("save\n{tour}restore\nlook\n");
    let expected = folder.transcript(HOST, "large.story --dice 49", &script);
    assert_eq!(words(&folder.transcript("boot", "game.dsk", &script)), words(&expected));
}

#[test]
fn the_option_must_suit_the_machine() {
    let folder = Folder::default();
    for command in ["boot", "size", "check", "export -o game.wav", "export -o game.dsk"] {
        folder.refuse(&format!("{command} cloak --screen 64x16 --ram 16"), 2, "32K");
        folder.refuse(&format!("{command} cloak --screen 40x24 --machine trs80"), 2, "Apple II");
    }
    for (options, target) in [
        ("--screen 40x24", "16K Apple II+\n"),
        ("--screen 64x16 --machine trs80", "16K TRS-80 Model I\n"),
        ("--screen 64x16 --machine apple2e --ram 48", "48K Apple IIe at 64x16\n"),
    ] {
        assert!(folder.succeed(&format!("size cloak {options}")).output.contains(target));
    }
}
