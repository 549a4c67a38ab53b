//! The 6502's instructions: their sizes, side effects and spelling.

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

pub struct Mos6502;

const X: Operand = Operand::Register(Register::X);
const Y: Operand = Operand::Register(Register::Y);
/// The high byte is worked out last, so it can stay in A.
const IN_REGISTERS: Home = [X, A];
const BORROW: Condition = Condition::CARRY.opposite();

/// Each entry is the distance from the byte before the table.
const SWITCH: &str = "\
\ttay
\tpla
\tsta native_work
\tpla
\tsta native_work+1
\tiny
\tlda (native_work),y
\tclc
\tadc native_work
\tsta native_work
\tbcc .go
\tinc native_work+1
.go:\tjmp (native_work)
";

impl Processor for Mos6502 {
    fn size(&self, target: &Target, instruction: Instruction) -> u16 {
        let extra = |operand| match operand {
            Operand::Byte(_) | Operand::Indirect(_) => 1,
            Operand::Cell(cell) | Operand::Indexed(cell, Register::X) if target.is_near(cell) => 1,
            Operand::Cell(_) | Operand::Indexed(..) => 2,
            _ => 0,
        };
        let own = match instruction.operation {
            IncrementIf(_) | DecrementIf(_) => 3,
            Test => 2,
            _ => 1,
        };
        own + extra(instruction.target) + extra(instruction.source)
    }

    fn flags_changed(&self, instruction: Instruction) -> Registers {
        match instruction.operation {
            Move if instruction.target.registers() == 0 => 0,
            Push => 0,
            SetCarry | ClearCarry => Register::Carry.bit(),
            Move | Pop | And | Or | Xor | Increment | Decrement | IncrementIf(_)
            | DecrementIf(_) => Register::Zero.bit(),
            _ => FLAGS,
        }
    }

    fn cheapest(&self, instruction: Instruction, knowledge: &Knowledge) -> Instruction {
        let Instruction { operation: Move, target: target @ (A | X | Y), source } = instruction
        else {
            return instruction;
        };
        let donors: &[_] = if target == A { &[Register::X, Register::Y] } else { &[Register::A] };
        match (knowledge.holder(source, donors), [target, source].map(|it| knowledge.constant(it)))
        {
            (Some(holder), _) => Move.with(target, holder),
            (_, [Some(Constant::Number(held)), Some(Constant::Number(wanted))]) if target != A => {
                match wanted.wrapping_sub(held) {
                    1 => Increment.on(target),
                    255 => Decrement.on(target),
                    _ => instruction,
                }
            }
            _ => instruction,
        }
    }

    fn shorten(&self, lines: &[Line], live: Registers) -> Option<(usize, Vec<Line>)> {
        shorten::shorten(lines, live)
    }

    /// Only `Switch` is ever asked for.
    fn helper(&self, _: Helper) -> HelperCode {
        let reads = Register::A.bit();
        HelperCode { assembly: SWITCH, reads, changes: reads | Register::Y.bit() | FLAGS }
    }

    fn pick(&self, table: &str) -> String {
        format!("\tasl a\n\ttay\n\tlda {table}+1,y\n\tpha\n\tlda {table},y\n\tpha\n")
    }

    /// `rts` goes to the byte after the address that it pulls.
    fn wide_switch(&self, table: &str, entries: &[String]) -> String {
        format!("\trts\n{table}:\n\tdw {}-1\n", entries.join("-1, "))
    }

    fn text(&self, names: &Names, line: &Line) -> String {
        match *line {
            Line::Do(instruction, _) => spell(names, instruction),
            Line::Jump(None, label) => format!("jmp {}", names.label(label)),
            Line::Jump(Some(condition), label) => {
                format!("{} {}", branch(condition), names.label(label))
            }
            Line::Call(None, label) => format!("jsr {}", names.label(label)),
            Line::Return(None) => "rts".into(),
            Line::Return(Some(condition)) => format!("{} *+3\n\trts", branch(condition.opposite())),
            _ => unreachable!("the 6502 has no {line:?}"),
        }
    }
}

fn branch(condition: Condition) -> &'static str {
    match (condition.flag, condition.set) {
        (Register::Zero, true) => "beq",
        (Register::Zero, false) => "bne",
        (_, true) => "bcs",
        (_, false) => "bcc",
    }
}

fn spell(names: &Names, instruction: Instruction) -> String {
    let letter = |register: Register| format!("{register:?}").to_lowercase();
    let [target, source] = [instruction.target, instruction.source].map(|operand| match operand {
        Operand::Register(register) => letter(register),
        Operand::Byte(constant) => format!("#{}", names.constant(constant)),
        Operand::Cell(cell) => names.address(cell),
        Operand::Indexed(base, index) => format!("{},{}", names.address(base), letter(index)),
        Operand::Indirect(pointer) => format!("({}),y", names.address(pointer)),
        _ => String::new(),
    });
    let is_register = instruction.target.registers() != 0;
    let compare = if instruction.target == A { "cmp".into() } else { format!("cp{target}") };
    let skipping = |condition: Condition, mnemonic| {
        let skip = names.fresh_label();
        format!("{} {skip}\n\t{mnemonic} {target}\n{skip}:", branch(condition.opposite()))
    };
    match instruction.operation {
        Move if !is_register => format!("st{source} {target}"),
        Move if instruction.source.registers() != 0 => format!("t{source}{target}"),
        Move => format!("ld{target} {source}"),
        AddWithCarry => format!("adc {source}"),
        SubtractWithCarry => format!("sbc {source}"),
        And => format!("and {source}"),
        Or => format!("ora {source}"),
        Xor => format!("eor {source}"),
        Compare => format!("{compare} {source}"),
        Test => format!("{compare} #0"),
        Increment if is_register => format!("in{target}"),
        Decrement if is_register => format!("de{target}"),
        Increment => format!("inc {target}"),
        Decrement => format!("dec {target}"),
        IncrementIf(condition) => skipping(condition, "inc"),
        DecrementIf(condition) => skipping(condition, "dec"),
        ShiftLeft => format!("asl {target}"),
        ShiftRight => format!("lsr {target}"),
        ShiftLeftWithCarry => format!("rol {target}"),
        ShiftRightWithCarry => format!("ror {target}"),
        SetCarry => "sec".into(),
        ClearCarry => "clc".into(),
        Push => "pha".into(),
        Pop => "pla".into(),
        _ => unreachable!("only the Z80 has {instruction:?}"),
    }
}
