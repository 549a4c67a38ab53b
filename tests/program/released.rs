//! Saves of format version 1, which every release must restore. Never make those in
//! `tests/saves/` anew, or edit their games.

use std::fs;
use std::path::Path;

use crate::support::*;

/// Each game, the commands that led to its save, a command that then ends it, and the ending.
const SAVES: [(&str, &str, &str, &str); 4] = [
    ("mill.story", "take key\nwear apron\npush bell\nn\nopen chest", "jump", "miller comes home"),
    ("shed.story", "take spade\ndrop spade\ntake pot\ne", "take twine", "beans are tied up"),
    ("chapel.dat", "get coin\nring bell\nn", "pray", "offering is accepted"),
    ("pantry.json", "get cup\nring bell\nn", "pour cup", "Tea is served"),
];

fn copy_of_fixtures() -> Folder {
    let folder = Folder::default();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saves")).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

#[test]
fn each_kind_of_game_plays_on_from_its_save() {
    let folder = copy_of_fixtures();
    for (game, before, last, ending) in SAVES {
        let save = format!("{}.sav", game.split_once('.').unwrap().0);
        let after = format!("i\nscore\n{last}");
        let resumed =
            folder.transcript(HOST, &format!("{game} --save {save}"), &format!("restore\n{after}"));
        assert!(says(&resumed, ending), "{resumed}");

        let script = format!("{before}\nsave game\n{after}");
        let unbroken = folder.transcript(HOST, &format!("{game} --save new.sav"), &script);
        assert!(turns(&unbroken).ends_with(&turns(&resumed)[2..]), "{unbroken}\n{resumed}");
        assert_eq!(folder.read("new.sav"), folder.read(&save), "{game} saves other bytes now");
    }
}

#[test]
fn a_disk_boots_gives_up_its_save_and_passes_it_to_a_new_export() {
    let folder = copy_of_fixtures();
    let wins = || says(&folder.transcript("boot", "mill.jv1", "restore 2\njump"), "You have won");
    assert!(wins());
    folder.succeed("inspect mill.jv1 --slot 2 --take taken.sav");
    assert_eq!(folder.read("taken.sav"), folder.read("mill.sav"));
    let told = folder.succeed("export mill.story -o mill.jv1").output;
    assert!(told.contains("Kept the saved game in slot 2") && wins(), "{told}");
}
