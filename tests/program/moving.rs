//! A saved game moves between the TRS-80, the Apple II and the host, and nothing is lost on the way.

use rushlight_media::disk::{Disk, Format};

use crate::fixtures::Hall;
use crate::support::*;

/// A place where a game is played, and what `inspect` is given to reach its save.
struct Place {
    runner: &'static str,
    game: &'static str,
    save: &'static str,
    slot: &'static str,
    is_disk: bool,
}

const ON_HOST: Place = Place {
    runner: HOST,
    game: "game.dat --save host.sav",
    save: "host.sav",
    slot: "",
    is_disk: false,
};

/// Each place makes a position of its own, which the other two must restore.
fn check_moves(folder: &Folder, places: [Place; 3], receive: impl Fn(&Place)) {
    let positions = [("get coin", false, true), ("n", true, false), ("get coin\nn", true, true)];
    for (from, (moves, is_in_yard, has_coin)) in places.iter().zip(positions) {
        folder.transcript(from.runner, from.game, &format!("{moves}\nsave game {}", from.slot));
        let slot = if from.is_disk { format!("--slot {}", from.slot) } else { String::new() };
        folder.succeed(&format!("inspect {} {slot} --take moved.sav --replace", from.save));
        for to in places.iter().filter(|to| to.save != from.save) {
            receive(to);
            let script = format!("restore {}\ni\nlook", to.slot);
            let transcript = folder.transcript(to.runner, to.game, &script);
            let [_, answer, load, room] = turns(&transcript)[..] else { panic!("{transcript}") };
            assert_eq!(
                (says(answer, "Restored"), says(room, "yard"), says(load, "Old coin")),
                (true, is_in_yard, has_coin),
                "{} to {}: {transcript}",
                from.save,
                to.save
            );
        }
    }
}

#[test]
fn a_save_from_each_restores_on_the_other_two_through_tapes() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    folder.succeed("export game.dat -o game.cas");
    folder.succeed("export game.dat -o game.wav --machine apple2");
    let on_tape = |game, save| Place { runner: "boot", game, save, ..ON_HOST };
    let trs80 = on_tape("game.cas --save trs80.wav", "trs80.wav");
    let apple = on_tape("game.wav --save apple2.wav", "apple2.wav");
    check_moves(&folder, [trs80, apple, ON_HOST], |to| {
        let machine = to.save.strip_suffix(".wav").map(|name| format!("--machine {name}"));
        let machine = machine.unwrap_or_default();
        folder.succeed(&format!("inspect moved.sav --take {} {machine} --replace", to.save));
    });
    let output = folder.succeed("inspect apple2.wav").output;
    assert!(says(&output, "saved game on an Apple II tape"), "{output}");
    folder.refuse("inspect host.sav --take game.wav --replace", 1, "holds a program");
    folder.refuse("inspect game.cas --take new.sav", 1, "not a saved game");

    folder.succeed("inspect apple2.wav --take save.cas");
    folder.succeed("inspect save.cas --take back.sav");
    assert_eq!(folder.read("back.sav"), folder.read("host.sav"));
}

#[test]
fn a_save_from_each_restores_on_the_other_two_through_disks() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    let on_disk = |game, slot| {
        folder.succeed(&format!("export game.dat -o {game}"));
        Place { runner: "boot", game, save: game, slot, is_disk: true }
    };
    check_moves(&folder, [on_disk("game.jv1", "2"), on_disk("game.woz", "9"), ON_HOST], |to| {
        folder.succeed(&match to.is_disk {
            true => format!("inspect {} --slot {} --put moved.sav --replace", to.save, to.slot),
            false => format!("inspect moved.sav --take {} --replace", to.save),
        });
    });
}

#[test]
fn no_save_is_lost_and_no_bad_one_is_moved() {
    let folder = Folder::with("game.dat", Hall::reading("One.").dat());
    folder.write("other.dat", Hall::reading("Two.").dat());
    folder.transcript(HOST, "game.dat --save first.sav", "save game");
    folder.transcript(HOST, "game.dat --save second.sav", "n\nsave game");
    folder.transcript(HOST, "other.dat --save other.sav", "save game");
    let (first, second) = (folder.read("first.sav"), folder.read("second.sav"));
    let mut damaged = first.clone();
    *damaged.last_mut().unwrap() ^= 1;
    folder.write("damaged.sav", damaged);
    folder.succeed("export game.dat -o game.dmk");
    folder.succeed("inspect first.sav --take first.wav --machine apple2");
    folder.succeed("inspect game.dmk --put first.wav");
    let disk = folder.read("game.dmk");

    for (arguments, status, words) in [
        ("game.dmk --put second.sav", 1, "--replace"),
        ("game.dmk --put other.sav --replace", 1, "not a save of"),
        ("game.dmk --put damaged.sav --replace", 1, "checksum"),
        ("game.dmk --put game.dmk", 2, "would overwrite"),
        ("game.dmk --take second.sav", 1, "--replace"),
        ("game.dmk --take new.sav --slot 2", 1, "slot 2 is empty"),
        ("game.dmk --take new.txt", 2, "must end in"),
        ("first.sav --take ./first.sav --replace", 2, "would overwrite"),
        ("first.sav --take new.sav --slot 2", 2, "is for a disk"),
        ("first.sav --put second.sav", 1, "not a disk"),
        ("damaged.sav --take new.wav", 1, "checksum"),
        ("damaged.sav", 1, "damaged"),
    ] {
        folder.refuse(&format!("inspect {arguments}"), status, words);
    }
    folder.succeed("inspect game.dmk --put first.sav");
    folder.succeed("inspect game.dmk --take first.sav");
    assert!(folder.read("game.dmk") == disk);
    assert_eq!((folder.read("first.sav"), folder.read("second.sav")), (first, second));

    let mut protected = Disk::read(&disk, Format::Dmk).unwrap();
    protected.is_protected = true;
    folder.write("game.dmk", protected.write(Format::Dmk).unwrap());
    folder.refuse("inspect game.dmk --put second.sav --slot 2", 1, "write-protected");
}
