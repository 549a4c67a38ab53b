//! The Z80 and 6502 back ends. docs/back-ends.md describes the stages.

mod allocate;
mod arithmetic;
mod arrange;
mod calls;
mod code;
mod emit;
mod flow;
mod graph;
mod jumps;
mod knowledge;
mod layout;
mod lower;
mod mos6502;
mod outside;
mod render;
mod reuse;
mod share;
mod stack;
mod survey;
mod target;
mod tidy;
mod trace;
mod z80;

use crate::Cpu;
use crate::ir::{FunctionId, Program, Stage};
use crate::object::{Environment, Object};
use anyhow::{Context as _, Result, ensure};
use code::*;
use flow::Liveness;
use graph::{Block, Graph};
pub(crate) use outside::{Outside, Reach};
pub(crate) use render::{function_label, static_label};
pub(crate) use survey::Survey;
use target::Target;

/// A first guess at the size of the frames, which take cheap addresses from the statics.
const LIKELY_FRAMES: u16 = 24;

/// All that a caller needs to know about a function.
#[derive(Clone, Debug)]
struct Convention {
    /// An argument that the function ignores has no home.
    parameters: Vec<Home>,
    /// The registers in which it counts on finding what every caller happens to leave there.
    also_reads: Registers,
    changes: Registers,
    /// The registers and flags that callers may read afterwards.
    results: Registers,
    /// The condition that stands for `true`, if the function answers in the flags.
    answer: Condition,
    /// Whether it returns with the zero flag set by its result.
    tests_result: bool,
    /// It and its callees use the frames only below this offset.
    frame_end: u16,
}

impl Convention {
    /// For code that we did not generate.
    fn fixed(parameters: Vec<Home>) -> Self {
        Convention {
            parameters,
            also_reads: 0,
            changes: EVERY_REGISTER,
            results: 0,
            answer: Condition::CARRY,
            tests_result: false,
            frame_end: 0,
        }
    }
}

pub fn generate(program: &Program, cpu: Cpu, environment: Environment) -> Result<Object> {
    generate_beside(program, &Outside::default(), cpu, environment)
}

pub(crate) fn generate_beside(
    program: &Program,
    outside: &Outside,
    cpu: Cpu,
    environment: Environment,
) -> Result<Object> {
    let survey = Survey::of(program, outside);
    let mut program = program.clone();
    arithmetic::add_routines(&mut program);
    let mut frames = LIKELY_FRAMES.min(environment.zero_page / 2);
    loop {
        let target = Target::new(&program, &survey, outside, cpu, environment, frames)?;
        let mut compiler = Compiler {
            program: &program,
            survey: &survey,
            target: &target,
            conventions: vec![Convention::fixed(Vec::new()); program.functions.len()],
            labels: Labels::default(),
        };
        let mut routines = compiler.routines()?;
        let needed = compiler.conventions[program.entry.0].frame_end;
        if needed > target.room_for_frames {
            frames = needed;
            continue;
        }
        let labels = &mut compiler.labels;
        if !program.keeps_apart && program.wants(Stage::Sharing) {
            share::share(&mut routines, &target, labels);
        }
        let stack = stack::deepest(&routines, &target, environment.driver_stack);
        arrange::arrange(&mut routines, &target, labels, program.wants(Stage::ShortJumps));
        return Ok(render::object(&program, &target, &routines, needed, stack));
    }
}

struct Compiler<'a> {
    program: &'a Program,
    survey: &'a Survey,
    target: &'a Target,
    conventions: Vec<Convention>,
    labels: Labels,
}

impl Compiler<'_> {
    /// Compiles callees first, so that callers know their conventions. The entry ends up first.
    fn routines(&mut self) -> Result<Vec<Routine>> {
        let mut graphs = Vec::new();
        let mut call_sites = vec![0; self.program.functions.len()];
        self.lower(self.program.entry, &mut call_sites, &mut graphs)?;
        let mut routines = Vec::new();
        for (id, graph, liveness) in &graphs {
            let name = self.program.functions[id.0].name.clone();
            self.share_frames();
            let context = emit::Context {
                target: self.target,
                graph,
                liveness,
                conventions: &self.conventions,
                first_label: self.labels.reserve(graph.blocks.len() + 1),
            };
            let searches = self.program.wants(Stage::Allocation);
            let (mut lines, convention) =
                allocate::compile(&context, call_sites[id.0], searches)
                    .with_context(|| format!("found no registers for `{name}`"))?;
            self.conventions[id.0] = convention;
            lines.insert(0, Line::Label(Label::Function(*id)));
            if self.program.wants(Stage::Calls) {
                calls::inline_tiny(&mut lines, &routines, self.target);
            }
            if self.program.wants(Stage::Tidying) {
                tidy::tidy(&mut lines, self.target, &self.conventions, *id);
            }
            routines.push(Routine { name, lines });
        }
        routines.reverse();
        self.drop_unused(&mut routines);
        if self.program.wants(Stage::Reuse) {
            reuse::reuse(&mut routines, self.target, &mut self.conventions);
            self.drop_unused(&mut routines);
        }
        for routine in routines.iter_mut().filter(|_| self.program.wants(Stage::Calls)) {
            let (own, cpu) = (&self.conventions[routine.function().0], self.target.cpu);
            calls::call_loop_body(&mut routine.lines, own, cpu, &mut self.labels);
        }
        Ok(routines)
    }

    fn drop_unused(&self, routines: &mut Vec<Routine>) {
        let called = jumps::targets(routines.iter().flat_map(|routine| &routine.lines));
        routines.retain(|it| called.contains(&it.label()) || self.target.is_entered(it.label()));
    }

    /// P-code has locals of its own, but it uses the frames through what it calls.
    fn share_frames(&mut self) {
        for (id, reach) in &self.target.outside.functions {
            let ends = reach.calls.keys().map(|callee| self.conventions[callee.0].frame_end);
            self.conventions[id.0].frame_end = ends.max().unwrap_or(0);
        }
    }

    fn lower(
        &mut self,
        id: FunctionId,
        call_sites: &mut [u32],
        graphs: &mut Vec<(FunctionId, Graph, Liveness)>,
    ) -> Result<()> {
        call_sites[id.0] += 1;
        let function = &self.program.functions[id.0];
        let outside = &self.target.outside;
        if outside.functions.contains_key(&id) {
            self.conventions[id.0] = Convention::fixed(self.target.pcode_homes(function));
            for callee in outside.callees(id) {
                if call_sites[callee.0] == 0 {
                    self.lower(callee, call_sites, graphs)?;
                }
            }
        } else if function.body.is_none() {
            let mut homes = self.target.processor.driver_homes().map(<[Home; 2]>::into_iter);
            let widths = &function.locals[..function.parameters];
            let parameters: Vec<_> =
                widths.iter().filter_map(|&width| homes[width as usize].next()).collect();
            ensure!(parameters.len() == widths.len(), "`{}` has too many arguments", function.name);
            self.conventions[id.0] = Convention::fixed(parameters);
        } else if call_sites[id.0] == 1 {
            let mut graph = lower::lower(self.program, self.survey, self.target, id);
            if outside.calls(id) {
                graph.arrivals = self.target.pcode_homes(function);
            }
            let liveness = flow::simplify(&mut graph);
            for callee in graph.blocks.iter().flat_map(Block::callees) {
                self.lower(callee, call_sites, graphs)?;
            }
            graphs.push((id, graph, liveness));
        }
        Ok(())
    }
}
