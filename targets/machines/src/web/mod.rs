//! A game as one web page: the engine and the game in WebAssembly, a typeface, and the page's
//! own sources. `docs/web.md` describes it.

mod typeface;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use crc::{CRC_32_ISO_HDLC, Crc};
use rushlight_cross::request::{Binding, Request};
use rushlight_cross::{front, optimise, wasm};
use rushlight_engine::format::SLOTS;
use rushlight_story::{Dice, Model, Packed, Packing, pack};

const BEST_COMPRESSION: u8 = 10;
/// Each comes after those that it imports.
const SCRIPTS: [&str; 8] = [
    include_str!("elements.js"),
    include_str!("engine.js"),
    include_str!("storage.js"),
    include_str!("screen.js"),
    include_str!("game.js"),
    include_str!("keyboard.js"),
    include_str!("saves.js"),
    include_str!("page.js"),
];

/// Without a seed, the browser's own random numbers stir the dice.
pub fn page(model: &Model, dice: Dice) -> Result<String> {
    let packed = pack(model, Packing::for_host(dice))?;
    let module = compile(&packed)?;
    let fingerprint = String::from_iter(packed.stamp().iter().map(|byte| format!("{byte:02x}")));
    let build = Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(&module.bytes);
    Ok(fill(&compact(include_str!("page.html")), |name| match name {
        "title" => escape(&model.title),
        "style" => compact(include_str!("page.css")),
        "loader" => compact(include_str!("loader.js")),
        "script" => deflate(compact(&SCRIPTS.concat()).as_bytes()),
        "fingerprint" => fingerprint.clone(),
        "build" => format!("{build:08x}"),
        "variables" => module.variables.to_string(),
        "slots" => SLOTS.to_string(),
        "line size" => packed.story().line_size.to_string(),
        "module" => deflate(&module.bytes),
        "typeface" => deflate(&typeface::true_type()),
        _ => unreachable!("page.html has a gap for {name}"),
    }))
}

fn compile(packed: &Packed) -> Result<wasm::Module> {
    let sources = [rushlight_engine::SOURCES, &[("entry.rs", include_str!("entry.rs"))]].concat();
    let mut program = front::translate(&Request {
        sources: &sources,
        root: "Game<Browser>",
        entry: "serve",
        bindings: crate::build::bindings(packed, Binding::Bytes(packed.bytes.clone())),
        hot: &[],
    })?;
    optimise::optimise(&mut program);
    wasm::generate(&program)
}

/// Fills each `{{gap}}`. What is put in is never searched for more gaps.
fn fill(template: &str, text_for: impl Fn(&str) -> String) -> String {
    let piece = |piece: &str| match piece.split_once("}}") {
        Some((name, rest)) => text_for(name) + rest,
        None => piece.to_owned(),
    };
    template.split("{{").map(piece).collect()
}

/// Drops indentation, empty lines, comments that have their lines to themselves, and what makes
/// the scripts separate modules.
fn compact(source: &str) -> String {
    let starts = ["//", "/*", "* ", "*/", "import "];
    let is_dropped = |line: &str| line.is_empty() || starts.iter().any(|it| line.starts_with(it));
    let lines = source.lines().map(|line| line.trim_start_matches("export ").trim());
    Vec::from_iter(lines.filter(|line| !is_dropped(line))).join("\n")
}

/// As the text of an element. It is ASCII, so that no server's idea of the encoding can spoil it.
fn escape(text: &str) -> String {
    let spell = |character: char| match character {
        _ if character.is_control() => " ".to_owned(),
        '<' | '>' | '&' | '"' | '\u{80}'.. => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(spell).collect()
}

fn deflate(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, BEST_COMPRESSION))
}
