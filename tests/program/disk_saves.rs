//! Saves on a disk: slots, failures and power cuts.

use rushlight_emulator::Machine as Emulator;
use rushlight_machines::disk::{GameDisk, address};
use rushlight_machines::{Machine, Medium, Target};
use rushlight_media::disk::{Disk, Flaw};

use crate::stage::DiskStage;
use crate::support::*;

const MACHINES: [Machine; 3] = [Machine::Trs80, Machine::Trs80Model3, Machine::Apple2];

/// Its save takes two sectors, and each step east changes both.
fn story(title: &str) -> String {
    let mut source = format!("title \"{title}\"\nparser two words\nstart in room0\n");
    source.extend((0..120).map(|number| format!("number count{number} 0 to 9\n")));
    for room in 0..4 {
        let next = (room + 1) % 4;
        source += &format!("room room{room} \"Cell {room}\"\n  \"Bare.\"\n  east to room{next}\n");
    }
    source += "every turn:\n";
    source.extend((0..120).map(|number| format!("  add 1 to count{number}\n")));
    source
}

fn stage(machine: Machine) -> DiskStage {
    let stage = DiskStage::new(
        &story("Cells"),
        Target { medium: Medium::Disk, ..Target::smallest(machine) },
    );
    assert!(stage.game.label.save_size > 256);
    stage
}

fn answer(emulator: &mut Emulator, command: &str) -> String {
    turns(&emulator.run_script(command).unwrap().text).last().unwrap().to_string()
}

/// The room that RESTORE leads to.
fn restored(emulator: &mut Emulator, command: &str) -> Option<usize> {
    let answer = answer(emulator, command);
    (0..4).find(|room| says(&answer, "Restored") && says(&answer, &format!("Cell {room}")))
}

/// The machine as it is at each moment of a save when the disk has changed.
fn moments_of_a_save(mut emulator: Emulator, step_milliseconds: u64) -> Vec<Emulator> {
    let mut moments = vec![emulator.clone()];
    emulator.type_text("save\n").unwrap();
    while !emulator.is_waiting_for_key() {
        emulator.run(emulator.model().cycles_per_second() * step_milliseconds / 1000).unwrap();
        if emulator.disk() != moments.last().unwrap().disk() {
            moments.push(emulator.clone());
        }
    }
    assert!(says(&answer(&mut emulator, ""), "Saved."));
    moments
}

fn has_flaw(disk: &Disk) -> bool {
    disk.kind.addresses().any(|address| disk.sector(address).unwrap().flaw.is_some())
}

fn survives_power_cuts(machine: Machine) {
    let DiskStage { mut emulator, game, .. } = stage(machine);
    let with = |disk: &Disk| {
        let mut fresh = emulator.clone();
        fresh.change_disk(Some(disk.clone()));
        fresh
    };
    let mut playing = with(&game.disk);
    playing.run_script("east\nsave\neast").unwrap();
    let (mut rooms, mut torn) = (Vec::new(), Vec::new());
    for mut cut in moments_of_a_save(playing, 3) {
        cut.power_cycle();
        let disk = cut.disk().unwrap().clone();
        cut.boot(disk.clone(), Some(game.label.entry)).unwrap();
        rooms.push(restored(&mut cut, "restore"));
        torn.extend(has_flaw(&disk).then_some((disk, rooms[rooms.len() - 1])));
    }
    assert!(torn.len() >= 8, "only {} cuts fell inside a sector", torn.len());
    assert!(rooms.is_sorted(), "{rooms:?}");
    assert_eq!((rooms[0], rooms[rooms.len() - 1]), (Some(1), Some(2)));

    // With either copy already torn, a second cut must not take the other.
    for (disk, room) in [&torn[0], &torn[torn.len() - 1]] {
        let mut playing = with(disk);
        playing.run_script("east\neast\neast").unwrap();
        for cut in moments_of_a_save(playing, 7) {
            let found = restored(&mut with(cut.disk().unwrap()), "restore");
            assert!(found == *room || found == Some(3), "{found:?}");
        }
    }
    assert_eq!(restored(&mut emulator, "restore"), None);
}

#[test]
fn a_power_cut_leaves_the_old_game_or_the_new_on_a_model_1() {
    survives_power_cuts(Machine::Trs80);
}

#[test]
fn a_power_cut_leaves_the_old_game_or_the_new_on_a_model_3() {
    survives_power_cuts(Machine::Trs80Model3);
}

#[test]
fn a_power_cut_leaves_the_old_game_or_the_new_on_an_apple() {
    survives_power_cuts(Machine::Apple2);
}

#[test]
fn each_failure_is_named_and_play_goes_on() {
    for machine in MACHINES {
        let DiskStage { mut emulator, game, .. } = stage(machine);
        emulator.run_script("east\nsave\neast").unwrap();
        let good = emulator.disk().unwrap().clone();
        let mut protected = good.clone();
        protected.is_protected = true;
        let spoil = |copies: &[u16]| {
            let mut disk = good.clone();
            for &first in copies {
                disk.sector_mut(address(disk.kind, first)).unwrap().flaw = Some(Flaw::Missing);
            }
            Some(disk)
        };
        let other = DiskStage::new(&story("Other"), game.label.target);
        let mut others = other.emulator;
        others.run_script("save").unwrap();

        for (disk, command, words) in [
            (None, "save", "No disk. Not saved."),
            (None, "restore", "No disk."),
            (Some(protected), "save", "The disk is protected. Not saved."),
            (spoil(&game.label.copies), "save", "Bad sector. Not saved."),
            (spoil(&game.label.copies), "restore", "Bad sector."),
            (others.disk().cloned(), "save", "Wrong disk. Not saved."),
            (others.disk().cloned(), "restore", "no good save of this game"),
            (Some(good.clone()), "restore 2", "no good save of this game"),
            (Some(good.clone()), "save 0", "Slots are 1 to 9. Not saved."),
        ] {
            emulator.change_disk(disk.clone());
            let found = answer(&mut emulator, command);
            assert!(says(&found, words), "{machine}: {found}");
            assert!(says(&answer(&mut emulator, "look"), "Cell 2"), "{machine}, {words}");
            assert!(emulator.disk() == disk.as_ref(), "{machine}, {words}");
        }
        emulator.change_disk(spoil(&game.label.copies[..1]));
        assert_eq!(restored(&mut emulator, "restore"), Some(1), "{machine}");
        assert_eq!(emulator.disk_warnings(), [""; 0]);
    }
}

#[test]
fn slots_are_kept_apart_and_move_between_the_machines_and_the_host() {
    let runners = [HOST, "boot --disk", "boot --disk --machine apple2"];
    let folder = Folder::default();
    for (saver, slot) in runners.into_iter().zip(["", "2", "game 9"]) {
        let steps = "wait\n".repeat(slot.len());
        folder.transcript(saver, "cloak", &format!("{steps}save {slot}"));
    }
    for runner in runners {
        let script = "restore 9\nscore\nrestore 2\nscore\nrestore\nscore\nrestore 3\nsave 10";
        let transcript = folder.transcript(runner, "cloak", script);
        let expected =
            [(2, "Turns: 6"), (4, "Turns: 1"), (6, "Turns: 0"), (7, "no good save"), (8, "10")];
        for (turn, words) in expected {
            assert!(says(turns(&transcript)[turn], words), "{runner}:\n{transcript}");
        }
    }
    assert_eq!(folder.list("saves").len(), 3);
}

#[test]
fn export_keeps_the_saves_on_a_disk_or_refuses() {
    let folder = Folder::with("cells.story", story("Cells"));
    folder.write("other.story", story("Other"));
    for name in ["cells.dmk", "cells.woz"] {
        folder.succeed(&format!("export cells.story -o {name}"));
        folder.transcript("boot", name, "east\nsave 4");
        let before = folder.read(name);
        folder.refuse(&format!("export other.story -o {name}"), 1, "holds saves of Cells");
        assert!(folder.read(name) == before);

        folder.write("new.story", story("Cells").replace("Bare.", "Swept."));
        assert!(folder.succeed(&format!("export new.story -o {name}")).output.contains("slot 4"));
        let transcript = folder.transcript("boot", name, "restore 4\nlook");
        assert!(says(turns(&transcript)[2], "Cell 1 Swept."), "{transcript}");
        let (disk, _) = rushlight_machines::disk::read(&folder.read(name), "").unwrap().unwrap();
        assert_eq!(GameDisk::on(&disk).unwrap().unwrap().saves().count(), 1);
    }
    assert!(!folder.path("saves").exists());
}
