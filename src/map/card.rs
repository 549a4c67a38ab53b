//! The text in a room's box: its name, its things, and the ways that have no line.

use super::text::{Font, shorten};
use super::{ItemKind, Map, words};

pub const WIDTH: i32 = 164;
pub const PADDING: i32 = 8;
/// The space for the rule between one part of a card and the next.
pub const RULE: i32 = 7;
const LEAST_HEIGHT: i32 = 52;
const INDENT: i32 = 9;
const MOST_THINGS: usize = 12;
const MOST_ARRIVALS: usize = 4;
const LONGEST_THING: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Name,
    Note,
    Item(ItemKind),
    Stub,
    Arrival,
}

pub struct Row {
    pub text: String,
    pub style: Style,
    pub indent: i32,
}

/// Its parts, from the top. None is empty.
pub struct Card(pub Vec<Vec<Row>>);

impl Style {
    pub fn font(self) -> Font {
        if self == Style::Name { Font::bold(13) } else { Font::plain(11) }
    }

    pub fn is_centred(self) -> bool {
        matches!(self, Style::Name | Style::Note)
    }
}

/// Lines after the first hang further in.
fn rows(text: &str, style: Style, indent: i32) -> Vec<Row> {
    let hang = if style.is_centred() { 0 } else { INDENT };
    let lines = style.font().wrap(text, WIDTH - 2 * PADDING - indent - hang);
    let row =
        |(index, text)| Row { text, style, indent: indent + if index > 0 { hang } else { 0 } };
    lines.into_iter().enumerate().map(row).collect()
}

impl Card {
    /// `is_stub` tells which of the map's links have no line.
    pub fn new(map: &Map, index: usize, is_stub: &[bool]) -> Card {
        let room = &map.rooms[index];
        let mut heading = rows(&room.name, Style::Name, 0);
        heading.extend(room.is_start.then(|| rows("START", Style::Note, 0)).into_iter().flatten());
        heading.extend(room.darkness.iter().flat_map(|it| rows(it, Style::Note, 0)));

        let mut things = Vec::new();
        for item in room.things.iter().take(MOST_THINGS) {
            let (name, depth) =
                (shorten(&item.marked_name(), LONGEST_THING), item.depth.saturating_sub(1).min(4));
            things.extend(rows(&name, Style::Item(item.kind), INDENT * depth as i32));
        }
        if let more @ 1.. = room.things.len().saturating_sub(MOST_THINGS) {
            things.extend(rows(&format!("and {more} more"), Style::Item(ItemKind::Scenery), 0));
        }
        let parts = [heading, things, unlined_ways(map, index, is_stub)];
        Card(parts.into_iter().filter(|part| !part.is_empty()).collect())
    }

    pub fn text_height(&self) -> i32 {
        let rows: i32 = self.0.iter().flatten().map(|row| row.style.font().line_height()).sum();
        rows + RULE * (self.0.len() as i32 - 1)
    }

    /// It is even, so that the boxes of a row share a middle.
    pub fn height(&self) -> i32 {
        (self.text_height() + 2 * PADDING).max(LEAST_HEIGHT) / 2 * 2
    }
}

fn unlined_ways(map: &Map, index: usize, is_stub: &[bool]) -> Vec<Row> {
    let room = &map.rooms[index];
    let (mut lines, mut sources, mut has_line_in) = (Vec::new(), Vec::new(), false);
    for (link, &is_stub) in map.links.iter().zip(is_stub) {
        let Some(end) = link.rooms.iter().position(|&it| it == index) else { continue };
        let other = &map.rooms[link.rooms[1 - end]].short_name;
        has_line_in |= !is_stub && !link.ways[1 - end].is_empty();
        match &link.ways[end][..] {
            _ if !is_stub => {}
            [] => sources.push(format!("from {other}")),
            ways => {
                lines.extend(rows(&format!("{}: to {other}", words(ways, true)), Style::Stub, 0))
            }
        }
    }
    if !room.loops.is_empty() {
        lines.extend(rows(&format!("{}: back here", words(&room.loops, true)), Style::Stub, 0));
    }
    // A room that no line enters says how it is reached.
    sources.retain(|_| !has_line_in);
    sources.extend(room.arrivals.iter().map(|cause| format!("by {cause}")));
    if sources.len() > MOST_ARRIVALS {
        sources.splice(MOST_ARRIVALS - 1.., ["and in other ways".into()]);
    }
    if !sources.is_empty() {
        lines.extend(rows(&format!("Reached {}", sources.join(", ")), Style::Arrival, 0));
    }
    lines
}
