//! The mos6502 crate with true timing, and without the opcodes that differ from chip to chip.
//!
//! The crate makes none of the chip's dummy accesses, so `disk2` goes by the time between stores.
//! Its zero flag after a decimal sum is not always an NMOS chip's; no code of ours uses that mode.

use anyhow::{Result, bail};
use mos6502::cpu::CPU;
use mos6502::instruction::{Instruction, Nmos6502};
use mos6502::memory::Bus;

/// A bus that keeps the time.
pub trait Clocked: Bus {
    fn clock(&mut self) -> &mut u64;
}

/// Runs one instruction. Its load or store happens on its last cycle, as on the chip.
#[inline]
pub fn step<B: Clocked>(cpu: &mut CPU<B, Nmos6502>) -> Result<()> {
    use Instruction::*;
    let address = cpu.registers.program_counter;
    let Some(decoded @ (instruction, mode, operand)) = cpu.fetch_next_and_decode() else {
        return undocumented(cpu, address);
    };
    // Stores and read-modify-writes always take the extra cycle, so their base count has it.
    let may_cross = match instruction {
        BRK => bail!("it ran BRK at {address:04X}"),
        XAA | ALR | ANC | ARR | DCP | ISC | JAM | LAS | LAX | NOP1 | NOPI | NOPZ | NOPZX | NOPA
        | NOPAX | NOPAX8 | RLA | RRA | SAX | SBX | SLO | SRE | USBC => {
            return undocumented(cpu, address);
        }
        NOP if cpu.memory.get_byte(address) != 0xEA => return undocumented(cpu, address),
        STA | STX | STY | ASL | LSR | ROL | ROR | INC | DEC => false,
        _ => true,
    };
    let crossing = u64::from(may_cross && operand.page_crossed());
    let cycles = u64::from(instruction.base_cycles(mode)) + crossing;
    *cpu.memory.clock() += cycles - 1;
    cpu.cycles = 0;
    cpu.execute_instruction(decoded);
    // The crate's own count is needed only for what a taken branch adds.
    let branching = if may_cross { cpu.cycles - cycles } else { 0 };
    *cpu.memory.clock() += 1 + branching;
    Ok(())
}

#[cold]
fn undocumented<B: Bus>(cpu: &mut CPU<B, Nmos6502>, address: u16) -> Result<()> {
    bail!("it ran the undocumented opcode {:02X} at {address:04X}", cpu.memory.get_byte(address))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Plain(Vec<u8>, u64);

    impl Bus for Plain {
        fn get_byte(&mut self, address: u16) -> u8 {
            self.0.get(usize::from(address)).copied().unwrap_or(0)
        }

        fn set_byte(&mut self, _: u16, _: u8) {}
    }

    impl Clocked for Plain {
        fn clock(&mut self) -> &mut u64 {
            &mut self.1
        }
    }

    /// With X at 1 and the zero flag clear.
    fn cycles(code: &[u8]) -> Result<u64> {
        let mut cpu = CPU::new(Plain(code.to_vec(), 0), Nmos6502);
        cpu.registers.index_x = 1;
        step(&mut cpu).map(|()| cpu.memory.1)
    }

    #[test]
    fn timing_is_that_of_the_mos_manual() {
        for opcode in [0x1E, 0x3E, 0x5E, 0x7E, 0xDE, 0xFE] {
            assert_eq!(cycles(&[opcode, 0xFF, 0x20]).unwrap(), 7);
            assert_eq!(cycles(&[opcode, 0x00, 0x20]).unwrap(), 7);
        }
        let cases: [(&str, &[u8], u64); 6] = [
            ("lda abs,x", &[0xBD, 0x00, 0x20], 4),
            ("lda abs,x across a page", &[0xBD, 0xFF, 0x20], 5),
            ("sta abs,x across a page", &[0x9D, 0xFF, 0x20], 5),
            ("beq, not taken", &[0xF0, 2], 2),
            ("bne, taken", &[0xD0, 2], 3),
            ("bne across a page", &[0xD0, 0x80], 4),
        ];
        for (name, code, expected) in cases {
            assert_eq!(cycles(code).unwrap(), expected, "{name}");
        }
    }

    #[test]
    fn only_the_151_documented_opcodes_run_less_brk() {
        assert_eq!((0..=255).filter(|&opcode| cycles(&[opcode]).is_ok()).count(), 150);
    }
}
