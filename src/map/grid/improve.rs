//! Lowers a layout's cost by trial: each move stands unless it costs more than an allowance, which
//! falls to nothing over a round. The dice are seeded, so a game always gets the same map.

use fastrand::Rng;

use super::board::{Board, Cell};
use super::{Group, lift_all, put_all};
use crate::map::geometry::{advance, minus};

/// Each round starts from the best so far, with this allowance.
const ROUNDS: [usize; 8] = [16, 80, 40, 80, 40, 60, 30, 12];
/// A round's work: for each pair of rooms, and at most for all the parts of a map together.
const WORK_A_PAIR: usize = 1000;
const MOST_WORK: usize = 1_200_000;

/// Takes the rooms off the board, and gives the best cells found for them.
pub fn improve(board: &mut Board, rooms: &[usize]) -> Group {
    let snapshot =
        |board: &Board| Group::from_iter(rooms.iter().map(|&room| (room, cell_of(board, room))));
    let mut best = (board.cost, snapshot(board));
    let mut dice = Rng::with_seed(1);
    let (others, all) = (rooms.len() - 1, board.cells.len());
    let budget = (WORK_A_PAIR * others * others).min(MOST_WORK * others / all);
    for first_allowance in ROUNDS {
        let end = board.work + budget;
        while board.work < end {
            let left = 100 * (end - board.work) / budget;
            let allowance = first_allowance * left * left / 10_000;
            let allowance = pick(&mut dice, allowance + 1) as i32;
            let room = rooms[pick(&mut dice, rooms.len())];
            let (moved, shift) = propose(board, room, &mut dice);
            attempt(board, &moved, shift, allowance);
            if board.cost < best.0 {
                best = (board.cost, snapshot(board));
            }
        }
        lift_all(board, rooms.iter().copied());
        put_all(board, &best.1, (0, 0));
    }
    lift_all(board, rooms.iter().copied())
}

/// The same on 32-bit and 64-bit computers.
fn pick(dice: &mut Rng, count: usize) -> usize {
    dice.u32(..count as u32) as usize
}

fn cell_of(board: &Board, room: usize) -> Cell {
    board.cells[room].expect("the whole part is on the board")
}

/// Some rooms, this one among them, and how far to shift them.
fn propose(board: &Board, room: usize, dice: &mut Rng) -> (Vec<usize>, Cell) {
    let neighbours = &board.neighbours[room];
    let (link, anchor) = neighbours[pick(dice, neighbours.len())];
    let reach = [1, 1, 2, 4][pick(dice, 4)];
    let beside =
        advance(cell_of(board, anchor), (dice.i32(-reach..=reach), dice.i32(-reach..=reach)), 1);
    let jump = minus(beside, cell_of(board, room));
    let nudge = [(1, 0), (-1, 0), (0, 1), (0, -1)][pick(dice, 4)];
    match dice.u8(..12) {
        0..2 => (vec![room], jump),
        // The room's cluster jumps with it, or else a branch of the map does.
        2..4 => {
            (gather(board, room, None, |it, _| it != link && board.links[it].rank() == 0), jump)
        }
        4..7 => {
            let rank = dice.u8(1..=5);
            let jump = if dice.u8(..3) == 0 { nudge } else { jump };
            (
                gather(board, room, None, |it, to| to != anchor && board.links[it].rank() <= rank),
                jump,
            )
        }
        // All that lies close together jumps with it.
        7 | 8 => {
            let is_short = |it: usize| {
                let [one, other] = board.links[it].rooms.map(|it| cell_of(board, it));
                one.0.abs_diff(other.0).max(one.1.abs_diff(other.1)) <= 1
            };
            (gather(board, room, None, |it, to| to != anchor && is_short(it)), jump)
        }
        // The room takes a step, with all that must follow to keep their bearings.
        _ => {
            let rank = dice.u8(..=3);
            let must_follow = |link: usize, follower: usize| {
                let rooms = board.links[link].rooms;
                let shifted = |it| advance(cell_of(board, it), nudge, i32::from(it != follower));
                let before = rooms.map(|it| cell_of(board, it));
                board.links[link].rank() <= rank
                    && board.honours(link, before)
                    && !board.honours(link, rooms.map(shifted))
            };
            (gather(board, room, Some(nudge), must_follow), nudge)
        }
    }
}

/// The room and those that follow it, by a link or because a `push` runs into them.
fn gather(
    board: &Board,
    first: usize,
    push: Option<Cell>,
    follows: impl Fn(usize, usize) -> bool,
) -> Vec<usize> {
    let mut is_in = vec![false; board.cells.len()];
    is_in[first] = true;
    let (mut rooms, mut done) = (vec![first], 0);
    while let Some(&room) = rooms.get(done) {
        let pushed = push.and_then(|step| board.room_at(advance(cell_of(board, room), step, 1)));
        let linked = board.neighbours[room].iter().filter(|it| follows(it.0, it.1)).map(|it| it.1);
        rooms.extend(linked.chain(pushed).filter(|&it| !std::mem::replace(&mut is_in[it], true)));
        done += 1;
    }
    rooms
}

fn attempt(board: &mut Board, rooms: &[usize], shift: Cell, allowance: i32) {
    let is_blocked = |&room: &usize| {
        board
            .room_at(advance(cell_of(board, room), shift, 1))
            .is_some_and(|it| !rooms.contains(&it))
    };
    if rooms.iter().any(is_blocked) {
        board.work += rooms.len();
        return;
    }
    let before = board.cost;
    let group = lift_all(board, rooms.iter().copied());
    put_all(board, &group, shift);
    if board.cost > before + allowance {
        lift_all(board, rooms.iter().copied());
        put_all(board, &group, (0, 0));
    }
}
