//! What `export` writes, `boot` takes back.

use crate::fixtures::{Hall, noise};
use crate::support::*;

const MESSAGE: &str = "Mind the Step.";

#[test]
fn every_format_boots_on_the_machine_that_it_was_made_for() {
    let folder = Folder::with("game.dat", Hall::reading(MESSAGE).dat());
    let expected = folder.transcript(HOST, "game.dat", "get coin\nn\nread");
    let exports = [
        ("1.cas", "", "SYSTEM", false),
        ("2.WAV", "", "type GAME", false),
        ("3.CMD", "", "DOS", false),
        ("4.cas", "--machine trs80-3", "answer L", true),
        ("5.CAS", "--baud 1500", "Answer H", true),
        ("6.wav", "--baud 1500 --machine trs80-3", "Answer H", true),
        ("7.cmd", "--machine trs80-3 --ram 48", "DOS", true),
        ("8.wav", "--machine apple2", "LOAD", false),
        ("9.wav", "--machine apple2e", "LOAD", true),
    ];
    for (file, options, advice, has_lower_case) in exports {
        let printed = folder.succeed(&format!("export game.dat -o {file} {options}")).output;
        assert!(printed.contains(advice), "{printed}");
        let transcript = folder.transcript("boot", file, "get coin\nn\nread");
        assert_same(&expected, &transcript, file);
        assert_eq!(transcript.contains(MESSAGE), has_lower_case, "{file}");
    }
    folder.refuse("boot 8.wav --machine trs80 --terminal", 1, "Apple II");
    folder.refuse("boot 5.CAS --machine trs80 --terminal", 1, "1500 baud");
    for option in ["--seed 1", "--dice 1", "--baud 500", "--no-fallback", "--remove-lamp"] {
        folder.refuse(&format!("boot 1.cas --terminal {option}"), 2, "already built");
    }
}

#[test]
fn an_export_is_the_same_every_time() {
    let folder = Folder::default();
    folder.succeed("export lowtide -o first.cas");
    folder.succeed("export lowtide -o second.cas");
    assert!(folder.read("first.cas") == folder.read("second.cas"));
}

#[test]
fn an_image_gets_the_ram_that_it_needs_unless_told_otherwise() {
    let folder = Folder::with("game.dat", noise(16_000));
    folder.succeed("export game.dat --ram 32 -o game.cmd");
    assert!(says(&folder.transcript("boot", "game.cmd", "n"), "yard"));
    folder.refuse("boot game.cmd --ram 16 --terminal", 1, "32K");
}

#[test]
fn an_image_that_is_cut_off_is_refused() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    let exports = [("a.cas", "trs80"), ("b.cmd", "trs80"), ("c.wav", "trs80"), ("d.wav", "apple2")];
    for (file, machine) in exports {
        folder.succeed(&format!("export game.dat -o {file} --machine {machine}"));
        let whole = folder.read(file);
        for length in [0, 3, 50, whole.len() / 2, whole.len() * 9 / 10] {
            folder.write(file, &whole[..length]);
            folder.refuse(&format!("boot {file} --terminal"), 1, file);
        }
    }
}
