//! The words on a line: what to type at each end, and the door or condition between.

use super::geometry::{Point, Rect, along, length, segments};
use super::text::Font;
use super::{GateKind, Link};

pub const FONT: Font = Font::plain(10);
const WIDEST_WORDS: i32 = 92;
const WIDEST_GATE: i32 = 104;
/// How far a label moves along its line in search of room.
const STRIDE: usize = 4;

#[derive(Clone)]
pub struct Label {
    pub lines: Vec<String>,
    /// The end of the link that it stands by, or else it is in the middle.
    pub end: Option<usize>,
    /// With a gate, it has a frame.
    pub gate: Option<GateKind>,
    pub rect: Rect,
}

impl Label {
    pub fn new(text: &str, end: Option<usize>, gate: Option<GateKind>) -> Label {
        let (widest, padding) =
            if gate.is_some() { (WIDEST_GATE, (12, 6)) } else { (WIDEST_WORDS, (4, 0)) };
        let lines = FONT.wrap(text, widest);
        let width = lines.iter().map(|line| FONT.width(line)).max().unwrap_or(0) + padding.0;
        let height = FONT.line_height() * lines.len() as i32 + padding.1;
        Label { lines, end, gate, rect: Rect::centred((0, 0), width, height) }
    }

    /// The labels that a link needs. A straight line from a compass point speaks for itself.
    pub fn all_for(link: &Link, is_straight: bool) -> Vec<Label> {
        let is_plain = |end: usize| {
            let is_bare = matches!(&link.ways[end][..], [way] if way.gate.as_ref() == link.gate());
            let is_solid = link.style().compass().is_some();
            is_straight && is_bare && is_solid && link.rank() != 3
        };
        let ends = (0..2).filter(|&end| !link.ways[end].is_empty() && !is_plain(end));
        let own_gate = |end: usize| {
            let gate = link.ways[end].iter().find_map(|way| way.gate.as_ref());
            gate.filter(|_| link.gate().is_none()).map(|gate| gate.kind)
        };
        let words = ends.map(|end| Label::new(&link.words(end), Some(end), own_gate(end)));
        words.chain(link.gate().map(|it| Label::new(&it.text, None, Some(it.kind)))).collect()
    }

    pub fn moved_to(&self, centre: Point) -> Label {
        Label { rect: Rect::centred(centre, self.rect.width(), self.rect.height()), ..self.clone() }
    }

    /// Where it could go, best first. Words stay in their own half of a line that has two ends.
    pub fn places(&self, path: &[Point], is_one_way: bool) -> Vec<Rect> {
        let points = segments(path).flat_map(|segment| {
            let distances = (0..length(segment)).step_by(STRIDE);
            distances.map(move |it| (along(segment, it), segment[0].1 == segment[1].1))
        });
        let mut points = Vec::from_iter(points.enumerate());
        let middle = points.len() / 2;
        match self.end {
            None => points.sort_by_key(|it| it.0.abs_diff(middle)),
            Some(_) if is_one_way => {}
            Some(0) => points.truncate(middle),
            Some(_) => points = points.split_off(middle).into_iter().rev().collect(),
        }
        let (width, height) = (self.rect.width(), self.rect.height());
        let mut places = Vec::new();
        for (_, ((x, y), is_level)) in points {
            // Words would hide most of a level line, so they go over or under it.
            let lifts: &[i32] = match self.gate {
                None if is_level && width > 20 => &[-1, 1],
                _ => &[0],
            };
            let lifted = |lift| Rect::centred((x, y + lift * (height / 2 + 3)), width, height);
            places.extend(lifts.iter().map(lifted));
        }
        places
    }
}
