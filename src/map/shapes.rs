//! How each part of a map looks, in SVG. The map and its legend are both drawn from these.

use svg::Node;
use svg::node::element::{Circle, Element, Group, Path, Rectangle, Text};

use super::card::Style;
use super::geometry::{Point, Rect, along, length, minus};
use super::label::{self, Label};
use super::sheet::Spur;
use super::text::Font;
use super::{GateKind, Heading, ItemKind};

pub const PAPER: &str = "#fdfcf8";
pub const INK: &str = "#26282c";
pub const FAINT: &str = "#6b6e75";
pub const DARK_ROOM: &str = "#363b4a";
pub const START: &str = "#1a7f45";
const CORNER: i32 = 10;

/// A line's colour and its dashes. Either would do to tell the kinds apart.
pub fn stroke(heading: Heading) -> (&'static str, &'static str) {
    match heading {
        Heading::Compass(_) => (INK, "none"),
        Heading::Up | Heading::Down => ("#1763b8", "2 3"),
        Heading::In | Heading::Out => ("#0b7a75", "9 3 2 3"),
        Heading::Rule => ("#8a35b0", "7 4"),
    }
}

pub fn ink(style: Style, is_dark: bool) -> &'static str {
    let inks = match style {
        Style::Name | Style::Item(ItemKind::Thing) => [INK, "#ffffff"],
        Style::Note | Style::Item(ItemKind::Scenery) => [FAINT, "#c3c7d1"],
        Style::Item(ItemKind::Person) => ["#b02a37", "#ffb3b8"],
        Style::Item(ItemKind::Treasure) => ["#8f6400", "#ffd75e"],
        Style::Stub => ["#a8480b", "#ffc599"],
        Style::Arrival => [stroke(Heading::Rule).0, "#e3bdf5"],
    };
    inks[usize::from(is_dark)]
}

/// `top` is that of the line of text.
pub fn text(words: &str, (x, top): Point, font: Font, ink: &str) -> Text {
    let text = Text::new(words).set("x", x).set("y", top + font.size);
    let text = text.set("font-size", font.size).set("fill", ink);
    if font.is_bold { text.set("font-weight", "bold") } else { text }
}

pub fn rectangle(rect: Rect, fill: &str) -> Rectangle {
    let shape = Rectangle::new().set("x", rect.left).set("y", rect.top).set("fill", fill);
    shape.set("width", rect.width()).set("height", rect.height())
}

pub fn room(rect: Rect, is_start: bool, is_dark: bool) -> Rectangle {
    let shape = rectangle(rect, if is_dark { DARK_ROOM } else { "#ffffff" }).set("rx", 3);
    let (ink, width) = if is_start { (START, 4.0) } else { (INK, 1.25) };
    shape.set("stroke", ink).set("stroke-width", width)
}

pub fn pen(data: String, ink: &str) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", ink).set("stroke-width", 1.75)
}

fn pair((x, y): Point) -> String {
    format!("{x} {y}")
}

/// With rounded corners.
pub fn line(path: &[Point], heading: Heading, is_one_way: bool) -> Group {
    let mut data = format!("M {}", pair(path[0]));
    for turn in path.windows(3) {
        let arms = [[turn[1], turn[0]], [turn[1], turn[2]]];
        let [before, after] = arms.map(|arm| pair(along(arm, CORNER.min(length(arm) / 2))));
        data += &format!(" L {before} Q {} {after}", pair(turn[1]));
    }
    let (before, end) = (path[path.len() - 2], path[path.len() - 1]);
    let (ink, dashes) = stroke(heading);
    let line = pen(format!("{data} L {}", pair(end)), ink).set("stroke-dasharray", dashes);
    let group = Group::new().add(line);
    if is_one_way { group.add(arrowhead(before, end, 11, ink)) } else { group }
}

fn arrowhead(from: Point, tip: Point, size: i32, ink: &str) -> Element {
    let base = along([tip, from], size);
    let (x, y) = minus(along([tip, from], size / 2), tip);
    let corners = [tip, (base.0 - y, base.1 + x), (base.0 + y, base.1 - x)];
    let mut head = Element::new("polygon");
    head.assign("points", corners.map(pair).join(" "));
    head.assign("fill", ink);
    head
}

pub fn spur(spur: &Spur) -> Group {
    let (Spur { at, outward: (x, y), .. }, ink) = (*spur, ink(Style::Stub, false));
    let scale = if x != 0 && y != 0 { 7 } else { 10 };
    let point = |out: i32, aside: i32| {
        (at.0 + (x * out - y * aside) * scale / 10, at.1 + (y * out + x * aside) * scale / 10)
    };
    if spur.is_loop {
        let [start, one, other, end] =
            [(0, -4), (26, -20), (26, 20), (0, 4)].map(|it| point(it.0, it.1));
        let curve = format!("M {} C {} {} {}", pair(start), pair(one), pair(other), pair(end));
        let head = arrowhead(point(26, 14), end, 8, ink);
        return Group::new().set("class", "loop").add(pen(curve, ink)).add(head);
    }
    let tip = point(11, 0);
    let knob = Circle::new().set("cx", tip.0).set("cy", tip.1).set("r", 3).set("fill", ink);
    let stalk = pen(format!("M {} L {}", pair(at), pair(tip)), ink);
    Group::new().set("class", "stub").add(stalk).add(knob)
}

pub fn label(label: &Label, line_ink: &str) -> Group {
    let (fill, ink, radius) = match label.gate {
        None => (PAPER, line_ink, 0),
        Some(GateKind::Door) => ("#f3e6d3", "#6a4214", 0),
        Some(GateKind::LockedDoor) => ("#fde3e1", "#a11d1d", 0),
        Some(GateKind::Condition) => ("#fff5cc", "#6e5400", 8),
    };
    let mut frame = rectangle(label.rect, fill).set("rx", radius);
    if label.gate.is_some() {
        frame.assign("stroke", ink);
    }
    let mut group = Group::new().set("class", "label").set("text-anchor", "middle").add(frame);
    let (height, (x, y)) = (label::FONT.line_height(), label.rect.centre());
    for (index, line) in (0..).zip(&label.lines) {
        let top = y - height * label.lines.len() as i32 / 2 + height * index;
        group.append(text(line, (x, top), label::FONT, ink));
    }
    group
}
