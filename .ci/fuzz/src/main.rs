//! Runs the target that `READER` names under libFuzzer. See `docs/fuzzing.md`.

#![no_main]

#[path = "../../../tests/fuzz/targets/mod.rs"]
mod targets;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic, process};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use targets::{ALL, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("READER").unwrap_or_default();
    ALL.iter().find(|target| target.name == name).unwrap_or_else(|| {
        ALL.iter().for_each(|target| println!("{}", target.name));
        eprintln!("set READER to one of these");
        process::exit(2)
    })
});

/// Where the latest panic happened, as a file's name.
static PLACE: Mutex<String> = Mutex::new(String::new());

fn folder(kind: &str) -> PathBuf {
    let folder = Path::new(".ci/fuzz").join(kind).join(TARGET.name);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// An empty corpus is seeded from our own games.
fn start() {
    let corpus = folder("corpus");
    if corpus.read_dir().unwrap().next().is_none() {
        for (number, seed) in (TARGET.seeds)().iter().enumerate() {
            fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
        }
    }
    if env::var_os("KEEP_GOING").is_some() {
        panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            *PLACE.lock().unwrap() = place.replace(['/', '\\', ':', '.'], "-");
        }));
    }
}

/// One input, the shortest, is kept for each place that panics.
fn keep(input: &[u8]) {
    let path = folder("artifacts").join(format!("panic-{}", PLACE.lock().unwrap()));
    if fs::metadata(&path).map_or(true, |kept| kept.len() > input.len() as u64) {
        fs::write(path, input).unwrap();
    }
}

fuzz_target!(init: start(), |input: &[u8]| {
    if panic::catch_unwind(|| (TARGET.run)(input)).is_err() {
        keep(input);
    }
});

// Most changes of a byte only spoil a text, so two in three are changes of words.
fuzz_mutator!(|input: &mut [u8], size: usize, longest: usize, seed: u32| {
    if !TARGET.is_text || seed.is_multiple_of(3) {
        return fuzzer_mutate(input, size, longest);
    }
    let text = targets::mangle::text(&input[..size], &mut fastrand::Rng::with_seed(seed.into()));
    let size = text.len().min(longest);
    input[..size].copy_from_slice(&text[..size]);
    size
});
