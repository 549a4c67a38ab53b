//! Lays the map out in pixels: a box for each room, and a line or else a stub for each link.

use super::card::{self, Card};
use super::geometry::{Point, Rect, advance, minus};
use super::grid::{self, Cell};
use super::label::Label;
use super::route::{Line, Obstacles, ports};
use super::{Link, Map, Step};

/// Between columns, and between rows.
const LEAST_GAP: Point = (64, 52);
const MOST_GAP: Point = (220, 150);

pub struct Sheet {
    pub cards: Vec<Card>,
    pub boxes: Vec<Rect>,
    pub lines: Vec<Line>,
    pub spurs: Vec<Spur>,
    /// Which of the map's links have no line.
    pub is_stub: Vec<bool>,
}

/// A small sign at a compass point, for an exit that has no line.
#[derive(Clone, Copy)]
pub struct Spur {
    pub at: Point,
    pub outward: Step,
    pub is_loop: bool,
}

impl Spur {
    pub fn rect(&self) -> Rect {
        let (middle, radius) = if self.is_loop { (10, 10) } else { (8, 6) };
        Rect::at(advance(self.at, self.outward, middle)).grown(radius)
    }
}

impl Sheet {
    pub fn new(map: &Map) -> Sheet {
        let cells = grid::arrange(map);
        let mut is_stub = vec![false; map.links.len()];
        // A stub makes its box taller, which may spoil other lines.
        loop {
            let sheet = Sheet::attempt(map, &cells, &is_stub);
            if sheet.is_stub == is_stub {
                return sheet;
            }
            is_stub = sheet.is_stub;
        }
    }

    fn attempt(map: &Map, cells: &[Cell], is_stub: &[bool]) -> Sheet {
        let cards = Vec::from_iter((0..cells.len()).map(|room| Card::new(map, room, is_stub)));
        let mut order = Vec::from_iter((0..map.links.len()).filter(|&link| !is_stub[link]));
        let boxes = boxes(&cards, cells, order.iter().map(|&link| &map.links[link]));

        let (mut taken, mut spurs) = (vec![Vec::new(); cells.len()], Vec::new());
        let mut reserve = |room: usize, outward: Option<Step>, spur: Option<bool>| {
            let Some(outward) = outward else { return };
            taken[room].push(outward);
            let at = boxes[room].edge(outward);
            spurs.extend(spur.map(|is_loop| Spur { at, outward, is_loop }));
        };
        for (index, room) in map.rooms.iter().enumerate() {
            room.loops.iter().for_each(|way| reserve(index, way.heading.compass(), Some(true)));
        }
        for (link, is_stub) in map.links.iter().zip(is_stub) {
            (0..2).for_each(|end| {
                reserve(link.rooms[end], link.compass(end), is_stub.then_some(false))
            });
        }

        let marks = spurs.iter().map(Spur::rect).collect();
        let mut obstacles = Obstacles { boxes: boxes.clone(), marks, segments: Vec::new() };
        order.sort_by_key(|&link| {
            let link = &map.links[link];
            let (x, y) = minus(cells[link.rooms[0]], cells[link.rooms[1]]);
            (link.rank() != 0, x.abs() + y.abs())
        });
        let (mut lines, mut is_stub) = (Vec::new(), is_stub.to_vec());
        for index in order {
            let link = &map.links[index];
            let at = |end: usize| ports(boxes[link.rooms[end]], link, end, &taken[link.rooms[end]]);
            let line = obstacles.route(index, link, [at(0), at(1)]);
            is_stub[index] = line.is_none();
            lines.extend(line);
        }
        Sheet { cards, boxes, lines, spurs, is_stub }
    }

    pub fn bounds(&self) -> Rect {
        let paths = self.lines.iter().map(|line| Rect::around(&line.path));
        let labels = self.lines.iter().flat_map(|line| &line.labels).map(|label| label.rect);
        let rects = self.boxes.iter().copied().chain(self.spurs.iter().map(Spur::rect));
        rects.chain(paths).chain(labels).reduce(Rect::with).unwrap_or_default()
    }
}

/// Each row is as tall as its tallest box, and each gap as wide as the labels that cross it.
fn boxes<'a>(cards: &[Card], cells: &[Cell], links: impl Iterator<Item = &'a Link>) -> Vec<Rect> {
    let (mut heights, mut gaps) = (vec![0; cells.len()], vec![LEAST_GAP; cells.len()]);
    for (card, cell) in cards.iter().zip(cells) {
        heights[cell.1 as usize] = card.height().max(heights[cell.1 as usize]);
    }
    for link in links {
        let span = Rect::around(&link.rooms.map(|room| cells[room]));
        let (width, height) = space_for(link);
        if span.width() == 1 && span.height() <= 1 {
            let gap = &mut gaps[span.left as usize].0;
            *gap = width.clamp(*gap, MOST_GAP.0);
        }
        if span.height() == 1 && span.width() <= 1 {
            let gap = &mut gaps[span.top as usize].1;
            *gap = height.clamp(*gap, MOST_GAP.1);
        }
    }
    let place = |(card, &(column, row)): (&Card, &Cell)| {
        let x: i32 = (0..column as usize).map(|it| card::WIDTH + gaps[it].0).sum();
        let y: i32 = (0..row as usize).map(|it| heights[it] + gaps[it].1).sum();
        Rect::centred((x, y + heights[row as usize] / 2), card::WIDTH, card.height())
    };
    cards.iter().zip(cells).map(place).collect()
}

/// The length that a link's labels need, on a level line and on an upright one.
fn space_for(link: &Link) -> Point {
    Label::all_for(link, true).iter().fold((24, 34), |(width, height), label| {
        let margin = if label.gate.is_some() { 16 } else { 10 };
        (width + label.rect.width() + margin, height + label.rect.height() + margin)
    })
}
