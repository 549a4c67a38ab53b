//! Turns instructions into bytes, with codes chosen for the game at hand.

use std::collections::BTreeMap;

use rushlight_engine::format::FOLD_CODES;
use rushlight_engine::{Cursor, Op};

use super::folds::{self, Fold, Uses};
use super::program::{Code, Form, Instruction, Mode, Program};
use super::{Memory, Part};

const HIGH: Form = with_operand(Op::High);
const IF: Form = with_operand(Op::If);
/// `If`s this short always have codes of their own, and get any that are left over too.
const SHORT_IFS: usize = 12;
/// Folds shorten jumps, which changes the best folds; this many rounds settle it.
const ROUNDS: usize = 3;

#[derive(Clone, Debug)]
pub struct Tables {
    pub ops: Vec<Op>,
    pub first_with_operand: u8,
    pub first_with_variable: u8,
    pub first_negated: u8,
    pub first_negated_constant: u8,
    pub first_fold: u8,
    pub short_ifs: u8,
    pub fold_ops: Vec<u8>,
    pub fold_offsets: Vec<u8>,
    pub routines: Vec<Cursor>,
    pub first_performed: u8,
    pub halt: Cursor,
    folded: Folded,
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
        program.routines.iter().map(|code| resolve(code, folded).0).collect()
    };
    let mut routines = resolve_all(&Folded::new());
    let mut codes = Codes::default();
    for _ in 0..ROUNDS {
        codes = Codes::choose(count_uses(&routines));
        routines = resolve_all(&codes.folded());
    }
    let (uses, folded) = (count_uses(&routines), codes.folded());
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
    let tables = Tables {
        ops: forms.iter().map(|form| form.op).collect(),
        first_with_operand: first_of(Mode::Constant),
        first_with_variable: first_of(Mode::Variable),
        first_negated: first_of(Mode::NegatedVariable),
        first_negated_constant: first_of(Mode::NegatedConstant),
        first_fold: codes.first_fold,
        short_ifs: codes.short_ifs,
        fold_ops: codes.folds.iter().map(|fold| index(fold.form)).collect(),
        fold_offsets: (codes.folds.iter().zip((codes.first_fold..=255).step_by(FOLD_CODES.into())))
            .map(|(fold, code)| fold.first.wrapping_sub(code))
            .collect(),
        routines: program.numbered.iter().map(|&routine| starts[routine]).collect(),
        first_performed: program.first_performed,
        halt: starts[0],
        folded,
    };
    (tables, sizes)
}

/// The bytes that each of a routine's instructions took.
pub fn sizes(code: &Code, tables: &Tables) -> Vec<usize> {
    resolve(code, &tables.folded).1
}

const fn with_operand(op: Op) -> Form {
    Form { mode: Mode::Constant, op }
}

/// What the codes past the ops stand for: first the folds, and last the short `If`s.
#[derive(Default)]
struct Codes {
    first_fold: u8,
    folds: Vec<Fold>,
    short_ifs: u8,
}

impl Codes {
    fn choose(mut uses: Uses) -> Codes {
        // A jump may yet come to need `High`, and with it a plain `If`.
        uses.entry(HIGH).or_default();
        uses.entry(IF).or_default().retain(|&distance, _| usize::from(distance) > SHORT_IFS);
        let width = usize::from(FOLD_CODES);
        let first_fold = uses.len().next_multiple_of(width);
        let folds = folds::choose(&uses, (256 - first_fold - SHORT_IFS) / width);
        let short_ifs = 256 - first_fold - folds.len() * width;
        Codes { first_fold: first_fold as u8, folds, short_ifs: short_ifs as u8 }
    }

    fn folded(&self) -> Folded {
        let folds = self.folds.iter().flat_map(|fold| fold.operands().map(|it| (fold.form, it)));
        let ifs = (1..=self.short_ifs).map(|distance| (IF, distance));
        folds.chain(ifs).zip(self.first_fold..=255).collect()
    }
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
fn resolve(code: &Code, folded: &Folded) -> (Vec<Encoded>, Vec<usize>) {
    let least = |instruction: &Instruction| match *instruction {
        Instruction::Label(_) => 0,
        Instruction::Jump(..) | Instruction::On(..) => 1,
        Instruction::Do(form, operand) => size(&spell(form, operand, 0, folded)),
    };
    let mut sizes: Vec<usize> = code.instructions.iter().map(least).collect();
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
        for ((instruction, taken), end) in code.instructions.iter().zip(&mut sizes).zip(ends) {
            let (form, operand) = match *instruction {
                Instruction::Label(_) => continue,
                Instruction::On(..) => unreachable!("every variable has been given its place"),
                Instruction::Do(form, operand) => (form, operand),
                Instruction::Jump(op, to) => (with_operand(op), labels[&to.0].abs_diff(end) as u16),
            };
            let spelling = spell(form, operand, *taken, folded);
            settled &= size(&spelling) == *taken;
            *taken = size(&spelling);
            encoded.extend(spelling);
        }
        if settled {
            return (encoded, sizes);
        }
    }
}

/// The shortest spelling that takes at least `least` bytes.
fn spell(form: Form, operand: u16, least: usize, folded: &Folded) -> Vec<Encoded> {
    let [low, high] = operand.to_le_bytes();
    let fold = |form, operand, allowed: bool| Encoded {
        form,
        operand,
        folded: allowed && folded.contains_key(&(form, operand)),
    };
    if high == 0 && least <= 2 {
        vec![fold(form, low, least < 2)]
    } else if form.op == Op::StopOrIf {
        // It must directly follow the failed test, with no `High` between.
        [vec![fold(form, 0, false)], spell(IF, operand, least.saturating_sub(2), folded)].concat()
    } else {
        // A short `If` takes no notice of a `High` before it.
        vec![fold(HIGH, high, least < 4), fold(form, low, least < 3 && form != IF)]
    }
}

fn size(spelling: &[Encoded]) -> usize {
    spelling.iter().map(|it| if it.form.has_operand() && !it.folded { 2 } else { 1 }).sum()
}
