//! What answers at each address.
//!
//! ```text
//! 0000 RAM, with the screen at 0400   C000 switches   C100 slots, or the IIe's own ROM   D000 ROM
//! ```
//!
//! An address that nothing drives reads as noise. A card is a module, which `Bus` gives its
//! addresses.

use rushlight_media::Level;
use rushlight_roms::Rom;

use super::disk2::Disk2;
use super::{cpu, hires};
use crate::Model;
use crate::board::Board;
use crate::screen::Page;

const STROBE: u8 = 0x80;
const USUAL_DISK_SLOT: u8 = 6;

#[derive(Clone)]
pub struct Bus {
    pub board: Board,
    /// The last key, with the strobe set until the program clears it.
    key_latch: u8,
    tape_out_high: bool,
    video: hires::Switches,
    /// The IIe shows its own ROM in place of the slots.
    internal_rom: bool,
    /// A IIe switch was thrown that takes the program's memory or screen away.
    pub fatal_switch: Option<u16>,
    disk2: Box<Disk2>,
}

impl Bus {
    pub fn new(board: Board) -> Bus {
        Bus {
            board,
            key_latch: 0,
            tape_out_high: false,
            video: hires::Switches::AT_POWER_ON,
            internal_rom: false,
            fatal_switch: None,
            disk2: Box::new(Disk2::new()),
        }
    }

    pub fn reset(&mut self) {
        self.disk2.reset(&mut self.board);
        (self.internal_rom, self.fatal_switch) = (false, None);
    }

    fn is_iie(&self) -> bool {
        self.board.model == Model::Apple2e
    }

    #[inline]
    fn disk_slot(&self) -> Option<u8> {
        let bay = &self.board.bay;
        bay.is_fitted.then(|| bay.moved_to_slot.unwrap_or(USUAL_DISK_SLOT))
    }

    fn is_disk_switch(&self, address: u16) -> bool {
        self.disk_slot().is_some_and(|slot| address / 16 == 0xC08 + u16::from(slot))
    }

    /// The IIe keeps slot 3's page for itself.
    #[inline]
    pub fn card_rom(&self, address: u16) -> Option<&'static Rom> {
        let slot = self.disk_slot().filter(|&slot| address / 256 == 0xC0 + u16::from(slot))?;
        let is_hidden = self.internal_rom || (self.is_iie() && slot == 3);
        (!is_hidden).then(|| rushlight_roms::disk_prom(slot))
    }

    fn read_keyboard(&mut self) -> u8 {
        if self.key_latch & STROBE == 0 {
            self.board.poll_keyboard();
            if self.board.bay.is_fitted && self.board.typist.is_awaited() {
                self.disk2.check_at_rest(&mut self.board);
            }
            let Board { typist, clock, .. } = &mut self.board;
            if let Some(key) = typist.due_key() {
                self.key_latch = key | STROBE;
                typist.note_seen(key, *clock);
                typist.note_busy(*clock);
            }
        }
        self.key_latch
    }

    /// Switches that answer to reads and writes alike.
    fn touch(&mut self, address: u16) {
        match address {
            0xC010..=0xC01F if self.key_latch & STROBE != 0 => {
                self.key_latch &= !STROBE;
                self.board.typist.note_released(self.board.clock);
            }
            0xC050..=0xC057 => {
                self.video.touch(address);
                let text = Page::Text(self.board.model);
                self.board.show(if self.video.show_hires() { Page::Hires } else { text });
            }
            0xC020..=0xC02F => {
                self.tape_out_high = !self.tape_out_high;
                let level = if self.tape_out_high { Level::High } else { Level::Low };
                self.board.deck.record(level, self.board.clock);
            }
            _ => {}
        }
    }

    fn read_device(&mut self, address: u16) -> u8 {
        if self.is_disk_switch(address) {
            return self.disk2.touch(address as u8 % 16, None, &mut self.board);
        } else if let Some(rom) = self.card_rom(address) {
            return rom.bytes[usize::from(address % 256)];
        }
        let top_bit = match address {
            0xC060 | 0xC068 => self.board.listen().high,
            0xC000..=0xC00F => return self.read_keyboard(),
            0xC015 if self.is_iie() => self.internal_rom,
            // The vertical blank is not timed.
            0xC019 if self.is_iie() => self.board.noise.bool(),
            0xC01A..=0xC01D if self.is_iie() => self.video.is_on(usize::from(address - 0xC01A)),
            // The IIe's other switches are off, and its Apple keys are up.
            0xC011..=0xC01F | 0xC061..=0xC063 if self.is_iie() => false,
            0xC100.. if self.internal_rom => return self.board.peek(address),
            0xC300..0xC400 | 0xC800.. if self.is_iie() => return self.board.peek(address),
            _ => {
                self.touch(address);
                self.board.noise.bool()
            }
        };
        u8::from(top_bit) << 7 | self.board.noise.u8(..) >> 1
    }
}

impl mos6502::memory::Bus for Bus {
    #[inline]
    fn get_byte(&mut self, address: u16) -> u8 {
        match address {
            0xD000.. => self.board.peek(address),
            0x0400..0x0800 => self.board.read_screen(address),
            0x2000..0x4000 if self.board.page == Page::Hires => self.board.read_screen(address),
            _ if self.board.has_ram_at(address) => self.board.read_ram(address),
            _ => self.read_device(address),
        }
    }

    #[inline]
    fn set_byte(&mut self, address: u16, value: u8) {
        self.disk2.onlooker.note_store(address);
        match address {
            0x0400..0x0800 => self.board.write_screen(address, value),
            0x2000..0x4000 if self.board.page == Page::Hires => {
                self.board.write_screen(address, value)
            }
            _ if self.board.has_ram_at(address) => self.board.write_ram(address, value),
            0xC006 | 0xC007 if self.is_iie() => self.internal_rom = address == 0xC007,
            0xC003 | 0xC005 | 0xC009 | 0xC00D if self.is_iie() => self.fatal_switch = Some(address),
            _ if self.is_disk_switch(address) => {
                self.disk2.touch(address as u8 % 16, Some(value), &mut self.board);
            }
            _ => self.touch(address),
        }
    }
}

impl cpu::Clocked for Bus {
    fn clock(&mut self) -> &mut u64 {
        &mut self.board.clock
    }
}
