//! Where a game's output and saves go: a machine's screen and tape or disk, or the host's.

use crate::device::Outcome;

pub trait Console {
    /// Prints an ASCII character other than a space.
    fn print(&mut self, character: u8);

    fn space(&mut self);

    fn new_line(&mut self);

    /// What follows replaces the panel, which a screen keeps in view above the other text.
    fn begin_panel(&mut self);

    /// Begins a panel of one line, set in the border. A console that only scrolls leaves it out.
    fn begin_status(&mut self);

    /// Ends a panel or a status line.
    fn end_panel(&mut self);

    /// Waits about a second.
    fn pause(&mut self);

    /// Stores a game that is not on a disk, and tells whether that worked. A tape has no slots.
    fn save(&mut self, slot: u8, block: &[u8]) -> bool;

    /// Fills as much of the block as it can. The engine checks what arrived.
    fn restore(&mut self, slot: u8, block: &mut [u8]);

    /// Comes before each instruction of the rules, so that a host can end a turn that never
    /// would. On a machine it compiles to nothing.
    fn step(&mut self) {}

    // Only a game that was packed for a disk calls the rest.

    fn read_disk(&mut self, _sector: u16, _bytes: &mut [u8]) -> Outcome {
        Outcome::NoDisk
    }

    fn write_disk(&mut self, _sector: u16, _bytes: &mut [u8]) -> Outcome {
        Outcome::NoDisk
    }

    /// Asks for the game's disk, without which it cannot go on.
    fn wait_for_disk(&mut self) {}

    /// How many pages of text there is room for.
    fn cache_frames(&mut self) -> u8 {
        1
    }
}
