//! A game's routines as instructions, with their numbers, their messages and their call depth.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use rushlight_engine::format::CALL_LIMIT;
use rushlight_engine::{Op, Thing};

use super::emit::emit;
use super::locals::{self, Slots};
use super::state::{self, Layout};
use crate::model::{Model, RoutineId, Trait, Variable};
use crate::usage::Usage;

const ROUTINE_LIMIT: usize = 256;
const MESSAGE_LIMIT: usize = 60_000;

/// In the order of the engine's table of ops. A negated test with no operand is given a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    Plain,
    Constant,
    Variable,
    NegatedVariable,
    NegatedConstant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form {
    pub mode: Mode,
    pub op: Op,
}

impl Form {
    pub fn has_operand(self) -> bool {
        self.mode != Mode::Plain
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Label(Label),
    Jump(Op, Label),
    /// An operand above 255 needs a `High` before it.
    Do(Form, u16),
    /// Becomes a `Do` once the variable has its place.
    On(Form, Variable),
}

impl Instruction {
    pub fn op(&self) -> Option<Op> {
        match *self {
            Instruction::Label(_) => None,
            Instruction::Jump(op, _) => Some(op),
            Instruction::Do(form, _) | Instruction::On(form, _) => Some(form.op),
        }
    }

    /// Whether it only sets the subject, the chosen number or an amount.
    pub fn prepares(&self) -> bool {
        matches!(
            self.op(),
            Some(Op::With | Op::WithParent | Op::Property | Op::Number | Op::Amount)
        )
    }

    pub fn variable(&self) -> Option<Variable> {
        if let Instruction::On(_, variable) = self { Some(*variable) } else { None }
    }

    pub fn read(&self) -> Option<Variable> {
        match self {
            Instruction::On(form, variable) if form.mode != Mode::Constant => Some(*variable),
            _ => None,
        }
    }
}

pub struct Code {
    pub name: String,
    pub instructions: Vec<Instruction>,
}

#[derive(Default)]
pub struct Program {
    /// The first is only a `Halt`.
    pub routines: Vec<Code>,
    /// For each routine number, its place in `routines`.
    pub numbered: Vec<usize>,
    /// The number of the routine that `Perform` would call for 0.
    pub first_performed: u8,
    pub messages: Vec<String>,
    pub message_property: Vec<(Thing, u8)>,
    pub call_depth: usize,
    pub traits: Vec<Trait>,
    /// The routine of each number.
    pub order: Vec<RoutineId>,
}

#[derive(Default)]
pub struct Messages {
    /// Each one's number for now, and how often it is used.
    uses: BTreeMap<String, (u16, usize)>,
    /// Those of the game's one `SaysFor`, which finds them by a property after the model's own.
    pub by_thing: Vec<(Thing, u16)>,
}

impl Messages {
    pub fn in_order(self) -> Vec<String> {
        let by_number: BTreeMap<_, _> =
            self.uses.into_iter().map(|(text, it)| (it.0, text)).collect();
        by_number.into_values().collect()
    }

    pub fn number(&mut self, text: &str) -> u16 {
        let count = self.uses.len() as u16;
        let (number, uses) = self.uses.entry(text.into()).or_insert((count, 0));
        *uses += 1;
        *number
    }
}

impl Program {
    pub fn row(&self, which: Trait) -> u8 {
        self.traits.iter().position(|&it| it == which).expect("every trait in use has a row") as u8
    }

    pub fn number(&self, routine: RoutineId) -> u8 {
        self.position(routine) as u8
    }

    pub fn position(&self, routine: RoutineId) -> u16 {
        self.order.iter().position(|&id| id == routine).expect("every routine in use is numbered")
            as u16
    }
}

pub fn compile(model: &Model, is_paged: bool) -> Result<(Program, Layout)> {
    let usage = Usage::of(model);
    let mut order = [&model.hooks[..], &model.performed].concat();
    let mut others: Vec<RoutineId> =
        usage.calls.keys().copied().filter(|it| !order.contains(it)).collect();
    // The most called come together, where one fold can cover them.
    others.sort_by_key(|id| usage.calls[id].wrapping_add(1));
    order.extend(others);
    let count = order.len();
    ensure!(
        count <= ROUTINE_LIMIT,
        "the game needs {count} routines; the limit is {ROUTINE_LIMIT}"
    );

    let mut program =
        Program { order, first_performed: model.hooks.len() as u8 - 1, ..Program::default() };
    program.traits = super::traits::kept(model, &usage);
    program.call_depth = call_depth(model, &program.order, 0, &mut BTreeMap::new())?;
    let halt = Instruction::Do(Form { mode: Mode::Plain, op: Op::Halt }, 0);
    let mut routines = vec![Code { name: "halt".into(), instructions: vec![halt] }];
    let mut messages = Messages::default();
    let mut places = BTreeMap::new();
    let mut numbered = Vec::new();
    for id in &program.order {
        numbered.push(*places.entry(id).or_insert_with(|| {
            let mut code = emit(model, &program, &mut messages, &model.routines[id.0]);
            locals::prune(model, &mut code);
            routines.push(code);
            routines.len() - 1
        }));
    }
    let count = messages.uses.len();
    ensure!(count <= MESSAGE_LIMIT, "the game has {count} texts; the limit is {MESSAGE_LIMIT}");
    (program.messages, program.message_property) = number_by_use(messages, is_paged, &mut routines);
    let layout = place_variables(model, &mut routines, &numbered)?;
    let routines = without_twins(routines, &mut numbered);
    Ok((Program { routines, numbered, ..program }, layout))
}

fn place_variables(model: &Model, routines: &mut [Code], numbered: &[usize]) -> Result<Layout> {
    let performed = &numbered[model.hooks.len()..][..model.performed.len()];
    let callees = |instruction: &Instruction| match *instruction {
        Instruction::Do(form, number) if form.op == Op::Call => vec![numbered[usize::from(number)]],
        Instruction::On(form, _) if form.op == Op::Perform => performed.to_vec(),
        _ => Vec::new(),
    };
    let slots = locals::allocate(model, routines, &callees);
    let needed = slots.iter().flat_map(Slots::values).max().map_or(0, |last| last + 1);
    let layout = state::lay_out(model, needed)?;
    for (code, slots) in routines.iter_mut().zip(slots) {
        for instruction in &mut code.instructions {
            if let Instruction::On(form, variable) = *instruction {
                let local = slots.get(&variable).map(|&slot| layout.local(slot));
                let place = local.unwrap_or_else(|| layout.variable(variable));
                *instruction = Instruction::Do(form, place.0.into());
            }
        }
    }
    Ok(layout)
}

fn without_twins(routines: Vec<Code>, numbered: &mut [usize]) -> Vec<Code> {
    let mut kept: Vec<Code> = Vec::new();
    let mut places = Vec::new();
    for code in routines {
        let twin = kept.iter().position(|other| other.instructions == code.instructions);
        places.push(twin.unwrap_or(kept.len()));
        kept.extend(twin.is_none().then_some(code));
    }
    numbered.iter_mut().for_each(|place| *place = places[*place]);
    kept
}

fn call_depth(
    model: &Model,
    called: &[RoutineId],
    above: usize,
    known: &mut BTreeMap<RoutineId, usize>,
) -> Result<usize> {
    let mut deepest = 0;
    for id in called {
        let routine = &model.routines[id.0];
        if above < CALL_LIMIT && !known.contains_key(id) {
            let used = Usage::of_steps(&routine.steps);
            let performed = model.performed.iter().filter(|_| used.performs);
            let callees: Vec<RoutineId> = used.calls.keys().chain(performed).copied().collect();
            let below = call_depth(model, &callees, above + 1, known)?;
            known.insert(*id, below + 1);
        }
        match known.get(id) {
            Some(&depth) if above + depth <= CALL_LIMIT => deepest = deepest.max(depth),
            _ => bail!("calls through {} nest past the limit of {CALL_LIMIT} deep", routine.name),
        }
    }
    Ok(deepest)
}

/// The most used messages come together, where folds cover them best. Among the rest the short
/// ones do, since the engine finds a text by skipping its neighbours; but on a disk, texts that are
/// written together stay together.
fn number_by_use(
    messages: Messages,
    is_paged: bool,
    routines: &mut [Code],
) -> (Vec<String>, Vec<(Thing, u8)>) {
    let Messages { uses, by_thing } = messages;
    let mut messages: Vec<_> = uses.into_iter().collect();
    messages.sort_by_key(|(text, (number, uses))| {
        (std::cmp::Reverse(*uses), if is_paged { usize::from(*number) } else { text.len() })
    });
    // A property holds only a byte, so these come as late as a byte can number them.
    let is_by_thing = |it: &mut (String, (u16, usize))| by_thing.iter().any(|by| by.1 == it.1.0);
    let listed: Vec<_> = messages.extract_if(.., is_by_thing).collect();
    let at = messages.len().min(256 - listed.len());
    messages.splice(at..at, listed);
    let renumbered: BTreeMap<u16, u16> = messages.iter().map(|(_, it)| it.0).zip(0..).collect();
    for instruction in routines.iter_mut().flat_map(|code| &mut code.instructions) {
        if let Instruction::Do(
            Form { op: Op::Say | Op::SayAndStop | Op::SayAndReturn, mode: Mode::Constant },
            number,
        ) = instruction
        {
            *number = renumbered[number];
        }
    }
    let property = by_thing.iter().map(|(thing, number)| (*thing, renumbered[number] as u8));
    (messages.into_iter().map(|(text, _)| text).collect(), property.collect())
}
