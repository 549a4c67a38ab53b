//! Finds which rule or routine, as it was written, each instruction of a game came from.
//!
//! The simplifier merges routines, and marks left in them would change what it does. So the game
//! is simplified a second time with its routines kept apart, and each merged routine is compared
//! with its parts as two versions of a text are. Where two rules meet, an instruction or two may
//! go to the wrong one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use rushlight_engine::Op;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::emit::emit;
use super::program::{self, Instruction, Messages, Mode, Program};
use super::{Packed, encode};
use crate::model::{Model, Origin, RoutineId};
use crate::simplify;
use crate::usage::Usage;

/// Neighbouring texts are joined, so a text is known by how it starts.
const TELLING_LETTERS: usize = 16;
/// A routine with no more than this may be both called and copied.
const LONGEST_COPIED: usize = 2;
/// Bounds the work on routines that each call the next several times.
const MOST_DEEDS: usize = 100_000;

/// Where one rule's instructions are.
#[derive(Clone, Debug)]
pub struct RuleCode {
    /// With none, these are the instructions that hand back to the engine.
    pub origin: Option<Origin>,
    pub addresses: Vec<Range<usize>>,
}

/// What an instruction does, in terms that do not depend on where it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Deed {
    Call(usize),
    Say(String),
    Other(u8, Option<u16>),
}

impl Packed {
    /// `model` is the game that this was packed from.
    pub fn rule_code(&self, model: &Model) -> Result<Vec<RuleCode>> {
        let (program, _) = program::compile(model, !self.pages.is_empty())?;
        let apart = simplify::kept_apart(model);
        let mut parts = Parts { apart: &apart, packed: &program, known: BTreeMap::new() };
        let halt = usize::from(self.rules.halt.0);
        let mut code = BTreeMap::from([(None, Vec::from_iter(Some(halt..halt + 1)))]);
        let mut seen = BTreeSet::new();
        for (number, &place) in program.numbered.iter().enumerate().filter(|it| seen.insert(it.1)) {
            let (id, routine) = (program.order[number], &program.routines[place]);
            let mut written = Vec::new();
            parts.expand(id, &mut written);
            let owners = owners(&routine.instructions, &program, &written, id);
            let mut at = usize::from(self.rules.routines[number].0);
            let sizes = encode::sizes(routine, &self.rules);
            for ((instruction, owner), size) in routine.instructions.iter().zip(owners).zip(sizes) {
                let owner = (instruction.op() != Some(Op::Halt)).then_some(owner);
                code.entry(owner).or_default().push(at..at + size);
                at += size;
            }
        }
        let origin = |id: RoutineId| {
            let heading = model.routines[id.0].name.clone();
            let stock = Origin { heading, place: "stock routine".into() };
            model.origins.get(&id).cloned().unwrap_or(stock)
        };
        let rule = |(id, addresses): (Option<_>, _)| RuleCode { origin: id.map(origin), addresses };
        Ok(code.into_iter().map(rule).collect())
    }
}

struct Parts<'a> {
    apart: &'a Model,
    packed: &'a Program,
    known: BTreeMap<RoutineId, Vec<Deed>>,
}

impl Parts<'_> {
    /// Lists what the routine does, with all that was merged into it.
    fn expand(&mut self, id: RoutineId, list: &mut Vec<(Deed, RoutineId)>) {
        for deed in self.deeds(id).clone() {
            let callee = if let Deed::Call(callee) = deed { Some(RoutineId(callee)) } else { None };
            let is_called = callee.is_none_or(|it| self.packed.order.contains(&it));
            if is_called {
                list.push((deed, id));
            }
            if let Some(callee) = callee
                && (!is_called || self.deeds(callee).len() <= LONGEST_COPIED)
                && list.len() < MOST_DEEDS
            {
                self.expand(callee, list);
            }
        }
    }

    fn deeds(&mut self, id: RoutineId) -> &Vec<Deed> {
        self.known.entry(id).or_insert_with(|| {
            let routine = &self.apart.routines[id.0];
            let used = Usage::of_steps(&routine.steps);
            let order = used.calls.into_keys().collect();
            let traits = self.packed.traits.iter().copied().chain(used.traits).collect();
            let (mut program, mut messages) =
                (Program { order, traits, ..Program::default() }, Messages::default());
            let code = emit(self.apart, &program, &mut messages, routine);
            program.messages = messages.in_order();
            code.instructions.iter().filter_map(|it| deed(it, &program)).collect()
        })
    }
}

fn owners(
    code: &[Instruction],
    program: &Program,
    written: &[(Deed, RoutineId)],
    whole: RoutineId,
) -> Vec<RoutineId> {
    let deeds = code.iter().enumerate().filter_map(|(at, it)| Some((at, deed(it, program)?)));
    let (places, deeds): (Vec<usize>, Vec<Deed>) = deeds.unzip();
    let (parts, authors): (Vec<Deed>, Vec<RoutineId>) = written.iter().cloned().unzip();

    // A deed that only one routine does is that routine's, wherever it has been moved to.
    let mut sole = BTreeMap::new();
    for (deed, author) in written {
        sole.entry(deed).or_insert(Some(*author)).take_if(|other| other != author);
    }
    let mut owners = vec![None; code.len()];
    for (&at, deed) in places.iter().zip(&deeds) {
        owners[at] = sole.get(deed).copied().flatten();
    }
    for change in capture_diff_slices(Algorithm::Patience, &parts, &deeds) {
        if let (DiffTag::Equal, old, new) = change.as_tag_tuple() {
            old.zip(new).for_each(|(old, new)| owners[places[new]] = Some(authors[old]));
        }
    }
    for at in (1..code.len()).rev().filter(|at| serves_next(&code[at - 1])) {
        owners[at - 1] = owners[at];
    }
    // The rest go with the instruction before them, or with the jump that leads to them.
    let (mut last, mut jumpers) = (whole, BTreeMap::new());
    let settle = |(instruction, owner): (&Instruction, Option<RoutineId>)| {
        if let Instruction::Label(label) = instruction {
            last = jumpers.get(label).copied().unwrap_or(last);
        }
        last = owner.unwrap_or(last);
        if let Instruction::Jump(_, label) = instruction {
            jumpers.entry(*label).or_insert(last);
        }
        last
    };
    code.iter().zip(owners).map(settle).collect()
}

fn serves_next(instruction: &Instruction) -> bool {
    instruction.prepares() || matches!(instruction.op(), None | Some(Op::If | Op::StopOrIf))
}

/// Jumps and preparations have none, since merging changes them.
fn deed(instruction: &Instruction, program: &Program) -> Option<Deed> {
    let constant = match *instruction {
        _ if serves_next(instruction) => return None,
        Instruction::Do(form, it)
            if matches!(form.mode, Mode::Constant | Mode::NegatedConstant) =>
        {
            Some(it)
        }
        Instruction::Do(..) | Instruction::On(..) => None,
        _ => return None,
    };
    Some(match (instruction.op()?, constant) {
        (Op::Stop | Op::Return | Op::Relay | Op::Stopped, _) => return None,
        (Op::Call, Some(number)) => Deed::Call(program.order[usize::from(number)].0),
        (Op::Say | Op::SayAndStop | Op::SayAndReturn, number) => {
            let text = number.map_or("", |it| &program.messages[usize::from(it)]);
            Deed::Say(text.chars().take(TELLING_LETTERS).collect())
        }
        (op @ (Op::Assign | Op::Forget), _) => Deed::Other(op as u8, None),
        (op, operand) => Deed::Other(op as u8, operand),
    })
}
