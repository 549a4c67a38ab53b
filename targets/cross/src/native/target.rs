//! What differs between the processors, and which statics get the cheap addresses.

use super::Outside;
use super::code::*;
use super::emit::Emitter;
use super::graph::{Byte, Part, Place, Word};
use super::knowledge::Knowledge;
use super::mos6502::Mos6502;
use super::render::Names;
use super::survey::Survey;
use super::z80::Z80;
use crate::Cpu;
use crate::ir::{Comparison, Function, FunctionId, Operator, Program, StaticId, Storage, Width};
use crate::object::Environment;
use anyhow::{Context, Result, ensure};

/// Chooses instructions.
pub trait Selector {
    /// The registers that a local may live in, the likeliest first.
    fn homes(&self, width: Width) -> &'static [Home];
    fn result(&self, width: Width) -> Home;
    /// Where drivers take bytes, then where they take words.
    fn driver_homes(&self) -> [[Home; 2]; 2];
    fn pushable(&self) -> &'static [Operand];
    /// Whether the place can be reached without the accumulator.
    fn is_plain(&self, target: &Target, place: &Place) -> bool;

    fn set_byte(&self, out: &mut Emitter, home: Operand, byte: &Byte);
    fn set_word(&self, out: &mut Emitter, home: Home, word: &Word);
    fn store_byte(&self, out: &mut Emitter, place: &Place, byte: &Byte);
    fn store_word(&self, out: &mut Emitter, place: &Place, parts: [Part; 2]);
    fn update(&self, out: &mut Emitter, place: &Place, operator: Operator, right: Part);
    fn compare_bytes(&self, out: &mut Emitter, how: Comparison, a: &Byte, b: &Byte) -> Condition;
    fn compare_words(
        &self,
        out: &mut Emitter,
        how: Comparison,
        a: &Word,
        b: [Part; 2],
    ) -> Condition;
    /// Makes the condition hold.
    fn establish(&self, out: &mut Emitter, condition: Condition);
}

/// Knows the instructions' sizes, side effects and spelling.
pub trait Processor: Selector {
    fn size(&self, target: &Target, instruction: Instruction) -> u16;
    fn flags_changed(&self, instruction: Instruction) -> Registers;
    /// The shortest instruction that has the same effect, given what is known.
    fn cheapest(&self, instruction: Instruction, knowledge: &Knowledge) -> Instruction;
    /// A shorter replacement for the last lines, given what is live after them, and how many
    /// lines it replaces.
    fn shorten(&self, lines: &[Line], live: Registers) -> Option<(usize, Vec<Line>)>;
    fn helper(&self, helper: Helper) -> HelperCode;
    /// Spells `Line::Pick`, which changes no more than the `Switch` helper does.
    fn pick(&self, table: &str) -> String;
    /// The jump to the address that was picked, and the table.
    fn wide_switch(&self, table: &str, entries: &[String]) -> String;
    /// Spells anything but a label or a switch.
    fn text(&self, names: &Names, line: &Line) -> String;
}

pub struct HelperCode {
    pub assembly: &'static str,
    pub reads: Registers,
    pub changes: Registers,
}

pub struct Target {
    pub cpu: Cpu,
    pub processor: &'static dyn Processor,
    /// For each static: its size, if it is in the zero page or within reach of IX.
    pub near: Vec<Option<u16>>,
    /// For each static: whether the linker can be asked to keep it within a page.
    in_one_page: Vec<bool>,
    pub room_for_frames: u16,
    pub outside: Outside,
    entry: FunctionId,
}

pub const WORK: Address = Address { symbol: Symbol::Work, offset: 0 };
/// How much IX reaches, less some room for the drivers' variables.
const INDEX_REACH: u16 = 224;
const LARGEST_SCALAR: u16 = 4;
/// A longer table would leave the linker too little choice.
const LONGEST_UNSPLIT_TABLE: usize = 224;
/// No less than either processor's `pick` takes.
const PICK_BYTES: u16 = 12;

impl Target {
    pub fn new(
        program: &Program,
        survey: &Survey,
        outside: &Outside,
        cpu: Cpu,
        environment: Environment,
        frames: u16,
    ) -> Result<Target> {
        let (processor, room): (&dyn Processor, _) = match cpu {
            Cpu::Z80 => (&Z80, INDEX_REACH),
            Cpu::Mos6502 => (&Mos6502, environment.zero_page.saturating_sub(2)),
        };
        // All that an array gains by being near IX is that it lies in one page.
        let gains =
            |id, size| cpu == Cpu::Mos6502 || size <= LARGEST_SCALAR || survey.is_hottest(id);
        let mut room = room.checked_sub(frames).context("the program has too many locals")?;
        let must_be_near = |id| outside.near.contains(&StaticId(id));
        let mut variables: Vec<_> = (program.statics.iter().enumerate())
            .filter_map(|(id, item)| match item.storage {
                Storage::Variable { size } if size > 0 && gains(id, size) => Some((id, size)),
                _ => None,
            })
            .filter(|&(id, _)| survey.mentions(id) > 0 || must_be_near(id))
            .collect();
        variables.sort_by_key(|&(id, size)| {
            let is_extra = cpu == Cpu::Z80 && size > LARGEST_SCALAR;
            (!must_be_near(id)).then(|| (is_extra, usize::from(size) * 256 / survey.mentions(id)))
        });
        let mut near = vec![None; program.statics.len()];
        for (id, size) in variables {
            if size <= room {
                room -= size;
                near[id] = Some(size);
            }
        }
        ensure!(
            outside.near.iter().all(|id| near[id.0].is_some()),
            "p-code has too many variables"
        );
        let in_one_page = (program.statics.iter().enumerate())
            .map(|(id, item)| match &item.storage {
                Storage::Variable { .. } => near[id].is_some(),
                Storage::Table(bytes) => bytes.len() <= LONGEST_UNSPLIT_TABLE,
            })
            .collect();
        Ok(Target {
            cpu,
            processor,
            near,
            in_one_page,
            room_for_frames: frames + room,
            outside: outside.clone(),
            entry: program.entry,
        })
    }

    /// Where the arguments go in a call to or from p-code: the last is on top of its stack.
    pub fn pcode_homes(&self, function: &Function) -> Vec<Home> {
        use Register::*;
        let stack = if self.cpu == Cpu::Z80 { [A, E, C] } else { [A, Y, X] };
        let registers = stack[..function.parameters].iter().rev();
        registers.map(|&register| [Operand::Register(register), Operand::Nothing]).collect()
    }

    pub fn is_exported(&self, label: Label) -> bool {
        matches!(label, Label::Function(id) if self.outside.calls(id))
    }

    /// Whether anything but our own machine code goes to the label.
    pub fn is_entered(&self, label: Label) -> bool {
        label == Label::Function(self.entry) || self.is_exported(label)
    }

    pub fn is_near(&self, address: Address) -> bool {
        match address.symbol {
            Symbol::Absolute => false,
            Symbol::Static(id) => self.near[usize::from(id)].is_some_and(|it| address.offset < it),
            Symbol::Frames | Symbol::Work | Symbol::DriverWord(_) => true,
        }
    }

    /// The high byte of every address in the static, if they can all have the same.
    pub fn page(&self, symbol: Symbol) -> Option<Constant> {
        let Symbol::Static(id) = symbol else { return None };
        self.in_one_page[usize::from(id)].then_some(Constant::Page(symbol))
    }

    /// Whether most instructions can use the cell directly.
    pub fn is_operand(&self, cell: Address) -> bool {
        self.cpu == Cpu::Mos6502 || self.is_near(cell)
    }

    pub fn is_plain(&self, place: &Place) -> bool {
        self.processor.is_plain(self, place)
    }

    /// Whether the byte can be reached without the accumulator.
    pub fn is_plain_byte(&self, byte: &Byte) -> bool {
        match byte {
            Byte::Part(_) => true,
            Byte::Load(place) => self.is_plain(place),
            Byte::Binary(..) => false,
        }
    }

    /// The line's size when its jump is short.
    pub fn size(&self, line: &Line) -> u16 {
        match (line, self.cpu) {
            (Line::Label(_), _) => 0,
            (Line::Do(instruction, _), _) => self.processor.size(self, *instruction),
            (Line::Pick, _) => PICK_BYTES,
            (Line::Switch(labels), _) if is_wide(labels.len()) => 1 + 2 * labels.len() as u16,
            (Line::Switch(labels), _) => 3 + labels.len() as u16,
            (Line::Call(..), _) | (Line::Jump(None, _), Cpu::Mos6502) => 3,
            (Line::Jump(..) | Line::CountDown(_), _) | (Line::Return(Some(_)), Cpu::Mos6502) => 2,
            (Line::Return(_), _) => 1,
        }
    }

    /// The line's size when its jump is long.
    pub fn longest_size(&self, line: &Line) -> u16 {
        match (line, self.cpu) {
            (Line::Jump(Some(_), _), Cpu::Mos6502) => 5,
            (Line::Jump(..), _) | (Line::Return(Some(_)), Cpu::Mos6502) => 3,
            (Line::CountDown(_), _) => 7,
            _ => self.size(line),
        }
    }

    /// The registers and flags that the line itself may change, apart from what it calls.
    pub fn changes(&self, line: &Line) -> Registers {
        match line {
            Line::Do(it, _) => it.writes() | self.processor.flags_changed(*it),
            Line::Switch(entries) if is_wide(entries.len()) => 0,
            Line::Switch(_) | Line::Pick => self.processor.helper(Helper::Switch).changes,
            // A long one is a decrement and a jump.
            Line::CountDown(_) => Register::B.bit() | FLAGS,
            _ => 0,
        }
    }

    pub fn stack_change(&self, line: &Line) -> i32 {
        let Line::Do(instruction, _) = line else { return 0 };
        instruction.stack_change(if self.cpu == Cpu::Z80 { 2 } else { 1 })
    }
}

/// The accumulator's instruction for an operator that both processors have.
pub fn operation_for(operator: Operator) -> Operation {
    match operator {
        Operator::Add => Operation::Add,
        Operator::Subtract => Operation::Subtract,
        Operator::BitAnd => Operation::And,
        Operator::BitOr => Operation::Or,
        Operator::BitXor => Operation::Xor,
        Operator::ShiftLeft => Operation::ShiftLeft,
        Operator::ShiftRight => Operation::ShiftRight,
        _ => unreachable!("lowering turns {operator:?} into a call"),
    }
}

/// A small addition as an increment or a decrement, and how many times to repeat it.
pub fn as_steps(operator: Operator, amount: Option<i16>, most: u16) -> Option<(Operation, u16)> {
    let amount = amount.filter(|it| operator == Operator::Add && it.unsigned_abs() <= most)?;
    let operation = if amount < 0 { Operation::Decrement } else { Operation::Increment };
    Some((operation, amount.unsigned_abs()))
}

pub fn signed(byte: &Byte) -> Option<i16> {
    byte.as_number().map(|number| number.cast_signed().into())
}
