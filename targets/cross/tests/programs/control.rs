//! Branches, loops and the order of evaluation.

use super::port::Port;

#[derive(Default)]
pub struct Program<P> {
    pub port: P,
    counter: u8,
}

fn classify(code: u8) -> u8 {
    match code {
        0 => 10,
        1 | 3 | 5 => 11,
        odd @ 6..=99 if odd % 2 == 1 => odd,
        6..50 | 200.. => 12,
        other if other > 150 => other - 150,
        _ => 13,
    }
}

fn is_prime(number: u8) -> bool {
    for divisor in 2..number.min(16) {
        if number.is_multiple_of(divisor) {
            return false;
        }
    }
    number > 1
}

impl<P: Port> Program<P> {
    pub fn run(&mut self) {
        for code in 0..=255 {
            self.port.output(classify(code));
        }
        for _ in 0..16u8 {
            let (a, b) = (self.port.input(), self.port.input());
            self.ranges(a % 8, b % 8);
            self.loops(a, b);
            self.choices(a, b);
            self.order(a);
        }
    }

    fn ranges(&mut self, a: u8, b: u8) {
        for n in a..b {
            self.port.output(n);
        }
        for n in (a..b).rev() {
            self.port.output(n);
        }
        for n in 248 + a..=248 + b {
            self.port.output(n);
        }
        for n in (a..=b).rev() {
            if n == 3 {
                continue;
            }
            self.port.output(n);
        }
        for n in 253..usize::from(a) + 253 {
            self.port.word(n as u16);
        }
        for n in i16::from(a) - 4..i16::from(b) - 3 {
            self.port.word(n as u16);
        }
        for _ in 0..a {
            self.port.output(b);
        }
    }

    fn loops(&mut self, mut a: u8, b: u8) {
        let mut previous = 0;
        while a > 3 {
            (previous, a) = (a, a / 3);
        }
        self.port.output(previous);
        let found = loop {
            a += 1;
            if is_prime(a) && a > b / 8 {
                break a;
            }
        };
        self.port.output(found);
        'rows: for row in 0..4 {
            for column in 0..4 {
                if column > row {
                    continue 'rows;
                }
                if row * column == b % 10 {
                    break 'rows;
                }
                self.port.output(row * 4 + column);
            }
        }
    }

    fn choices(&mut self, a: u8, b: u8) {
        let early = 'search: {
            if a < 100 {
                break 'search 1;
            }
            if b < 100 || is_prime(b) { 2 } else { 3 }
        };
        self.port.output(early);
        let late;
        if a > b && !(a > 200 || b == 0) {
            late = a - b;
            self.counter ^= 1;
        } else {
            late = b;
        }
        self.port.output(late);
        self.port.output(match (a % 3, b > 127) {
            (0, true) => 1,
            (0, false) | (1, _) => 2,
            (rest, _) => rest + 5,
        });
        self.port.output(match u16::from(a) * 4 {
            0..=255 => 1,
            1020 => 2,
            _ => 3,
        });
        debug_assert!(early < 4);
    }

    fn step(&mut self) -> u8 {
        self.counter = self.counter.wrapping_mul(5).wrapping_add(3);
        self.counter
    }

    fn mix(a: u8, b: u8, c: u8) -> u8 {
        a.wrapping_sub(b).wrapping_mul(3) ^ c
    }

    fn order(&mut self, mut a: u8) {
        let mixed = Self::mix(self.counter, self.step(), Self::mix(self.step(), self.counter, a));
        self.port.output(mixed);
        let sum = a ^ {
            a /= 2;
            a
        };
        self.port.output(sum);
        let before = self.counter;
        let either = a > 64 || self.step() > 128;
        let both = a > 32 && self.step() > 128;
        self.port.flag(either == both);
        self.port.output(before ^ self.counter);
        self.counter ^= self.step() / 2;
        self.port.output(self.counter);
    }
}
