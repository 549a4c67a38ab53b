//! The Apple II+ and IIe, with the 40-column text screen and hi-res page 1.

mod bus;
mod cpu;
mod disk2;
pub mod hires;
mod onlooker;
mod stepper;
mod tape_loop;

use anyhow::{Result, bail};
use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::registers::StackPointer;

use self::bus::Bus;
use crate::Model;
use crate::board::{Board, Computer};

const RESET_CHECK: usize = 0x03F4;

pub fn key_for(model: Model, code: u8) -> Option<u8> {
    match (model, code) {
        (_, 0 | 0x80..) => None,
        (Model::Apple2e, _) => Some(code),
        (_, b'a'..=b'z') => Some(code.to_ascii_uppercase()),
        (_, b'[' | b'\\' | b'_'..) => None,
        _ => Some(code),
    }
}

#[derive(Clone)]
pub struct Apple2 {
    cpu: CPU<Bus, Nmos6502>,
}

impl Apple2 {
    pub fn new(mut board: Board) -> Apple2 {
        // Real RAM wakes in a pattern, which never passes for a reset vector as noise could.
        board.memory[RESET_CHECK] = board.memory[RESET_CHECK - 1];
        // Reset does not set the stack pointer, and neither does a disk's boot.
        let stack_pointer = StackPointer(board.peek(0x0100));
        let mut cpu = CPU::new(Bus::new(board), Nmos6502);
        cpu.registers.stack_pointer = stack_pointer;
        cpu.reset();
        Apple2 { cpu }
    }
}

impl Computer for Apple2 {
    fn board(&self) -> &Board {
        &self.cpu.memory.board
    }

    fn board_mut(&mut self) -> &mut Board {
        &mut self.cpu.memory.board
    }

    fn program_counter(&self) -> u16 {
        self.cpu.registers.program_counter
    }

    #[inline]
    fn step(&mut self) -> Result<()> {
        tape_loop::skip(&mut self.cpu.registers, &mut self.cpu.memory.board);
        cpu::step(&mut self.cpu)?;
        if let Some(switch) = self.cpu.memory.fatal_switch {
            bail!("it wrote to {switch:04X}, which switches in the 80-column card of a IIe");
        }
        Ok(())
    }

    fn is_return(&self, address: u16) -> bool {
        let card =
            self.cpu.memory.card_rom(address).map(|rom| rom.bytes[usize::from(address % 256)]);
        matches!(card.unwrap_or(self.board().peek(address)), 0x40 | 0x60)
    }

    #[inline]
    fn card_entries(&self, address: u16) -> Option<&'static [u16]> {
        self.cpu.memory.card_rom(address).map(|rom| &rom.entries[..])
    }

    fn press_reset(&mut self) {
        self.cpu.memory.reset();
        self.cpu.reset();
    }
}
