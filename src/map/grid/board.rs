//! Rooms on cells, with a running cost of all that is wrong with where they are.

use crate::map::geometry::{dot, minus, signs};
use crate::map::{Heading, Link, Step};

pub type Cell = (i32, i32);

/// The tallies wrap round at this many half cells, which is wider than any map.
const SIDE: i32 = 1024;
/// A longer link will be a stub, so what it passes over does not matter.
const FAR: i32 = 6;
const FAR_LEAP: i32 = 2;
const LEAP_AS_STUB: i32 = 14;
const AS_STUB: i32 = 32;
const CROSSING: i32 = 7;
const THROUGH_ROOM: i32 = 16;

pub struct Board<'a> {
    pub links: Vec<&'a Link>,
    /// For each room, its links with the room at the other end.
    pub neighbours: Vec<Vec<(usize, usize)>>,
    pub cells: Vec<Option<Cell>>,
    pub cost: i32,
    /// How many links have been weighed, as a measure of time that is the same everywhere.
    pub work: usize,
    /// By half cells: the room there, counted from 1, and how many lines pass.
    spots: Vec<(u8, u16)>,
}

fn spot((x, y): Cell) -> usize {
    ((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize
}

fn spot_of(cell: Cell) -> usize {
    spot((cell.0 * 2, cell.1 * 2))
}

/// Where the link would have its second room, from its first.
pub fn wanted_step(link: &Link) -> Option<Step> {
    link.compass(0).or(link.compass(1).map(|(x, y)| (-x, -y)))
}

/// The cost of a link whose second room is this far from its first.
fn strain(link: &Link, apart: Step) -> i32 {
    let (long, short) = (apart.0.abs().max(apart.1.abs()), apart.0.abs().min(apart.1.abs()));
    let mut cost = 2 * long.min(FAR) + long + 2 * short.min(FAR);
    for (end, apart) in [(0, apart), (1, (-apart.0, -apart.1))] {
        let rise = |rise: i32| [8, 3, i32::from(apart.0 != 0)][(rise.signum() + 1) as usize];
        cost += match link.heading(end) {
            Some(Heading::Compass(step)) if signs(apart) != step => {
                let weight = match link.rank() {
                    0 => 20,
                    _ if link.compass(1 - end).is_none() => 5,
                    _ => 2,
                };
                weight * [5, 3, 2][(dot(step, apart).signum() + 1) as usize]
            }
            Some(Heading::Up) => rise(-apart.1),
            Some(Heading::Down) => rise(apart.1),
            _ => 0,
        };
    }
    cost
}

impl<'a> Board<'a> {
    pub fn new(rooms: usize, links: Vec<&'a Link>) -> Self {
        let mut neighbours = vec![Vec::new(); rooms];
        for (index, link) in links.iter().enumerate() {
            let [one, other] = link.rooms;
            neighbours[one].push((index, other));
            neighbours[other].push((index, one));
        }
        let spots = vec![(0, 0); (SIDE * SIDE) as usize];
        Board { links, neighbours, cells: vec![None; rooms], cost: 0, work: 0, spots }
    }

    pub fn room_at(&self, cell: Cell) -> Option<usize> {
        usize::from(self.spots[spot_of(cell)].0).checked_sub(1)
    }

    /// The cell must be free.
    pub fn put(&mut self, room: usize, cell: Cell) {
        self.cells[room] = Some(cell);
        self.spots[spot_of(cell)].0 = room as u8 + 1;
        self.weigh(room, cell, 1);
    }

    pub fn lift(&mut self, room: usize) -> Cell {
        let cell = self.cells[room].expect("only a placed room is lifted");
        self.weigh(room, cell, -1);
        self.spots[spot_of(cell)].0 = 0;
        self.cells[room] = None;
        cell
    }

    /// Whether the link's rooms lie as its compass direction says.
    pub fn honours(&self, link: usize, cells: [Cell; 2]) -> bool {
        wanted_step(self.links[link]) == Some(signs(minus(cells[1], cells[0])))
    }

    /// Adds a room and its links to the cost and the tallies, or with -1 takes them away.
    fn weigh(&mut self, room: usize, cell: Cell, sign: i32) {
        self.cost += sign * THROUGH_ROOM * i32::from(self.spots[spot_of(cell)].1);
        self.work += self.neighbours[room].len();
        for index in 0..self.neighbours[room].len() {
            let link = self.links[self.neighbours[room][index].0];
            let (Some(from), Some(to)) = (self.cells[link.rooms[0]], self.cells[link.rooms[1]])
            else {
                continue;
            };
            let apart = minus(to, from);
            let long = apart.0.abs().max(apart.1.abs());
            if link.is_leap() && long > FAR_LEAP {
                self.cost += sign * (LEAP_AS_STUB + long / 4);
                continue;
            }
            self.cost += sign * strain(link, apart);
            if long > FAR {
                self.cost += sign * AS_STUB;
                continue;
            }
            for half in 1..2 * long {
                let at = |start: i32, span: i32| {
                    2 * start + (2 * span * half + long).div_euclid(2 * long)
                };
                let (room, lines) =
                    &mut self.spots[spot((at(from.0, apart.0), at(from.1, apart.1)))];
                let others = i32::from(*lines) - i32::from(sign < 0);
                *lines = lines.wrapping_add_signed(sign as i16);
                self.cost += sign * (CROSSING * others + THROUGH_ROOM * i32::from(*room != 0));
            }
        }
    }
}
