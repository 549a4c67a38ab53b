//! The p-code back end, which works beside the native one. docs/p-code.md describes it.

mod code;
mod flow;
mod layout;
mod lower;
mod opcodes;
mod phrases;
mod reach;
mod render;
mod slots;

use crate::Cpu;
use crate::ir::{Address, Expression, Function, FunctionId, Program, Statement, walk};
use crate::ir::{Stage, StaticId, Storage, Width};
use crate::native::{self, Outside, Survey};
use crate::object::{self, Environment, Object};
use anyhow::Result;
use code::*;
use lower::Lowered;
use std::collections::{BTreeMap, BTreeSet};

/// Larger statics are reached as arrays.
const LARGEST_VARIABLE: u16 = 4;
/// Leaves room among the cheap addresses for locals.
const VARIABLE_BYTES: u16 = 100;
/// Each op saves about a byte. Against that stand the call of a fragment, a case that machine code
/// would find by a table, and letting machine code call the function.
const FRAGMENT_COST: usize = 8;
const CASE_COST: usize = 7;
const DOOR_COST: usize = 20;

pub type Choice = BTreeSet<FunctionId>;

/// The functions that can be p-code: those that take up to three bytes, and give at most one.
pub fn possible(program: &Program) -> Choice {
    let ids = (0..program.functions.len()).map(FunctionId);
    let can_be = |function: &Function| function.body.is_some() && lower::takes_bytes(function);
    ids.filter(|id| can_be(&program.functions[id.0])).collect()
}

/// The functions that are not hot, and are likely to be smaller as p-code.
pub fn worthwhile(program: &Program) -> Choice {
    let mut chosen = possible(program);
    chosen.retain(|id| !program.functions[id.0].is_hot);
    let functions = Unit::new(program, &chosen).lower();
    chosen.retain(|id| functions.contains_key(id));
    loop {
        let others = (0..program.functions.len()).map(FunctionId).filter(|id| !chosen.contains(id));
        let doors = called_by(program, others);
        let before = chosen.len();
        chosen.retain(|id| {
            let Lowered { ops, fragments, cases, .. } = &functions[id];
            let cost = fragments.len() * FRAGMENT_COST
                + cases * CASE_COST
                + usize::from(doors.contains(id)) * DOOR_COST;
            ops.iter().filter(|op| !matches!(op, Op::Label(_))).count() > cost
        });
        if chosen.len() == before {
            return chosen;
        }
    }
}

/// Compiles the chosen functions, which must be [`possible`], to p-code and the rest to machine code.
pub fn generate(
    program: &Program,
    chosen: &Choice,
    cpu: Cpu,
    mut environment: Environment,
) -> Result<Object> {
    if !reachable(program).iter().any(|id| chosen.contains(id)) {
        return native::generate(program, cpu, environment);
    }
    let mut unit = Unit::new(program, chosen);
    let mut routines = unit.routines();
    let doors = unit.detach();
    let Unit { program, mut labels, .. } = unit;

    let flatten = |routines: &[Routine]| routines.iter().flat_map(|it| it.ops.clone()).collect();
    let mut ops: Vec<Op> = flatten(&routines);
    let first_try = layout::Layout::of(&program, &ops, &doors)?;
    if program.wants(Stage::PcodePhrases) {
        phrases::share(&mut routines, &first_try.opcodes, &mut labels);
    }
    ops = flatten(&routines);
    let layout = layout::settle(&program, &mut ops, &doors, &mut labels)?;

    let (registers, register_bytes) = render::REGISTERS;
    if cpu == Cpu::Mos6502 {
        environment.zero_page = environment.zero_page.saturating_sub(register_bytes);
    }
    let outside = outside(&ops, &doors, &layout.opcodes.variables);
    let mut object = native::generate_beside(&program, &outside, cpu, environment)?;
    if cpu == Cpu::Mos6502 {
        let (name, label) = ("p-code registers".into(), registers.into());
        object.variables.push(object::Variable {
            name,
            label,
            size: register_bytes,
            zero_page: true,
        });
    }

    let names = routines.into_iter().filter_map(|Routine { name, ops }| match ops[0] {
        Op::Label(label) => Some((label, name)),
        _ => None,
    });
    let renderer = render::Renderer { program: &program, cpu };
    object.pieces.extend(renderer.routines(&ops, &layout, &names.collect(), &doors));
    object.pieces.extend([renderer.kernel(&layout.opcodes), renderer.tables(&layout.opcodes)]);
    Ok(object)
}

fn outside(ops: &[Op], doors: &BTreeSet<Label>, variables: &[StaticId]) -> Outside {
    let mut walker = reach::Walker::new(ops);
    let functions = doors.iter().filter_map(|&door| match door {
        Label::Function(id) => Some((id, walker.reach(door))),
        Label::Inner(_) => None,
    });
    let arrays = ops.iter().filter_map(|op| match op {
        Op::Index((base, _)) | Op::Put((base, _)) => *base,
        _ => None,
    });
    Outside { functions: functions.collect(), near: variables.to_vec(), far: arrays.collect() }
}

fn called_by(program: &Program, callers: impl Iterator<Item = FunctionId>) -> Choice {
    let bodies = callers.filter_map(|id| program.functions[id.0].body.as_deref());
    bodies.flat_map(slots::callees).collect()
}

fn reachable(program: &Program) -> Choice {
    let (mut reached, mut newest) = (Choice::new(), Choice::from([program.entry]));
    while !newest.is_empty() {
        reached.extend(&newest);
        newest = &called_by(program, newest.into_iter()) - &reached;
    }
    reached
}

/// The p-code of one build, while it is being made.
struct Unit<'a> {
    source: &'a Program,
    survey: Survey,
    chosen: Choice,
    /// What the native back end will compile. It gains helpers and cells for locals.
    program: Program,
    /// The statics that ops can name directly.
    variables: BTreeSet<StaticId>,
    labels: Labels,
}

impl<'a> Unit<'a> {
    fn new(source: &'a Program, chosen: &Choice) -> Self {
        let chosen = chosen & &reachable(source);
        let mut mentions = Vec::new();
        for id in &chosen {
            let mut body = source.functions[id.0].body.clone().unwrap_or_default();
            walk::addresses_mut(&mut body, &mut |address| {
                mentions.extend(address.base.filter(|_| address.index.is_none()));
            });
        }
        let mut room = VARIABLE_BYTES;
        let mut variables = opcodes::commonest_first(mentions.into_iter(), |_, uses| uses);
        variables.retain(|id| match source.statics[id.0].storage {
            Storage::Variable { size: size @ 1..=LARGEST_VARIABLE } if size <= room => {
                room -= size;
                true
            }
            _ => false,
        });
        let variables = variables.into_iter().collect();
        let survey = Survey::of(source, &Outside::default());
        Unit {
            source,
            survey,
            chosen,
            program: source.clone(),
            variables,
            labels: Labels::default(),
        }
    }

    fn lower(&mut self) -> BTreeMap<FunctionId, Lowered> {
        let chosen = self.chosen.clone();
        let lower = |id| {
            let mut function = lower::lower(self, id);
            if self.source.wants(Stage::PcodeFlow) {
                flow::simplify(&mut function, &mut self.labels);
            }
            (id, function)
        };
        chosen.into_iter().map(lower).collect()
    }

    fn routines(&mut self) -> Vec<Routine> {
        let mut functions = self.lower();
        slots::Slots::default().assign(self, &mut functions, self.source.entry);
        let plain = |op| if let Op::Begin(value) = op { Op::Push(value) } else { op };
        let routine = |(id, function): (FunctionId, Lowered)| Routine {
            name: self.source.functions[id.0].name.clone(),
            ops: function.ops.into_iter().map(plain).collect(),
        };
        functions.into_iter().map(routine).collect()
    }

    /// Takes the chosen functions out of the native program, and gives those that it still calls.
    fn detach(&mut self) -> BTreeSet<Label> {
        if self.chosen.contains(&self.program.entry) {
            self.program.entry = self.helper(0, Statement::Call(self.program.entry, Vec::new()));
        }
        for id in &self.chosen {
            let function = &mut self.program.functions[id.0];
            (function.name, function.body) = (format!("pcode_door{}", id.0), None);
        }
        let called = called_by(&self.program, (0..self.program.functions.len()).map(FunctionId));
        called.intersection(&self.chosen).map(|&id| Label::Function(id)).collect()
    }

    fn variable_at(&self, address: &Address) -> Option<Variable> {
        let base =
            address.base.filter(|it| address.index.is_none() && self.variables.contains(it))?;
        let Storage::Variable { size } = self.source.statics[base.0].storage else { return None };
        (address.offset < size).then_some(Variable::Cell(base, address.offset))
    }

    /// A function of one statement, in machine code, that takes so many bytes.
    fn helper(&mut self, parameters: usize, statement: Statement) -> FunctionId {
        let function = Function {
            name: "p-code helpers".into(),
            parameters,
            locals: vec![Width::Byte; parameters],
            result: match &statement {
                Statement::Return(value) => value.as_ref().map(Expression::width),
                _ => None,
            },
            body: Some(vec![statement]),
            is_hot: false,
            is_hottest: false,
        };
        let functions = &mut self.program.functions;
        FunctionId(functions.iter().position(|other| *other == function).unwrap_or_else(|| {
            functions.push(function);
            functions.len() - 1
        }))
    }
}
