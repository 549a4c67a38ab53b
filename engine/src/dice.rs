//! Chance, the same on every target.

/// A linear congruential generator, which goes through all 65,536 states.
#[derive(Default)]
pub(crate) struct Dice {
    pub(crate) state: u16,
}

impl Dice {
    pub(crate) fn stir(&mut self, noise: u8) {
        self.state = self.state.wrapping_add(u16::from(noise));
    }

    /// From 0 to 99, evenly.
    pub(crate) fn roll(&mut self) -> u8 {
        loop {
            self.state = self.state.wrapping_mul(261).wrapping_add(1);
            let [_, high] = self.state.to_le_bytes();
            if high < 200 {
                return high / 2;
            }
        }
    }
}
