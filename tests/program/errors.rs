//! Bad files and bad options get one line, and leave nothing behind.

use std::{fs, io};

use crate::fixtures::{Hall, LOWTIDE};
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
        folder.refuse(&format!("{runner} game.dat --script binary"), 1, "a script is text");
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
    for command in ["play --script script", "boot --script script", "size", "export -o out.cas"] {
        let (_, writer) = io::pipe().unwrap();
        let output =
            folder.command(&format!("{command} game.dat")).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    }
}
