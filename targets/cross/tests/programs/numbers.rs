//! Operators, casts and the methods of numbers.

use super::port::Port;

const LIMIT: u8 = 3 * (1 << 4) + 2;
const WIDE: u16 = LIMIT as u16 * 300;
type Count = u8;

const fn double(value: u8) -> u8 {
    value * 2
}

#[derive(Default)]
pub struct Program<P> {
    pub port: P,
    total: u16,
}

impl<P: Port> Program<P> {
    pub fn run(&mut self) {
        const ROUNDS: Count = double(12);
        for _ in 0..ROUNDS {
            let (a, b) = (self.port.input(), self.port.input());
            self.bytes(a, b);
            self.characters(a);
            self.mixed(a, b);
            let (a, b) = (self.port.input_word(), self.port.input_word());
            self.words(a, b);
            self.signed(a as i16, b as i16);
            self.compound(a, b as u8);
        }
    }

    fn bytes(&mut self, a: u8, b: u8) {
        self.port.output(a.wrapping_add(b) ^ a.wrapping_sub(b));
        self.port.output(a.wrapping_mul(b));
        self.port.output(a / (b | 1));
        self.port.output(a % (b | 1));
        self.port.output(a & b | !a >> 3);
        self.port.output(a << (b % 8));
        self.port.output(a >> (b & 7));
        self.port.output(a.saturating_add(b));
        self.port.output(a.saturating_sub(b));
        self.port.output(a.min(b));
        self.port.output(a.max(LIMIT));
        self.port.output(a.abs_diff(b));
        self.port.output(a.rotate_left(3) ^ b.rotate_right(1));
        self.port.output(a.checked_add(b).unwrap_or(7));
        self.port.output(a.checked_sub(b).unwrap_or(u8::MAX));
        self.port.output(a / 8 + a % 4 + a / 10 + a.div_ceil(16));
        self.port.flag(a.is_multiple_of(3));
        self.port.flag((a < b) != (a >= LIMIT));
        self.port.flag(a <= b && a > 5 || a == 255);
        self.port.flag(a.wrapping_add(200) == 199);
        self.port.flag(a.wrapping_sub(1) < 100);
    }

    fn characters(&mut self, code: u8) {
        self.port.flag(code.is_ascii_digit());
        self.port.flag(code.is_ascii_lowercase());
        self.port.flag(code.is_ascii_uppercase());
        self.port.flag(code.is_ascii_alphabetic());
        self.port.output(code.to_ascii_uppercase());
        self.port.output(code.to_ascii_lowercase());
        self.port.flag((b'0'..b'a').contains(&code));
        self.port.flag((1..=127).contains(&code));
        self.port.flag(matches!(code, b'A'..=b'Z' | 0 | 255));
        self.port.flag(matches!(code, low if low % 2 == 1));
    }

    fn mixed(&mut self, a: u8, b: u8) {
        self.port.word(u16::from(a) + u16::from(b));
        self.port.word(u16::from(a) * u16::from(b));
        self.port.word(u16::from(a).wrapping_sub(b.into()));
        self.port.word((u16::from(a) << 3) / 5 + WIDE);
        self.port.word(u16::from(a) >> (b % 16));
        self.port.output(((usize::from(a) + usize::from(b)) / 2) as u8);
        self.port.output((u16::from(a) << (b % 16)) as u8);
        self.port.flag(u16::from(a) + 1 > u16::from(b));
        self.port.flag(usize::from(a) < 300);
    }

    fn words(&mut self, a: u16, b: u16) {
        self.port.word(a.wrapping_add(b) ^ a.wrapping_sub(b));
        self.port.word(a.wrapping_mul(b));
        self.port.word(a / (b >> 5 | 1));
        self.port.word(a % (b | 1));
        self.port.word(a << (b % 16) | a >> 9);
        self.port.word(a.saturating_add(b));
        self.port.word(a.saturating_sub(WIDE));
        self.port.word(a.swap_bytes() & !b);
        self.port.word(a.rotate_left(1) ^ b.rotate_right(11));
        self.port.word(u16::from_be_bytes(a.to_le_bytes()).min(b));
        self.port.word(a / 256 + a % 512 + (a & 0xF0));
        self.port.flag(a < b);
        self.port.flag(a > 255);
    }

    fn signed(&mut self, a: i16, b: i16) {
        let divisor = b >> 6 | 2;
        self.port.word((a / divisor) as u16);
        self.port.word((a % divisor) as u16);
        self.port.word((a >> (b & 15)) as u16);
        self.port.word(a.unsigned_abs());
        self.port.word(-divisor as u16);
        self.port.word(a.saturating_add(b) as u16);
        self.port.word(a.saturating_sub(b) as u16);
        self.port.word(a.max(-100).min(b) as u16);
        self.port.flag(a < 0);
        self.port.flag(a >= b);
        self.port.flag(matches!(divisor, -20..=20));
    }

    fn compound(&mut self, mut word: u16, byte: u8) {
        word >>= 4;
        word += u16::from(byte);
        word *= 3;
        word -= word / 7;
        word /= 3;
        word <<= 2;
        word %= 1000;
        self.total ^= word;
        self.total |= 0x101;
        self.total &= 0x7FF7;
        self.port.word(self.total);
        self.port.output((self.total >> 8) as u8);
    }
}
