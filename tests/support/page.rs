//! Plays the WebAssembly in an exported page, and writes the transcript as `play --script` does.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use wasmi::{Caller, Engine, Extern, Linker, Module, Store, Val};

use super::support::Folder;

const START: i32 = 0;
const SUBMIT: i32 = 1;

#[derive(Default)]
struct Browser {
    request: i32,
    command: String,
    line: String,
    transcript: String,
    saves: BTreeMap<usize, Vec<u8>>,
}

impl Browser {
    fn new_line(&mut self) {
        self.transcript += std::mem::take(&mut self.line).trim_end();
        self.transcript.push('\n');
    }

    fn finish_line(&mut self) {
        if !self.line.is_empty() {
            self.new_line();
        }
    }

    fn serve(&mut self, import: &str, arguments: &[usize], memory: &mut [u8]) -> i32 {
        match (import, arguments) {
            ("request", []) => return self.request,
            ("command", &[at, room]) => {
                let length = self.command.len().min(room);
                memory[at..][..length].copy_from_slice(&self.command.as_bytes()[..length]);
                return length as i32;
            }
            ("print", &[character]) => self.line.push(char::from(character as u8)),
            ("space", []) => self.line.push(' '),
            ("new_line", []) => self.new_line(),
            ("begin_panel" | "begin_status", []) => self.finish_line(),
            ("end_panel", []) => self.line.clear(),
            ("pause" | "step", []) => {}
            ("save", &[slot, at, length]) => {
                self.finish_line();
                self.saves.insert(slot, memory[at..][..length].to_vec());
                return 1;
            }
            ("restore", &[slot, at, length]) => {
                self.finish_line();
                if let Some(block) = self.saves.get(&slot) {
                    memory[at..][..length].copy_from_slice(block);
                }
            }
            _ => panic!("a page with fixed dice has no {import}{arguments:?}"),
        }
        0
    }
}

pub fn module(page: &str) -> Vec<u8> {
    let element = page.split_once("id=\"module\"").unwrap().1;
    let packed = BASE64_STANDARD.decode(element.split(['>', '<']).nth(1).unwrap()).unwrap();
    miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap()
}

/// `game` is a name with its options. The result is the transcript, which the host's must equal.
#[track_caller]
pub fn agreed_with_host(folder: &Folder, game: &str, script: &str) -> String {
    let expected = folder.transcript("play", game, script);
    folder.succeed(&format!("export {game} -o game.html"));
    let page = String::from_utf8(folder.read("game.html")).unwrap();
    // The host shows each command as it could be typed.
    let commands = expected.lines().filter_map(|line| line.strip_prefix("> "));
    let found = transcript(&module(&page), commands);
    for (turn, (expected, found)) in expected.split("\n>").zip(found.split("\n>")).enumerate() {
        assert_eq!(expected, found, "{game}, turn {turn}");
    }
    assert_eq!(expected.len(), found.len(), "{game}");
    found
}

fn transcript<'a>(module: &[u8], commands: impl Iterator<Item = &'a str>) -> String {
    let engine = Engine::default();
    let module = Module::new(&engine, module).unwrap();
    assert!(module.imports().any(|it| it.name() == "step"), "the page could not end a long turn");
    let (mut store, mut linker) = (Store::new(&engine, Browser::default()), Linker::new(&engine));
    for import in module.imports() {
        let name = import.name().to_owned();
        let serve = move |mut caller: Caller<Browser>, arguments: &[Val], results: &mut [Val]| {
            let memory = caller.get_export("memory").and_then(Extern::into_memory).unwrap();
            let (memory, browser) = memory.data_and_store_mut(&mut caller);
            let arguments = Vec::from_iter(arguments.iter().map(|it| it.i32().unwrap() as usize));
            results.fill(Val::I32(browser.serve(&name, &arguments, memory)));
            Ok(())
        };
        linker.func_new("host", import.name(), import.ty().func().unwrap().clone(), serve).unwrap();
    }
    let instance = linker.instantiate_and_start(&mut store, &module).unwrap();
    let run = instance.get_typed_func::<(), i32>(&store, "run").unwrap();
    for command in [None].into_iter().chain(commands.map(Some)) {
        let browser = store.data_mut();
        browser.request = if command.is_some() { SUBMIT } else { START };
        if let Some(command) = command {
            browser.transcript += &format!("> {command}\n");
            browser.command = command.to_owned();
        }
        run.call(&mut store, ()).unwrap();
        store.data_mut().finish_line();
    }
    store.into_data().transcript
}
