//! Counts the cycles that turns spend at each address.

use crate::board::ADDRESSES;
use crate::typist::Typist;

#[derive(Clone)]
pub struct Profile {
    pub cycles: Vec<u64>,
    /// The latest instructions and their cycles. Only later is it known whether their looks at
    /// the keyboard were the start of a wait.
    doubtful: Vec<(u16, u64)>,
    polling_since: u64,
}

impl Profile {
    pub fn new() -> Profile {
        Profile { cycles: vec![0; ADDRESSES], doubtful: Vec::new(), polling_since: 0 }
    }

    pub fn note(&mut self, address: u16, cycles: u64, typist: &Typist) {
        let Some(polling_since) = typist.polling_in_turn() else { return self.doubtful.clear() };
        if polling_since != self.polling_since {
            self.polling_since = polling_since;
            for (address, cycles) in self.doubtful.drain(..) {
                self.cycles[usize::from(address)] += cycles;
            }
        }
        self.doubtful.push((address, cycles));
    }
}
