//! `rushlight import`, and the classic stories that it writes.

use std::fmt::Write;
use std::path::Path;

use fastrand::Rng;

use crate::fixtures::{Hall, LOWTIDE, WALKTHROUGH};
use crate::support::imports::assert_import_plays_alike;
use crate::support::*;

fn imported(name: &str, game: impl AsRef<[u8]>) -> (Folder, String) {
    let folder = Folder::with(name, game);
    folder.succeed(&format!("import {name} -o game.story"));
    let story = String::from_utf8(folder.read("game.story")).unwrap();
    (folder, story)
}

#[test]
fn an_imported_game_is_won_alike_on_the_host_and_both_machines() {
    let (folder, _) = imported("lowtide.dat", LOWTIDE);
    let original = folder.transcript(HOST, "lowtide.dat --dice 49", WALKTHROUGH);
    assert!(says(&original, "You have won"));
    assert_eq!(folder.transcript(HOST, "game.story --dice 49", WALKTHROUGH), original);
    for machine in [TRS80, APPLE2] {
        let found = folder.transcript(machine, "game.story --dice 49", WALKTHROUGH);
        assert_same(&original, &found, machine);
    }
}

#[test]
fn names_come_from_the_games_text() {
    let things = ["Stop", "Stop", "3 \"\"odd\"\" bits", ""].map(String::from).into();
    let (_, story) = imported("hall.dat", Hall { things, ..Hall::reading("Dear me.") }.dat());
    let lines = [
        "room hall \"I'm in a hall\"\n  north to yard\n",
        "thing old_coin \"Old coin\"\n  in hall, handle \"coin\"\n",
        "thing stop_item \"Stop\"\n",
        "thing stop_item_2 \"Stop\"\n",
        "thing item_3_odd \"3 \\\"odd\\\" bits\"\n",
        "thing item \"\"\n  in hall, nameless\n",
        "verb \"read\":\n  \"Dear me.\"\n  stop\n",
        "verb \"inventory\", \"i\":\n",
        "  if noun is \"coin\" and player is in yard:\n",
    ];
    for line in lines {
        assert!(story.contains(line), "{line} is not in:\n{story}");
    }
}

#[test]
fn an_imported_game_can_be_extended_and_tested() {
    let (folder, story) = imported("hall.dat", Hall::default().dat());
    let more = r#"
room cellar "I'm in a cellar"
  up to yard and back

thing bell "Brass bell"
  in cellar, handle "bell"

number rings

verb "ring", "toll":
  if noun is "bell" and bell is carried:
    add 1 to rings
    "Dong! That makes [rings]."
    stop

test "the bell rings"
  start in yard
  > d
  > ring bell
  expect "can't do that yet"
  > get bell
  > toll bell
  expect "That makes 1."
  expect player is in cellar and rings is 1
"#;
    folder.write("game.story", story + more);
    assert!(folder.succeed("check game.story").output.contains("1 test passed"));
}

#[test]
fn an_edited_story_is_not_written_over() {
    let (folder, story) = imported("game.dat", Hall::default().dat());
    folder.succeed("import game.dat");
    folder.write("game.story", story.clone() + "# Mine.\n");
    folder.refuse("import game.dat", 1, "--replace");
    folder.refuse("import game.dat -o game.dat", 2, "must end in .story");
    folder.write("own.story", "room hall \"Hall\"");
    folder.refuse("import own.story -o other.story", 1, "a story already");
    folder.succeed("import game.dat --replace");
    assert_eq!(folder.read("game.story"), story.as_bytes());
}

/// Every condition and op in any order, with text that has all that needs escaping.
fn random_dat(dice: &mut Rng) -> String {
    let (items, lines, rooms, messages) = (11, 60, 4, 5);
    let text = |dice: &mut Rng| {
        let pieces =
            ["go", "Stop", " ", " ", "  ", "\n", "`", ".", ",", "#", "[if]", "\\", "7", "and"];
        (0..dice.usize(..60)).map(|_| dice.choice(pieces).unwrap()).collect::<String>()
    };
    let (limit, treasures, light) = (dice.i8(-1..5), dice.u8(..4), dice.u8(..60));
    let mut file =
        format!("0 {items} {lines} 18 {rooms} {limit} 1 {treasures} 3 {light} {messages} 2\n");
    for _ in 0..=lines {
        let verb = dice.choice([0, 0, 1, 2, 3, 10, 18]).unwrap();
        let noun = dice.choice([0, 0, 1, 7, 8, 9, 60]).unwrap();
        write!(file, "{} ", verb * 150 + noun).unwrap();
        for _ in 0..5 {
            let kind = if dice.u8(..4) == 0 { dice.u32(1..20) } else { 0 };
            write!(file, "{} ", dice.u32(..=rooms) * 20 + kind).unwrap();
        }
        let mut op = || if dice.bool() { dice.u32(..=messages) } else { dice.u32(52..=89) };
        writeln!(file, "{} {}", op() * 150 + op(), op() * 150 + op()).unwrap();
    }
    let verbs = "AUT GO RUB *WIP X Y Z SAV INV J GET *TAK K L M P Q R DRO";
    let nouns = "ANY NOR SOU EAS WES UP DOW LAM BOX NOT *IS BOX A B C F G H 42";
    for (verb, noun) in verbs.split(' ').zip(nouns.split(' ')) {
        writeln!(file, "\"{verb}\" \"{noun}\"").unwrap();
    }
    for _ in 0..=rooms {
        (0..6).for_each(|_| write!(file, "{} ", dice.u32(..=rooms)).unwrap());
        writeln!(file, "\"{}\"", text(dice)).unwrap();
    }
    (0..=messages).for_each(|_| writeln!(file, "\"{}\"", text(dice)).unwrap());
    for _ in 0..=items {
        let (star, noun) = (dice.choice(["", "*"]), dice.choice(["", "/LAM/", "/BOX/", "/NOT/"]));
        let (name, place) = (text(dice), dice.choice([-1, 0, 1, 2, 9]).unwrap());
        writeln!(file, "\"{}{name}{}\" {place}", star.unwrap(), noun.unwrap()).unwrap();
    }
    file
}

#[test]
fn random_games_play_alike_once_imported() {
    for seed in 0..25 {
        let game = random_dat(&mut Rng::with_seed(seed));
        assert_import_plays_alike(Path::new(&format!("{seed}.dat")), game.as_bytes(), 4);
    }
}
