//! Where a game's output and saves go: a machine's screen and tape, or the host's.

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

    /// Stores a saved game, and tells whether that worked.
    fn save(&mut self, block: &[u8]) -> bool;

    /// Fills as much of the block as it can. The engine checks what arrived.
    fn restore(&mut self, block: &mut [u8]);
}
