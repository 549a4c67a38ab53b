//! Registers, addresses, and all else that an instruction works on.

use crate::ir::StaticId;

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
    pub(super) fn address_registers(self) -> Registers {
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
