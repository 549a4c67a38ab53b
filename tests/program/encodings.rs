//! Files as people save them give the same game, or a message that names the cause.

use crate::fixtures::Hall;
use crate::support::*;
use crate::watch::STORY;

fn as_saved(clean: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("{marked}\x1a").into(),
        format!("\u{feff}{}", clean.replace('\n', "\r")).into(),
        format!("\u{feff}{}", clean.trim_end()).into(),
        format!("\u{feff}{}\x1a", clean.trim_end()).into(),
    ]
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn commands_from_a_file_or_from_standard_input() {
    let folder = Folder::with("game.dat", Hall::reading("Well met.").dat());
    let clean = "r\u{e9}ad\n\nn\n";
    let expected = folder.transcript(HOST, "game.dat", clean);
    assert!(says(&expected, "Well met.") && turns(&expected).len() == 4);
    for variant in as_saved(clean) {
        folder.write("saved", &variant);
        assert_eq!(folder.succeed("play game.dat --script saved").output, expected, "{variant:?}");
        assert_eq!(folder.feed("play game.dat", "saved").output, expected, "{variant:?}");
    }
    folder.write("saved", latin_1("n\nread caf\u{e9}"));
    folder.refuse("play game.dat --script saved", 1, "saved: line 2 is not UTF-8");
    assert!(folder.feed("play game.dat", "saved").errors.contains("line 2 is not UTF-8"));
}

#[test]
fn a_dat_games_accents_are_never_misread() {
    let game = Hall::reading("Caf\u{e9} ferm\u{e9}.").dat();
    for variant in as_saved(&game).into_iter().chain([latin_1(&game)]) {
        let transcript = Folder::with("game.dat", variant).transcript(HOST, "game.dat", "read");
        assert!(transcript.contains("Cafe ferme."), "{transcript}");
    }
    Folder::with("game.dat", &game).refuse("play game.dat", 1, "has '\u{e9}' in UTF-8");
    let unmarked = Vec::from_iter(game.encode_utf16().flat_map(u16::to_le_bytes));
    Folder::with("game.dat", unmarked).refuse("play game.dat", 1, "UTF-16 with no byte-order");
}

#[test]
fn a_json_game() {
    let game = include_str!("../saves/pantry.json");
    let play = |bytes: &[u8]| Folder::with("A.JSON", bytes).transcript(HOST, "A.JSON", "ring bell");
    let expected = play(game.as_bytes());
    as_saved(game).iter().for_each(|variant| assert_eq!(play(variant), expected));
}

#[test]
fn a_story_its_include_and_its_walkthrough_in_capitals() {
    let [_, utf_16, ..] = as_saved(STORY);
    let folder = Folder::with("\u{c9}t\u{e9}/Mes Lieux.STORY", utf_16);
    folder.write("\u{c9}t\u{e9}/MY.STORY", "include \"Mes Lieux.STORY\"\r\n\x1a");
    folder.write("\u{c9}t\u{e9}/MY.WALKTHROUGH", "NORTH\r\nJUMP\r\n\x1a");
    let output = folder.succeed("test \u{c9}t\u{e9}/MY.STORY --refresh").output;
    assert!(output.starts_with("ok      walkthrough (stored)"), "{output}");

    let stored = "\u{c9}t\u{e9}/MY.transcripts/walkthrough.txt";
    let [.., with_end] = as_saved(&String::from_utf8(folder.read(stored)).unwrap());
    folder.write(stored, with_end);
    folder.succeed("test \u{c9}t\u{e9}/MY.STORY");
}
