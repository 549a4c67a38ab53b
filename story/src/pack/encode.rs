//! Turns instructions into bytes, with codes chosen for the game at hand.

use std::collections::BTreeMap;

use rushlight_engine::{Cursor, Op};

use super::folds::{self, Fold, Uses};
use super::program::{Code, Form, Instruction, Mode, Program};
use super::{Memory, Part};

const HIGH: Form = with_operand(Op::High);
/// Folds shorten jumps, which changes the best folds; this many rounds settle it.
const ROUNDS: usize = 3;

#[derive(Clone, Debug)]
pub struct Tables {
    pub ops: Vec<Op>,
    pub first_with_operand: u8,
    pub first_with_variable: u8,
    pub first_negated: u8,
    pub first_negated_constant: u8,
    pub fold_codes: Vec<u8>,
    pub fold_ops: Vec<u8>,
    pub fold_offsets: Vec<u8>,
    pub routines: Vec<Cursor>,
    pub first_performed: u8,
    pub halt: Cursor,
}

/// One instruction as it will be stored.
#[derive(Clone, Copy)]
struct Encoded {
    form: Form,
    operand: u8,
    folded: bool,
}

/// The code of each op that has one for an operand.
type Folded = BTreeMap<(Form, u8), u8>;

/// Also gives the size of each routine.
pub fn encode(program: &Program, memory: &mut Memory) -> (Tables, Vec<usize>) {
    let resolve_all = |folded: &Folded| -> Vec<Vec<Encoded>> {
        program.routines.iter().map(|code| resolve(code, folded)).collect()
    };
    let mut routines = resolve_all(&Folded::new());
    let mut folds = Vec::new();
    for _ in 0..ROUNDS {
        let uses = count_uses(&routines);
        // One more, in case a jump comes to need `High`.
        let forms = uses.len() + usize::from(!uses.contains_key(&HIGH));
        folds = folds::choose(&uses, 256 - forms);
        folds.sort_by_key(|fold| (!is_jump(fold.form.op), std::cmp::Reverse(fold.uses)));
        routines = resolve_all(&folded(&folds));
    }
    let (uses, folded) = (count_uses(&routines), folded(&folds));
    let forms: Vec<Form> = uses.into_keys().collect();
    let index = |form: Form| forms.partition_point(|&other| other < form) as u8;

    let mut starts = Vec::new();
    let mut sizes = Vec::new();
    for routine in &routines {
        let mut bytes = Vec::new();
        for &Encoded { form, operand, folded: is_folded } in routine {
            match (is_folded, form.has_operand()) {
                (true, _) => bytes.push(folded[&(form, operand)]),
                (false, true) => bytes.extend([index(form), operand]),
                (false, false) => bytes.push(index(form)),
            }
        }
        starts.push(memory.place(Part::Rules, &bytes));
        sizes.push(bytes.len());
    }
    let first_of = |mode| forms.partition_point(|form| form.mode < mode) as u8;
    let first_code = |fold: &Fold| folded[&(fold.form, fold.first)];
    let tables = Tables {
        ops: forms.iter().map(|form| form.op).collect(),
        first_with_operand: first_of(Mode::Constant),
        first_with_variable: first_of(Mode::Variable),
        first_negated: first_of(Mode::NegatedVariable),
        first_negated_constant: first_of(Mode::NegatedConstant),
        fold_codes: folds.iter().map(first_code).collect(),
        fold_ops: folds.iter().map(|fold| index(fold.form)).collect(),
        fold_offsets: folds.iter().map(|it| it.first.wrapping_sub(first_code(it))).collect(),
        routines: program.numbered.iter().map(|&routine| starts[routine]).collect(),
        first_performed: program.first_performed,
        halt: starts[0],
    };
    (tables, sizes)
}

const fn with_operand(op: Op) -> Form {
    Form { mode: Mode::Constant, op }
}

/// These run most often, so their folds are searched first.
fn is_jump(op: Op) -> bool {
    matches!(op, Op::If | Op::StopOrIf)
}

fn folded(folds: &[Fold]) -> Folded {
    let operands = folds.iter().flat_map(|it| (it.first..=it.last).rev().map(|x| (it.form, x)));
    operands.zip((0..=255).rev()).collect()
}

fn count_uses(routines: &[Vec<Encoded>]) -> Uses {
    let mut uses = Uses::new();
    for encoded in routines.iter().flatten() {
        let operands = uses.entry(encoded.form).or_default();
        if encoded.form.has_operand() {
            *operands.entry(encoded.operand).or_default() += 1;
        }
    }
    uses
}

/// Works out the distances of jumps. A jump only ever grows, so this settles.
fn resolve(code: &Code, folded: &Folded) -> Vec<Encoded> {
    let mut sizes = vec![0; code.instructions.len()];
    loop {
        let mut labels = BTreeMap::new();
        let mut ends: Vec<usize> = Vec::new();
        for (instruction, size) in code.instructions.iter().zip(&sizes) {
            let end = ends.last().unwrap_or(&0) + size;
            ends.push(end);
            if let Instruction::Label(label) = instruction {
                labels.insert(label.0, end);
            }
        }
        let mut encoded = Vec::new();
        let mut settled = true;
        for ((instruction, size), end) in code.instructions.iter().zip(&mut sizes).zip(ends) {
            let (form, operand) = match *instruction {
                Instruction::Label(_) => continue,
                Instruction::Do(form, operand) => (form, operand),
                Instruction::Jump(op, to) => (with_operand(op), labels[&to.0].abs_diff(end) as u16),
            };
            let start = encoded.len();
            spell(form, operand, *size, folded, &mut encoded);
            let needed: usize = encoded[start..].iter().map(Encoded::size).sum();
            settled &= needed == *size;
            *size = needed;
        }
        if settled {
            return encoded;
        }
    }
}

/// Appends the shortest spelling that takes at least `least` bytes.
fn spell(form: Form, operand: u16, least: usize, folded: &Folded, encoded: &mut Vec<Encoded>) {
    let [low, high] = operand.to_le_bytes();
    let fold = |form, operand, allowed: bool| Encoded {
        form,
        operand,
        folded: allowed && folded.contains_key(&(form, operand)),
    };
    // `StopOrIf` must directly follow the failed test, with no `High` between.
    if form.op == Op::StopOrIf && (high != 0 || least > 2) {
        encoded.push(fold(form, 0, false));
        return spell(with_operand(Op::If), operand, least.saturating_sub(2), folded, encoded);
    }
    if high != 0 || least > 2 {
        encoded.extend([fold(HIGH, high, least < 4), fold(form, low, least < 3)]);
    } else {
        encoded.push(fold(form, low, least < 2));
    }
}

impl Encoded {
    fn size(&self) -> usize {
        if self.form.has_operand() && !self.folded { 2 } else { 1 }
    }
}
