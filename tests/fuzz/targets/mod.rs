//! What is done with any bytes that claim to be one of our formats. A fault is a panic.
//!
//! The quick test beside this folder and the fuzzer in `.ci/fuzz/` both run these.

mod disks;
mod games;
pub mod mangle;
mod patch;
mod tapes;

use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE, checksum};
use rushlight_machines::Format::{Cas, Cmd};
use rushlight_media::Baud;
use rushlight_media::disk::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    Refused,
}

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]) -> Verdict,
    pub seeds: fn() -> Vec<Vec<u8>>,
    pub is_text: bool,
}

const fn bytes(
    name: &'static str,
    run: fn(&[u8]) -> Verdict,
    seeds: fn() -> Vec<Vec<u8>>,
) -> Target {
    Target { name, run, seeds, is_text: false }
}

const fn text(
    name: &'static str,
    run: fn(&[u8]) -> Verdict,
    seeds: fn() -> Vec<Vec<u8>>,
) -> Target {
    Target { name, run, seeds, is_text: true }
}

const fn patching(name: &'static str, run: fn(&[u8]) -> Verdict) -> Target {
    bytes(name, run, || patch::seeds(2))
}

pub const ALL: &[Target] = &[
    text("story", games::story, || games::story_seeds(false)),
    text("classic", games::story, || games::story_seeds(true)),
    text("dat", |file| games::foreign("game.dat", file), || games::sources("dat")),
    text("json", |file| games::foreign("game.json", file), || games::sources("json")),
    bytes("save", games::save, games::save_seeds),
    bytes("typing", games::typing, games::typing_seeds),
    bytes("cas-500", tapes::file, || tapes::seeds(Cas(Baud::Low))),
    bytes("cas-1500", tapes::file, || tapes::seeds(Cas(Baud::High))),
    bytes("cmd", tapes::file, || tapes::seeds(Cmd)),
    patching("wav-trs80", tapes::trs80_sound),
    patching("wav-apple", tapes::apple_sound),
    patching("jv1", |input| disks::image(Format::Jv1, input)),
    patching("jv3", |input| disks::image(Format::Jv3, input)),
    patching("dmk", |input| disks::image(Format::Dmk, input)),
    patching("hfe", |input| disks::image(Format::Hfe, input)),
    patching("do", |input| disks::image(Format::DosOrder, input)),
    patching("po", |input| disks::image(Format::ProdosOrder, input)),
    patching("woz", |input| disks::image(Format::Woz, input)),
];

fn refusal(error: &anyhow::Error) -> Verdict {
    let message = format!("{error:#}");
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
    Verdict::Refused
}

fn mend_save(block: &mut [u8]) {
    if let Some((header, state)) = block.split_at_mut_checked(HEADER_SIZE) {
        header[STAMP_SIZE..].copy_from_slice(&checksum(state).to_le_bytes());
    }
}
