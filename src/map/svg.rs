//! The map as an SVG page: a title, the rooms and lines, and a legend.

use svg::node::Comment;
use svg::node::element::{Group, Title};
use svg::{Document, Node};

use super::card::{Card, PADDING, RULE, Style};
use super::geometry::Rect;
use super::legend::legend;
use super::route::Line;
use super::shapes::{self, FAINT, INK, PAPER};
use super::sheet::Sheet;
use super::text::{Font, shorten};
use super::{ItemKind, Link, Map, Room, SIGNATURE, words};

const MARGIN: i32 = 28;
const LEAST_WIDTH: i32 = 460;
const LONGEST_HEADING: usize = 300;

pub fn svg(map: &Map) -> String {
    let sheet = Sheet::new(map);
    let bounds = sheet.bounds();
    let width = bounds.width().max(LEAST_WIDTH);
    let (heading, heading_height) = heading(map, width);
    let (legend, legend_height) = legend(map, &sheet, width);

    let mut plan = Group::new();
    for line in &sheet.lines {
        plan.append(link(map, line));
    }
    for spur in &sheet.spurs {
        plan.append(shapes::spur(spur));
    }
    for ((it, card), &rect) in map.rooms.iter().zip(&sheet.cards).zip(&sheet.boxes) {
        plan.append(room(it, card, rect));
    }

    let plan_top = 2 * MARGIN + heading_height;
    let legend_top = plan_top + bounds.height() + MARGIN;
    let (right, bottom) = (width + 2 * MARGIN, legend_top + legend_height + MARGIN);
    let plan_left = MARGIN + (width - bounds.width()) / 2;
    let moved =
        |group: Group, x: i32, y: i32| group.set("transform", format!("translate({x} {y})"));
    let page = Document::new()
        .set("viewBox", (0, 0, right, bottom))
        .set("width", right)
        .set("height", bottom)
        .set("font-family", "Helvetica, Arial, Liberation Sans, sans-serif")
        .add(Comment::new(SIGNATURE))
        .add(Title::new(format!("Map of {}", map.title)))
        .add(shapes::rectangle(Rect { left: 0, top: 0, right, bottom }, PAPER))
        .add(moved(heading, MARGIN, MARGIN))
        .add(moved(plan, plan_left - bounds.left, plan_top - bounds.top))
        .add(moved(legend, MARGIN, legend_top));
    format!("{page}\n")
}

/// The title and a line about the game, with their height.
fn heading(map: &Map, width: i32) -> (Group, i32) {
    let mut summary = format!("{}, with things where they start.", map.room_count());
    if !map.carried.is_empty() {
        summary += &format!(" The player has: {}.", map.carried.join(", "));
    }
    let (mut group, mut top) = (Group::new(), 0);
    for (text, font, ink) in [(&map.title, Font::bold(24), INK), (&summary, Font::plain(12), FAINT)]
    {
        for line in font.wrap(&shorten(text, LONGEST_HEADING), width) {
            group.append(shapes::text(&line, (0, top), font, ink));
            top += font.line_height() + 3;
        }
    }
    (group, top)
}

fn link(map: &Map, line: &Line) -> Group {
    let link = &map.links[line.link];
    let group = Group::new().set("class", "link").add(Title::new(describe(map, link)));
    let group = group.add(shapes::line(&line.path, link.style(), link.is_one_way()));
    let ink = shapes::stroke(link.style()).0;
    line.labels.iter().fold(group, |group, label| group.add(shapes::label(label, ink)))
}

/// For a pointer that rests on the line, and for a screen reader.
fn describe(map: &Map, link: &Link) -> String {
    let name = |end: usize| &map.rooms[link.rooms[end]].short_name;
    let ends = (0..2).filter(|&end| !link.ways[end].is_empty());
    let way =
        |end| format!("{}, {}: to {}", name(end), words(&link.ways[end], true), name(1 - end));
    Vec::from_iter(ends.map(way)).join("\n")
}

fn room(room: &Room, card: &Card, rect: Rect) -> Group {
    let is_dark = room.darkness.is_some();
    let things = room.things.iter().map(|item| format!("\n{}", item.name));
    let mut group = Group::new()
        .set("class", "room")
        .add(Title::new(room.name.clone() + &String::from_iter(things)))
        .add(shapes::room(rect, room.is_start, is_dark));
    let mut top = rect.centre().1 - card.text_height() / 2;
    for (index, part) in card.0.iter().enumerate() {
        if index > 0 {
            let (left, right) = (rect.left + PADDING, rect.right - PADDING);
            let rule = format!("M {left} {} H {right}", top + RULE / 2);
            group.append(shapes::pen(rule, "#9a9da5").set("stroke-width", 0.5));
            top += RULE;
        }
        for row in part {
            let (font, is_centred) = (row.style.font(), row.style.is_centred());
            let x = if is_centred { rect.centre().0 } else { rect.left + PADDING + row.indent };
            let mut text = shapes::text(&row.text, (x, top), font, shapes::ink(row.style, is_dark));
            if is_centred {
                text.assign("text-anchor", "middle");
            }
            if row.style == Style::Item(ItemKind::Scenery) {
                text.assign("font-style", "italic");
            }
            group.append(text);
            top += font.line_height();
        }
    }
    group
}
