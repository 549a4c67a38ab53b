//! What answers at each address and port, and what interrupts.
//!
//! ```text
//! 0000 ROM   3000 Model I: devices; Model III: more ROM   3800 keyboard   3C00 screen   4000 RAM
//! ```

use super::cassette::{self, Cassette};
use super::controller::Controller;
use super::keyboard::Keyboard;
use crate::Model;
use crate::board::Board;

const DEVICES: u16 = 0x3000;
/// A read gives the causes of an interrupt, and a write selects a drive.
const INTERFACE: u16 = 0x37E0;
const CASSETTE_UNIT: u16 = 0x37E4;
const PRINTER: u16 = 0x37E8;
const CONTROLLER: u16 = 0x37EC;
const AFTER_CONTROLLER: u16 = 0x37F0;
const KEYBOARD: u16 = 0x3800;
const SCREEN: u16 = 0x3C00;
const RAM: u16 = 0x4000;

// The Model I has only the last of these.
const INTERRUPT_PORT: u8 = 0xE0;
const NMI_PORT: u8 = 0xE4;
const MODE_PORT: u8 = 0xEC;
const CONTROLLER_PORT: u8 = 0xF0;
const SELECT_PORT: u8 = 0xF4;
const TAPE_PORT: u8 = 0xFF;

/// What is read where no device answers.
const NOTHING: u8 = 0xFF;
/// The tape motor's bit, in the tape port and in the mode port.
const MODEL_1_MOTOR: u8 = 1 << 2;
const MODEL_3_MOTOR: u8 = 1 << 1;
/// The timer's bit in the Model III's interrupt port.
const TIMER: u8 = 1 << 2;
/// The causes in its NMI port.
const DISK_DONE: u8 = 1 << 7;
const MOTOR_STOPPED: u8 = 1 << 6;
const RESET_BUTTON: u8 = 1 << 5;
/// In the select port, this stops the processor until the disk controller needs it.
const HOLD: u8 = 1 << 6;

#[derive(Clone)]
pub struct Bus {
    pub board: Board,
    keyboard: Keyboard,
    cassette: Cassette,
    controller: Controller,
    interrupt_mask: u8,
    nmi_mask: u8,
    is_nmi_raised: bool,
    pub is_reset_pressed: bool,
    /// The timer interrupts from this cycle until it is acknowledged.
    next_tick: u64,
}

impl Bus {
    pub fn new(mut board: Board) -> Bus {
        if board.model == Model::Trs80Model1 {
            let screen = &mut board.memory[SCREEN.into()..RAM.into()];
            screen.iter_mut().for_each(|code| *code = seven_bits(*code));
        }
        Bus {
            keyboard: Keyboard::new(board.model),
            cassette: Cassette::default(),
            controller: Controller::new(board.model),
            board,
            interrupt_mask: 0,
            nmi_mask: 0,
            is_nmi_raised: false,
            is_reset_pressed: false,
            next_tick: 0,
        }
    }

    /// Brings the disk up to the end of the instruction at this address.
    #[inline]
    pub fn run_disk(&mut self, address: u16) {
        let Bus { board, controller, .. } = self;
        controller.run_until(board.clock, &mut board.bay);
        // The genuine ROMs take liberties, which are not the program's fault.
        if let Some(complaint) = controller.complaint.take()
            && board.has_ram_at(address)
        {
            board.bay.warn(complaint.to_owned());
        }
    }

    /// An NMI comes only as its line rises.
    #[inline]
    pub fn has_nmi_risen(&mut self) -> bool {
        let is_raised = self.nmi_mask != 0 && self.nmi_causes() & self.nmi_mask != 0;
        !std::mem::replace(&mut self.is_nmi_raised, is_raised) && is_raised
    }

    pub fn is_interrupting(&mut self) -> bool {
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
            (_, SCREEN..RAM) => self.board.read_screen(address),
            (_, KEYBOARD..SCREEN) => {
                self.board.poll_keyboard();
                self.keyboard.read(address as u8, self.board.clock, &mut self.board.typist)
            }
            (_, PRINTER) => NOTHING,
            (Model::Trs80Model3, ..KEYBOARD) => self.board.peek(address),
            (_, INTERFACE..CASSETTE_UNIT) if self.has_expansion_interface() => {
                let causes = self.interface_causes();
                self.acknowledge_timer();
                causes
            }
            (_, CONTROLLER..AFTER_CONTROLLER) => self.read_controller(address as u8),
            _ => NOTHING,
        }
    }
}

impl iz80::Machine for Bus {
    fn peek(&mut self, address: u16) -> u8 {
        match address {
            ..DEVICES => self.board.peek(address),
            _ if self.board.has_ram_at(address) => self.board.read_ram(address),
            _ => self.read_device(address),
        }
    }

    fn poke(&mut self, address: u16, value: u8) {
        match (self.board.model, address) {
            _ if self.board.has_ram_at(address) => self.board.write_ram(address, value),
            (Model::Trs80Model1, SCREEN..RAM) => {
                self.board.write_screen(address, seven_bits(value))
            }
            (_, SCREEN..RAM) => self.board.write_screen(address, value),
            (Model::Trs80Model1, INTERFACE..CASSETTE_UNIT) => self.select_drive(value),
            (Model::Trs80Model1, CONTROLLER..AFTER_CONTROLLER) => {
                self.write_controller(address as u8, value)
            }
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
            (_, register @ CONTROLLER_PORT..SELECT_PORT) => self.read_controller(register),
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
                self.cassette.set_motor(value & MODEL_1_MOTOR != 0, &mut self.board);
                self.cassette.write(value, &mut self.board);
            }
            (Model::Trs80Model1, _) => {}
            (_, TAPE_PORT) => self.cassette.write(value, &mut self.board),
            (_, MODE_PORT) => self.cassette.set_motor(value & MODEL_3_MOTOR != 0, &mut self.board),
            (_, INTERRUPT_PORT) => self.interrupt_mask = value,
            (_, NMI_PORT) => self.nmi_mask = value & (DISK_DONE | MOTOR_STOPPED),
            (_, register @ CONTROLLER_PORT..SELECT_PORT) => self.write_controller(register, value),
            (_, SELECT_PORT) => self.select_drive(value),
            _ => {}
        }
    }
}

/// A Model I does not store bit 6, but makes it up from bits 5 and 7.
fn seven_bits(code: u8) -> u8 {
    if code & 0xA0 == 0 { code | 0x40 } else { code & !0x40 }
}
