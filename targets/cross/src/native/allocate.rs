//! Chooses a home for each local by trying them: a change is kept when the code gets cheaper.

use super::Convention;
use super::code::*;
use super::emit::{BYTE_COST, Context, Emitted, Plan, memory_home};
use super::graph::{BlockId, Exit, Local, Role, Step};
use super::knowledge::Knowledge;
use crate::ir::Width;
use std::collections::BTreeSet;

const MOST_ROUNDS: usize = 4;

/// The function's code and how to call it.
pub fn compile(
    context: &Context,
    call_sites: u32,
    searches: bool,
) -> Option<(Vec<Line>, Convention)> {
    let mut search = Search::new(context, call_sites)?;
    if searches {
        let results = search.orders().into_iter().filter_map(|order| search.clone().run(&order));
        search = results.min_by_key(Search::total_cost)?;
    }
    let frame_end = search.pack_frame();
    search.emit_all()?;
    Some(search.finish(frame_end))
}

#[derive(Clone)]
struct Search<'a> {
    context: &'a Context<'a>,
    call_sites: u32,
    plan: Plan,
    blocks: Vec<Emitted>,
    predecessors: Vec<Vec<BlockId>>,
    /// For each local: the blocks that its home matters to.
    extents: Vec<BTreeSet<BlockId>>,
    /// For each local: how many steps it outlives.
    spans: Vec<usize>,
    /// For each local: those that it is copied to or from.
    partners: Vec<Vec<Local>>,
}

impl<'a> Search<'a> {
    fn new(context: &'a Context<'a>, call_sites: u32) -> Option<Self> {
        let Context { graph, liveness, target, .. } = context;
        let count = graph.locals.len();
        let mut search = Search {
            context,
            call_sites,
            plan: Plan { homes: Vec::new(), answer: Condition::CARRY },
            blocks: vec![Emitted::default(); graph.blocks.len()],
            predecessors: vec![Vec::new(); graph.blocks.len()],
            extents: vec![BTreeSet::new(); count],
            spans: vec![0; count],
            partners: vec![Vec::new(); count],
        };
        for (id, block) in graph.blocks.iter().enumerate() {
            block.exit.successors().iter().for_each(|&next| search.predecessors[next].push(id));
            for point in &liveness.points[id] {
                point.survivors.iter().for_each(|&local| search.spans[local] += 1);
                for &local in point.reads.iter().chain(&point.defines).chain(&point.survivors) {
                    search.extents[local].insert(id);
                }
            }
            for step in &block.steps {
                if let (Some(copy), Some(original)) = (step.defines(), graph.copied(step)) {
                    search.partners[copy].push(original);
                    search.partners[original].push(copy);
                }
            }
        }
        search.plan.homes = (graph.locals.iter().enumerate())
            .map(|(local, &(width, role))| match role {
                Role::Result => target.processor.result(width),
                _ => graph.arrivals.get(local).copied().unwrap_or(search.trial_slot(local)),
            })
            .collect();
        search.emit_all()?;
        Some(search)
    }

    /// The search is greedy, so where it ends depends on which locals choose first. They are ranked
    /// in several ways by how many steps each outlives and is used in.
    fn orders(&self) -> Vec<Vec<Local>> {
        let rankings: [fn(usize, usize) -> isize; 3] = [
            |span, _| span as isize,
            |span, uses| if span <= 1 { isize::MIN } else { -(uses as isize) },
            |span, uses| (16 * span / uses) as isize,
        ];
        let Context { graph, liveness, .. } = self.context;
        let mut uses = vec![0; graph.locals.len()];
        let points = liveness.points.iter().flatten();
        points.flat_map(|it| it.reads.iter().chain(&it.defines)).for_each(|&it| uses[it] += 1);
        let movable: Vec<Local> = (0..graph.locals.len())
            .filter(|&local| !graph.has_fixed_home(local) && uses[local] > 0)
            .collect();
        let mut orders = Vec::new();
        for rank in rankings {
            let mut order = movable.clone();
            order.sort_by_key(|&local| rank(self.spans[local], uses[local]));
            if !orders.contains(&order) {
                orders.push(order);
            }
        }
        orders
    }

    fn run(mut self, order: &[Local]) -> Option<Self> {
        for round in 0..MOST_ROUNDS {
            let mut improved = self.choose_answer();
            for &local in order {
                improved |= self.improve(local, round > 0);
            }
            self.emit_all()?;
            if !improved && round > 0 {
                break;
            }
        }
        Some(self)
    }

    fn total_cost(&self) -> u32 {
        let homes = self.plan.homes.iter().enumerate();
        self.cost() + homes.map(|(local, &home)| self.rent(local, home)).sum::<u32>()
    }

    /// Until the frame is packed, each local has a slot of its own, clear of every callee's.
    fn trial_slot(&self, local: Local) -> Home {
        memory_home(self.context.graph.locals[local].0, 0x100 + 2 * local as u16)
    }

    fn emit_all(&mut self) -> Option<()> {
        for id in 0..self.blocks.len() {
            self.blocks[id] = self.context.emit(&self.plan, id, self.knowledge_at(id))?;
        }
        Some(())
    }

    /// Nothing is known at the head of a loop.
    fn knowledge_at(&self, id: BlockId) -> Knowledge {
        if self.predecessors[id].iter().any(|&from| from >= id) {
            return Knowledge::default();
        }
        let arrivals = self.predecessors[id].iter().map(|&from| {
            let Emitted { at_exit, branch, .. } = self.blocks[from];
            match (branch, self.context.graph.blocks[from].exit.successors()) {
                (Some(condition), &[yes, no]) if yes != no => {
                    at_exit.assuming(condition.is(yes == id))
                }
                _ => at_exit,
            }
        });
        arrivals.reduce(|one, other| one.meet(&other)).unwrap_or_default()
    }

    fn changes(&self) -> Registers {
        self.blocks.iter().fold(FLAGS, |all, block| all | block.changes)
    }

    /// What a home costs beyond this function's code: the callers' work, or a share of RAM.
    fn rent(&self, local: Local, home: Home) -> u32 {
        let (width, role) = self.context.graph.locals[local];
        let bytes = u32::from(width.bytes());
        match (role, home[0]) {
            (Role::Argument, Operand::Cell(_)) => self.call_sites * bytes * 2 * BYTE_COST + 1,
            (Role::Argument, _) if home != self.context.target.processor.result(width) => {
                self.call_sites * BYTE_COST / 4
            }
            (_, Operand::Cell(_)) => bytes * BYTE_COST / 4,
            _ => 0,
        }
    }

    /// Each register that the function changes is one that its callers cannot keep a local in.
    fn cost(&self) -> u32 {
        let code: u32 = self.blocks.iter().map(|block| block.cost).sum();
        code + self.changes().count_ones() * self.call_sites.min(8) * 2
    }

    /// Keeps the plan, which differs only in these blocks, if it saves more than `extra`.
    fn attempt(&mut self, plan: Plan, blocks: &BTreeSet<BlockId>, extra: i64) -> bool {
        let before = i64::from(self.cost());
        let mut replaced = Vec::with_capacity(blocks.len());
        for &id in blocks {
            let Some(emitted) = self.context.emit(&plan, id, self.knowledge_at(id)) else { break };
            replaced.push((id, std::mem::replace(&mut self.blocks[id], emitted)));
        }
        let is_better = replaced.len() == blocks.len() && i64::from(self.cost()) + extra < before;
        if is_better {
            self.plan = plan;
        } else {
            replaced.into_iter().for_each(|(id, emitted)| self.blocks[id] = emitted);
        }
        is_better
    }

    fn choose_answer(&mut self) -> bool {
        let blocks = &self.context.graph.blocks;
        let answers = (0..blocks.len()).filter(|&id| matches!(blocks[id].exit, Exit::Answer(_)));
        let answers: BTreeSet<_> =
            answers.flat_map(|id| self.predecessors[id].iter().copied().chain([id])).collect();
        let mut improved = false;
        for answer in Condition::ALL {
            improved |= self.attempt(Plan { answer, ..self.plan.clone() }, &answers, 0);
        }
        improved
    }

    fn improve(&mut self, local: Local, may_displace: bool) -> bool {
        let Context { graph, target, .. } = self.context;
        let mut group = vec![local];
        group.extend(self.partners[local].iter().filter(|&&it| !graph.has_fixed_home(it)));
        let mut improved = false;
        let registers = target.processor.homes(graph.locals[local].0);
        for &home in registers.iter().chain([&self.trial_slot(local)]) {
            if self.plan.homes[local] != home {
                improved |= self.try_moving(&[local], home, may_displace);
            }
            if group.len() > 1 && home_registers(home) != 0 {
                improved |= self.try_moving(&group, home, may_displace);
            }
        }
        improved
    }

    /// Locals that are in the way go to another register if one is clear, or else to memory.
    fn try_moving(&mut self, locals: &[Local], home: Home, may_displace: bool) -> bool {
        let Context { graph, liveness, target, .. } = self.context;
        let rivals = |plan: &Plan, local: Local, home: Home| -> Vec<Local> {
            let clashes = |rival: &Local| home_registers(plan.homes[*rival]) & home_registers(home);
            liveness.conflicts[local].iter().copied().filter(|rival| clashes(rival) != 0).collect()
        };
        let mut plan = self.plan.clone();
        let vacated = plan.homes[locals[0]];
        let mut moved = locals.to_vec();
        locals.iter().for_each(|&local| plan.homes[local] = home);
        for &local in locals {
            for rival in rivals(&plan, local, home) {
                let width = graph.locals[rival].0;
                if !may_displace || graph.has_fixed_home(rival) || locals.contains(&rival) {
                    return false;
                }
                let homes = target.processor.homes(width);
                let mut others =
                    homes.iter().filter(|&&it| it == vacated).chain(homes.iter().rev());
                let clear = others.find(|&&other| rivals(&plan, rival, other).is_empty());
                plan.homes[rival] = clear.copied().unwrap_or(self.trial_slot(rival));
                moved.push(rival);
            }
        }
        let rent = |plan: &Plan| -> i64 {
            moved.iter().map(|&local| i64::from(self.rent(local, plan.homes[local]))).sum()
        };
        let extra = rent(&plan) - rent(&self.plan);
        let blocks = moved.iter().flat_map(|&local| &self.extents[local]).copied().collect();
        self.attempt(plan, &blocks, extra)
    }

    /// Gives each local in memory the lowest slot that nothing else needs while it is alive, and
    /// returns the end of the slots that this function and its callees use.
    fn pack_frame(&mut self) -> u16 {
        let Context { graph, liveness, conventions, .. } = self.context;
        let mut floors = vec![0; graph.locals.len()];
        let mut conflicts = liveness.conflicts.clone();
        let mut end = 0;
        for (block, points) in graph.blocks.iter().zip(&liveness.points) {
            for (position, point) in points.iter().enumerate() {
                if let Some(callee) = block.callee_at(position) {
                    let callee = &conventions[callee.0];
                    end = end.max(callee.frame_end);
                    let fills_frame = callee.parameters.iter().any(|&it| home_registers(it) == 0);
                    let arguments = point.reads.iter().filter(|_| fills_frame);
                    for &local in arguments.chain(&point.survivors) {
                        floors[local] = callee.frame_end.max(floors[local]);
                    }
                }
                // A word is written a byte at a time, while its operands are still being read.
                if let Some(step @ Step::Set(word, _)) = block.steps.get(position)
                    && graph.locals[*word].0 == Width::Word
                    && graph.copied(step).is_none()
                {
                    for &operand in &point.reads {
                        conflicts[*word].insert(operand);
                        conflicts[operand].insert(*word);
                    }
                }
            }
        }
        let mut slots: Vec<Option<u16>> = vec![None; graph.locals.len()];
        for (local, &(width, _)) in graph.locals.iter().enumerate() {
            if self.extents[local].is_empty() {
                self.plan.homes[local] = [Operand::Nothing; 2];
            } else if home_registers(self.plan.homes[local]) == 0 {
                let overlaps = |slot: u16, other: Local| {
                    let size = graph.locals[other].0.bytes();
                    slots[other].is_some_and(|at| at < slot + width.bytes() && slot < at + size)
                };
                let partners = &self.partners[local];
                let fits = |&slot: &u16| {
                    slot >= floors[local]
                        && !conflicts[local].iter().any(|&other| overlaps(slot, other))
                        && partners.iter().all(|&it| slots[it] == Some(slot) || !overlaps(slot, it))
                };
                let shared = partners.iter().filter_map(|&partner| slots[partner]);
                let slot = shared.chain(0..).find(fits).unwrap_or_default();
                slots[local] = Some(slot);
                self.plan.homes[local] = memory_home(width, slot);
                end = end.max(slot + width.bytes());
            }
        }
        end
    }

    fn finish(self, frame_end: u16) -> (Vec<Line>, Convention) {
        let Context { graph, target, .. } = self.context;
        let arguments = graph.locals.iter().take_while(|local| local.1 == Role::Argument).count();
        let mut convention = Convention {
            parameters: self.plan.homes[..arguments].to_vec(),
            also_reads: 0,
            changes: self.changes(),
            results: 0,
            answer: self.plan.answer,
            tests_result: true,
            frame_end,
        };
        let mut lines = Vec::new();
        for (id, (block, emitted)) in graph.blocks.iter().zip(self.blocks).enumerate() {
            match &block.exit {
                Exit::Return(Some(value)) => {
                    convention.results |= home_registers(target.processor.result(value.width()));
                    convention.tests_result &= emitted.at_exit.has_tested(ACCUMULATOR);
                }
                Exit::Answer(_) => convention.results |= self.plan.answer.flag.bit(),
                _ => {}
            }
            lines.push(Line::Label(self.context.label(id)));
            lines.extend(emitted.lines);
        }
        lines.extend([Line::Label(self.context.label(graph.blocks.len())), Line::Return(None)]);
        convention.tests_result &= convention.results == Register::A.bit();
        if convention.tests_result {
            convention.results |= Register::Zero.bit();
        }
        (lines, convention)
    }
}
