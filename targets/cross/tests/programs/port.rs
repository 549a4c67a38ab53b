//! How the test programs get values that no optimiser can foresee, and report their results.

pub trait Port {
    fn input(&mut self) -> u8;

    fn output(&mut self, byte: u8);

    fn word(&mut self, word: u16) {
        let [low, high] = word.to_le_bytes();
        self.output(low);
        self.output(high);
    }

    fn flag(&mut self, flag: bool) {
        self.output(u8::from(flag));
    }

    fn input_word(&mut self) -> u16 {
        u16::from_le_bytes([self.input(), self.input()])
    }

    fn all(&mut self, bytes: &[u8]) {
        self.output(bytes.len() as u8);
        for &byte in bytes {
            self.output(byte);
        }
    }
}
