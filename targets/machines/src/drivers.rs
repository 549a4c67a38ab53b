//! Picks out the drivers that a program calls.
//!
//! A file of drivers is paragraphs of assembly. The first defines constants, and each of the
//! others is linked if one of its labels is mentioned by something else that is. One that asserts
//! something of `link.is_placed` counts its cycles, and is kept within a page as some tables are.

use rushlight_cross::object::{Piece, PieceKind};
use std::collections::BTreeSet;

/// Every game waits for keys, and start-up code counts on this driver being there.
const ALWAYS_LINKED: &str = "key";

pub struct Drivers {
    pub constants: String,
    pub linked: Vec<Piece>,
    mentioned: BTreeSet<String>,
}

impl Drivers {
    pub fn called_by(program: &[Piece], files: &[&str]) -> Drivers {
        let (mut constants, mut paragraphs) = (String::new(), Vec::new());
        for file in files {
            let lines: Vec<&str> = file.lines().collect();
            let mut parts = lines.split(|line| line.is_empty()).map(|lines| lines.join("\n"));
            constants += &(parts.next().unwrap_or_default() + "\n");
            paragraphs.extend(parts);
        }

        let mut mentioned = BTreeSet::from([ALWAYS_LINKED]);
        mentioned.extend(program.iter().flat_map(|piece| words(&piece.assembly)));
        let mut chosen = vec![false; paragraphs.len()];
        while let Some(index) = (0..paragraphs.len()).find(|&index| {
            !chosen[index] && labels(&paragraphs[index]).any(|label| mentioned.contains(label))
        }) {
            chosen[index] = true;
            mentioned.extend(words(&paragraphs[index]));
        }

        let linked = paragraphs.iter().zip(chosen).filter(|(_, chosen)| *chosen);
        let linked = linked.map(|(assembly, _)| Piece {
            name: labels(assembly).next().unwrap_or_default().to_owned(),
            kind: match words(assembly).any(|word| word == "link.is_placed") {
                true => PieceKind::PagedTable,
                false => PieceKind::Code,
            },
            assembly: assembly.clone(),
        });
        let mentioned = mentioned.into_iter().map(str::to_owned).collect();
        Drivers { constants, linked: linked.collect(), mentioned }
    }

    pub fn uses(&self, label: &str) -> bool {
        self.mentioned.contains(label)
    }
}

fn code(assembly: &str) -> impl Iterator<Item = &str> {
    assembly.lines().filter_map(|line| line.split(';').next())
}

fn words(assembly: &str) -> impl Iterator<Item = &str> {
    let separates = |letter: char| !letter.is_ascii_alphanumeric() && !"_.".contains(letter);
    code(assembly).flat_map(move |line| line.split(separates))
}

fn labels(assembly: &str) -> impl Iterator<Item = &str> {
    let labels = code(assembly).filter_map(|line| Some(line.split_once(':')?.0));
    labels.filter(|label| !label.starts_with('.'))
}
