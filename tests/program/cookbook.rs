//! The examples pass their own tests on the host, and play alike on both 16K machines.
//!
//! Set `EXAMPLE` to a name to try only that one.

use std::{env, fs};

use rushlight_machines::{Machine, Medium, Target};

use crate::stage::{DiskStage, compile};
use crate::support::assert_same;

/// Each one's name and source.
fn examples() -> Vec<(String, String)> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games/examples")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let mut examples = Vec::from_iter(paths.map(|path| {
        (path.file_stem().unwrap().to_string_lossy().into(), fs::read_to_string(&path).unwrap())
    }));
    examples.retain(|(name, _)| env::var("EXAMPLE").ok().is_none_or(|only| only == *name));
    assert!(!examples.is_empty());
    examples
}

#[test]
fn each_example_passes_its_tests_and_they_print_all_its_text() {
    for (name, source) in examples() {
        let story = compile(&source);
        let report = story.tests.as_ref().expect(&name).run().unwrap();
        let failures = report.outcomes.into_iter().filter_map(|outcome| outcome.failure);
        let faults = Vec::from_iter(failures.chain(story.warnings).chain(report.unprinted));
        assert!(faults.is_empty(), "{name}:\n{}", faults.join("\n"));
    }
}

/// A machine can only be typed at, so an example's tests must not arrange the world.
fn play_alike(machine: Machine) {
    let target = Target { medium: Medium::Disk, ..Target::smallest(machine) };
    for (name, source) in examples() {
        let outcomes = compile(&source).tests.unwrap().run().unwrap().outcomes;
        for alike in outcomes.chunk_by(|one, other| one.dice == other.dice) {
            let stage = DiskStage::with_dice(&source, target, alike[0].dice);
            for outcome in alike {
                let lines = outcome.transcript.lines().filter_map(|line| line.strip_prefix("> "));
                let found = stage.emulator.clone().run_script(&Vec::from_iter(lines).join("\n"));
                let label = format!("{name}, {}, {machine}", outcome.name);
                assert_same(&outcome.transcript, &found.expect(&label).text, &label);
            }
        }
    }
}

#[test]
fn each_example_plays_alike_on_a_16k_trs80() {
    play_alike(Machine::Trs80);
}

#[test]
fn each_example_plays_alike_on_a_16k_apple() {
    play_alike(Machine::Apple2);
}
