//! How much of a `.dat` game's RAM is ours: all but the game's own data.
//!
//! The simplifier merges stock routines into a game's own, so their size is taken from a blank
//! game, which calls on each of them once and has next to nothing else.

use std::path::Path;

use anyhow::Result;
use rushlight_machines::{Footprint, Part, measure};
use rushlight_story::{Dice, Model, Quirks};

/// Take, night, day, die, end, score, inventory, refill and save, as Adventureland uses them.
const STOCK_OPS: [usize; 9] = [52, 56, 57, 61, 63, 65, 66, 69, 71];
/// Where an item starts, and where it is now.
const BYTES_PER_PLACE: usize = 2;

pub fn ours(game: &Model, footprint: &Footprint) -> Result<usize> {
    let blank = rushlight_story::read(Path::new("blank.dat"), blank().as_ref(), Quirks::default())?;
    let blank = measure(&blank, footprint.target, Dice::default())?;
    let beyond_blank = |part| size(footprint, part) - size(&blank, part);

    let texts = || footprint.texts.iter();
    let own_texts = texts().filter(|text| blank.texts.iter().all(|stock| stock.name != text.name));
    let own_codes: usize = own_texts.map(|text| text.size).sum();
    let all_codes: usize = texts().map(|text| text.size).sum();
    let own_text = size(footprint, Part::Text) * own_codes / all_codes;

    let places = BYTES_PER_PLACE * game.places.len();
    Ok(footprint.total - own_text - beyond_blank(Part::Rules) - beyond_blank(Part::Words) - places)
}

fn size(footprint: &Footprint, wanted: Part) -> usize {
    footprint.parts.iter().filter(|(part, _)| *part == wanted).map(|(_, size)| size).sum()
}

/// Three rooms, ten items with the lamp last, and a line of GO for each stock op.
fn blank() -> String {
    let last_line = STOCK_OPS.len() - 1;
    let mut file = format!("0 9 {last_line} 18 2 6 1 13 3 125 0 1\n");
    for (index, op) in STOCK_OPS.into_iter().enumerate() {
        let item_is_here = 20 * index + 2;
        file += &format!("{} {item_is_here} 0 0 0 0 {} 0\n", 150 + 7, 150 * op);
    }
    let nouns = ["ANY", "NOR", "SOU", "EAS", "WES", "UP", "DOW", "IT"];
    for entry in 0..=18 {
        let verb = match entry {
            0 => "AUT",
            1 => "GO",
            2 => "INV",
            10 => "GET",
            18 => "DRO",
            _ => "",
        };
        file += &format!("\"{verb}\" \"{}\"\n", nouns.get(entry).unwrap_or(&""));
    }
    file += "0 0 0 0 0 0 \"\"\n2 0 0 0 0 0 \"*x\"\n1 0 0 0 0 0 \"*x\"\n\"\"\n";
    file += &"\"*x/IT/\" 1\n".repeat(10);
    file + &"\"\"\n".repeat(STOCK_OPS.len()) + "0 0 0\n"
}
