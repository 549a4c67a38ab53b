//! The TRS-80 Model I and III.
//!
//! ```text
//! 0000 ROM   3000 Model I: devices; Model III: more ROM   3800 keyboard   3C00 screen   4000 RAM
//! ```
//!
//! Each device is a module, which `Bus` gives its addresses and ports.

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
use cassette::Cassette;
use controller::Controller;
use keyboard::Keyboard;
pub use keyboard::key_for;
use z80::Z80;

const NOTHING: u8 = 0xFF;
const INTERRUPT_PORT: u8 = 0xE0;
const NMI_PORT: u8 = 0xE4;
const MODE_PORT: u8 = 0xEC;
const SELECT_PORT: u8 = 0xF4;
const TAPE_PORT: u8 = 0xFF;
/// The timer's bit in the Model III's interrupt port.
const TIMER: u8 = 1 << 2;
/// The causes in its NMI port.
const DISK_DONE: u8 = 1 << 7;
const MOTOR_STOPPED: u8 = 1 << 6;
const RESET_BUTTON: u8 = 1 << 5;
/// In the select port, this stops the processor until the disk controller needs it.
const HOLD: u8 = 1 << 6;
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
    controller: Box<Controller>,
    interrupt_mask: u8,
    nmi_mask: u8,
    /// An NMI comes only as its line rises.
    is_nmi_raised: bool,
    is_reset_pressed: bool,
    /// The timer interrupts from this cycle until it is acknowledged.
    next_tick: u64,
}

impl Trs80 {
    pub fn new(mut board: Board) -> Trs80 {
        let is_model_1 = board.model == Model::Trs80Model1;
        if is_model_1 {
            board.memory[0x3C00..0x4000].iter_mut().for_each(|code| *code = seven_bits(*code));
        }
        let bus = Bus {
            keyboard: Keyboard::new(board.model),
            cassette: Cassette::default(),
            controller: Box::new(Controller::new(board.model)),
            board,
            interrupt_mask: 0,
            nmi_mask: 0,
            is_nmi_raised: false,
            is_reset_pressed: false,
            next_tick: 0,
        };
        Trs80 { cpu: Z80::new(), bus }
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

    /// Brings the disk up to the end of the instruction at this address.
    fn run_disk(&mut self, address: u16) {
        let Bus { board, controller, .. } = &mut self.bus;
        controller.run_until(board.clock, &mut board.bay);
        // The genuine ROMs take liberties, which are not the program's fault.
        if let Some(complaint) = controller.complaint.take()
            && board.has_ram_at(address)
        {
            board.bay.warn(complaint.to_owned());
        }
        let is_raised = self.bus.nmi_mask != 0 && self.bus.nmi_causes() & self.bus.nmi_mask != 0;
        if !std::mem::replace(&mut self.bus.is_nmi_raised, is_raised) && is_raised {
            self.bus.board.clock += self.cpu.force_interrupt(&mut self.bus);
        }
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
            self.run_disk(address);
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

impl Bus {
    fn is_interrupting(&mut self) -> bool {
        match self.board.model {
            Model::Trs80Model1 => self.has_expansion_interface() && self.interface_causes() != 0,
            _ => self.interrupt_causes() != 0,
        }
    }

    /// It holds a Model I's timer, its disk controller and its RAM above 16K.
    fn has_expansion_interface(&self) -> bool {
        self.board.bay.is_fitted || self.board.has_ram_at(0x8000)
    }

    fn interface_causes(&self) -> u8 {
        u8::from(self.board.clock >= self.next_tick) << 7
            | u8::from(self.controller.is_interrupting) << 6
    }

    fn nmi_causes(&self) -> u8 {
        let has_stopped =
            self.board.bay.is_fitted && !self.controller.drive.is_ready(self.board.clock);
        (u8::from(self.controller.is_interrupting) * DISK_DONE)
            | (u8::from(has_stopped) * MOTOR_STOPPED)
            | (u8::from(self.is_reset_pressed) * RESET_BUTTON)
    }

    fn read_controller(&mut self, register: u8) -> u8 {
        if !self.board.bay.is_fitted {
            return NOTHING;
        }
        // Any looks at the keyboard meanwhile are only for a way out.
        self.board.typist.note_busy(self.board.clock);
        self.controller.read(register, &self.board.bay, self.board.clock)
    }

    fn write_controller(&mut self, register: u8, value: u8) {
        if self.board.bay.is_fitted {
            self.controller.write(register, value, &self.board.bay, self.board.clock);
        }
    }

    fn select_drive(&mut self, value: u8) {
        let Bus { board, controller, .. } = self;
        controller.drive.select(value, board.clock);
        if board.bay.is_fitted && board.model == Model::Trs80Model3 && value & HOLD != 0 {
            board.clock = controller.hold(&mut board.bay, board.clock);
        }
    }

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
            (_, 0x37E0..=0x37E3) if self.has_expansion_interface() => {
                let causes = self.interface_causes();
                self.acknowledge_timer();
                causes
            }
            (_, 0x37EC..=0x37EF) => self.read_controller(address as u8),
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
            (Model::Trs80Model1, 0x37E0..=0x37E3) => self.select_drive(value),
            (Model::Trs80Model1, 0x37EC..=0x37EF) => self.write_controller(address as u8, value),
            _ => {}
        }
    }

    fn port_in(&mut self, port: u16) -> u8 {
        match (self.board.model, port as u8) {
            (Model::Trs80Model1, TAPE_PORT) => self.cassette.read(&mut self.board) | 0x7F,
            (Model::Trs80Model1, _) => NOTHING,
            (_, TAPE_PORT) => self.cassette.read(&mut self.board),
            (_, INTERRUPT_PORT) => !self.interrupt_causes(),
            (_, NMI_PORT) => {
                let causes = self.nmi_causes();
                self.is_reset_pressed = false;
                !causes
            }
            (_, register @ 0xF0..SELECT_PORT) => self.read_controller(register),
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
            (_, NMI_PORT) => self.nmi_mask = value & (DISK_DONE | MOTOR_STOPPED),
            (_, register @ 0xF0..SELECT_PORT) => self.write_controller(register, value),
            (_, SELECT_PORT) => self.select_drive(value),
            _ => {}
        }
    }
}

/// A Model I does not store bit 6, but makes it up from bits 5 and 7.
fn seven_bits(code: u8) -> u8 {
    if code & 0xA0 == 0 { code | 0x40 } else { code & !0x40 }
}
