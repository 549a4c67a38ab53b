//! Orders the code so that the most jumps are short, or are not needed at all.
//!
//! The unit is a stretch: lines that nothing falls into or out of. Whole routines move first, then
//! runs of stretches that have come to fall into each other, then single ones.

use super::Target;
use super::arrange::{SHORT_REACH, flatten, sure_conditions};
use super::code::*;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const MOST_ROUNDS: usize = 3;

/// A stretch, and an offset in it.
type Spot = (usize, usize);

struct Jump {
    from: Spot,
    to: Spot,
    /// How many more bytes it takes when it is long.
    penalty: usize,
}

#[derive(Default)]
struct Stretch {
    routine: usize,
    size: usize,
    /// The stretches that it could fall into, and how many bytes that would save.
    followers: Vec<(usize, usize)>,
    /// The stretches that it jumps to or from.
    partners: BTreeSet<usize>,
}

struct Map {
    stretches: Vec<Stretch>,
    jumps: Vec<Jump>,
}

/// Afterwards each routine is one stretch, which may fall into the next.
pub fn lay_out(routines: &mut Vec<Routine>, target: &Target) {
    let owners = split(routines);
    let map = Map::of(routines, &owners, target);
    let mut order: Vec<usize> = (0..routines.len()).collect();
    map.improve(&mut order, |one, next| map.stretches[one].routine == map.stretches[next].routine);
    for _ in 0..MOST_ROUNDS {
        let runs_moved = map.improve(&mut order, |one, next| map.saving(one, next) > 0);
        if !map.improve(&mut order, |_, _| false) && !runs_moved {
            break;
        }
    }
    *routines = order.into_iter().map(|id| routines[id].clone()).collect();
    for id in 1..routines.len() {
        let labels: Vec<_> = first_labels(&routines[id].lines).collect();
        let lines = &mut routines[id - 1].lines;
        match lines[..] {
            [.., Line::Jump(None, to)] if labels.contains(&to) => drop(lines.pop()),
            [.., Line::Jump(Some(condition), to), Line::Jump(None, other)]
                if labels.contains(&to) =>
            {
                lines.splice(lines.len() - 2.., [Line::Jump(Some(condition.opposite()), other)]);
            }
            _ => {}
        }
    }
}

/// Tells which routine each stretch came from. A short table's arms stay with it.
fn split(routines: &mut Vec<Routine>) -> Vec<usize> {
    let is_short_table = |line: &Line| matches!(line, Line::Switch(it) if !is_wide(it.len()));
    let mut owners = Vec::new();
    for (id, Routine { name, lines }) in std::mem::take(routines).into_iter().enumerate() {
        let stays_whole = lines.iter().any(is_short_table);
        for lines in lines.split_inclusive(|line| !stays_whole && !line.falls_through()) {
            routines.push(Routine { name: name.clone(), lines: lines.to_vec() });
            owners.push(id);
        }
    }
    owners
}

fn first_labels(lines: &[Line]) -> impl Iterator<Item = Label> {
    lines.iter().map_while(|line| if let Line::Label(label) = line { Some(*label) } else { None })
}

impl Map {
    fn of(routines: &[Routine], owners: &[usize], target: &Target) -> Map {
        let (lines, places) = flatten(routines);
        let sure = sure_conditions(routines, target);
        let mut stretches: Vec<_> =
            owners.iter().map(|&routine| Stretch { routine, ..Stretch::default() }).collect();
        let (mut labels, mut spots) = (BTreeMap::new(), Vec::new());
        let shortest = |at: usize| if sure[at].is_some() { 2 } else { target.size(&lines[at]) };
        for (at, (line, &(id, _))) in lines.iter().zip(&places).enumerate() {
            spots.push((id, stretches[id].size));
            if let Line::Label(label) = line {
                labels.insert(*label, spots[at]);
            }
            stretches[id].size += usize::from(shortest(at));
        }
        let mut jumps = Vec::new();
        for (at, (line, &(id, position))) in lines.iter().zip(&places).enumerate() {
            let (Line::Jump(_, label) | Line::CountDown(label)) = line else { continue };
            let Some(&to) = labels.get(label).filter(|to| to.0 != id) else { continue };
            let penalty = (target.longest_size(line) - shortest(at)).into();
            jumps.push(Jump { from: spots[at], to, penalty });
            stretches[id].partners.insert(to.0);
            stretches[to.0].partners.insert(id);
            let rest = &routines[id].lines[position..];
            if let [Line::Jump(None, _)] | [Line::Jump(Some(_), _), Line::Jump(None, _)] = rest
                && to.1 == 0
            {
                stretches[id].followers.push((to.0, shortest(at).into()));
            }
        }
        jumps.retain(|jump| jump.penalty > 0);
        Map { stretches, jumps }
    }

    fn saving(&self, one: usize, next: usize) -> usize {
        self.stretches[one].followers.iter().find(|it| it.0 == next).map_or(0, |it| it.1)
    }

    fn size(&self, order: &[usize]) -> usize {
        let (mut starts, mut end) = (vec![0; order.len()], 0);
        for (position, &id) in order.iter().enumerate() {
            starts[id] = end;
            end += self.stretches[id].size;
            end -= order.get(position + 1).map_or(0, |&next| self.saving(id, next));
        }
        let address = |(id, offset): Spot| starts[id] + offset;
        // The margin allows for the long jumps in between.
        let is_long = |it: &&Jump| address(it.from).abs_diff(address(it.to)) > SHORT_REACH - 5;
        end + self.jumps.iter().filter(is_long).map(|jump| jump.penalty).sum::<usize>()
    }

    /// Moves each group to the best place beside one of its partners, and says if that gained.
    fn improve(&self, order: &mut Vec<usize>, are_joined: impl Fn(usize, usize) -> bool) -> bool {
        let groups = order.chunk_by(|&one, &next| are_joined(one, next));
        let groups: Vec<Vec<usize>> = groups.map(<[usize]>::to_vec).collect();
        let mut group_of = vec![0; order.len()];
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|&id| group_of[id] = number);
        }
        let extent = |order: &[usize], number: usize| -> Range<usize> {
            let start = order.iter().position(|&id| id == groups[number][0]).unwrap_or_default();
            start..start + groups[number].len()
        };
        let first_size = self.size(order);
        let mut size = first_size;
        for (number, group) in groups.iter().enumerate() {
            let mut rest = order.clone();
            rest.drain(extent(order, number));
            let partners = group.iter().flat_map(|&id| &self.stretches[id].partners);
            let beside = partners.filter(|&&id| group_of[id] != number).flat_map(|&id| {
                let Range { start, end } = extent(&rest, group_of[id]);
                [start, end]
            });
            // At either end it is out of the others' way.
            for at in beside.chain([0, rest.len()]).collect::<BTreeSet<_>>() {
                let tried = [&rest[..at], group, &rest[at..]].concat();
                let tried_size = self.size(&tried);
                if tried_size < size {
                    (*order, size) = (tried, tried_size);
                }
            }
        }
        size < first_size
    }
}
