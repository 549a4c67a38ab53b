//! The boot ROMs, assembled on first use.

use std::sync::{LazyLock, OnceLock};

use rushlight_cross::Cpu;
use rushlight_cross::asm::assemble;

const TRS80: &str = concat!(
    include_str!("trs80/names.asm"),
    include_str!("trs80/entries.asm"),
    include_str!("trs80/start.asm"),
    include_str!("trs80/disk.asm"),
    include_str!("trs80/system.asm"),
    include_str!("trs80/cassette.asm"),
    include_str!("trs80/time.asm"),
    include_str!("trs80/keyboard.asm"),
    include_str!("trs80/screen.asm"),
    " ds rom_size - *, 0",
);
const APPLE2: &str = concat!(
    include_str!("apple2/names.asm"),
    include_str!("apple2/start.asm"),
    include_str!("apple2/cassette.asm"),
    include_str!("apple2/keyboard.asm"),
    include_str!("apple2/screen.asm"),
    include_str!("apple2/entries.asm"),
);
const DISK2: &str = include_str!("apple2/disk2.asm");

/// Labels that begin like this are where a program may enter.
const ENTRY_PREFIX: &str = "entry_";

pub static MODEL_1: LazyLock<Rom> = LazyLock::new(|| Rom::new(Cpu::Z80, TRS80, "model = 1"));
pub static MODEL_3: LazyLock<Rom> = LazyLock::new(|| Rom::new(Cpu::Z80, TRS80, "model = 3"));
pub static APPLE_2_PLUS: LazyLock<Rom> =
    LazyLock::new(|| Rom::new(Cpu::Mos6502, APPLE2, "is_iie = 0"));
pub static APPLE_2E: LazyLock<Rom> = LazyLock::new(|| Rom::new(Cpu::Mos6502, APPLE2, "is_iie = 1"));

/// The page of ROM on an Apple's disk controller, for a slot from 1 to 7.
pub fn disk_prom(slot: u8) -> &'static Rom {
    static PROMS: [OnceLock<Rom>; 8] = [const { OnceLock::new() }; 8];
    let assemble = || Rom::new(Cpu::Mos6502, DISK2, &format!("slot = {slot}"));
    PROMS[usize::from(slot)].get_or_init(assemble)
}

#[derive(Debug)]
pub struct Rom {
    /// As long as the genuine ROM: from 0000 on a TRS-80, and from D000 on an Apple.
    pub bytes: Vec<u8>,
    /// The addresses at which the genuine ROM does the same, and those that RAM vectors lead to.
    pub entries: Vec<u16>,
}

impl Rom {
    fn new(cpu: Cpu, source: &str, setting: &str) -> Rom {
        let rom = assemble(cpu, &format!("{source}\n{setting}\n")).expect("the ROM assembles");
        let is_entry = |name: &str| name.starts_with(ENTRY_PREFIX) && !name.contains('.');
        let entries = rom.symbols.iter().filter(|(name, _)| is_entry(name));
        Rom { entries: entries.map(|(_, &address)| address).collect(), bytes: rom.bytes }
    }
}
