//! The words on a line: what to type at each end, and the door or condition between.

use super::geometry::{Point, Rect, along, length, segments};
use super::text::Font;
use super::{GateKind, Link};

pub const FONT: Font = Font::plain(10);
const WIDEST_WORDS: i32 = 78;
const WIDEST_GATE: i32 = 104;
/// How far a label moves along its line in search of room.
const STRIDE: usize = 4;

#[derive(Clone)]
pub struct Label {
    pub lines: Vec<String>,
    pub kind: LabelKind,
    pub rect: Rect,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LabelKind {
    /// At this end of the link.
    Words(usize),
    Gate(GateKind),
}

impl Label {
    pub fn new(text: &str, kind: LabelKind) -> Label {
        let (widest, padding) = match kind {
            LabelKind::Words(_) => (WIDEST_WORDS, (4, 0)),
            LabelKind::Gate(_) => (WIDEST_GATE, (10, 6)),
        };
        let lines = FONT.wrap(text, widest);
        let width = lines.iter().map(|line| FONT.width(line)).max().unwrap_or(0) + padding.0;
        let height = FONT.line_height() * lines.len() as i32 + padding.1;
        Label { lines, kind, rect: Rect::centred((0, 0), width, height) }
    }

    /// The labels that a link needs. A straight line from a compass point speaks for itself.
    pub fn all_for(link: &Link, is_straight: bool) -> Vec<Label> {
        let is_plain = |end: usize| {
            let is_bare = matches!(&link.ways[end][..], [way] if way.gate.as_ref() == link.gate());
            is_straight && is_bare && link.compass(end).is_some() && link.rank() != 3
        };
        let ends = (0..2).filter(|&end| !link.ways[end].is_empty() && !is_plain(end));
        let words = ends.map(|end| Label::new(&link.words(end), LabelKind::Words(end)));
        words.chain(link.gate().map(|it| Label::new(&it.text, LabelKind::Gate(it.kind)))).collect()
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
        match self.kind {
            LabelKind::Gate(_) => points.sort_by_key(|it| it.0.abs_diff(middle)),
            LabelKind::Words(_) if is_one_way => {}
            LabelKind::Words(0) => points.truncate(middle),
            LabelKind::Words(_) => points = points.split_off(middle).into_iter().rev().collect(),
        }
        let (width, height) = (self.rect.width(), self.rect.height());
        let mut places = Vec::new();
        for (_, ((x, y), is_level)) in points {
            // Words would hide most of a level line, so they go over or under it.
            let lifts: &[i32] = match self.kind {
                LabelKind::Words(_) if is_level && width > 20 => &[-1, 1],
                _ => &[0],
            };
            let lifted = |lift| Rect::centred((x, y + lift * (height / 2 + 3)), width, height);
            places.extend(lifts.iter().map(lifted));
        }
        places
    }
}
