//! The same game on the host and on every machine.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::fixtures::{Hall, LOWTIDE, WALKTHROUGH};
use crate::support::*;

#[test]
fn the_walkthrough_wins_everywhere() {
    let machines = [TRS80, "boot --machine trs80-3", APPLE2, "boot --machine apple2e"];
    let transcript = agreed(&machines, LOWTIDE, "--dice 49", WALKTHROUGH);
    let turns = turns(&transcript);
    assert_eq!(turns.len(), 1 + WALKTHROUGH.lines().count());
    assert_eq!(turns.iter().position(|turn| turn.contains("You have won")), Some(turns.len() - 1));
    assert!(transcript.contains("\n> get tinderbox\n"));
}

#[test]
fn random_commands_give_the_same_game_on_both_processors() {
    // The walkthrough's first part opens up the map and lights the lamp.
    let opening: String = WALKTHROUGH.split_inclusive('\n').take(29).collect();
    let script = opening + &random_script(LOWTIDE, 1, 250);
    agreed(&[TRS80, APPLE2], LOWTIDE, "--seed 1", &script);
}

#[test]
fn the_seed_and_the_dice_decide_chance() {
    let script = format!("e\ne\n{}", "wait\n".repeat(40));
    let play = |options| Folder::default().transcript(HOST, &format!("lowtide {options}"), &script);
    assert_eq!(play("--seed 7"), play("--seed 7"));
    assert_ne!(play("--seed 7"), play("--seed 8"));
    let waves = |options| play(options).matches("the sea clears its throat").count();
    assert_eq!((waves("--dice 49"), waves("--dice 50")), (41, 0));
}

#[test]
fn low_tide_forgives_a_spent_light_and_a_fall() {
    let wasted = "get tinderbox\ne\nget sickle\nn\ncut rush\ns\nw\ndip rush\nlight rush\n";
    let fall = "e\ne\ne\nget spade\ne\nn\nlift slab\ngo steps\ns\nw\n";
    let again = "e\nn\ncut rush\ns\nw\ndip rush\nlight rush\ne\ne\ne\ne\nn\ngo steps\nread wall\n";
    let script = format!("{wasted}{}{fall}{again}", "wait\n".repeat(40));
    let transcript = agreed(&[], LOWTIDE, "--dice 99", &script);
    for words in ["A curl of ash", "too dark", "ferryman", "sunk the key"] {
        assert!(says(&transcript, words), "{words}\n{transcript}");
    }
}

#[test]
fn a_crowded_room_long_text_and_odd_commands_lose_nothing() {
    let things =
        Vec::from_iter((1..=40).map(|number| format!("Dusty crate marked number {number}")));
    let scroll: String = (1..=400).map(|number| format!("word{number} ")).collect();
    let game = Hall { things: things.clone(), ..Hall::reading(&scroll) }.dat();
    let script = format!("n\ns\nread\n\nget {}\nr\u{e9}ad [it]\nlook\n", "x".repeat(200));
    let transcript = agreed(&[TRS80, APPLE2], game.as_bytes(), "", &script);
    let turns = turns(&transcript);
    for turn in [0, 2, 7] {
        assert!(things.iter().all(|thing| says(turns[turn], thing)), "{}", turns[turn]);
    }
    assert!(says(turns[3], &scroll) && says(turns[6], &scroll));
}

#[test]
fn stray_space_in_a_script_makes_no_difference() {
    let clean = "get slate\nread slate\ne\n";
    let folder = Folder::default();
    let expected = folder.transcript(HOST, "lowtide --seed 1", clean);
    let variants: [Vec<u8>; 2] =
        [format!("{clean}\n\n").into(), "  get\tslate \nread\u{a0}slate\ne\n".into()];
    for variant in variants {
        folder.write("saved.txt", &variant);
        let found = folder.succeed("play lowtide --seed 1 --script saved.txt").output;
        assert_eq!(found, expected, "{variant:?}");
    }
}

#[test]
fn flags_choose_the_two_disputed_rules() {
    let things = Vec::from_iter((1..=9).map(|number| format!("Lamp {number}")));
    let folder = Folder::with("GAME.DAT", Hall { things, light: 1, ..Hall::default() }.dat());
    let last = |flag: &str, script| {
        let transcript = folder.transcript(HOST, &format!("GAME.DAT {flag}"), script);
        turns(&transcript).pop().unwrap().to_owned()
    };
    assert!(says(&last("", "get coin\ni"), "Old coin"));
    assert!(!says(&last("--no-fallback", "get coin\ni"), "Old coin"));
    assert!(says(&last("", "look\nlook"), "Lamp 9"));
    assert!(!says(&last("--remove-lamp", "look\nlook"), "Lamp 9"));
}

#[test]
fn another_program_can_play_through_pipes() {
    let folder = Folder::with("game.dat", Hall::reading("Well met.").dat());
    for runner in [HOST, "boot --terminal"] {
        let mut command = folder.command(&format!("{runner} game.dat"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert!(lines.any(|line| says(&line, "Old coin")));
        writeln!(child.stdin.as_ref().unwrap(), "read").unwrap();
        assert!(lines.any(|line| says(&line, "Well met.")));
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn with_no_command_the_bundled_game_boots_on_a_model_1() {
    let folder = Folder::default();
    let opening = folder.succeed("--terminal --screenshot screen.PNG").output;
    assert!(opening.contains("THE TOWN CLOCK HAS STOPPED"), "{opening}");
    assert!(opening.lines().any(|line| line.len() > 40));

    let file = std::io::Cursor::new(folder.read("screen.PNG"));
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut colours = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut colours).unwrap();
    let lit = colours.chunks(3).filter(|colour| colour[2] > 200 && colour[2] > colour[0]).count();
    assert!((5_000..100_000).contains(&lit), "{lit} pixels are lit");
}
