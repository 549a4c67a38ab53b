//! Instructions, what they read and write, and the conditions that they leave.

use super::{Operand, Register, Registers};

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
