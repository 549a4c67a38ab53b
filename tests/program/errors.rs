//! Bad files and bad options get one line, and leave nothing behind.

use std::{fs, io};

use crate::fixtures::{Hall, LOWTIDE, WALKTHROUGH};
use crate::support::*;

const COMMANDS: [&str; 4] = ["play", "size", "export -o out.cas", "boot --terminal"];

#[test]
fn a_bad_game_is_named_with_its_fault() {
    let folder = Folder::with("cut.dat", &LOWTIDE[..LOWTIDE.len() / 2]);
    folder.write("empty.dat", "");
    folder.write("letter.dat", "Dear Sir,\n\x1b[2J");
    folder.write("binary.dat", Vec::from_iter((0..=255).cycle().take(3000)));
    folder.write("notes.txt", "Dear Sir");
    fs::create_dir(folder.path("folder.dat")).unwrap();
    let huge = fs::File::create(folder.path("huge.dat")).unwrap();
    huge.set_len(rushlight_story::FILE_LIMIT as u64 + 1).unwrap();
    for command in COMMANDS {
        for game in folder.list("") {
            folder.refuse(&format!("{command} {game}"), 1, &game);
        }
        folder.refuse(&format!("{command} huge.dat"), 1, "limit of 4 MB");
        folder.refuse(&format!("{command} missing.dat"), 1, "cannot read missing.dat");
        folder.refuse(&format!("{command} hightide"), 1, "bundled game (cloak, dawn, lowtide)");
    }
    assert!(!folder.run("play letter.dat").errors.contains('\x1b'));
    assert!(!folder.run("play \x1b[2J.dat").errors.contains('\x1b'));
}

#[test]
fn a_bad_script_or_rom_is_named() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    folder.write("binary", [0, 1, 2, 3]);
    for runner in [HOST, TRS80] {
        folder.refuse(&format!("{runner} game.dat --script missing"), 1, "cannot read missing");
        folder.refuse(&format!("{runner} game.dat --script binary"), 1, "line 1 is not UTF-8 text");
    }
    folder.refuse("boot game.dat --terminal --rom missing", 1, "cannot read missing");
    folder.refuse("boot game.dat --terminal --rom binary", 1, "binary: a ROM for the TRS-80");
}

#[test]
fn misuse_has_status_2() {
    let misuses = [
        ("fly", "fly"),
        ("play", "<GAME>"),
        ("play lowtide --dice 100", "100"),
        ("play lowtide --dice 1 --seed 1", "--seed"),
        ("play lowtide --ram 16", "--ram"),
        ("size lowtide --ram 64", "16, 32, 48"),
        ("size lowtide --machine pet", "trs80-3"),
        ("export lowtide", "--output"),
        ("export lowtide -o game.zip", ".wav, .cas, .cmd, .jv1"),
        ("export lowtide -o game.cmd --baud 500", "--baud"),
        ("export lowtide -o game.wav --machine apple2 --baud 500", "one speed"),
        ("export lowtide -o game.cas --machine trs80 --baud 1500", "trs80-3"),
        ("boot --terminal --screenshot screen.jpg", ".png"),
        ("boot --terminal --save tape.cas", ".wav"),
        ("new Con", "Windows allows no file"),
    ];
    for (arguments, words) in misuses {
        Folder::default().refuse(arguments, 2, words);
    }
    assert!(Folder::default().succeed("--help").output.contains("export"));
}

#[test]
fn an_output_never_replaces_an_input() {
    let game = Hall::default().dat();
    let folder = Folder::with("game.dat", &game);
    folder.succeed("export game.dat -o game.wav");
    folder.write("script.png", "save game");
    for arguments in [
        "export game.dat -o ./game.dat",
        "play game.dat --save ./game.dat",
        "play game.dat --script script.png --save script.png",
        "boot game.wav --terminal --save ./game.wav",
        "boot game.dat --script script.png --screenshot script.png",
    ] {
        folder.refuse(arguments, 2, "would overwrite");
    }
    assert_eq!(folder.read("game.dat"), game.as_bytes());
}

#[test]
fn nor_a_file_that_goes_with_a_story() {
    let folder = Folder::with("my.story", "include \"part.svg\"\ninclude \"part.cas\"\n");
    folder.write("part.svg", "room hall \"Hall\"");
    folder.write("part.cas", "room yard \"Yard\"");
    folder.write("my.walkthrough", "look");
    folder.write("rom.png", "");
    for arguments in [
        "export my.story -o part.cas",
        "map my.story -o part.svg",
        "play my.story --save part.svg",
        "play my.story --save my.walkthrough",
        "boot my.story --terminal --disk --save part.cas",
        "boot my.story --terminal --rom rom.png --screenshot rom.png",
        "boot my.story --terminal --disk --save both.png --screenshot both.png",
    ] {
        folder.refuse(arguments, 2, "would overwrite");
    }
    fs::hard_link(folder.path("part.svg"), folder.path("link.svg")).unwrap();
    folder.succeed("map my.story -o link.svg");
    assert_eq!(folder.read("part.svg"), b"room hall \"Hall\"");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file_and_no_other() {
    let folder = Folder::with("old.svg", "the old map");
    let mut shell = std::process::Command::new("sh");
    let line = "ulimit -f 1 && exec \"$0\" map cloak -o old.svg";
    shell.args(["-c", line, env!("CARGO_BIN_EXE_rushlight")]).current_dir(folder.path(""));
    let Outcome { status, errors, .. } = Outcome::of(&mut shell);
    assert!(status == Some(1) && errors.contains("cannot write old.svg"), "{errors}");
    assert_eq!(folder.list(""), ["old.svg"]);
    assert_eq!(folder.read("old.svg"), b"the old map");
}

#[test]
fn a_name_or_a_text_cannot_drive_the_terminal() {
    // Windows forbids ESC in a name, but not these: its one-character form, and an override.
    let (name, marks) = ("a\u{9b}2J\u{202e}b", ['\x1b', '\u{9b}', '\u{202e}']);
    let text = "\x1b[2J\u{9b}2J\u{202e}";
    let folder =
        Folder::with(&format!("{name}.dat"), format!("\u{feff}{}", Hall::reading(text).dat()));
    folder
        .write(&format!("{name}.story"), format!("title \"{text}\"\ntest \"{text}\"\n  > {text}"));
    folder.write("script", "read\nsave game");
    for command in ["play --script script", "check", "test", "map", "import", "inspect"] {
        for extension in ["dat", "story"] {
            let Outcome { output, errors, .. } =
                folder.run(&format!("{command} {name}.{extension}"));
            let said = output + &errors;
            assert!(!said.is_empty() && !said.contains(marks), "{command}: {said:?}");
        }
    }
}

#[test]
fn a_failed_export_leaves_the_old_file() {
    let folder = Folder::with("game.cas", "the old tape");
    fs::create_dir(folder.path("folder.cas")).unwrap();
    folder.refuse("export lowtide -o game.cas --machine apple2", 1, "for the TRS-80");
    folder.refuse("export lowtide -o folder.cas", 1, "not a plain file");
    folder.refuse("export lowtide -o nowhere/game.cas", 1, "folder does not exist");
    assert_eq!(folder.read("game.cas"), b"the old tape");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    folder.write("script", "look");
    folder.write("won.dat", LOWTIDE);
    folder.write("won.walkthrough", WALKTHROUGH);
    for command in [
        "play game.dat --script script",
        "boot game.dat --script script",
        "size game.dat",
        "export game.dat -o out.cas",
        "export game.dat -o out.html",
        "inspect out.cas",
        "check game.dat",
        "test won.dat",
        "map game.dat",
        "import game.dat",
        "new tower",
        "completions bash",
        "--help",
    ] {
        let (_, writer) = io::pipe().unwrap();
        let output = folder.command(command).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}
