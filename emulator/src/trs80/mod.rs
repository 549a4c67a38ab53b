//! The TRS-80 Model I and III.
//!
//! Each device is a module, which `bus` gives its addresses and ports. This file runs the processor.

mod bus;
mod cassette;
mod controller;
mod drive;
mod keyboard;
mod z80;

use anyhow::{Result, ensure};
use iz80::{Machine as _, Reg16};
use rushlight_media::Program;

use crate::Model;
use crate::board::{Board, Computer};
use bus::Bus;
pub use keyboard::key_for;
use z80::Z80;

/// Where a DOS leaves the stack for a program.
const DOS_STACK: u16 = 0x41E0;

#[derive(Clone)]
pub struct Trs80 {
    cpu: Z80,
    bus: Bus,
}

impl Trs80 {
    pub fn new(board: Board) -> Trs80 {
        Trs80 { cpu: Z80::new(), bus: Bus::new(board) }
    }

    pub fn start_as_dos(&mut self, program: &Program) {
        for block in &program.blocks {
            for (address, &byte) in (block.address..=u16::MAX).zip(&block.bytes) {
                self.bus.poke(address, byte);
            }
        }
        self.cpu.registers().set16(Reg16::SP, DOS_STACK);
        self.cpu.registers().set_pc(program.entry);
        self.bus.board.typist.note_busy(self.bus.board.clock);
    }

    #[inline]
    fn code_at(&self, address: u16) -> [u8; 2] {
        [self.bus.board.peek(address), self.bus.board.peek(address.wrapping_add(1))]
    }
}

impl Computer for Trs80 {
    fn board(&self) -> &Board {
        &self.bus.board
    }

    fn board_mut(&mut self) -> &mut Board {
        &mut self.bus.board
    }

    fn program_counter(&self) -> u16 {
        self.cpu.program_counter()
    }

    #[inline]
    fn step(&mut self) -> Result<()> {
        if self.cpu.accepts_interrupt() && self.bus.is_interrupting() {
            self.bus.board.clock += self.cpu.interrupt(&mut self.bus);
            return Ok(());
        }
        let address = self.program_counter();
        let code = self.code_at(address);
        if code[0] == z80::HALT {
            let can_wait = self.bus.board.model == Model::Trs80Model3;
            ensure!(can_wait, "it ran HALT at {address:04X}, which resets a Model I");
            ensure!(
                self.cpu.interrupts_enabled(),
                "it ran HALT at {address:04X} with interrupts off"
            );
        }
        self.bus.board.clock += self.cpu.step(&mut self.bus, code);
        if self.bus.board.bay.is_fitted {
            self.bus.run_disk(address);
            if self.bus.has_nmi_risen() {
                self.bus.board.clock += self.cpu.force_interrupt(&mut self.bus);
            }
        }
        Ok(())
    }

    fn is_return(&self, address: u16) -> bool {
        match self.code_at(address) {
            [0xC9, _] | [0xED, 0x45 | 0x4D] => true,
            [opcode, _] => opcode & 0b1100_0111 == 0b1100_0000,
        }
    }

    fn press_reset(&mut self) {
        self.bus.is_reset_pressed = true;
        self.cpu.force_interrupt(&mut self.bus);
    }
}
