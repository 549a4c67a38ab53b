//! What every machine has around its processor.

use std::ops::Range;

use anyhow::Result;
use fastrand::Rng;

use crate::Model;
use crate::bay::Bay;
use crate::deck::{Deck, Heard};
use crate::screen::{Page, Place};
use crate::scribe::Scribe;
use crate::typist::Typist;

pub const ADDRESSES: usize = 0x1_0000;

/// A processor wired to a board.
pub trait Computer {
    fn board(&self) -> &Board;

    fn board_mut(&mut self) -> &mut Board;

    fn program_counter(&self) -> u16;

    /// Runs one instruction. An error is a crash.
    fn step(&mut self) -> Result<()>;

    fn is_return(&self, address: u16) -> bool;

    /// Where a card's ROM may be entered, if one lies at this address.
    fn card_entries(&self, _address: u16) -> Option<&'static [u16]> {
        None
    }

    fn press_reset(&mut self);
}

#[derive(Clone)]
pub struct Board {
    pub model: Model,
    /// Cycles since power-on.
    pub clock: u64,
    /// ROM, RAM and the screen. Looking here disturbs nothing.
    pub memory: Box<[u8; ADDRESSES]>,
    pub ram: Range<usize>,
    pub touched: Box<[bool; ADDRESSES]>,
    /// The address in RAM that was read last.
    pub last_read: u16,
    /// Seeded, so that every run is the same.
    pub noise: Rng,
    pub typist: Typist,
    pub deck: Deck,
    pub bay: Bay,
    pub page: Page,
    pub scribe: Scribe,
}

impl Board {
    pub fn new(model: Model, ram: Range<usize>, rom: &[u8], mut noise: Rng) -> Board {
        let mut memory = Box::new([0; ADDRESSES]);
        noise.fill(&mut memory[..]);
        let rom_end = model.rom().end;
        memory[rom_end - rom.len()..rom_end].copy_from_slice(rom);
        Board {
            model,
            clock: 0,
            memory,
            ram,
            touched: Box::new([false; ADDRESSES]),
            last_read: 0,
            noise,
            typist: Typist::new(model),
            deck: Deck::new(model),
            bay: Bay::default(),
            page: Page::Text(model),
            scribe: Scribe::new(Page::Text(model)),
        }
    }

    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    #[inline]
    pub fn has_ram_at(&self, address: u16) -> bool {
        self.ram.contains(&usize::from(address))
    }

    #[inline]
    pub fn read_ram(&mut self, address: u16) -> u8 {
        self.last_read = address;
        self.touched[usize::from(address)] = true;
        self.peek(address)
    }

    #[inline]
    pub fn write_ram(&mut self, address: u16, value: u8) {
        self.touched[usize::from(address)] = true;
        self.memory[usize::from(address)] = value;
    }

    /// A program has moved into place by the time it first shows the hi-res page. The transcript
    /// and the count of touched RAM start there.
    pub fn show(&mut self, page: Page) {
        self.page = page;
        if page == Page::Hires && self.scribe.page != page {
            self.scribe = Scribe::new(page);
            self.touched.fill(false);
        }
    }

    fn watched_place(&self, address: u16) -> Option<Place> {
        self.page.place(address).filter(|_| self.page == self.scribe.page)
    }

    /// The Apple's screen memory has holes, which count as RAM.
    pub fn read_screen(&mut self, address: u16) -> u8 {
        let Some(place) = self.watched_place(address) else { return self.read_ram(address) };
        self.scribe.note_read(place);
        self.peek(address)
    }

    pub fn write_screen(&mut self, address: u16, value: u8) {
        let Some(place) = self.watched_place(address) else {
            return self.write_ram(address, value);
        };
        self.scribe.note_write(place, value, &self.memory[..]);
        self.memory[usize::from(address)] = value;
    }

    /// The program looks at the keyboard. Once it does nothing else, it is done with the tape.
    pub fn poll_keyboard(&mut self) {
        self.typist.note_poll(self.clock);
        if self.typist.is_awaited() {
            self.deck.stop();
        }
    }

    /// The program listens to the tape, so any looks at the keyboard are only for a way out.
    #[inline]
    pub fn listen(&mut self) -> Heard {
        self.typist.note_busy(self.clock);
        self.deck.play(self.clock)
    }
}
