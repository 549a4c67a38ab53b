//! Each run of the program is a fresh machine, so a save must outlast the power.

use std::fs;

use rushlight_media::{Baud, Signal, apple, cas, wav};

use crate::fixtures::Hall;
use crate::support::*;

const PROGRESS: &str = "get coin\nn\nsave game\n";
const RESUME: &str = "restore\ni\nlook\n";

fn has_resumed(transcript: &str) -> bool {
    let [_, answer, load, room] = turns(transcript)[..] else { panic!("{transcript}") };
    let has_resumed = says(answer, "Restored");
    assert_eq!(says(answer, "no good save"), !has_resumed, "{transcript}");
    assert_eq!(says(load, "Old coin"), has_resumed, "{transcript}");
    assert_eq!(says(room, "yard"), has_resumed, "{transcript}");
    has_resumed
}

/// Changes one bit of the saved state, and records it as cleanly as before.
fn damage(runner: &str, file: &[u8]) -> Vec<u8> {
    let flip = |mut block: Vec<u8>| {
        block[rushlight_engine::format::HEADER_SIZE] ^= 1;
        block
    };
    match runner {
        HOST => flip(file.to_vec()),
        TRS80 => {
            let block = cas::decode(&wav::read(file).unwrap()).unwrap().1.bytes;
            wav::write(&cas::signal(&cas::write(&flip(block), Baud::Low), Baud::Low))
        }
        _ => {
            let block = apple::records(&wav::read(file).unwrap()).remove(0).bytes;
            let mut signal = Signal::default();
            apple::push_record(&mut signal, &flip(block), apple::LEADER_SECONDS);
            wav::write(&signal)
        }
    }
}

fn check_saves(runner: &str) {
    // The same file name and the same layout, but another game.
    let folder = Folder::with("one/game.dat", Hall::reading("One.").dat());
    folder.write("two/game.dat", Hall::reading("Two.").dat());
    let resumes = |game: &str| has_resumed(&folder.transcript(runner, game, RESUME));

    assert!(!resumes("one/game.dat"), "the tape is silent, and a key gets out of it");
    folder.write("progress.txt", PROGRESS);
    let told = folder.succeed(&format!("{runner} one/game.dat --script progress.txt")).errors;
    let [name] = &folder.list("saves")[..] else { panic!("one save makes one file") };
    assert!(told.contains(name), "{told}");
    let save = format!("saves/{name}");

    let other = folder.transcript(runner, "two/game.dat", "save game\nget coin\nrestore\ni");
    assert!(!says(turns(&other)[4], "Old coin"), "{other}");
    assert_eq!(folder.list("saves").len(), 2);
    assert_eq!(folder.list("one"), ["game.dat"]);
    assert!(resumes("one/game.dat"));

    assert!(!resumes(&format!("two/game.dat --save {save}")));
    folder.write(&save, damage(runner, &folder.read(&save)));
    assert!(!resumes("one/game.dat"));
    folder.write(&save, "not a save at all");
    assert!(!resumes("one/game.dat"));
}

#[test]
fn saves_on_the_host() {
    check_saves(HOST);
}

#[test]
fn saves_on_the_trs80() {
    check_saves(TRS80);
}

#[test]
fn saves_on_the_apple() {
    check_saves(APPLE2);
}

#[test]
fn a_tape_saved_on_one_model_is_restored_on_the_other() {
    for (older, newer) in [(TRS80, "boot --machine trs80-3"), (APPLE2, "boot --machine apple2e")] {
        let folder = Folder::with("game.dat", Hall::default().dat());
        folder.transcript(newer, "game.dat --save mine.wav", PROGRESS);
        assert!(!folder.path("saves").exists());
        assert!(has_resumed(&folder.transcript(older, "game.dat --save mine.wav", RESUME)));
    }
}

#[test]
fn a_save_that_cannot_be_written_is_an_error_and_keeps_the_last_one() {
    for (runner, save) in [(HOST, "mine.sav"), (TRS80, "mine.wav")] {
        let folder = Folder::with("game.dat", Hall::default().dat());
        folder.transcript(runner, &format!("game.dat --save {save}"), PROGRESS);
        let good = folder.read(save);
        let mut permissions = fs::metadata(folder.path(save)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(save), permissions).unwrap();

        folder.write("again.txt", "save game");
        folder.refuse(
            &format!("{runner} game.dat --save {save} --script again.txt"),
            1,
            "read-only",
        );
        assert!(folder.read(save) == good);
    }
}

#[test]
fn a_title_with_slashes_saves_in_the_usual_folder() {
    let folder = Folder::with("my.story", "title \"../Either/Or\"\nroom hall \"Hall\"");
    folder.transcript(HOST, "my.story", "save");
    assert!(folder.list("saves")[0].starts_with("..-Either-Or-"));
}
