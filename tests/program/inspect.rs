//! `inspect` says what a file holds, and lists all its damage.

use rushlight_media::disk::{Address, Disk, Flaw, Format};
use rushlight_media::{Baud, Program, cas, cmd, system};

use crate::fixtures::Hall;
use crate::support::*;

fn program() -> Program {
    system::self_starting(Program::new(0x4300, &[7; 1000], 0x4310))
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(says(text, phrase), "{phrase}:\n{text}"));
}

#[test]
fn a_tape_is_shown_with_each_damaged_block() {
    let mut tape = cas::write(&system::write("CAVE", &program()).unwrap(), Baud::Low);
    let folder = Folder::with("cave.cas", &tape);
    let expected = "cave.cas
  Format     program on a TRS-80 tape at 500 baud (.cas)
  Machine    16K TRS-80 Model I
  Name       CAVE
  Blocks     1-4      4300-46E7   1000 bytes  good
             5        41E2-41E4      3 bytes  good
  Entry      4310
  Load time  20.8 seconds
  Damage     none
";
    assert_eq!(folder.succeed("inspect cave.cas").output, expected);

    tape[300] ^= 1;
    tape[900] ^= 1;
    folder.write("cave.cas", &tape[..1200]);
    let Outcome { status, output, .. } = folder.run("inspect cave.cas");
    assert_eq!(status, Some(1));
    let faults = ["block 1, for address 4300", "block 3, for address 4500", "cut off in block 4"];
    assert_says(&output, &faults);
    assert_says(&output, &["2 4400-44FF 256 bytes good"]);
}

#[test]
fn text_from_a_file_cannot_drive_the_terminal() {
    let mut data = system::write("CAVE", &program()).unwrap();
    data[1..7].copy_from_slice(b"\x1b[2J\n\x07");
    let folder = Folder::with("\x1bc.cas", cas::write(&data, Baud::High));
    let output = folder.succeed("inspect \x1bc.cas").output;
    assert!(!output.contains(['\x1b', '\x07']), "{output:?}");
    assert_says(&output, &[r"\u{1b}[2J\n\u{7}", "1500 baud", "Model III"]);
}

#[test]
fn other_files_are_named_or_refused() {
    let folder = Folder::with("cave.cmd", cmd::write(&program()));
    assert_says(&folder.succeed("inspect cave.cmd").output, &["1-4 4300-46E7", "Entry 4310"]);
    folder.succeed("export cloak -o cloak.wav --machine apple2e");
    let output = folder.succeed("inspect cloak.wav").output;
    assert_says(&output, &["Apple II tape", "16K Apple IIe", "2 0801-", "at 0:16.0 good"]);
    folder.write("notes.txt", "go north");
    folder.refuse("inspect notes.txt", 1, "not a tape");
    folder.refuse("inspect missing.dsk", 1, "cannot read");
    for misuse in ["--slot 2", "--replace", "--take a.sav --put b.sav", "--take a.sav --slot 10"] {
        folder.refuse(&format!("inspect cave.cmd {misuse}"), 2, "--");
    }
}

#[test]
fn a_disk_is_booted_for_its_load_time_and_shown_with_each_damaged_sector() {
    let folder = Folder::default();
    folder.succeed("export cloak -o cloak.dmk");
    folder.transcript("boot", "cloak.dmk", "save 3");
    let output = folder.succeed("inspect cloak.dmk").output;
    let facts =
        ["single-density", "16K TRS-80 Model I", "Title Cloak of Darkness", "from power-on"];
    assert_says(&output, &facts);
    assert_says(&output, &["slot 3:", "empty: 1, 2, 4,", "Damage none"]);

    let mut disk = Disk::read(&folder.read("cloak.dmk"), Format::Dmk).unwrap();
    disk.sector_mut(Address { track: 1, sector: 2 }).unwrap().bytes[9] ^= 1;
    disk.sector_mut(Address { track: 2, sector: 3 }).unwrap().flaw = Some(Flaw::BadData);
    disk.sector_mut(Address { track: 20, sector: 4 }).unwrap().flaw = Some(Flaw::Missing);
    folder.write("cloak.dmk", disk.write(Format::Dmk).unwrap());
    let Outcome { status, output, .. } = folder.run("inspect cloak.dmk");
    assert_eq!(status, Some(1));
    for fault in
        ["1, sector 2 has been changed", "2, sector 3 has a bad", "20, sector 4 is missing"]
    {
        assert_eq!(output.matches(fault).count(), 1, "{output}");
    }
}

#[test]
fn an_apple_disk_that_is_cut_off_is_refused_with_the_track() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    folder.succeed("export game.dat -o game.dsk");
    folder.write("game.dsk", &folder.read("game.dsk")[..100_000]);
    folder.refuse("inspect game.dsk", 1, "track 24");
}
