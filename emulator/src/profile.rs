//! Counts the cycles that turns spend at each address, and on each byte of an interpreter's code.

use std::ops::Range;

use crate::board::{ADDRESSES, Board};

#[derive(Clone)]
pub struct Profile {
    /// By the address of the processor's instruction.
    pub cycles: Vec<u64>,
    /// By the address of the interpreted byte that had been read last, or at 0 before any was.
    pub interpreted_cycles: Vec<u64>,
    interpreted: Range<usize>,
    position: u16,
    /// The latest instructions, each with the interpreter's position and its cycles. Only later is
    /// it known whether their looks at the keyboard were the start of a wait.
    doubtful: Vec<(u16, u16, u64)>,
    polling_since: u64,
}

impl Profile {
    pub(crate) fn new(interpreted: Range<usize>) -> Profile {
        Profile {
            cycles: vec![0; ADDRESSES],
            interpreted_cycles: vec![0; ADDRESSES],
            interpreted,
            position: 0,
            doubtful: Vec::new(),
            polling_since: 0,
        }
    }

    pub(crate) fn note(&mut self, address: u16, cycles: u64, board: &Board) {
        if self.interpreted.contains(&board.last_read.into()) {
            self.position = board.last_read;
        }
        let Some(polling_since) = board.typist.polling_in_turn() else {
            return self.doubtful.clear();
        };
        if polling_since != self.polling_since {
            self.polling_since = polling_since;
            for (address, position, cycles) in self.doubtful.drain(..) {
                self.cycles[usize::from(address)] += cycles;
                self.interpreted_cycles[usize::from(position)] += cycles;
            }
        }
        self.doubtful.push((address, self.position, cycles));
    }
}
