//! The key to a map. It explains only what that map shows.

use svg::Node;
use svg::node::element::Group;

use super::card::Style;
use super::geometry::Rect;
use super::label::Label;
use super::shapes::{self, INK};
use super::sheet::{Sheet, Spur};
use super::text::Font;
use super::{GateKind, Heading, ItemKind, Map};

const FONT: Font = Font::plain(11);
const SAMPLE_WIDTH: i32 = 44;
const ENTRY_WIDTH: i32 = 228;
const ENTRY_HEIGHT: i32 = 26;

/// The legend, with its top left corner at the origin, and its height.
pub fn legend(map: &Map, sheet: &Sheet, width: i32) -> (Group, i32) {
    let (mut group, mut height) = (Group::new().set("class", "legend"), 0);
    let columns = (width / ENTRY_WIDTH).max(1);
    for (index, (sample, meaning)) in (0..).zip(entries(map, sheet)) {
        let (x, y) = (index % columns * ENTRY_WIDTH, index / columns * ENTRY_HEIGHT);
        let entry =
            Group::new().set("transform", format!("translate({x} {})", y + ENTRY_HEIGHT / 2));
        group.append(entry.add(sample).add(shapes::text(
            meaning,
            (SAMPLE_WIDTH + 8, -7),
            FONT,
            INK,
        )));
        height = y + ENTRY_HEIGHT;
    }
    (group, height)
}

fn entries(map: &Map, sheet: &Sheet) -> Vec<(Group, &'static str)> {
    let (middle, east) = ((SAMPLE_WIDTH / 2, 0), Heading::Compass((1, 0)));
    let links = || sheet.lines.iter().map(|line| &map.links[line.link]);
    let line =
        |heading, is_one_way| shapes::line(&[(0, 0), (SAMPLE_WIDTH, 0)], heading, is_one_way);
    let room = |is_start, is_dark| {
        Group::new().add(shapes::room(Rect::centred(middle, 36, 16), is_start, is_dark))
    };
    let mut entries = vec![(room(true, false), "where the game starts")];
    if map.rooms.iter().any(|room| room.darkness.is_some()) {
        entries.push((room(false, true), "dark room"));
    }
    for (heading, meaning) in [
        (east, "compass exit; north is up"),
        (Heading::Up, "up or down"),
        (Heading::In, "in or out"),
        (Heading::Rule, "a command or event"),
    ] {
        if links().any(|link| shapes::stroke(link.style()) == shapes::stroke(heading)) {
            entries.push((line(heading, false), meaning));
        }
    }
    if links().any(|link| link.is_one_way()) {
        entries.push((line(east, true), "one way"));
    }
    for (kind, text, meaning) in [
        (None, "up", "what to type at that end"),
        (Some(GateKind::Door), "door", "door"),
        (Some(GateKind::LockedDoor), "door", "door that starts locked"),
        (Some(GateKind::Condition), "when", "open only at times"),
    ] {
        if sheet.lines.iter().flat_map(|line| &line.labels).any(|label| label.gate == kind) {
            entries.push((
                shapes::label(&Label::new(text, None, kind).moved_to(middle), INK),
                meaning,
            ));
        }
    }
    for (is_loop, meaning) in
        [(true, "leads back to the same room"), (false, "exit named in the box")]
    {
        if sheet.spurs.iter().any(|spur| spur.is_loop == is_loop) {
            entries.push((shapes::spur(&Spur { at: (14, 0), outward: (1, 0), is_loop }), meaning));
        }
    }
    let things = || map.rooms.iter().flat_map(|room| &room.things);
    let sign = |sign, kind| {
        let text = shapes::text(sign, (middle.0, -7), FONT, shapes::ink(Style::Item(kind), false));
        Group::new().set("text-anchor", "middle").add(text)
    };
    if things().any(|item| item.depth > 0) {
        entries.push((sign("└", ItemKind::Thing), "in or on the thing above"));
    }
    for (kind, sample, meaning) in [
        (ItemKind::Treasure, "★", "treasure"),
        (ItemKind::Person, "●", "person"),
        (ItemKind::Scenery, "grey", "scenery"),
    ] {
        if things().any(|item| item.kind == kind) {
            entries.push((sign(sample, kind), meaning));
        }
    }
    entries
}
