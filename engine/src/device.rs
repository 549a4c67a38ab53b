//! What the engine asks of a machine. On a target each method is the driver of the same name.

/// The key that ends a line.
pub const ENTER: u8 = 13;
/// The key that takes back the last character.
pub const RUB_OUT: u8 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub columns: u8,
    pub rows: u8,
    /// The code that `put` draws as the cursor.
    pub cursor: u8,
    /// The code that `put` draws as the line under the panel.
    pub border: u8,
}

/// How a use of the disk went. Drivers return these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Done = 0,
    NoDisk = 1,
    Protected = 2,
    BadSector = 3,
    /// Only the engine can tell this.
    WrongDisk = 4,
}

pub trait Device {
    /// Chooses the row to draw on. The top one is 0.
    fn select_row(&mut self, row: u8);

    /// Draws a printable ASCII character, the cursor or the border.
    fn put(&mut self, character: u8, column: u8);

    /// Puts the border, which is the character, in each cell from this column on, if there are any.
    fn fill(&mut self, character: u8, column: u8);

    /// Blanks one of the row's last 20 cells, and tells what `put` had drawn there.
    fn take(&mut self, column: u8) -> u8;

    fn clear_row(&mut self);

    /// Moves the rows up by two, over `top` and the one below it. Any row may be selected afterwards.
    fn scroll(&mut self, top: u8);

    /// Waits for a key: `ENTER`, `RUB_OUT`, printable ASCII, or some other code below a space.
    fn key(&mut self) -> u8;

    /// A number that depends on how long `key` has waited.
    fn jitter(&mut self) -> u8;

    /// Waits about a second.
    fn pause(&mut self);

    fn write_tape(&mut self, block: &[u8]);

    /// Fills the block from the tape, or gives up when a key is pressed. The caller checks
    /// what arrived.
    fn read_tape(&mut self, block: &mut [u8]);

    /// Chooses the sector that the next read or write is for. They are numbered from 0 over the
    /// whole disk, in the order that is quickest to read.
    fn select_sector(&mut self, sector: u16);

    /// Fills 256 bytes. It tries several times, and then gives up.
    fn read_sector(&mut self, bytes: &mut [u8]) -> Outcome;

    /// It may leave anything in the bytes.
    fn write_sector(&mut self, bytes: &mut [u8]) -> Outcome;

    /// How many pages of the cache are in RAM that this machine has.
    fn cache_frames(&mut self) -> u8;
}
