//! Works out which rooms a rule's move starts from.

use std::collections::{BTreeMap, BTreeSet};

use rushlight_story::model::{Flag, Model, RoutineId, Thing};

use super::rules::{Effect, Finding, Scene};
use super::{is_room, things};

/// A thing that turns up in more rooms than this does not tell where the player is.
const MOST_HOMES: usize = 4;

pub struct Passage {
    /// `None` if the rule could run in any room, for all that we can tell.
    pub from: Option<Thing>,
    pub to: Thing,
    pub cause: Cause,
    pub flags: Vec<(Flag, bool)>,
}

pub enum Cause {
    Rule(Scene, RoutineId),
    /// A thing that `leads to` the room.
    Entering(Thing),
    Death,
}

type Homes = BTreeMap<Thing, BTreeSet<Thing>>;

pub fn gather(model: &Model, findings: &BTreeSet<Finding>) -> Vec<Passage> {
    let homes = homes(model, findings);
    let origins = |rooms: BTreeSet<Thing>| match rooms.len() {
        1..=MOST_HOMES => Vec::from_iter(rooms.into_iter().map(Some)),
        _ => vec![None],
    };
    let mut passages = Vec::new();
    for (&thing, &to) in &model.landmarks.destinations {
        let rooms = homes.get(&thing).filter(|_| model.landmarks.fixed.contains(&thing));
        for from in origins(rooms.cloned().unwrap_or_default()) {
            passages.push(Passage { from, to, cause: Cause::Entering(thing), flags: Vec::new() });
        }
    }
    for Finding { scene, effect, routine } in findings {
        let Effect::Go(to, flags) = effect else { continue };
        let passage = |from, cause| Passage { from, to: *to, cause, flags: flags.clone() };
        // A line from every deadly room would bury the map.
        if !model.nested && model.routines[routine.0].name.eq_ignore_ascii_case("die") {
            passages.push(passage(None, Cause::Death));
        } else if scene.room.is_none_or(|room| is_room(model, room)) {
            let rooms = origins(rooms_of(scene, &homes)).into_iter();
            passages.extend(rooms.map(|from| passage(from, Cause::Rule(*scene, *routine))));
        }
    }
    passages
}

fn rooms_of(scene: &Scene, homes: &Homes) -> BTreeSet<Thing> {
    let by_fixture = || homes.get(&scene.fixture?).cloned();
    scene.room.map(|room| BTreeSet::from([room])).or_else(by_fixture).unwrap_or_default()
}

/// The rooms where each thing starts, or where a rule puts it.
fn homes(model: &Model, findings: &BTreeSet<Finding>) -> Homes {
    let mut homes = Homes::new();
    // Each thing, with another whose homes it shares.
    let mut followers = BTreeSet::new();
    let starts = things(model).map(|(thing, place)| (thing, Some(place)));
    let moves = findings.iter().filter_map(|finding| match finding.effect {
        Effect::Put(thing, place) | Effect::PutBy(thing, place) => Some((thing, Some(place))),
        Effect::PutHere(thing) => Some((thing, finding.scene.room.or(finding.scene.fixture))),
        _ => None,
    });
    for (thing, place) in starts.chain(moves) {
        match place {
            Some(room) if is_room(model, room) => {
                homes.entry(thing).or_default().insert(room);
            }
            Some(other) if other != model.player => followers.extend([(thing, other)]),
            _ => {}
        }
    }
    for (&door, it) in &model.landmarks.doors {
        homes.entry(door).or_default().extend(it.rooms);
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (thing, other) in &followers {
            let shared = homes.get(other).cloned().unwrap_or_default();
            let own = homes.entry(*thing).or_default();
            for room in shared {
                has_grown |= own.len() <= MOST_HOMES && own.insert(room);
            }
        }
    }
    homes
}
