//! What each example of the cookbook adds to the least story with the same parser.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rushlight_machines::{Target, measure};
use rushlight_story::{Dice, Model, Quirks};

use crate::games::BOTH;
use crate::in_project;
use crate::table::{grouped, markdown};

const LEAST: &str = "room hall \"Hall\"\n";

pub fn table() -> Result<String> {
    let with_sentences = sizes(&read(LEAST)?)?;
    let with_two_words = sizes(&read(&format!("parser two words\n{LEAST}"))?)?;
    let files = fs::read_dir(in_project("games/examples"))?;
    let mut paths = files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();

    let mut rows = Vec::new();
    for path in paths {
        let source = fs::read_to_string(&path)?;
        let parts = Vec::from_iter(source.lines().filter_map(|it| it.strip_prefix("include ")));
        let story = read(&source)?;
        let least = if story.grammar.is_some() { &with_sentences } else { &with_two_words };
        let all = sizes(&story)?;
        let [z80, mos6502] = [0, 1].map(|cpu| grouped(all[cpu] - least[cpu]));
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        rows.push([name, parts.join(", "), z80, mos6502]);
    }
    Ok(markdown(["Example", "Includes", "Model I", "II+"], 2, rows.into_iter()))
}

fn read(source: &str) -> Result<Model> {
    rushlight_story::read(Path::new("example.story"), source.as_bytes(), Quirks::default())
}

fn sizes(story: &Model) -> Result<Vec<u64>> {
    let on = |machine| Ok(measure(story, Target::smallest(machine), Dice::Timed)?.total as u64);
    BOTH.into_iter().map(on).collect()
}
