//! Games whose text stays on the disk.

use std::collections::BTreeSet;

use rushlight_machines::{Machine, Medium, Target};

use crate::stage::{DiskStage, host_transcript, pack_for_host};
use crate::support::large::{self, Large};
use crate::support::*;

fn tour(story: &Large, machine: Machine, ram_k: u8) {
    let target = Target { ram_k, medium: Medium::Disk, ..Target::smallest(machine) };
    let DiskStage { mut emulator, footprint, .. } = DiskStage::new(&story.source, target);
    let while_booting = emulator.sectors_read().len();
    let found = emulator.run_script(&story.tour).unwrap().text;
    let expected = host_transcript(&pack_for_host(&story.source), &story.tour);
    assert_same(&expected, &found, &target.to_string());

    let reads = &emulator.sectors_read()[while_booting..];
    let pages = BTreeSet::from_iter(reads).len();
    assert!(footprint.paged > footprint.total - footprint.resident(), "all the text was cached");
    assert!(pages < reads.len(), "no page was read twice");
    assert!(reads.len() < pages * 3 / 2, "{} reads of {pages} pages", reads.len());
    assert!(emulator.touched_ram() <= footprint.total);
    assert_eq!(emulator.disk_warnings(), [""; 0]);
}

#[test]
fn the_generated_stories_are_as_large_as_they_claim() {
    let story = large::with_sentences();
    assert!(story.prose >= 70_000 && story.words >= 600, "{}", story.prose);
    assert!(large::with_two_words().prose >= 40_000);
}

#[test]
fn a_large_story_plays_on_a_32k_trs80() {
    tour(&large::with_sentences(), Machine::Trs80, 32);
}

#[test]
fn a_large_story_plays_on_a_32k_apple() {
    tour(&large::with_sentences(), Machine::Apple2, 32);
}

#[test]
fn a_large_two_word_story_plays_at_16k() {
    tour(&large::with_two_words(), Machine::Trs80, 16);
    tour(&large::with_two_words(), Machine::Apple2, 16);
}

#[test]
fn a_paged_game_waits_for_its_own_disk() {
    let story = large::with_two_words();
    let target = Target { medium: Medium::Disk, ..Target::smallest(Machine::Trs80Model3) };
    let DiskStage { mut emulator, .. } = DiskStage::new(&story.source, target);
    let blank = rushlight_media::disk::Disk::blank(emulator.model().disk_kind());
    let own = emulator.change_disk(None);
    emulator.type_text("west\n").unwrap();
    for next in [Some(blank), own] {
        emulator.run_until_waiting().unwrap();
        assert!(says(&emulator.screen().last_line(), "can't read the game's disk"));
        emulator.change_disk(next);
        emulator.type_text(" ").unwrap();
    }
    emulator.run_until_waiting().unwrap();
    let found = emulator.run_script("look").unwrap().text;
    let expected = host_transcript(&pack_for_host(&story.source), "west\nlook");
    assert_eq!(letters(turns(&found).last().unwrap()), letters(turns(&expected)[2]));
}

#[test]
fn the_commands_choose_a_disk_for_a_game_that_needs_one() {
    let folder = Folder::with("ring.story", large::with_two_words().source);
    let report: serde_json::Value =
        serde_json::from_str(&folder.succeed("size ring.story --json").output).unwrap();
    let figure = |name: &str| report[name].as_u64().unwrap();
    let cache = figure("total") - figure("resident");
    assert!(cache > 0 && figure("paged") > cache, "{report}");
    folder.refuse("export ring.story -o ring.cas", 1, "a disk needs less");
    let on_host = folder.transcript(HOST, "ring.story", "east");
    assert_same(&on_host, &folder.transcript(APPLE2, "ring.story", "east"), "boot");
}

#[test]
fn a_story_with_more_than_a_trs80_can_address_goes_to_a_disk() {
    let folder = Folder::with("ring.story", large::towards_the_limits(100).source);
    assert!(says(&folder.succeed("check ring.story --ram 48").output, "with a disk"));
}
