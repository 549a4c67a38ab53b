//! A quick, seeded run of the fuzzer's targets. `docs/fuzzing.md` tells how to run the real one.

mod targets;

use std::panic;

use fastrand::Rng;
use targets::{ALL, Target, Verdict, mangle};

/// The larger seeds are left to the fuzzer, since packing them is slow.
const LONGEST_TEXT: usize = 5000;

fn mutant(target: &Target, seed: &[u8], random: &mut Rng) -> Vec<u8> {
    if target.is_text {
        return mangle::text(seed, random);
    }
    let mut input = seed.to_vec();
    for _ in 0..random.usize(1..4) {
        let (place, any) = (random.usize(..=input.len()), random.u8(..));
        match random.u8(..8) {
            0 => input.truncate(place),
            1..4 => input.extend((0..8).map(|_| random.u8(..))),
            _ => input.iter_mut().skip(place).take(1).for_each(|byte| *byte = any),
        }
    }
    input
}

/// A run in which nothing is accepted has not got past the reader's first check.
fn fuzz(name: &str, count: u64) {
    let target = ALL.iter().find(|target| target.name == name).unwrap();
    let mut seeds = (target.seeds)();
    seeds.retain(|seed| !target.is_text || seed.len() <= LONGEST_TEXT);
    let verdicts = Vec::from_iter((0..count).map(|number| {
        let mut random = Rng::with_seed(number);
        let input = mutant(target, random.choice(&seeds).unwrap(), &mut random);
        panic::catch_unwind(|| (target.run)(&input))
            .unwrap_or_else(|_| panic!("{name}, input {number}: {}", input.escape_ascii()))
    }));
    assert!(verdicts.contains(&Verdict::Accepted), "{name} accepted nothing");
}

#[test]
fn tapes_and_programs() {
    for name in ["cas-500", "cas-1500", "cmd", "wav-trs80", "wav-apple"] {
        fuzz(name, 60);
    }
}

#[test]
fn disks() {
    for name in ["jv1", "jv3", "dmk", "hfe", "do", "po", "woz"] {
        fuzz(name, 60);
    }
}

#[test]
fn stories() {
    fuzz("story", 100);
    fuzz("classic", 60);
}

#[test]
fn imported_games() {
    for name in ["dat", "json"] {
        fuzz(name, 40);
    }
}

#[test]
fn saves_and_typing() {
    for name in ["save", "typing"] {
        fuzz(name, 200);
    }
}
