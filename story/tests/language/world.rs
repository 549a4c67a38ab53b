//! Rooms, things, doors and people.

use std::collections::BTreeSet;

use rushlight_story::Dice;

use crate::{begin, common, plays, plays_with, story};

#[test]
fn the_header_names_the_game_and_its_start() {
    let source = r#"
title "Fog"
author "Anon"
start in yard
at start: "Dawn."
room hall "Hall"
room yard "Yard"
  "Wet stones."
  in to hall"#;
    let opening = common::play(&story(source), Dice::Fixed(0)).printed();
    assert!(opening.starts_with("Fog, by Anon\n\nDawn.\nYard\nWet stones."), "{opening}");
    assert_eq!(story(crate::HALL).title, "my");
}

#[test]
fn a_story_is_told_in_either_person() {
    let source = "room hall \"Hall\"\ninstead of wait: \"[You|I] wait.\"\n";
    plays(source, "wait => You wait.\n i => ~You");
    plays(&format!("first person\n{source}"), "wait => I wait.\n i => ~I'm");
}

#[test]
fn exits_may_be_one_way_guarded_or_refused() {
    let source = r#"
flag lowered
room bank "Bank"
  north to keep and back when lowered else "The bridge is up."
  east "Brambles."
  down to ditch
  thing winch "winch"
    instead of turn: now lowered
room keep "Keep"
room ditch "Ditch""#;
    plays(
        source,
        "e => Brambles.
         n => The bridge is up.
         turn winch; n => ~Keep
         s => ~Bank
         d => ~Ditch
         u => !Bank",
    );
}

#[test]
fn a_door_has_one_state_for_both_sides() {
    let source = r#"
room hall "Hall"
  thing key "iron key"
  thing pin "pin"
room vault "Vault"
door oak_door "oak door"
  from hall north to vault
  locked with key"#;
    plays(
        source,
        "n => !Vault
         open door => ~locked
         take all; unlock door with pin; open door; n => !Vault
         unlock door with key; open door; n => ~Vault
         close door; s => !Hall
         open door; s => ~Hall",
    );
}

#[test]
fn things_start_where_they_are_put() {
    let source = r#"
room hall "Hall"
  thing box "box"
    container, openable, open
    thing bead "bead"
thing desk "desk"
  in hall, supporter
thing pen "pen"
  on desk
thing hat "hat"
  worn by player
thing map "map"
  carried by player
instead of wait when bead is in box and box is open and pen is on desk and player wears hat and
    map is carried and bead is inside hall: "All in place.""#;
    plays(source, "z => All in place.\n take pen; z => !All in place.");
}

#[test]
fn articles_are_inferred_or_given() {
    let source = r#"
room hall "Hall"
  thing egg "egg"
  thing hour "hourglass"
    article "an"
  thing unicorn "unicorn"
    article "a"
  thing sand "sand"
    article "some"
  thing keys "keys"
    plural
  person ada "Ada", also she
instead of wait: "[A egg], [a hour], [a unicorn], [a sand], [a keys], [the ada]. [The egg].""#;
    plays(source, "z => An egg, an hourglass, a unicorn, some sand, some keys, Ada. The egg.");
}

#[test]
fn a_thing_is_introduced_until_it_is_moved() {
    let source = r#"
room hall "Hall"
  thing coin "coin"
    initially "Something glints."
  scenery arch "arch"
    "Norman.""#;
    plays(
        source,
        "look => ~Something glints.
         look => !arch
         x arch => Norman.
         take coin; drop coin; look => !glints
         look => ~a coin",
    );
}

#[test]
fn a_timed_lamp_lights_a_dark_room() {
    let source = r#"
room hall "Hall"
  down to cellar
room cellar "Cellar"
  dark
thing lamp "brass lamp", also lantern
  in hall
  switchable
  gives light when on
  timer fuel 4 turns, runs when lamp is on
    at 2: nearby "The lamp is dimming."
    at 0:
      nearby "The lamp dies."
      now lamp is off
  instead of switch on when fuel is 0:
    "It is spent.""#;
    plays(
        source,
        "take lantern; d => !Cellar
         switch on lamp => ~Cellar
         z => ~The lamp is dimming.
         z => !lamp
         z => ~The lamp dies.
         look => !Cellar
         switch on lamp => It is spent.",
    );
}

#[test]
fn darkness_can_be_a_condition() {
    let source = r#"
room hall "Hall"
  dark when player wears hood
  thing hood "hood"
    wearable
instead of wait: "[if dark]Black[else]Bright[end].""#;
    plays(source, "z => Bright.\n wear hood; z => ~Black.\n remove hood; z => ~Bright.");
}

#[test]
fn a_thing_can_lead_somewhere() {
    let source =
        "room hall \"Hall\"\n  scenery shack \"shack\"\n    leads to den\nroom den \"Den\"";
    plays(source, "go shack => ~Den");
}

#[test]
fn people_answer_and_take_orders() {
    let source = r#"
room lair "Robber's Lair"
  thing wine "wine"
  thing stone "stone"
  person thief "shabby thief", also robber, he
    mood is one of prowling, asleep
    when asked about lair, "gold": "He taps his nose."
    when asked about wine: "He licks his lips."
    when asked about anything when asleep: "He snores."
    when told about "law": "He pales."
    when told to take stone: obey
    when told to anything: "He takes no orders."
    after give wine to thief:
      now thief is asleep
      "He drinks."
instead of wait when stone is carried by thief: "He has it.""#;
    plays(
        source,
        "ask thief about lair => He taps his nose.
         ask him about gold => He taps his nose.
         ask robber about wine => He licks his lips.
         tell thief about law => He pales.
         ask thief about stone => !snores
         thief, take wine => He takes no orders.
         thief, take stone; z => ~He has it.
         take wine; give wine to thief => ~He drinks.
         ask thief about stone => He snores.",
    );
}

const CAVES: &str = r#"
region caves: hub, east_cave, west_cave, vault, ledge
room hub "Hub"
  east to east_cave and back
  west to west_cave and back
  up to garden and back
  down to ledge and back when not player has cheese
room east_cave "East"
room west_cave "West"
room vault "Vault"
room garden "Garden"
room ledge "Ledge"
door gate "gate"
  from hub north to vault
thing cheese "cheese"
  carried by player
meta action "where":
  let den be place of rat
  "[den]"
person rat "rat"
  in hub
"#;

fn caves(wandering: &str) -> String {
    [CAVES, wandering].concat()
}

#[test]
fn a_wanderer_keeps_to_its_region_and_to_clear_ways() {
    let mut player = begin(&caves("  wanders caves"), Dice::Seeded(1));
    let mut haunts = |commands| {
        player.types(commands);
        let visits = (0..200).map(|_| (player.types("z"), player.types("where")).1);
        Vec::from_iter(BTreeSet::from_iter(visits)).join(" ")
    };
    assert_eq!(haunts("z"), "East Hub West");
    assert_eq!(haunts("open gate; drop cheese"), "East Hub Ledge Vault West");
}

#[test]
fn a_wanderer_is_seen_to_come_and_go() {
    let script = "z => ~The rat leaves.\n z => ~A rat arrives.\n u => ~Garden\n z; z => !rat";
    plays(&caves("  wanders caves"), script);
    let own = "  wanders caves 1 turn in 2 when cheese is carried
    arriving \"Squeak.\"
    leaving \"Scuttle.\"";
    plays(&caves(own), "z => ~Scuttle.\n z => ~Squeak.\n drop cheese; z => !Scuttle.");
    plays_with(Dice::Fixed(50), &caves(own), "z; z; z => !Scuttle.");
}

#[test]
fn included_files_are_read_once_from_beside_their_includer() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("parts")).unwrap();
    write("parts/hall.story", "include \"hat.story\"\nroom hall \"Hall\"");
    write("parts/hat.story", "include \"hall.story\"\nthing hat \"hat\"\n  in hal");
    let main = b"include \"parts/hall.story\"\ninclude \"parts\\hat.story\"";
    let compile = || rushlight_story::compile(&folder.path().join("main.story"), main);
    assert!(compile().unwrap_err().to_string().contains("hat.story:3:6"));
    write("parts/hat.story", "thing hat \"hat\"\n  in hall");
    assert_eq!(compile().unwrap().names.iter().filter(|name| *name == "hat").count(), 1);
}

#[test]
fn a_thing_that_leads_somewhere_is_no_way_round_a_door() {
    let source = r#"
room yard "Yard"
  scenery tower "tower"
    leads to hall
room hall "Hall"
door gate "gate"
  from yard north to hall
"#;
    plays(source, "enter tower => The gate is shut.\nopen gate; enter tower => ~Hall");
}
