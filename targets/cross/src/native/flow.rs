//! Liveness, and the simplifications of a graph that rest on it.

use super::graph::*;
use std::collections::BTreeSet;

/// What matters at one step or exit.
#[derive(Clone, Default)]
pub struct Point {
    pub reads: Vec<Local>,
    pub defines: Option<Local>,
    /// The locals whose present values are needed afterwards.
    pub survivors: Vec<Local>,
    /// Whether what it defines is ever read.
    is_needed: bool,
}

pub struct Liveness {
    /// For each block: a point for each step, then one for the exit.
    pub points: Vec<Vec<Point>>,
    at_entry: BTreeSet<Local>,
    /// For each local: those that cannot share its home.
    pub conflicts: Vec<BTreeSet<Local>>,
}

impl Liveness {
    pub fn of(graph: &mut Graph) -> Liveness {
        let mut points: Vec<_> = graph.blocks.iter_mut().map(points_of).collect();
        let mut live_in = vec![BTreeSet::new(); graph.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (id, block) in graph.blocks.iter().enumerate().rev() {
                let successors = block.exit.successors().iter();
                let mut live: BTreeSet<Local> =
                    successors.flat_map(|&next| &live_in[next]).copied().collect();
                for point in points[id].iter_mut().rev() {
                    point.is_needed = point.defines.is_some_and(|local| live.remove(&local));
                    point.survivors = live.iter().copied().collect();
                    live.extend(&point.reads);
                }
                changed |= live != live_in[id];
                live_in[id] = live;
            }
        }
        let conflicts = vec![BTreeSet::new(); graph.locals.len()];
        let mut liveness = Liveness { points, at_entry: live_in.swap_remove(0), conflicts };
        liveness.find_conflicts(graph);
        liveness
    }

    fn find_conflicts(&mut self, graph: &Graph) {
        let mut conflict = |one: Local, other: Local| {
            if one != other {
                self.conflicts[one].insert(other);
                self.conflicts[other].insert(one);
            }
        };
        for &one in &self.at_entry {
            self.at_entry.iter().for_each(|&other| conflict(one, other));
        }
        for (block, points) in graph.blocks.iter().zip(&self.points) {
            for (step, point) in block.steps.iter().zip(points) {
                let Some(defined) = point.defines else { continue };
                let copied = graph.copied(step);
                let others = point.survivors.iter().filter(|&&other| Some(other) != copied);
                others.for_each(|&other| conflict(defined, other));
            }
        }
    }
}

fn points_of(block: &mut Block) -> Vec<Point> {
    let point = |defines, visit: &mut dyn FnMut(Visitor)| {
        let mut reads = Vec::new();
        visit(&mut |part| {
            if let Part::Local(local, _) = part {
                reads.push(*local);
            }
        });
        Point { reads, defines, ..Point::default() }
    };
    let mut points: Vec<_> = (block.steps.iter_mut())
        .map(|step| point(step.defines(), &mut |visitor| step.visit(visitor)))
        .collect();
    points.push(point(None, &mut |visitor| block.exit.visit(visitor)));
    points
}

/// Leaves the blocks in the order in which they are to be laid out.
pub fn simplify(graph: &mut Graph) -> Liveness {
    loop {
        thread_jumps(graph);
        put_in_order(graph);
        join_blocks(graph);
        put_in_order(graph);
        let liveness = Liveness::of(graph);
        if !remove_dead_steps(graph, &liveness) && !merge_copies(graph, &liveness) {
            return liveness;
        }
    }
}

/// Skips blocks that do nothing, or only make a test whose outcome is known. This also moves the
/// test of a counted loop to its end.
fn thread_jumps(graph: &mut Graph) {
    for id in 0..graph.blocks.len() {
        let mut exit = graph.blocks[id].exit.clone();
        for successor in exit.successors_mut() {
            // The count bounds the walk round a loop that does nothing.
            for _ in 0..graph.blocks.len() {
                let next = &graph.blocks[*successor];
                *successor = match &next.exit {
                    _ if !next.steps.is_empty() => break,
                    Exit::Jump(further) => *further,
                    Exit::Branch(test, further) => match outcome(&graph.blocks[id], test) {
                        Some(holds) => further[usize::from(!holds)],
                        None => break,
                    },
                    _ => break,
                };
            }
        }
        graph.blocks[id].exit = exit;
    }
}

/// How the test must turn out straight after the block.
fn outcome(block: &Block, test: &Test) -> Option<bool> {
    let Test::Bytes(comparison, Byte::Part(Part::Local(local, 0)), right) = test else {
        return None;
    };
    let last = block.steps.iter().rfind(|step| step.defines() == Some(*local))?;
    let Step::Set(_, Value::Byte(left)) = last else { return None };
    Some(comparison.holds(left.as_number()?.into(), right.as_number()?.into()))
}

/// Reverse postorder, as near to the source's order as it can be. Unreached blocks are dropped.
fn put_in_order(graph: &mut Graph) {
    fn visit(graph: &Graph, id: BlockId, seen: &mut [bool], order: &mut Vec<BlockId>) {
        if !std::mem::replace(&mut seen[id], true) {
            let mut successors = graph.blocks[id].exit.successors().to_vec();
            successors.sort_by_key(|&next| graph.blocks[next].rank);
            successors.into_iter().rev().for_each(|next| visit(graph, next, seen, order));
            order.push(id);
        }
    }
    let mut order = Vec::new();
    visit(graph, 0, &mut vec![false; graph.blocks.len()], &mut order);
    order.reverse();
    let mut positions = vec![0; graph.blocks.len()];
    order.iter().enumerate().for_each(|(position, &id)| positions[id] = position);
    graph.blocks = order.into_iter().map(|id| graph.blocks[id].clone()).collect();
    for block in &mut graph.blocks {
        block.exit.successors_mut().iter_mut().for_each(|next| *next = positions[*next]);
    }
}

fn join_blocks(graph: &mut Graph) {
    let mut entries = vec![0; graph.blocks.len()];
    graph.blocks.iter().flat_map(|block| block.exit.successors()).for_each(|&id| entries[id] += 1);
    for id in (0..graph.blocks.len()).rev() {
        if let Exit::Jump(next) = graph.blocks[id].exit
            && entries[next] == 1
            && next > id
        {
            let Block { steps, exit, .. } = graph.blocks[next].clone();
            graph.blocks[id].steps.extend(steps);
            graph.blocks[id].exit = exit;
        }
    }
}

fn remove_dead_steps(graph: &mut Graph, liveness: &Liveness) -> bool {
    let mut changed = false;
    for (block, points) in graph.blocks.iter_mut().zip(&liveness.points) {
        let mut points = points.iter();
        block.steps.retain(|step| {
            let is_needed = points.next().is_some_and(|point| point.is_needed);
            let is_dead = match step {
                Step::Set(local, value) => {
                    !is_needed || *value == Value::local(*local, value.width())
                }
                _ => false,
            };
            changed |= is_dead;
            !is_dead
        });
    }
    changed
}

/// Makes one local of two when one is a copy of the other and they never differ.
fn merge_copies(graph: &mut Graph, liveness: &Liveness) -> bool {
    let mut names: Vec<Local> = (0..graph.locals.len()).collect();
    let mut touched = BTreeSet::new();
    for step in graph.blocks.iter().flat_map(|block| &block.steps) {
        if let (Some(copy), Some(original)) = (step.defines(), graph.copied(step))
            && graph.locals[original].1 == Role::Ordinary
            && !liveness.conflicts[copy].contains(&original)
            && !touched.contains(&copy)
            && !touched.contains(&original)
        {
            names[copy] = original;
            touched.extend([copy, original]);
        }
    }
    let mut rename = |part: &mut Part| {
        if let Part::Local(local, _) = part {
            *local = names[*local];
        }
    };
    for block in &mut graph.blocks {
        block.exit.visit(&mut rename);
        for step in &mut block.steps {
            step.visit(&mut rename);
            if let Step::Set(local, _) = step {
                *local = names[*local];
            }
        }
    }
    !touched.is_empty()
}
