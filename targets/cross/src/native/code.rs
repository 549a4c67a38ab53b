//! Machine code as data, in terms that both processors share.

use crate::ir::{FunctionId, StaticId};

/// The registers of both processors, and the two flags that we use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Register {
    A,
    B,
    C,
    D,
    E,
    H,
    L,
    X,
    Y,
    Zero,
    Carry,
}

/// One bit for each `Register`.
pub type Registers = u16;

pub const FLAGS: Registers = Register::Zero.bit() | Register::Carry.bit();
pub const EVERY_REGISTER: Registers = Registers::MAX;

impl Register {
    pub const GENERAL: [Register; 9] = {
        use Register::*;
        [A, B, C, D, E, H, L, X, Y]
    };

    pub const fn bit(self) -> Registers {
        1 << self as u16
    }
}

/// The low register, then the high one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(pub Register, pub Register);

impl Pair {
    pub const fn bits(self) -> Registers {
        self.0.bit() | self.1.bit()
    }

    pub const fn home(self) -> Home {
        [Operand::Register(self.0), Operand::Register(self.1)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    /// Address zero, so that the offset is a plain number.
    Absolute,
    Static(u16),
    Frames,
    /// The 6502's stand-in for a 16-bit register.
    Work,
    DriverWord(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub symbol: Symbol,
    pub offset: u16,
}

impl Address {
    pub const fn number(offset: u16) -> Self {
        Address { symbol: Symbol::Absolute, offset }
    }

    pub fn of(base: Option<StaticId>, offset: u16) -> Self {
        Address { symbol: base.map_or(Symbol::Absolute, |id| Symbol::Static(id.0 as u16)), offset }
    }

    pub const fn plus(self, bytes: u16) -> Self {
        Address { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// Nothing takes the address of a local or of the work word.
    pub fn is_private(self) -> bool {
        matches!(self.symbol, Symbol::Frames | Symbol::Work)
    }

    pub fn as_number(self) -> Option<u16> {
        (self.symbol == Symbol::Absolute).then_some(self.offset)
    }

    /// The sum, if the assembler can work it out from one label.
    pub fn sum(self, other: Address) -> Option<Address> {
        let forwards = other.as_number().map(|number| self.plus(number));
        forwards.or(self.as_number().map(|number| other.plus(number)))
    }

    pub fn halves(self) -> [Constant; 2] {
        match self.as_number() {
            Some(number) => number.to_le_bytes().map(Constant::Number),
            None => [Constant::Low(self), Constant::High(self)],
        }
    }

    pub fn from_halves(halves: [Constant; 2]) -> Option<Self> {
        use Constant::*;
        match halves {
            [Number(low), Number(high)] => Some(Self::number(u16::from_le_bytes([low, high]))),
            [Low(low), High(high)] if low == high => Some(low),
            _ => None,
        }
    }

    pub const fn home(self) -> Home {
        [Operand::Cell(self), Operand::Cell(self.plus(1))]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constant {
    Number(u8),
    Low(Address),
    High(Address),
    /// The high byte of a static that must lie within one page.
    Page(Symbol),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Nothing,
    Register(Register),
    Byte(Constant),
    Cell(Address),
    // These four are the Z80's.
    Pair(Pair),
    Word(Address),
    WordCell(Address),
    Through(Pair),
    // These two are the 6502's `address,x` and `(address),y`.
    Indexed(Address, Register),
    Indirect(Address),
}

pub const ACCUMULATOR: Operand = Operand::Register(Register::A);

/// Where the low and high bytes of a value are kept. A byte has `Nothing` for its high byte.
pub type Home = [Operand; 2];

pub fn home_registers(home: Home) -> Registers {
    home[0].registers() | home[1].registers()
}

/// The address of a word that lies in memory in one piece.
pub fn word_cell(home: Home) -> Option<Address> {
    match home[0] {
        Operand::Cell(address) if home == address.home() => Some(address),
        _ => None,
    }
}

impl Operand {
    pub const fn number(number: u8) -> Self {
        Operand::Byte(Constant::Number(number))
    }

    /// The registers that this operand is.
    pub fn registers(self) -> Registers {
        match self {
            Operand::Register(register) => register.bit(),
            Operand::Pair(pair) => pair.bits(),
            _ => 0,
        }
    }

    /// The registers that this operand's address depends on.
    fn address_registers(self) -> Registers {
        match self {
            Operand::Through(pair) => pair.bits(),
            Operand::Indexed(_, register) => register.bit(),
            Operand::Indirect(_) => Register::Y.bit(),
            _ => 0,
        }
    }

    pub fn halves(self) -> Home {
        match self {
            Operand::Pair(pair) => pair.home(),
            Operand::Word(address) => address.halves().map(Operand::Byte),
            Operand::WordCell(address) => address.home(),
            byte => [byte, Operand::Nothing],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Move,
    Add,
    AddWithCarry,
    Subtract,
    SubtractWithCarry,
    And,
    Or,
    Xor,
    Compare,
    /// Sets the zero flag by the target, and leaves the carry in no certain state.
    Test,
    Increment,
    Decrement,
    ShiftLeft,
    ShiftRight,
    ShiftLeftWithCarry,
    ShiftRightWithCarry,
    SetCarry,
    ClearCarry,
    Push,
    Pop,
    // These are the Z80's.
    Clear,
    Complement,
    RotateLeft,
    RotateRight,
    Exchange,
    TestBit(u8),
    SetBit(u8),
    ClearBit(u8),
    // These are the 6502's: a branch over one instruction.
    IncrementIf(Condition),
    DecrementIf(Condition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instruction {
    pub operation: Operation,
    pub target: Operand,
    pub source: Operand,
}

impl Operation {
    pub const fn with(self, target: Operand, source: Operand) -> Instruction {
        Instruction { operation: self, target, source }
    }

    pub const fn on(self, target: Operand) -> Instruction {
        self.with(target, Operand::Nothing)
    }
}

impl Instruction {
    pub fn changes_target(self) -> bool {
        use Operation::*;
        !matches!(self.operation, Compare | Test | TestBit(_) | Push | SetCarry | ClearCarry)
    }

    pub fn reads(self) -> Registers {
        use Operation::*;
        let target = self.target.registers();
        let own = match self.operation {
            Move | Pop | Clear => 0,
            AddWithCarry | SubtractWithCarry | ShiftLeftWithCarry | ShiftRightWithCarry => {
                target | Register::Carry.bit()
            }
            IncrementIf(condition) | DecrementIf(condition) => target | condition.flag.bit(),
            _ => target,
        };
        let addresses = self.target.address_registers() | self.source.address_registers();
        own | addresses | self.source.registers()
    }

    /// The registers that it changes, flags apart.
    pub fn writes(self) -> Registers {
        match self.operation {
            Operation::Exchange => self.target.registers() | self.source.registers(),
            _ if self.changes_target() => self.target.registers(),
            _ => 0,
        }
    }

    /// How many bytes it adds to the stack, given how many a register takes.
    pub fn stack_change(self, register_bytes: i32) -> i32 {
        match self.operation {
            Operation::Push => register_bytes,
            Operation::Pop => -register_bytes,
            _ => 0,
        }
    }

    /// Whether it does nothing but change registers and flags.
    pub fn is_pure(self) -> bool {
        self.stack_change(1) == 0 && (!self.changes_target() || self.target.registers() != 0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Condition {
    pub flag: Register,
    pub set: bool,
}

impl Condition {
    pub const ZERO: Self = Condition { flag: Register::Zero, set: true };
    pub const CARRY: Self = Condition { flag: Register::Carry, set: true };
    pub const ALL: [Self; 4] =
        [Self::CARRY, Self::CARRY.opposite(), Self::ZERO, Self::ZERO.opposite()];

    /// This condition, or else its opposite.
    pub const fn is(self, holds: bool) -> Self {
        Condition { flag: self.flag, set: self.set == holds }
    }

    pub const fn opposite(self) -> Self {
        self.is(false)
    }
}

/// A run-time routine that is written in assembly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Helper {
    /// Z80 only: adds A to HL, and loads A from there.
    Index,
    /// Jumps by entry A of the table that follows the call.
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Function(FunctionId),
    Helper(Helper),
    /// Unique in the whole program, because functions share their endings.
    Inner(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Line {
    Label(Label),
    Do(Instruction, Pace),
    Jump(Option<Condition>, Label),
    Call(Option<Condition>, Label),
    Return(Option<Condition>),
    /// Looks up the accumulator in the table of the wide `Switch` that follows, and clears the
    /// carry. The address waits in HL, or on the 6502's stack.
    Pick,
    /// Jumps to the label that the accumulator picks.
    Switch(Vec<Label>),
    /// The Z80's `djnz`.
    CountDown(Label),
}

/// Whether a switch's table holds addresses. A shorter one holds one-byte distances, which would
/// not reach most arms of a longer one.
pub fn is_wide(entries: usize) -> bool {
    entries > 32
}

/// Whether time matters here as well as size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    #[default]
    Cold,
    Hot,
}

impl Line {
    pub fn falls_through(&self) -> bool {
        !matches!(self, Line::Jump(None, _) | Line::Return(None) | Line::Switch(_))
    }

    /// The labels that it jumps to or calls.
    pub fn targets(&self) -> &[Label] {
        match self {
            Line::Jump(_, label) | Line::Call(_, label) | Line::CountDown(label) => {
                std::slice::from_ref(label)
            }
            Line::Switch(labels) => labels,
            _ => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [Label] {
        match self {
            Line::Jump(_, label) | Line::Call(_, label) | Line::CountDown(label) => {
                std::slice::from_mut(label)
            }
            Line::Switch(labels) => labels,
            _ => &mut [],
        }
    }
}

/// Offers up to three instructions from the end of the lines to a rule, which tells how many of
/// them to replace, and with what.
pub fn replace_last(
    lines: &[Line],
    rule: impl Fn(&[Instruction]) -> Option<(usize, Vec<Instruction>)>,
) -> Option<(usize, Vec<Line>)> {
    let &Line::Do(_, pace) = lines.last()? else { return None };
    let instruction = |line: &Line| if let Line::Do(it, _) = line { Some(*it) } else { None };
    let mut last: Vec<_> = lines.iter().rev().take(3).map_while(instruction).collect();
    last.reverse();
    let (count, shorter) = rule(&last)?;
    Some((count, shorter.into_iter().map(|it| Line::Do(it, pace)).collect()))
}

/// A function, or a sequence that functions share. Its first line is its label.
#[derive(Clone, Debug)]
pub struct Routine {
    pub name: String,
    pub lines: Vec<Line>,
}

impl Routine {
    pub fn label(&self) -> Label {
        let Line::Label(label) = self.lines[0] else { unreachable!("it starts with its label") };
        label
    }

    pub fn function(&self) -> FunctionId {
        let Label::Function(id) = self.label() else { unreachable!("nothing is shared yet") };
        id
    }
}

/// Hands out inner labels.
#[derive(Default)]
pub struct Labels(usize);

impl Labels {
    pub fn fresh(&mut self) -> Label {
        Label::Inner(self.reserve(1))
    }

    /// The first of `count` consecutive numbers.
    pub fn reserve(&mut self, count: usize) -> usize {
        self.0 += count;
        self.0 - count
    }
}
