//! What the compiler and the linker must know of each family of machines.

use crate::{Machine, Medium, Target};
use rushlight_cross::Cpu;
use rushlight_cross::object::Environment;
use rushlight_engine::Screen;
use rushlight_media::apple;
use rushlight_roms::narrow;
use std::ops::Range;

pub struct Board {
    pub cpu: Cpu,
    pub screen: Screen,
    /// The lowest address that a tape can load. Start-up code goes there.
    pub origin: u16,
    /// The variables that overlay the start-up code may reach down to here.
    pub overlay_floor: u16,
    /// What compiled code reaches cheaply: the 6502's zero page, or the Z80's page around IX.
    pub near: Range<u16>,
    /// How many `rst` instructions go by way of the start of the near RAM.
    pub restart_vectors: usize,
    /// Other RAM that is free once the ROM has finished loading.
    pub low: Range<u16>,
    /// The address after the stack, where the processor leaves no choice.
    pub stack_end: Option<u16>,
    pub start_up: &'static str,
    /// Moves an image down into place.
    pub mover: &'static str,
    pub mover_size: usize,
    pub unpacker: &'static str,
    /// An estimate, from our own games.
    pub unpacked_bytes_a_second: f64,
    /// The files that a game's drivers are picked from.
    pub drivers: &'static [&'static str],
    /// One more such file, where there is a choice of screens, and its variables.
    pub screen_drivers: &'static str,
    screen_variables: &'static [(&'static str, u16)],
    /// The boot sector, on a disk.
    pub loader: &'static str,
    /// Labels and sizes. They are near, and start as zero.
    driver_variables: &'static [(&'static str, u16)],
    /// Names and sizes of the RAM that is used at addresses of the ROM's choosing.
    pub fixed_ram: &'static [(&'static str, u16)],
    driver_stack: u16,
}

const TRS80: Board = Board {
    cpu: Cpu::Z80,
    // The border is the middle pair of blocks.
    screen: Screen { columns: 64, rows: 16, cursor: b'_', border: 0x8c },
    origin: 0x4300,
    overlay_floor: 0x4100,
    near: 0x4000..0x4100,
    restart_vectors: 7,
    low: 0..0,
    stack_end: None,
    start_up: include_str!("trs80/start.asm"),
    mover: include_str!("trs80/mover.asm"),
    mover_size: 15,
    unpacker: include_str!("trs80/unpacker.asm"),
    unpacked_bytes_a_second: 16_000.0,
    drivers: &[include_str!("trs80/drivers.asm")],
    screen_drivers: "",
    screen_variables: &[],
    loader: "",
    driver_variables: &[("driver_keys", 8)],
    fixed_ram: &[],
    driver_stack: 8,
};

const APPLE2: Board = Board {
    cpu: Cpu::Mos6502,
    // `put` flips the top bit, which makes these a flashing space and an inverse one.
    screen: Screen { columns: 40, rows: 24, cursor: 0xe0, border: 0xa0 },
    origin: apple::CODE_ADDRESS,
    overlay_floor: 0x0800,
    // Reset changes the Monitor's part of the page, and the game is to survive that.
    near: 0x50..0x100,
    restart_vectors: 0,
    low: 0x0200..0x03f0,
    stack_end: Some(0x0200),
    start_up: include_str!("apple2/start.asm"),
    mover: include_str!("apple2/mover.asm"),
    mover_size: 25,
    unpacker: include_str!("apple2/unpacker.asm"),
    unpacked_bytes_a_second: 9_000.0,
    drivers: &[include_str!("apple2/drivers.asm")],
    screen_drivers: include_str!("apple2/text.asm"),
    screen_variables: &[("driver_row", 2)],
    loader: "",
    driver_variables: &[("driver_waited", 1), ("driver_level", 1), ("driver_byte", 1)],
    fixed_ram: &[("driver arguments", 4), ("the Monitor's output hook", 3), ("reset vector", 3)],
    // The Monitor's WRITE goes this deep on the enhanced IIe.
    driver_stack: 8,
};

const TRS80_DISK: Board = Board {
    drivers: &[
        include_str!("trs80/drivers.asm"),
        include_str!("trs80/disk.asm"),
        include_str!("trs80/controller.asm"),
    ],
    loader: concat!(include_str!("trs80/loader.asm"), include_str!("trs80/controller.asm")),
    driver_variables: &[("driver_keys", 8), ("driver_motor_is_new", 1)],
    ..TRS80
};

const APPLE2_DISK: Board = Board {
    // The boot sector has the page below, until variables take it.
    origin: 0x0900,
    // The table of nibbles has the rest.
    low: 0x0200..0x0386,
    drivers: &[
        include_str!("apple2/drivers.asm"),
        include_str!("apple2/disk-names.asm"),
        include_str!("apple2/disk.asm"),
    ],
    loader: concat!(include_str!("apple2/disk-names.asm"), include_str!("apple2/loader.asm")),
    fixed_ram: &[
        ("driver arguments", 4),
        ("the Monitor's output hook", 3),
        ("reset vector", 3),
        ("disk variables", 15),
        ("disk buffer", 94),
        ("disk nibble table", 106),
    ],
    ..APPLE2
};

const fn on_hires(board: Board) -> Board {
    Board {
        screen: Screen { columns: 64, rows: 16, cursor: b'_', border: narrow::BORDER },
        screen_drivers: include_str!("apple2/hires.asm"),
        screen_variables: &[("driver_row", 1), ("driver_dot", 1), ("driver_lines", 16)],
        ..board
    }
}

impl Board {
    pub fn of(target: Target) -> &'static Board {
        use Machine::*;
        match (target.machine, target.medium) {
            (Trs80 | Trs80Model3, Medium::Tape) => &TRS80,
            (Trs80 | Trs80Model3, Medium::Disk) => &TRS80_DISK,
            (Apple2 | Apple2e, Medium::Tape) if target.wide => &const { on_hires(APPLE2) },
            (Apple2 | Apple2e, Medium::Disk) if target.wide => &const { on_hires(APPLE2_DISK) },
            (Apple2 | Apple2e, Medium::Tape) => &APPLE2,
            (Apple2 | Apple2e, Medium::Disk) => &APPLE2_DISK,
        }
    }

    pub fn variables(&self) -> impl Iterator<Item = &(&str, u16)> {
        self.screen_variables.iter().chain(self.driver_variables)
    }

    pub fn environment(&self) -> Environment {
        let drivers: u16 = self.variables().map(|(_, size)| size).sum();
        let zero_page = self.near.end - self.near.start - drivers;
        Environment { zero_page, driver_stack: self.driver_stack }
    }
}
