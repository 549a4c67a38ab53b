//! `size` tells the truth.

use rushlight_emulator::{Machine, Model};
use rushlight_media::Image;
use serde_json::Value;

use crate::fixtures::{WALKTHROUGH, noise};
use crate::support::*;

const PARTS: [&str; 7] = ["engine", "drivers", "text", "rules", "words", "state", "stack"];

fn parse(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.output).unwrap()
}

#[test]
fn the_total_covers_all_the_ram_that_a_game_touches() {
    for (name, model) in [("trs80", Model::Trs80Model1), ("apple2", Model::Apple2Plus)] {
        let (folder, options) = (Folder::default(), format!("lowtide --machine {name} --seed 1"));
        let total = &parse(folder.succeed(&format!("size {options} --json")))["total"];
        folder.succeed(&format!("export {options} -o game.wav"));

        let mut machine = Machine::new(model, 16, None).unwrap();
        machine.load(&Image::read(&folder.read("game.wav")).unwrap()).unwrap();
        // The tape borrows free RAM while it unpacks. RESTART goes through the opening again.
        machine.forget_touched_ram();
        let played =
            machine.run_script(&format!("restart\nsave game\nrestore\n{WALKTHROUGH}")).unwrap();
        assert!(says(&played.text, "Restored"));
        let (touched, total) = (machine.touched_ram() as u64, total.as_u64().unwrap());
        assert!((total / 2..=total).contains(&touched), "{name}: {touched} of {total}");
    }
}

#[test]
fn the_table_and_the_json_agree() {
    let folder = Folder::default();
    let table = folder.succeed("size lowtide").output;
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    for (column, options) in ["", "--machine apple2"].into_iter().enumerate() {
        let report = parse(folder.succeed(&format!("size lowtide --json {options}")));
        let shown = |label: &str| {
            let row = table.lines().find(|line| line.starts_with(label)).unwrap();
            row.split_whitespace().filter_map(|word| word.parse::<u64>().ok()).nth(column).unwrap()
        };
        assert_eq!(report["total"], PARTS.into_iter().map(shown).sum::<u64>());
        assert!(PARTS.into_iter().all(|part| report["parts"][part] == shown(part)), "{report}");
        assert!(["total", "free"].into_iter().all(|key| report[key] == shown(key)), "{report}");
    }
}

#[test]
fn the_largest_functions_and_texts_are_listed_on_request() {
    let folder = Folder::default();
    let report = parse(folder.succeed("size lowtide --json --largest=3"));
    let table = folder.succeed("size --largest lowtide --machine trs80").output;
    assert!(!table.contains("Apple"));
    for list in ["functions", "texts"] {
        let items = report[list].as_array().unwrap();
        assert_eq!(items.len(), 3);
        assert!(items.iter().rev().map(|item| item["size"].as_u64()).is_sorted());
        let name: String = items[0]["name"].as_str().unwrap().chars().take(30).collect();
        assert!(says(&table, &name), "{name}\n{table}");
    }
}

#[test]
fn a_game_that_does_not_fit_is_told_by_how_much() {
    let folder = Folder::with("big.dat", noise(16_000));
    let excess = parse(folder.succeed("size big.dat --json"))["over_tape"].as_u64().unwrap();
    let words =
        format!("{excess} bytes too big for a 16K TRS-80 Model I: its largest parts are text");
    folder.refuse("export big.dat -o big.cas", 1, &words);
    assert!(says(&folder.succeed("size big.dat").output, &format!("{excess} bytes too big")));

    folder.write("ring.story", large::with_too_many_rules());
    let excess = -parse(folder.run("size ring.story --json"))["free"].as_i64().unwrap();
    let words = format!("{excess} bytes too big for a 16K TRS-80 Model I with a disk");
    for command in ["size ring.story", "export ring.story -o ring.dmk", "boot ring.story"] {
        folder.refuse(command, 1, &words);
    }
    assert_eq!(parse(folder.succeed("size big.dat --json --ram 32"))["medium"], "tape");
}
