//! Finds the dark rooms. A .dat game has none as such: its rules turn night on and off as the
//! player passes, so we follow the player from the start.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_story::model::{Flag, Model, Thing, Variable};

use super::passages::Passage;
use super::rules::{Effect, Finding};
use super::{Ways, rooms};

/// What to say of each dark room.
pub fn find(
    model: &Model,
    exits: &Ways,
    passages: &[Passage],
    findings: &BTreeSet<Finding>,
) -> BTreeMap<Thing, String> {
    let mut dark = BTreeMap::new();
    if let Some((&night, _)) = model.labels.flags.iter().find(|it| !model.nested && it.1 == "night")
    {
        let visits = visits(model, night, exits, passages, findings);
        // Some rules that end the night are not followed, so one visit by night proves nothing.
        let is_dark =
            |&room: &Thing| visits.contains(&(room, true)) && !visits.contains(&(room, false));
        dark.extend(rooms(model).filter(is_dark).map(|room| (room, "dark".into())));
    }
    for (&room, condition) in &model.landmarks.dark {
        dark.insert(room, condition.as_ref().map_or("dark".into(), |it| format!("dark when {it}")));
    }
    dark
}

/// Each room that the player can reach, with whether it is then night.
fn visits(
    model: &Model,
    night: Flag,
    exits: &Ways,
    passages: &[Passage],
    findings: &BTreeSet<Finding>,
) -> BTreeSet<(Thing, bool)> {
    let imposed = findings.iter().filter_map(|Finding { scene, effect, .. }| match *effect {
        Effect::Set(flag, value) if flag == night && scene.verb.is_none() => {
            Some((scene.room?, value))
        }
        _ => None,
    });
    let imposed = BTreeMap::from_iter(imposed);
    let mut visits = BTreeSet::new();
    let mut fresh = vec![(model.variables[Variable::HERE.0].initial, false)];
    while let Some((room, is_night)) = fresh.pop() {
        let is_night = imposed.get(&room).copied().unwrap_or(is_night);
        if !visits.insert((room, is_night)) {
            continue;
        }
        fresh.extend(exits.keys().filter(|it| it.0 == room).map(|it| (it.1, is_night)));
        for passage in passages {
            let setting = passage.flags.iter().rfind(|it| it.0 == night).map(|it| it.1);
            // To carry the night through a passage from anywhere would darken the whole map.
            match passage.from {
                Some(from) if from != room => {}
                Some(_) => fresh.push((passage.to, setting.unwrap_or(is_night))),
                None => fresh.extend(setting.map(|is_night| (passage.to, is_night))),
            }
        }
    }
    visits
}
