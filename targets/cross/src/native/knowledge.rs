//! What the registers, the flags and a few cells of memory are known to hold.

use super::code::*;

/// Two places with equal contents hold the same byte.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Contents {
    Constant(Constant),
    Unknown(u32),
}

const NOUGHT: Contents = Contents::Constant(Constant::Number(0));
const REMEMBERED_CELLS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Knowledge {
    registers: [Contents; Register::GENERAL.len()],
    /// The most recent comes first.
    cells: [Option<(Address, Contents)>; REMEMBERED_CELLS],
    /// The zero flag is set exactly when these are equal.
    compared: Option<[Contents; 2]>,
    zero: Option<bool>,
    carry: Option<bool>,
    unknowns: u32,
}

impl Default for Knowledge {
    fn default() -> Self {
        Knowledge {
            registers: Register::GENERAL.map(|register| Contents::Unknown(register as u32)),
            cells: [None; REMEMBERED_CELLS],
            compared: None,
            zero: None,
            carry: None,
            unknowns: Register::GENERAL.len() as u32,
        }
    }
}

impl Knowledge {
    pub fn contents(&self, operand: Operand) -> Option<Contents> {
        match operand {
            Operand::Register(register) => Some(self.registers[register as usize]),
            Operand::Byte(constant) => Some(Contents::Constant(constant)),
            Operand::Cell(address) => {
                self.cells.iter().flatten().find(|cell| cell.0 == address).map(|cell| cell.1)
            }
            _ => None,
        }
    }

    pub fn same(&self, one: Operand, other: Operand) -> bool {
        one == other || self.contents(one).is_some_and(|held| Some(held) == self.contents(other))
    }

    pub fn holder(&self, operand: Operand, among: &[Register]) -> Option<Operand> {
        let contents = self.contents(operand)?;
        let holder = among.iter().find(|&&register| self.registers[register as usize] == contents);
        holder.map(|&register| Operand::Register(register))
    }

    pub fn constant(&self, operand: Operand) -> Option<Constant> {
        match self.contents(operand)? {
            Contents::Constant(constant) => Some(constant),
            Contents::Unknown(_) => None,
        }
    }

    pub fn holds(&self, condition: Condition) -> bool {
        (if condition.flag == Register::Zero { self.zero } else { self.carry })
            == Some(condition.set)
    }

    /// Whether the zero flag tells if the operand is zero.
    pub fn has_tested(&self, operand: Operand) -> bool {
        self.contents(operand).is_some_and(|contents| self.compared == Some([contents, NOUGHT]))
    }

    pub fn is_redundant(&self, instruction: Instruction) -> bool {
        let Instruction { operation, target, source } = instruction;
        match operation {
            Operation::Move => {
                let ([low, high], from) = (target.halves(), source.halves());
                self.same(low, from[0]) && self.same(high, from[1])
            }
            Operation::Clear => self.same(target, Operand::number(0)),
            Operation::Test => self.has_tested(target),
            Operation::SetCarry => self.carry == Some(true),
            Operation::ClearCarry => self.carry == Some(false),
            _ => false,
        }
    }

    /// Follows an instruction, which changes the given flags.
    pub fn apply(&mut self, instruction: Instruction, flags: Registers) {
        use Operation::*;
        let Instruction { operation, target, source } = instruction;
        if operation == Move {
            let contents = source.halves().map(|half| self.read(half));
            target.halves().into_iter().zip(contents).for_each(|(half, new)| self.write(half, new));
        } else if operation == Clear {
            self.write(target, NOUGHT);
        } else if instruction.changes_target() {
            self.spoil(target);
            if operation == Exchange {
                self.spoil(source);
            }
        }
        self.forget_flags(flags);
        if flags & Register::Zero.bit() != 0 {
            self.compared = match operation {
                _ if matches!(target, Operand::Pair(_)) => None,
                Compare => Some([self.read(target), self.read(source)]),
                Move | Add | AddWithCarry | Subtract | SubtractWithCarry | And | Or | Xor
                | Clear | Test | Increment | Decrement | ShiftLeft | ShiftRight => {
                    Some([self.read(target), NOUGHT])
                }
                _ => None,
            };
        }
        if let Some([Contents::Constant(Constant::Number(number)), NOUGHT]) = self.compared {
            self.zero = Some(number == 0);
        }
        if matches!(operation, SetCarry | ClearCarry) {
            self.carry = Some(operation == SetCarry);
        }
    }

    /// Follows a call, which may also change any memory.
    pub fn call(&mut self, changes: Registers) {
        self.forget(changes | FLAGS, |_| true);
    }

    pub fn forget(&mut self, registers: Registers, is_lost: impl Fn(Address) -> bool) {
        for register in Register::GENERAL {
            if registers & register.bit() != 0 {
                self.spoil(Operand::Register(register));
            }
        }
        self.forget_flags(registers);
        self.forget_cells(is_lost);
    }

    /// What is known on the side of a branch where the condition holds.
    pub fn assuming(mut self, condition: Condition) -> Self {
        if condition.flag == Register::Carry {
            self.carry = Some(condition.set);
            return self;
        }
        self.zero = Some(condition.set);
        if let (true, Some([unknown @ Contents::Unknown(_), equal])) =
            (condition.set, self.compared)
        {
            let cells = self.cells.iter_mut().flatten().map(|cell| &mut cell.1);
            let all = self.registers.iter_mut().chain(cells);
            all.filter(|contents| **contents == unknown).for_each(|contents| *contents = equal);
            self.compared = Some([equal, equal]);
        }
        self
    }

    /// What is known where two paths meet.
    pub fn meet(&self, other: &Knowledge) -> Knowledge {
        let mut pairs = Vec::with_capacity(Register::GENERAL.len() + REMEMBERED_CELLS + 2);
        let mut join = |ours: Contents, theirs: Contents| {
            if ours == theirs && matches!(ours, Contents::Constant(_)) {
                return ours;
            }
            let known = pairs.iter().position(|&pair| pair == (ours, theirs));
            Contents::Unknown(known.unwrap_or_else(|| {
                pairs.push((ours, theirs));
                pairs.len() - 1
            }) as u32)
        };
        Knowledge {
            registers: std::array::from_fn(|at| join(self.registers[at], other.registers[at])),
            cells: self.cells.map(|cell| {
                let (address, ours) = cell?;
                Some((address, join(ours, other.contents(Operand::Cell(address))?)))
            }),
            compared: (self.compared.zip(other.compared))
                .map(|(ours, theirs)| [0, 1].map(|side| join(ours[side], theirs[side]))),
            zero: self.zero.filter(|_| self.zero == other.zero),
            carry: self.carry.filter(|_| self.carry == other.carry),
            unknowns: pairs.len() as u32,
        }
    }

    fn forget_flags(&mut self, flags: Registers) {
        if flags & Register::Zero.bit() != 0 {
            (self.compared, self.zero) = (None, None);
        }
        if flags & Register::Carry.bit() != 0 {
            self.carry = None;
        }
    }

    fn unknown(&mut self) -> Contents {
        self.unknowns += 1;
        Contents::Unknown(self.unknowns)
    }

    fn read(&mut self, operand: Operand) -> Contents {
        self.contents(operand).unwrap_or_else(|| {
            let contents = self.unknown();
            if let Operand::Cell(address) = operand {
                self.remember(address, contents);
            }
            contents
        })
    }

    fn spoil(&mut self, operand: Operand) {
        for half in operand.halves() {
            let contents = self.unknown();
            self.write(half, contents);
        }
    }

    fn write(&mut self, operand: Operand, contents: Contents) {
        match operand {
            Operand::Register(register) => self.registers[register as usize] = contents,
            Operand::Cell(address) => {
                self.forget_cells(|cell| cell == address);
                self.remember(address, contents);
            }
            Operand::Through(_) | Operand::Indexed(..) | Operand::Indirect(_) => {
                self.forget_cells(|cell| !cell.is_private());
            }
            _ => {}
        }
    }

    fn remember(&mut self, address: Address, contents: Contents) {
        let gap = self.cells.iter().position(Option::is_none).unwrap_or(REMEMBERED_CELLS - 1);
        self.cells[..=gap].rotate_right(1);
        self.cells[0] = Some((address, contents));
    }

    fn forget_cells(&mut self, is_lost: impl Fn(Address) -> bool) {
        for cell in &mut self.cells {
            cell.take_if(|cell| is_lost(cell.0));
        }
    }
}
