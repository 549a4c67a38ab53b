//! The parser and the library, on the host and on both 16K machines.
//!
//! A `.cases` file holds short games, each played from the story's start. `#` names one, `+` is a
//! command that sets the scene, and `>` is a command whose whole reply follows. In a reply, `...`
//! stands for any text.

use std::sync::LazyLock;

use crate::stage::{Stage, host_transcript, pack_for_host, source};
use crate::support::*;

pub static LAB: LazyLock<Stage> = LazyLock::new(|| Stage::new("tests/stories/parser-lab.story"));
pub static SENTENCES: LazyLock<Stage> =
    LazyLock::new(|| Stage::new("tests/stories/sentences.story"));
pub static CLOAK: LazyLock<Stage> = LazyLock::new(|| Stage::new("games/cloak.story"));
pub static LOW_TIDE: LazyLock<Stage> = LazyLock::new(|| Stage::new("games/lowtide.story"));

const LAB_CASES: &str = include_str!("../stories/parser-lab.cases");

struct Case<'a> {
    name: &'a str,
    /// Each command and its reply.
    turns: Vec<(&'a str, String)>,
}

impl Case<'_> {
    fn script(&self) -> String {
        self.turns.iter().flat_map(|(command, _)| [command, "\n"]).collect()
    }
}

fn cases(file: &str) -> Vec<Case<'_>> {
    let mut cases: Vec<Case> = Vec::new();
    for line in file.lines().filter(|line| !line.is_empty()) {
        if let Some(name) = line.strip_prefix("# ") {
            cases.push(Case { name, turns: Vec::new() });
            continue;
        }
        let turns = &mut cases.last_mut().unwrap().turns;
        match line.split_at(1) {
            ("+", command) => turns.push((command.trim(), "...".into())),
            (">", command) => turns.push((command.trim(), String::new())),
            _ => turns.last_mut().unwrap().1 += &format!("{line}\n"),
        }
    }
    cases
}

fn fits(found: &str, expected: &str) -> bool {
    match expected.split_once("...") {
        None => found == expected,
        Some((start, rest)) => found
            .strip_prefix(start)
            .is_some_and(|found| (0..=found.len()).any(|skip| fits(&found[skip..], rest))),
    }
}

fn check(stage: &Stage, file: &str) {
    let mut failures = String::new();
    for case in cases(file) {
        let transcript = stage.agreed(&case.script());
        for ((command, expected), turn) in case.turns.iter().zip(&turns(&transcript)[1..]) {
            let found = turn.split_once('\n').unwrap_or_default().1.trim();
            if !fits(found, expected.trim()) {
                failures +=
                    &format!("# {}\n> {command}\n{found}\n-- not:\n{expected}\n", case.name);
            }
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn the_lab_cases_pass() {
    check(&LAB, LAB_CASES);
}

#[test]
fn the_long_sentences_and_the_world_work() {
    check(&SENTENCES, include_str!("../stories/sentences.cases"));
}

#[test]
fn cloak_answers_a_new_player() {
    check(&CLOAK, include_str!("../stories/cloak.cases"));
}

#[test]
fn low_tide_answers_a_new_player() {
    check(&LOW_TIDE, include_str!("../stories/lowtide.cases"));
}

#[test]
fn a_long_line_can_be_rubbed_out_across_rows() {
    let line =
        "take all but the lamp and the sword from the large box then kill the dwarf with the knife";
    let (kept, retyped) = line.split_at(9);
    let slip = "x".repeat(96 - kept.len());
    for mut machine in SENTENCES.machines.clone() {
        machine.type_text(&format!("{kept}{slip}{}", "\x08".repeat(slip.len()))).unwrap();
        machine.run_until_waiting().unwrap();
        let rows = 0..machine.model().rows();
        let screen = machine.screen();
        let shown: String = rows.flat_map(|it| screen.row(it)).map(|it| it.character()).collect();
        assert!(says(&shown, "> take all") && !says(&shown, "xx"), "{shown}");
        machine.submit(retyped).unwrap();
        assert!(says(&machine.transcript(), "rope: Taken. You see the dwarf off with the knife."));
    }
}

#[test]
fn the_status_line_follows_the_game() {
    for mut machine in CLOAK.machines.clone() {
        for (script, status) in [
            ("s", "Darkness Score: 0 Turns: 1"),
            ("n\nw\nhang cloak on hook", "Cloakroom Score: 1 Turns: 4"),
            ("undo", "Cloakroom Score: 0 Turns: 3"),
        ] {
            machine.run_script(script).unwrap();
            let top: String = machine.screen().row(0).iter().map(|it| it.character()).collect();
            assert!(says(&top, status), "{top}");
        }
    }
}

#[test]
fn the_median_turn_is_under_a_quarter_of_a_second() {
    let lab = cases(LAB_CASES).iter().step_by(4).map(Case::script).collect();
    let walkthrough = |game| vec![source(&format!("games/{game}.walkthrough"))];
    for (stage, scripts) in
        [(&LAB, lab), (&CLOAK, walkthrough("cloak")), (&LOW_TIDE, walkthrough("lowtide"))]
    {
        for machine in &stage.machines {
            let play = |script: &String| machine.clone().run_script(script).unwrap().turns;
            let mut cycles: Vec<u64> = scripts.iter().flat_map(play).collect();
            cycles.sort();
            let (model, median) = (machine.model(), cycles[cycles.len() / 2]);
            println!(
                "{model}: median {median}, 95th percentile {}",
                cycles[cycles.len() * 19 / 20]
            );
            assert!(median < model.cycles_per_second() / 4, "{model}: {median} cycles");
        }
    }
}

#[test]
fn every_stock_reply_can_be_replaced() {
    let mut story = source("tests/stories/parser-lab.story");
    let mut stock = Vec::new();
    for file in ["describing", "handling", "moving", "sentences", "turns", "verbs"] {
        for line in source(&format!("story/library/{file}.story")).lines() {
            if let Some((heading, text)) = line.split_once(" \"")
                && heading.starts_with("reply ")
            {
                story += &format!("replace {heading} \"Mine.\"\n");
                let pieces = text.split(['[', '"']).map(|it| it.rsplit(']').next().unwrap());
                stock.extend(
                    pieces.filter(|it| it.len() > 5 && it.ends_with('.')).map(String::from),
                );
            }
        }
    }
    let play = |packed: &_| -> String {
        cases(LAB_CASES).iter().map(|case| host_transcript(packed, &case.script())).collect()
    };
    let (before, after) = (play(&LAB.packed), play(&pack_for_host(&story)));
    assert!(stock.iter().filter(|text| before.contains(*text)).count() > 30);
    stock.retain(|text| after.contains(text));
    assert_eq!(stock, [""; 0]);
}

#[test]
fn accents_are_dropped_from_text_and_from_commands() {
    let folder = Folder::with("game.story", source("tests/stories/sentences.story"));
    let transcript = folder.transcript(HOST, "game.story", "w\ntake Éclair\ndrop eclair\n");
    assert!(transcript.ends_with("Taken.\n> drop eclair\nDropped.\n"), "{transcript}");
    assert!(transcript.is_ascii());
}

#[test]
fn quit_leaves_play_but_winning_does_not() {
    let ending = |game: &str, typed: &str| {
        let folder = Folder::with("typed.txt", typed);
        let mut command = folder.command(&format!("play {game}"));
        let output = command.stdin(std::fs::File::open(folder.path("typed.txt")).unwrap()).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(ending("cloak", "west then quit.\nlook\n").ends_with("Goodbye.\n"));
    assert!(ending("lowtide", "q\nlook\n").ends_with("Goodbye.\n"));
    let won = source("games/cloak.walkthrough");
    assert!(ending("cloak", &format!("{won}undo\n")).contains("You have won.\n> undo\nUndone."));
}
