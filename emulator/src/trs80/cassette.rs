//! The cassette circuits: a motor relay, three output levels, a latch that a pulse sets (500
//! baud), and on the Model III a comparator whose edges interrupt (1500 baud).

use rushlight_media::Level;

use crate::board::Board;

/// These are the bits of the Model III's interrupt port.
const RISE: u8 = 1 << 0;
const FALL: u8 = 1 << 1;
pub const EDGES: u8 = RISE | FALL;

#[derive(Clone, Default)]
pub struct Cassette {
    motor: bool,
    latch: bool,
    high: bool,
    edges: u8,
}

impl Cassette {
    pub fn set_motor(&mut self, on: bool, board: &mut Board) {
        if self.motor && !on {
            board.deck.stop();
        }
        self.motor = on;
    }

    /// The latch in bit 7 and the comparator in bit 0. Reading acknowledges the edges.
    pub fn read(&mut self, board: &mut Board) -> u8 {
        self.listen(board);
        self.edges = 0;
        u8::from(self.latch) << 7 | u8::from(self.high)
    }

    /// Any write clears the latch.
    pub fn write(&mut self, value: u8, board: &mut Board) {
        if self.motor {
            if board.deck.is_playing() {
                self.listen(board);
            }
            let level = match value & 0b11 {
                0b01 => Level::High,
                0b10 => Level::Low,
                _ => Level::Rest,
            };
            board.deck.record(level, board.clock);
        }
        self.latch = false;
    }

    pub fn pending_edges(&mut self, board: &mut Board) -> u8 {
        self.listen(board);
        self.edges
    }

    fn listen(&mut self, board: &mut Board) {
        if self.motor {
            let heard = board.listen();
            self.latch |= heard.pulse;
            self.high = heard.high;
            self.edges |= (u8::from(heard.rise) * RISE) | (u8::from(heard.fall) * FALL);
        }
    }
}
