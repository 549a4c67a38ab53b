//! The map in Graphviz's DOT language, with an edge for every link and loop.

use super::shapes::{DARK_ROOM, START, stroke};
use super::text::Font;
use super::{Heading, Link, Map, Room, SIGNATURE, words};

/// A quoted string of these lines. Graphviz would read a backslash or an entity as a command.
fn quoted(lines: &[String]) -> String {
    let escape = |it: &String| it.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let wrapped = Vec::from_iter(lines.iter().flat_map(|line| Font::plain(11).wrap(line, 200)));
    format!("\"{}\"", Vec::from_iter(wrapped.iter().map(escape)).join("\\n"))
}

pub fn dot(map: &Map) -> String {
    let mut lines = vec![
        format!(
            "graph [label={}, labelloc=t, fontsize=24]",
            quoted(std::slice::from_ref(&map.title))
        ),
        "graph [fontname=Helvetica, nodesep=0.7, ranksep=0.8]".into(),
        "node [shape=box, fontname=Helvetica, fontsize=11]".into(),
        "edge [fontname=Helvetica, fontsize=10]".into(),
    ];
    for (index, room) in map.rooms.iter().enumerate() {
        lines.push(format!("room{index} [{}]", node(room)));
        if !room.loops.is_empty() {
            let label = quoted(&[words(&room.loops, true)]);
            lines.push(format!("room{index} -> room{index} [label={label}]"));
        }
    }
    lines.extend(map.links.iter().map(edge));
    format!("// {SIGNATURE}\ndigraph map {{\n  {};\n}}\n", lines.join(";\n  "))
}

fn node(room: &Room) -> String {
    let mut lines = vec![room.name.clone()];
    lines.extend(room.is_start.then(|| "(start)".into()));
    lines.extend(room.darkness.iter().map(|it| format!("({it})")));
    lines.extend((!room.things.is_empty()).then(String::new));
    lines.extend(room.things.iter().map(|item| item.marked_name()));
    lines.extend(room.arrivals.iter().map(|cause| format!("Reached by {cause}")));
    let mut attributes = format!("label={}", quoted(&lines));
    if room.is_start {
        attributes += &format!(", color=\"{START}\", penwidth=3");
    }
    if room.darkness.is_some() {
        attributes += &format!(", style=filled, fillcolor=\"{DARK_ROOM}\", fontcolor=white");
    }
    attributes
}

fn edge(link: &Link) -> String {
    // Graphviz puts an edge's tail above its head.
    let climbs = matches!(link.heading(0), Some(Heading::Up | Heading::Compass((_, -1))));
    let (tail, head) = if climbs { (1, 0) } else { (0, 1) };
    let direction = match (link.is_one_way(), climbs) {
        (false, _) => "none",
        (true, false) => "forward",
        (true, true) => "back",
    };
    let style = match link.style() {
        Heading::Compass(_) => "solid",
        Heading::Rule => "dashed",
        _ => "dotted",
    };
    let ink = stroke(link.style()).0;
    let mut attributes = format!("dir={direction}, style={style}, color=\"{ink}\"");
    for (name, end) in [("taillabel", tail), ("headlabel", head)] {
        if !link.ways[end].is_empty() {
            attributes += &format!(", {name}={}", quoted(&[link.words(end)]));
        }
    }
    if let Some(gate) = link.gate() {
        attributes += &format!(", label={}", quoted(std::slice::from_ref(&gate.text)));
    }
    format!("room{} -> room{} [{attributes}]", link.rooms[tail], link.rooms[head])
}

#[test]
fn a_backslash_is_no_command() {
    assert_eq!(quoted(&[r"\N".into(), r"ends\".into()]), r#""\\N\nends\\""#);
}
