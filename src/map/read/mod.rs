//! Finds a game's rooms, their things and the ways between them.

mod commands;
mod darkness;
mod names;
mod passages;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use rushlight_story::model::{Model, Thing, Variable};

use super::{Gate, GateKind, Heading, Item, ItemKind, Link, Map, Room, Way, text};
use commands::Commands;

const DIRECTIONS: [(&str, &str, Heading); 12] = [
    ("north", "N", Heading::Compass((0, -1))),
    ("south", "S", Heading::Compass((0, 1))),
    ("east", "E", Heading::Compass((1, 0))),
    ("west", "W", Heading::Compass((-1, 0))),
    ("northeast", "NE", Heading::Compass((1, -1))),
    ("northwest", "NW", Heading::Compass((-1, -1))),
    ("southeast", "SE", Heading::Compass((1, 1))),
    ("southwest", "SW", Heading::Compass((-1, 1))),
    ("up", "up", Heading::Up),
    ("down", "down", Heading::Down),
    ("in", "in", Heading::In),
    ("out", "out", Heading::Out),
];

/// The ways from the first room of each pair to the second.
type Ways = BTreeMap<(Thing, Thing), Vec<Way>>;

/// The model must not have been simplified.
pub fn read(model: &Model) -> Map {
    let mut ways = exits(model);
    let findings = rules::search(model);
    let passages = passages::gather(model, &findings);
    let dark = darkness::find(model, &ways, &passages, &findings);

    let by_exit = BTreeSet::from_iter(ways.keys().copied());
    let mut arrivals: BTreeMap<Thing, Vec<String>> = BTreeMap::new();
    let commands = Commands::new(model);
    for passage in &passages {
        let word = commands.describe(passage);
        match passage.from {
            None => add_once(arrivals.entry(passage.to).or_default(), word),
            Some(from) if from == passage.to || by_exit.contains(&(from, passage.to)) => {}
            Some(from) => {
                // A rule for GO NORTH is an exit, unless the room has another that way.
                let is_free = |way: &Way| {
                    ways.iter()
                        .filter(|it| it.0.0 == from && it.0.1 != passage.to)
                        .flat_map(|it| it.1)
                        .all(|it| it.heading != way.heading)
                };
                let gate = Gate { kind: GateKind::Condition, text: "by a rule".into() };
                let exit = commands.direction(passage).map(|it| way(model, it, Some(gate)));
                let way = exit.filter(is_free).unwrap_or(Way {
                    heading: Heading::Rule,
                    word,
                    gate: None,
                });
                add_once(ways.entry((from, passage.to)).or_default(), way);
            }
        }
    }

    // A .dat file is padded with nameless rooms, and keeps things out of play in others.
    let start = model.variables[Variable::HERE.0].initial;
    let is_used = |room: &Thing| {
        !names::room(model, *room).is_empty()
            || *room == start
            || arrivals.contains_key(room)
            || ways.keys().any(|&(from, to)| from == *room || to == *room)
    };
    let shown = Vec::from_iter(rooms(model).filter(is_used));
    let mut rooms = Vec::new();
    for (&room, (name, short_name)) in shown.iter().zip(names::distinct(model, &shown)) {
        rooms.push(Room {
            name,
            short_name,
            is_start: room == start,
            darkness: dark.get(&room).cloned(),
            things: contents(model, room, 0),
            loops: ways.remove(&(room, room)).unwrap_or_default(),
            arrivals: arrivals.remove(&room).unwrap_or_default(),
        });
    }
    let carried = contents(model, model.player, 0).into_iter().map(|it| it.name).collect();
    Map { title: text::tidy(&model.title), rooms, links: links(ways, &shown), carried }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn is_room(model: &Model, thing: Thing) -> bool {
    thing.0 > model.directions
        && usize::from(thing.0) < model.first_thing()
        && thing != model.player
}

fn rooms(model: &Model) -> impl Iterator<Item = Thing> {
    (0..=u8::MAX).map(Thing).filter(|&it| is_room(model, it))
}

/// Each thing, with where it starts.
fn things(model: &Model) -> impl Iterator<Item = (Thing, Thing)> {
    (0..=u8::MAX).skip(model.first_thing()).map(Thing).zip(model.places.iter().copied())
}

fn exits(model: &Model) -> Ways {
    let mut ways = Ways::new();
    for direction in (1..=model.directions).map(Thing) {
        for &(from, value) in &model.properties[usize::from(direction.0)] {
            let (to, gate) = follow(model, from, direction, Thing(value));
            if is_room(model, from) && is_room(model, to) {
                ways.entry((from, to)).or_default().push(way(model, direction, gate));
            }
        }
    }
    ways
}

fn way(model: &Model, direction: Thing, gate: Option<Gate>) -> Way {
    let name = model.names[usize::from(direction.0)].trim();
    let known = DIRECTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(name));
    let (word, heading) = known.map_or((name, Heading::Rule), |it| (it.1, it.2));
    Way { heading, word: word.into(), gate }
}

/// The room that an exit leads to, and what stands in the way.
fn follow(model: &Model, from: Thing, direction: Thing, exit: Thing) -> (Thing, Option<Gate>) {
    let Some(door) = model.landmarks.doors.get(&exit) else {
        let condition = model.landmarks.conditions.get(&(from, direction));
        let gate =
            condition.map(|it| Gate { kind: GateKind::Condition, text: format!("when {it}") });
        return (exit, gate);
    };
    let name = names::thing(model, exit);
    let gate = match (door.is_locked, door.key) {
        (true, Some(key)) => Gate {
            kind: GateKind::LockedDoor,
            text: format!("{name}, locked with {}", names::thing(model, key)),
        },
        (true, None) => Gate { kind: GateKind::LockedDoor, text: format!("{name}, locked") },
        (false, _) => Gate { kind: GateKind::Door, text: name },
    };
    (door.rooms[usize::from(door.rooms[0] == from)], Some(gate))
}

fn contents(model: &Model, holder: Thing, depth: usize) -> Vec<Item> {
    let marks = &model.landmarks;
    let mut items = Vec::new();
    for (thing, place) in things(model) {
        let name = names::thing(model, thing);
        if place != holder || thing == model.player || name.is_empty() {
            continue;
        }
        // A .dat game puts its treasures between stars.
        let is_starred = !model.nested && name.starts_with('*');
        let kind = match () {
            _ if is_starred || marks.treasures.contains(&thing) => ItemKind::Treasure,
            _ if marks.people.contains(&thing) => ItemKind::Person,
            _ if marks.scenery.contains(&thing) => ItemKind::Scenery,
            _ => ItemKind::Thing,
        };
        let name = if is_starred { text::tidy(&name.replace('*', " ")) } else { name };
        items.push(Item { name, kind, depth });
        items.extend(contents(model, thing, depth + 1));
    }
    items
}

/// Joins the ways there with the ways back.
fn links(mut ways: Ways, shown: &[Thing]) -> Vec<Link> {
    let mut links = Vec::new();
    while let Some(((from, to), there)) = ways.pop_first() {
        let back = ways.remove(&(to, from)).unwrap_or_default();
        let ordered = |mut these: Vec<Way>, those: &[Way]| {
            let is_mutual =
                |way: &Way| those.iter().any(|it| Some(it.heading) == way.heading.opposite());
            these.sort_by_key(|way| (!is_mutual(way), way.heading.compass().is_none()));
            these
        };
        let there = ordered(there, &back);
        let back = ordered(back, &there[..1]);
        let rooms = [from, to].map(|room| shown.partition_point(|&it| it < room));
        links.push(Link { rooms, ways: [there, back] });
    }
    links.sort_by_key(Link::rank);
    links
}
