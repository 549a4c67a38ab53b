//! Gives each room a cell of a grid.
//!
//! Rooms that are joined both ways by compass form rigid clusters. Each cluster is put where it
//! costs least beside those before it, and then `improve` stretches and shuffles them. Parts of
//! the map that nothing joins are laid out apart and set side by side.

mod board;
mod improve;

use std::cmp::Reverse;

use super::geometry::{Rect, advance, minus};
use super::{Link, Map};
pub use board::Cell;
use board::{Board, wanted_step};

/// Rooms with their cells.
type Group = Vec<(usize, Cell)>;

/// In a dense map, a link counts only if it is among the first few of one of its rooms.
const LINKS_A_ROOM: usize = 8;

/// The cells start from 0, and no row or column is empty.
pub fn arrange(map: &Map) -> Vec<Cell> {
    let mut counts = vec![0; map.rooms.len()];
    let counts_for_layout = |link: &&Link| {
        link.rooms.iter().for_each(|&room| counts[room] += 1);
        link.rank() == 0 || link.rooms.iter().any(|&room| counts[room] <= LINKS_A_ROOM)
    };
    let mut board =
        Board::new(map.rooms.len(), map.links.iter().filter(counts_for_layout).collect());
    let mut order = Vec::from_iter(0..map.rooms.len());
    order.sort_by_key(|&room| !map.rooms[room].is_start);
    let mut parts: Vec<Group> = Vec::new();
    for room in order {
        if parts.iter().flatten().all(|it| it.0 != room) {
            let rooms = grow(&mut board, room);
            let mut part = improve::improve(&mut board, &rooms);
            close_up(&mut part);
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| Reverse(part.len()));
    let mut all = pack(parts);
    close_up(&mut all);
    all.sort();
    all.into_iter().map(|it| it.1).collect()
}

/// Places all the rooms that are joined to this one, and lists them.
fn grow(board: &mut Board, first: usize) -> Vec<usize> {
    let mut rooms = Vec::new();
    let mut next = Some((first, (0, 0)));
    while let Some((room, near)) = next {
        let cluster = cluster(board, room);
        settle(board, &cluster, near);
        rooms.extend(cluster.iter().map(|it| it.0));
        next = board.links.iter().find_map(|link| match link.rooms.map(|it| board.cells[it]) {
            [Some(cell), None] => Some((link.rooms[1], cell)),
            [None, Some(cell)] => Some((link.rooms[0], cell)),
            _ => None,
        });
    }
    rooms
}

/// The unplaced rooms that mutual compass exits fix, one step apart, around this one.
fn cluster(board: &Board, first: usize) -> Group {
    let mut cluster = vec![(first, (0, 0))];
    let mut done = 0;
    while let Some(&(room, cell)) = cluster.get(done) {
        for &(link, other) in &board.neighbours[room] {
            let link = board.links[link];
            let Some(step) = wanted_step(link).filter(|_| link.rank() == 0) else { continue };
            let cell = advance(cell, step, if link.rooms[0] == room { 1 } else { -1 });
            if board.cells[other].is_none()
                && cluster.iter().all(|it| it.0 != other && it.1 != cell)
            {
                cluster.push((other, cell));
            }
        }
        done += 1;
    }
    cluster
}

/// Tries rings of cells around `near`, until two beyond the first that has room.
fn settle(board: &mut Board, cluster: &Group, near: Cell) {
    let mut best: Option<(i32, Cell)> = None;
    let (mut radius, mut last): (i32, i32) = (0, i32::MAX);
    while radius <= last {
        let square = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| (x, y)));
        for step in square.filter(|(x, y)| x.abs().max(y.abs()) == radius) {
            let origin = advance(near, step, 1);
            if put_all(board, cluster, origin) {
                best = best.filter(|it| it.0 <= board.cost).or(Some((board.cost, origin)));
                last = last.min(radius + 2);
                lift_all(board, cluster.iter().map(|it| it.0));
            }
        }
        radius += 1;
    }
    put_all(board, cluster, best.expect("the search ends only after a fit").1);
}

/// Puts the group down, shifted, if all its cells are free.
fn put_all(board: &mut Board, group: &Group, shift: Cell) -> bool {
    let cells = || group.iter().map(|&(room, cell)| (room, advance(cell, shift, 1)));
    let fits = cells().all(|it| board.room_at(it.1).is_none());
    if fits {
        cells().for_each(|(room, cell)| board.put(room, cell));
    }
    fits
}

fn lift_all(board: &mut Board, rooms: impl Iterator<Item = usize>) -> Group {
    rooms.map(|room| (room, board.lift(room))).collect()
}

/// Drops the empty rows and columns, which changes no room's bearing from another.
fn close_up(group: &mut Group) {
    let used = |pick: fn(&(usize, Cell)) -> i32| {
        let mut used = Vec::from_iter(group.iter().map(pick));
        used.sort();
        used.dedup();
        move |at: i32| used.partition_point(|&it| it < at) as i32
    };
    let (column, row) = (used(|it| it.1.0), used(|it| it.1.1));
    group.iter_mut().for_each(|(_, cell)| *cell = (column(cell.0), row(cell.1)));
}

/// Sets the parts in rows, each under the last.
fn pack(parts: Vec<Group>) -> Group {
    let size = |part: &Group| {
        let bounds = Rect::around(&Vec::from_iter(part.iter().map(|it| it.1)));
        minus((bounds.right, bounds.bottom), (-1, -1))
    };
    let area: i32 = parts.iter().map(size).map(|(width, height)| width * height).sum();
    let width = parts.iter().map(|it| size(it).0).fold(area.isqrt().max(4), i32::max);
    let (mut all, mut corner, mut bottom) = (Group::new(), (0, 0), 0);
    for part in parts {
        let size = size(&part);
        if corner.0 + size.0 > width {
            corner = (0, bottom);
        }
        all.extend(part.into_iter().map(|(room, cell)| (room, advance(cell, corner, 1))));
        corner.0 += size.0;
        bottom = bottom.max(corner.1 + size.1);
    }
    all
}
