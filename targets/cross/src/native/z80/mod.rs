//! The Z80's instructions: their sizes, side effects and spelling.

mod bytes;
mod places;
mod select;
mod shorten;
mod words;

use super::code::Operation::*;
use super::code::{ACCUMULATOR as A, *};
use super::knowledge::Knowledge;
use super::render::Names;
use super::target::{HelperCode, Processor, Target};

pub struct Z80;

const BC: Pair = Pair(Register::C, Register::B);
const DE: Pair = Pair(Register::E, Register::D);
const HL: Pair = Pair(Register::L, Register::H);
const ALL_OF_HL: Operand = Operand::Pair(HL);
const AT_HL: Operand = Operand::Through(HL);

/// Follows a load of HL with the table's address.
const PICK: &str = "\
\tadd a,a
\tld c,a
\tld b,0
\tadd hl,bc
\tld a,(hl)
\tinc hl
\tld h,(hl)
\tld l,a
";

const INDEX: &str = "\
\tadd a,l
\tld l,a
\tadc a,h
\tsub l
\tld h,a
\tld a,(hl)
\tret
";

/// Each entry is the distance from the entry itself.
const SWITCH: &str = "\
\tpop hl
\tld c,a
\tld b,0
\tadd hl,bc
\tld c,(hl)
\tadd hl,bc
\tjp (hl)
";

impl Processor for Z80 {
    fn size(&self, _: &Target, instruction: Instruction) -> u16 {
        let Instruction { operation, target, source } = instruction;
        let extra = |operand| match operand {
            Operand::Byte(_) => 1,
            Operand::Cell(_) | Operand::Word(_) | Operand::WordCell(_) => 2,
            _ => 0,
        };
        let has_prefix = match (operation, target, source) {
            (Move, Operand::Pair(pair), Operand::WordCell(_))
            | (Move, Operand::WordCell(_), Operand::Pair(pair)) => pair != HL,
            (SubtractWithCarry, Operand::Pair(_), _) => true,
            (Test, ..) => target != A,
            _ => is_shift(operation) || matches!(operation, TestBit(_) | SetBit(_) | ClearBit(_)),
        };
        1 + u16::from(has_prefix) + extra(target) + extra(source)
    }

    fn flags_changed(&self, instruction: Instruction) -> Registers {
        match (instruction.operation, instruction.target) {
            (Pop, A) => FLAGS,
            (Move | Push | Pop | Exchange | Complement | SetBit(_) | ClearBit(_), _)
            | (Increment | Decrement, Operand::Pair(_)) => 0,
            (Increment | Decrement | TestBit(_), _) => Register::Zero.bit(),
            (SetCarry | RotateLeft | RotateRight, _) | (Add, Operand::Pair(_)) => {
                Register::Carry.bit()
            }
            _ => FLAGS,
        }
    }

    fn cheapest(&self, instruction: Instruction, knowledge: &Knowledge) -> Instruction {
        let Instruction { operation, target, source } = instruction;
        let address_in = |pair: Pair| {
            let [low, high] = pair.home().map(|half| knowledge.constant(half));
            Address::from_halves([low?, high?])
        };
        if let (Move, Operand::Pair(pair), Operand::Word(wanted)) = (operation, target, source) {
            return match address_in(pair) {
                Some(held) if held.plus(1) == wanted => Increment.on(target),
                Some(held) if held == wanted.plus(1) => Decrement.on(target),
                _ => instruction,
            };
        }
        let through_hl = |operand| match operand {
            Operand::Cell(cell) if address_in(HL) == Some(cell) => Operand::Through(HL),
            _ => operand,
        };
        // A comes first, because only it can be stored through BC or DE, or far from IX.
        let holder = knowledge.holder(source, &Register::GENERAL[..7]);
        operation.with(through_hl(target), holder.unwrap_or_else(|| through_hl(source)))
    }

    fn shorten(&self, lines: &[Line], live: Registers) -> Option<(usize, Vec<Line>)> {
        shorten::shorten(lines, live)
    }

    fn helper(&self, helper: Helper) -> HelperCode {
        let changes = Register::A.bit() | HL.bits() | FLAGS;
        match helper {
            Helper::Index => HelperCode { assembly: INDEX, reads: changes & !FLAGS, changes },
            Helper::Switch => HelperCode {
                assembly: SWITCH,
                reads: Register::A.bit(),
                changes: changes | BC.bits(),
            },
        }
    }

    fn pick(&self, table: &str) -> String {
        format!("\tld hl,{table}\n{PICK}")
    }

    fn wide_switch(&self, table: &str, entries: &[String]) -> String {
        format!("\tjp (hl)\n{table}:\n\tdw {}\n", entries.join(", "))
    }

    fn text(&self, names: &Names, line: &Line) -> String {
        let transfer = |mnemonic: &str, condition: Option<Condition>, label: Option<&Label>| {
            let condition = condition.map(|Condition { flag, set }| {
                let letter = if flag == Register::Zero { "z" } else { "c" };
                format!("{}{letter}", if set { "" } else { "n" })
            });
            let operands: Vec<_> =
                condition.into_iter().chain(label.map(|&it| names.label(it))).collect();
            format!("{mnemonic} {}", operands.join(",")).trim_end().to_owned()
        };
        match line {
            Line::Do(instruction, _) => spell(names, *instruction),
            Line::Jump(condition, label) => transfer("jr", *condition, Some(label)),
            Line::Call(condition, label) => transfer("call", *condition, Some(label)),
            Line::Return(condition) => transfer("ret", *condition, None),
            Line::CountDown(label) => transfer("djnz", None, Some(label)),
            _ => unreachable!("{line:?} is spelled elsewhere"),
        }
    }
}

fn is_shift(operation: Operation) -> bool {
    matches!(operation, ShiftLeft | ShiftRight | ShiftLeftWithCarry | ShiftRightWithCarry)
}

/// Whether the instruction reaches a cell through IX.
pub fn uses_index_register(instruction: Instruction) -> bool {
    let operands = [instruction.target, instruction.source];
    operands.iter().any(|operand| matches!(operand, Operand::Cell(_)))
        && !(instruction.operation == Move && operands.contains(&A))
}

fn spell(names: &Names, instruction: Instruction) -> String {
    let pair_name = |Pair(low, high): Pair| format!("{high:?}{low:?}").to_lowercase();
    let [target, source] = [instruction.target, instruction.source].map(|operand| match operand {
        Operand::Pair(pair) => pair_name(pair),
        Operand::Through(pair) => format!("({})", pair_name(pair)),
        Operand::Register(register) => format!("{register:?}").to_lowercase(),
        Operand::Byte(constant) => names.constant(constant),
        Operand::Word(address) => names.address(address),
        Operand::Cell(cell) if uses_index_register(instruction) => {
            format!("(ix+{}-native_base)", names.address(cell))
        }
        Operand::Cell(cell) | Operand::WordCell(cell) => format!("({})", names.address(cell)),
        Operand::Nothing | Operand::Indexed(..) | Operand::Indirect(_) => String::new(),
    });
    let pushed = if instruction.target == A { "af" } else { &target };
    match instruction.operation {
        Move => format!("ld {target},{source}"),
        Add => format!("add {target},{source}"),
        AddWithCarry => format!("adc {target},{source}"),
        Subtract => format!("sub {source}"),
        SubtractWithCarry => format!("sbc {target},{source}"),
        And => format!("and {source}"),
        Or => format!("or {source}"),
        Xor => format!("xor {source}"),
        Compare => format!("cp {source}"),
        Test if instruction.target != A => format!("inc {target}\n\tdec {target}"),
        Test | ClearCarry => "or a".into(),
        Increment => format!("inc {target}"),
        Decrement => format!("dec {target}"),
        ShiftLeft => format!("sla {target}"),
        ShiftRight => format!("srl {target}"),
        ShiftLeftWithCarry => format!("rl {target}"),
        ShiftRightWithCarry => format!("rr {target}"),
        SetCarry => "scf".into(),
        Push => format!("push {pushed}"),
        Pop => format!("pop {pushed}"),
        Clear => "xor a".into(),
        Complement => "cpl".into(),
        RotateLeft => "rlca".into(),
        RotateRight => "rrca".into(),
        Exchange => "ex de,hl".into(),
        TestBit(bit) => format!("bit {bit},{target}"),
        SetBit(bit) => format!("set {bit},{target}"),
        ClearBit(bit) => format!("res {bit},{target}"),
        IncrementIf(_) | DecrementIf(_) => unreachable!("only the 6502 has {instruction:?}"),
    }
}
