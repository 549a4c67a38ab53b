//! Saves and labels that pass their checksums, and yet cannot be true.

use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE, checksum};
use rushlight_machines::disk::{Contents, GameDisk};
use rushlight_machines::{Machine, Medium, Target, build};
use rushlight_story::{Dice, Packing, Quirks, pack, read};

use crate::support::*;

const STORY: &str = "room hall \"Hall\"\n  thing hat \"hat\"\n";

fn model() -> rushlight_story::Model {
    read("my.story".as_ref(), STORY.as_bytes(), Quirks::default()).unwrap()
}

#[test]
fn an_impossible_save_is_refused_and_play_goes_on() {
    let packed = pack(&model(), Packing::for_host(Dice::Timed)).unwrap();
    let story = packed.story();
    let last = story.last_thing.0;
    let place_of_last = story.parents_at - story.block_at + usize::from(last - story.first_thing.0);
    for (at, value, cause) in [
        (place_of_last, last, "a thing is inside itself"),
        (place_of_last, last + 1, "it names a room or thing that the game lacks"),
        (HEADER_SIZE, 255, "it names a room or thing that the game lacks"),
    ] {
        let mut block = story.initial.to_vec();
        block[at] = value;
        let sum = checksum(&block[HEADER_SIZE..]);
        block[STAMP_SIZE..HEADER_SIZE].copy_from_slice(&sum.to_le_bytes());
        let folder = Folder::with("my.story", STORY);
        folder.write("my.sav", block);
        let transcript = folder.transcript("play --save my.sav", "my.story", "restore\ntake hat\n");
        assert!(transcript.contains(&format!("The save is damaged: {cause}.")), "{transcript}");
        assert!(!says(&transcript, "Restored") && says(&transcript, "Taken"), "{transcript}");
    }
}

#[test]
fn a_label_whose_slots_lie_on_something_else_is_damaged() {
    let target = Target { medium: Medium::Disk, ..Target::smallest(Machine::Trs80) };
    let mut image = build(&model(), target, Dice::Timed).unwrap();
    let sound = image.disk.clone().unwrap();
    let [first, second] = sound.copies;
    for (copies, is_sound) in [([first, second], true), ([1, second], false), ([first; 2], false)] {
        image.disk = Some(Contents { copies, ..sound.clone() });
        let found = GameDisk::on(&GameDisk::new(&image).unwrap().disk);
        let damage = "the disk's label, from track 34, sector 0, is damaged";
        assert_eq!(found.err().map(|it| it.to_string()), (!is_sound).then(|| damage.to_owned()));
    }
}
