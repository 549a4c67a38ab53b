//! The TRS-80 Model I and III.
//!
//! ```text
//! 0000 ROM   3000 Model I: devices; Model III: more ROM   3800 keyboard   3C00 screen   4000 RAM
//! ```
//!
//! Each device is a module, which `Bus` gives its addresses and ports.

mod cassette;
mod keyboard;
mod z80;

use anyhow::{Result, ensure};
use iz80::{Machine as _, Reg16};
use rushlight_media::Program;

use crate::Model;
use crate::board::{Board, Computer};
use cassette::Cassette;
use keyboard::Keyboard;
pub use keyboard::key_for;
use z80::Z80;

const NOTHING: u8 = 0xFF;
const INTERRUPT_PORT: u8 = 0xE0;
const MODE_PORT: u8 = 0xEC;
const TAPE_PORT: u8 = 0xFF;
/// The timer's bit in the Model III's interrupt port.
const TIMER: u8 = 1 << 2;
const RESET_BUTTON_HANDLER: u16 = 0x0066;
const DOS_STACK: u16 = 0x41E0;

#[derive(Clone)]
pub struct Trs80 {
    cpu: Z80,
    bus: Bus,
}

#[derive(Clone)]
struct Bus {
    board: Board,
    keyboard: Keyboard,
    cassette: Cassette,
    interrupt_mask: u8,
    /// The timer interrupts from this cycle until it is acknowledged.
    next_tick: u64,
}

impl Trs80 {
    pub fn new(mut board: Board) -> Trs80 {
        let is_model_1 = board.model == Model::Trs80Model1;
        if is_model_1 {
            board.memory[0x3C00..0x4000].iter_mut().for_each(|code| *code = seven_bits(*code));
        }
        // A Model I's timer is in the Expansion Interface, with the RAM above 16K.
        let interrupt_mask = if is_model_1 && board.has_ram_at(0x8000) { TIMER } else { 0 };
        let (keyboard, cassette) = (Keyboard::new(board.model), Cassette::default());
        Trs80 {
            cpu: Z80::new(),
            bus: Bus { board, keyboard, cassette, interrupt_mask, next_tick: 0 },
        }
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
        if self.cpu.accepts_interrupt() && self.bus.interrupt_causes() != 0 {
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
        Ok(())
    }

    fn is_return(&self, address: u16) -> bool {
        match self.code_at(address) {
            [0xC9, _] | [0xED, 0x45 | 0x4D] => true,
            [opcode, _] => opcode & 0b1100_0111 == 0b1100_0000,
        }
    }

    fn press_reset(&mut self) {
        self.cpu.divert(&mut self.bus, RESET_BUTTON_HANDLER);
    }
}

impl Bus {
    fn interrupt_causes(&mut self) -> u8 {
        let mut causes = if self.board.clock >= self.next_tick { TIMER } else { 0 };
        if self.interrupt_mask & cassette::EDGES != 0 {
            causes |= self.cassette.pending_edges(&mut self.board);
        }
        causes & self.interrupt_mask
    }

    fn acknowledge_timer(&mut self) {
        let ticks_a_second = if self.board.model == Model::Trs80Model1 { 40 } else { 30 };
        let period = self.board.model.cycles_per_second() / ticks_a_second;
        self.next_tick = (self.board.clock + 1).next_multiple_of(period);
    }

    fn read_device(&mut self, address: u16) -> u8 {
        match (self.board.model, address) {
            (_, 0x3C00..0x4000) => self.board.read_screen(address),
            (_, 0x3800..0x3C00) => {
                self.board.poll_keyboard();
                self.keyboard.read(address as u8, self.board.clock, &mut self.board.typist)
            }
            (Model::Trs80Model3, ..0x3800) => self.board.peek(address),
            (_, 0x37E0..=0x37E3) if self.interrupt_mask != 0 => {
                let ticked = self.interrupt_causes() != 0;
                self.acknowledge_timer();
                u8::from(ticked) << 7
            }
            _ => NOTHING,
        }
    }
}

impl iz80::Machine for Bus {
    fn peek(&mut self, address: u16) -> u8 {
        match address {
            ..0x3000 => self.board.peek(address),
            _ if self.board.has_ram_at(address) => self.board.read_ram(address),
            _ => self.read_device(address),
        }
    }

    fn poke(&mut self, address: u16, value: u8) {
        match (self.board.model, address) {
            _ if self.board.has_ram_at(address) => self.board.write_ram(address, value),
            (Model::Trs80Model1, 0x3C00..0x4000) => {
                self.board.write_screen(address, seven_bits(value))
            }
            (_, 0x3C00..0x4000) => self.board.write_screen(address, value),
            _ => {}
        }
    }

    fn port_in(&mut self, port: u16) -> u8 {
        match (self.board.model, port as u8) {
            (Model::Trs80Model1, TAPE_PORT) => self.cassette.read(&mut self.board) | 0x7F,
            (Model::Trs80Model1, _) => NOTHING,
            (_, TAPE_PORT) => self.cassette.read(&mut self.board),
            (_, INTERRUPT_PORT) => !self.interrupt_causes(),
            (_, MODE_PORT) => {
                self.acknowledge_timer();
                NOTHING
            }
            _ => NOTHING,
        }
    }

    fn port_out(&mut self, port: u16, value: u8) {
        match (self.board.model, port as u8) {
            (Model::Trs80Model1, TAPE_PORT) => {
                self.cassette.set_motor(value & 0b100 != 0, &mut self.board);
                self.cassette.write(value, &mut self.board);
            }
            (Model::Trs80Model1, _) => {}
            (_, TAPE_PORT) => self.cassette.write(value, &mut self.board),
            (_, MODE_PORT) => self.cassette.set_motor(value & 0b10 != 0, &mut self.board),
            (_, INTERRUPT_PORT) => self.interrupt_mask = value,
            _ => {}
        }
    }
}

/// A Model I does not store bit 6, but makes it up from bits 5 and 7.
fn seven_bits(code: u8) -> u8 {
    if code & 0xA0 == 0 { code | 0x40 } else { code & !0x40 }
}
