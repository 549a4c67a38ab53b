//! Names fit for a map. A .dat game's are sentences, and a maze repeats them.

use rushlight_story::model::{Model, Thing};

use crate::map::text::{shorten, tidy};

const LONGEST: usize = 64;
const LONGEST_SHORT: usize = 30;

pub fn thing(model: &Model, thing: Thing) -> String {
    let name = tidy(&model.names[usize::from(thing.0)]);
    if model.nested { name } else { name.trim_end_matches('.').into() }
}

/// "I'm in a dismal swamp" becomes "Dismal swamp".
pub fn room(model: &Model, room: Thing) -> String {
    let name = thing(model, room);
    if model.nested {
        return name;
    }
    // The space lets a padding room, "I'm in a", come to nothing.
    let name = name + " ";
    let mut rest = name.as_str();
    let lead_in: [&[&str]; 3] =
        [&["I'm ", "I am ", "You're ", "You are "], &["in ", "at "], &["a ", "an ", "the "]];
    for choices in lead_in {
        let starts = |it: &&&str| rest.get(..it.len()).is_some_and(|s| s.eq_ignore_ascii_case(it));
        let Some(found) = choices.iter().find(starts) else { break };
        rest = &rest[found.len()..];
    }
    let mut letters = rest.trim_end().chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Each room's name and short name. Rooms whose short names would be the same are numbered.
pub fn distinct(model: &Model, rooms: &[Thing]) -> Vec<(String, String)> {
    let names = rooms.iter().map(|&it| room(model, it));
    let names = Vec::from_iter(names.map(|it| if it.is_empty() { "Unnamed".into() } else { it }));
    let short = Vec::from_iter(names.iter().map(|name| shorten(name, LONGEST_SHORT)));
    let numbered = |(index, name): (usize, &String)| {
        let count = |among: &[String]| among.iter().filter(|it| **it == short[index]).count();
        let number = match count(&short) {
            1 => String::new(),
            _ => format!(" #{}", count(&short[..=index])),
        };
        (shorten(name, LONGEST) + &number, short[index].clone() + &number)
    };
    names.iter().enumerate().map(numbered).collect()
}
